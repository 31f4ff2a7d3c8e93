package op

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"judou/cmd/judou/output"
	"judou/comma"
	"judou/comma/models"
	"judou/comma/rawtext"
	"judou/comma/sentence"
	"judou/comma/tree"
	"judou/ingest/format/sentences"
	"judou/internal/message"
)

// modelChoice holds the parameters that choose a comma model and a parser, and a file for the chosen trees.
type modelChoice struct {
	params              *Params
	path, parser, trees string
	alpha               float64
}

func (m *modelChoice) declare(p *Params) {
	m.params = p
	p.Add(&m.path, "model", "the model's `FILE`, from \"comma train\" (default: the built-in one)").Input()
	p.Add(&m.alpha, "alpha", "the parser's weight in the method joint, 0 to 1, which it makes the default (default: the model's)").Local()
	p.Add(&m.trees, "trees", "also write each sentence's chosen tree to `FILE`").Output("")
	parserParam(p, &m.parser)
}

// defaultMethod returns the method to use when none is named.
func (m *modelChoice) defaultMethod() comma.Method {
	if m.params.Given("alpha") {
		return comma.Joint
	}
	return comma.Auto
}

// load returns the model that is named, or else the built-in one if it is needed, or else nil.
func (m *modelChoice) load(needed bool) (model *comma.Model, err error) {
	if err := comma.CheckAlpha(m.alpha); err != nil {
		return nil, wrong("alpha", err)
	}
	if m.path != "" {
		model, err = comma.LoadModel(m.path)
	} else if needed {
		model = models.Trees()
	}
	if model == nil || !m.params.Given("alpha") {
		return model, err
	}
	return model.WithAlpha(m.alpha)
}

// classifier returns one for raw text, and the name of its method.
func (m *modelChoice) classifier(method string) (*rawtext.Classifier, string, error) {
	if m.trees != "" {
		return nil, "", message.BadRequest("{param trees} needs trees or K-best lists; make them with `{op parse} {param kbest} 50`")
	}
	model, err := m.load(m.params.Given("alpha"))
	if err != nil {
		return nil, "", err
	}
	return newClassifier(cmp.Or(method, string(m.defaultMethod())), m.parser, model)
}

var _ = Add(&Op{
	Name: "comma classify", Define: classifyCommas, HTTP: OnText,
	Summary: "Classify the commas in raw text, trees or K-best lists",
	Example: "echo '他到了北京，天已经黑了，街上没有人。' | judou comma classify\njudou comma classify parses.txt --model comma.model --trees chosen.mrg",
})

func classifyCommas(p *Params) Run {
	var in sentences.Input
	var choice modelChoice
	var methodName string
	var least float64
	rawTextParams(p, &in)
	choice.declare(p)
	minProbabilityParam(p, &least)
	p.Add(&methodName, "method", "fast or parse for raw text; rules, top, joint or blend for trees (default: fast, or the best that the model has)").
		Suggest("fast", "parse", "rules", "top", "joint", "blend")
	return func(c *Call) (err error) {
		if err := cmp.Or(in.Options.Validate(), comma.CheckMinProbability(least)); err != nil {
			return err
		}
		input := (&treeFiles{encoding: in.Options.Encoding}).input(c, orStdin(in.Paths))
		method, notForTrees := comma.ParseMethod(methodName)
		ofRecords, holdsTrees := in.Options.Field+in.Options.ID != "", false
		if in.Options.Format == "" && (ofRecords || notForTrees == nil && choice.parser == "") {
			if holdsTrees, err = input.HoldsTrees(); err != nil {
				return err
			}
		}
		if !holdsTrees {
			c.In = input.Stdin // which gives again what HoldsTrees read
			return classifyText(c, in, &choice, methodName, least)
		}
		if ofRecords {
			return message.BadRequest("{param field} and {param id} are for records, and the input holds trees; leave them out")
		}
		req := comma.ClassifyRequest{Input: input, Method: cmp.Or(method, choice.defaultMethod())}
		req.TrustLoneTrees = choice.path == "" && req.Method == comma.Auto
		if req.Model, err = choice.load(req.Method != comma.Rules); err != nil {
			return err
		}
		if err := req.Model.Check(req.Method); err != nil {
			return wrong("method", err)
		}
		return withSideFile(choice.trees, func(trees *output.Text) error { return printClassified(c, req.Run(c.Ctx), trees, least) })
	}
}

func classifyText(c *Call, in sentences.Input, choice *modelChoice, method string, least float64) error {
	classifier, _, err := choice.classifier(method)
	if err != nil {
		return err
	}
	find := func(s sentence.Sentence) ([]rawtext.Comma, error) {
		commas, err := classifier.CommasIn(c.Ctx, s)
		return slices.DeleteFunc(commas, func(one rawtext.Comma) bool { return one.Probability < least }), err
	}
	return printItems(c, in, "line column class probability doc", find, func(t *output.Table, s sentences.Sentence, one rawtext.Comma) {
		placeCells(t, s, one.Offset).Text(one.Class.String()).Float(one.Probability).Text(s.Doc)
	})
}

func printClassified(c *Call, classified iter.Seq2[comma.Classified, error], trees *output.Text, least float64) error {
	var counts comma.ParseCounts
	err := c.Table(Columns("line column class probability sentence token"), func(t *output.Table) error {
		for s, err := range classified {
			if err == nil && trees != nil {
				err = trees.Line(s.Tree.String())
			}
			if err != nil {
				return err
			}
			counts.Add(s.Parses)
			for _, p := range s.Commas {
				if p.Probability < least {
					continue
				}
				t.Int(int64(s.Number) + 1).Int(int64(p.Column)).Text(p.Class.String()).Float(p.Probability).Int(int64(s.Number)).Int(int64(p.Token))
				if !t.End() && c.Limit == 0 { // past a limit, the trees and the counts go on
					return nil
				}
			}
		}
		return nil
	})
	if err == nil {
		noteFailedParses(c, counts)
	}
	return err
}

