package commacmd

import (
	"context"

	"judou/cmd/judou/output"
	"judou/cmd/judou/textsource"
	"judou/comma"
	"judou/comma/rawtext"
	"judou/comma/sentence"
	"judou/internal/message"
)

// rawFlags choose how raw text is read and classified.
type rawFlags struct {
	textsource.Source
	parser string
}

// classifier also returns the name of its method.
func (f *rawFlags) classifier(method string, model *modelFlags) (*rawtext.Classifier, string, error) {
	if model.trees != "" {
		return nil, "", message.BadRequest("--trees needs trees or K-best lists; make them with \"judou parse --kbest 50\"")
	}
	if method == "" {
		method = string(model.defaultMethod())
	}
	m, err := model.load(f.Console, model.flags.Changed("alpha"))
	if err != nil {
		return nil, "", err
	}
	return textsource.Classifier(f.Console, method, f.parser, m)
}

func (f *rawFlags) classify(ctx context.Context, classifier *rawtext.Classifier) error {
	return f.Console.Table([]string{"line", "column", "class", "probability", "doc"}, func(t *output.Table) error {
		find := func(s sentence.Sentence) ([]rawtext.Comma, error) { return classifier.CommasIn(ctx, s) }
		return textsource.Each(ctx, &f.Source, find, func(s textsource.Sentence, commas []rawtext.Comma) error {
			for _, c := range commas {
				line, column := s.Place(c.Offset)
				if err := f.EndRow(t.Int(int64(line)).Int(int64(column)).Text(c.Class.String()).Float(c.Probability).Text(s.Doc)); err != nil {
					return err
				}
			}
			return nil
		}, t.Flush)
	})
}

// evaluate scores each method on the lines of the files, or with none on the gold trees' own text.
func (f *rawFlags) evaluate(ctx context.Context, gold comma.Treebank, files, methods []string, model *modelFlags) (*comma.Evaluation, error) {
	var lines []string
	if len(files) > 0 {
		lines, f.Lines, f.Options.Format, f.Options.Encoding = []string{}, true, "text", gold.Encoding
		if err := f.Open(files); err != nil {
			return nil, err
		}
		text := func(s sentence.Sentence) (string, error) { return s.Text, nil }
		keep := func(_ textsource.Sentence, line string) error { lines = append(lines, line); return nil }
		if err := textsource.Each(ctx, &f.Source, text, keep, func() error { return nil }); err != nil {
			return nil, err
		}
	}
	sentences, err := comma.Collect(gold.Label(ctx, comma.NoFeatures))
	if err != nil {
		return nil, err
	}
	if len(methods) == 0 {
		methods = []string{""}
	} else if methods[0] == "all" && model.flags.Changed("model") { // a comma model works on trees
		methods = append([]string{string(comma.TopTree), string(comma.Joint), string(comma.Blend)}, methods[1:]...)
	} else if methods[0] == "all" {
		methods = append([]string{string(rawtext.Fast), string(rawtext.Parse)}, methods[1:]...)
	}
	result := &comma.Evaluation{}
	for _, method := range methods {
		classifier, setting, err := f.classifier(method, model)
		if err != nil {
			return nil, err
		}
		scores, err := classifier.Evaluate(ctx, setting, sentences, lines)
		if err != nil {
			return nil, err
		}
		result.Settings, result.Alpha = append(result.Settings, scores), classifier.Alpha()
	}
	return result, nil
}