var _ = Add(&Op{
	Name: "comma eval", Define: evaluateCommas,
	Summary: "Score a comma model against a treebank",
	Usage:   "--gold FILE [--raw [FILE]]",
	Example: "judou comma eval --gold test.mrg --kbest test.kbest --model comma.model --method all\njudou comma eval --gold test.mrg --raw --method parse",
})

func evaluateCommas(p *Params) Run {
	const goldText = "<gold>"
	var files treeFiles
	var choice modelChoice
	var gold, kbest, methods []string
	var confusion bool
	var raw string
	files.declare(p)
	files.declareLabels(p)
	choice.declare(p)
	p.Add(&gold, "gold", "a `FILE` of right trees, whose commas the rules label").Input().Required = true
	p.Add(&kbest, "kbest", "a `FILE` of a parser's output for the same sentences (default: use the right trees)").Input()
	p.Add(&methods, "method", "a `LIST` of gold, rules, top, joint and blend, or with --raw of fast and parse; or all (default: all in a table, else the best)").
		Suggest("gold", "rules", "top", "joint", "blend", "fast", "parse", "all").Commas()
	p.Add(&confusion, "confusion", "print only the confusion matrix")
	p.Add(&raw, "raw", "start from raw text: the gold trees' own, or a `FILE` with a line for each").Input().Bare = goldText
	p.Exclusive("raw", "kbest")
	return func(c *Call) (err error) {
		var result *comma.Evaluation
		req := comma.EvalRequest{Gold: files.treebank(c, gold), KBest: files.input(c, kbest)}
		if raw != "" && raw != goldText {
			files.paths = append(files.paths, raw)
		}
		switch {
		case raw != "":
			result, err = evaluateOnText(c, req.Gold, files.paths, methods, &choice)
		case len(files.paths) > 0 || choice.parser != "":
			err = message.BadRequest("a file of text and {param parser} need {param raw}")
		case len(methods) > 0:
			result, err = evaluateOnTrees(c, req, methods, &choice)
		case choice.defaultMethod() == comma.Auto && c.tableFormat() == output.Aligned && !confusion:
			result, err = evaluateOnTrees(c, req, []string{"all"}, &choice) // Table 4 sets them side by side
		default:
			result, err = evaluateOnTrees(c, req, []string{string(choice.defaultMethod())}, &choice)
		}
		if err != nil {
			return err
		}
		return printEvaluation(c, result, confusion)
	}
}

func evaluateOnTrees(c *Call, req comma.EvalRequest, methods []string, choice *modelChoice) (_ *comma.Evaluation, err error) {
	parsed := len(req.KBest.Paths) > 0
	// With corrected labels and nothing else, it is the rules that are scored.
	if req.Model, err = choice.load(parsed || req.Gold.Labels == ""); err != nil {
		return nil, err
	}
	for _, name := range methods {
		switch name := strings.ToLower(strings.TrimSpace(name)); name {
		case "":
		case "all":
			req.Methods = append(req.Methods, req.Model.Methods(parsed)...)
		case string(comma.GoldTrees):
			req.Methods = append(req.Methods, comma.GoldTrees)
		default:
			method, err := comma.ParseMethod(name)
			if err == nil {
				err = req.Model.Check(method)
			}
			if err != nil {
				return nil, wrong("method", err)
			}
			req.Methods = append(req.Methods, method)
		}
	}
	result, err := req.Run(c.Ctx)
	if err != nil {
		return nil, err
	}
	return result, writeLines(choice.trees, result.Trees, (*tree.Node).String)
}

// evaluateOnText scores each method on the lines of the files, or with none on the gold trees' own text.
func evaluateOnText(c *Call, gold comma.Treebank, paths, methods []string, choice *modelChoice) (*comma.Evaluation, error) {
	var lines []string
	if len(paths) > 0 {
		in := sentences.Input{Paths: paths, Lines: true}
		lines, in.Options.Format, in.Options.Encoding = []string{}, "text", gold.Encoding
		text := func(s sentence.Sentence) (string, error) { return s.Text, nil }
		err := eachSentence(c, in, text, func(_ sentences.Sentence, line string) bool {
			lines = append(lines, line)
			return true
		}, nil)
		if err != nil {
			return nil, err
		}
	}
	labelled, err := comma.Collect(gold.Label(c.Ctx, comma.NoFeatures))
	if err != nil {
		return nil, err
	}
	if len(methods) == 0 {
		methods = []string{""}
	} else if methods[0] == "all" && choice.path != "" { // a comma model works on trees
		methods = slices.Replace(methods, 0, 1, string(comma.TopTree), string(comma.Joint), string(comma.Blend))
	} else if methods[0] == "all" {
		methods = slices.Replace(methods, 0, 1, string(rawtext.Fast), string(rawtext.Parse))
	}
	result := &comma.Evaluation{}
	for _, method := range methods {
		classifier, setting, err := choice.classifier(method)
		if err != nil {
			return nil, err
		}
		scores, err := classifier.Evaluate(c.Ctx, setting, labelled, lines)
		if err != nil {
			return nil, err
		}
		result.Settings, result.Alpha = append(result.Settings, scores), classifier.Alpha()
	}
	return result, nil
}
