package op

import (
	"cmp"
	"slices"

	"judou/cmd/judou/output"
	"judou/comma"
	"judou/comma/rawtext"
	"judou/ingest"
	"judou/internal/message"
	"judou/query/commas"
	"judou/query/search"
	"judou/store"
)

var _ = Add(&Op{
	Name: "comma annotate", Define: annotateCommas,
	Summary: "Classify and index the commas of the stored raw text, for \"comma find\"",
	Help: `Later ingests keep the classes current. Another method or model replaces every
class that was predicted before, and so does not go with --in.`,
	Example: "judou comma annotate --in laws\njudou comma annotate --method parse",
})

func annotateCommas(p *Params) Run {
	var req ingest.AnnotateRequest
	var method rawtext.Method
	var parser string
	convert(p.Add(&method, "method", "the `METHOD`: fast or parse (default: that of the last run, or else fast)"), rawtext.ParseMethod).Suggest("fast", "parse")
	parserParam(p, &parser)
	InParam(p, &req.In)
	return oneRow("commas chars model", func(c *Call, t *output.Table) error {
		if parser != "" && method == rawtext.Fast {
			return message.BadRequest("{param parser} names a parser, which {param method} fast does not use")
		}
		if method != "" || parser != "" { // otherwise the store's model stays
			classifier, _, err := newClassifier(string(method), parser, nil)
			if err != nil {
				return err
			}
			req.Model = classifier
		}
		bar := output.NewProgress(c.Err, "classifying")
		req.Progress = bar.Update
		done, err := ingest.Annotate(c.Ctx, c.Store(), req)
		bar.Close()
		if err == nil && done.Replaced != "" {
			c.Note("the classes from the model %s were removed", done.Replaced)
		}
		t.Int(done.Commas).Int(done.Chars).Text(done.Model)
		return err
	})
}

var _ = Add(&Op{
	Name: "comma find", Define: findCommas, HTTP: Quick,
	Summary: "List or count the stored commas, by class and feature",
	Example: "judou comma find --class SB --feature next_tag=AD\njudou comma find --count --per collection",
})

func findCommas(p *Params) Run {
	var req commas.Request
	var around search.Context
	var count bool
	convert(p.Add(&req.Classes, "class", "only commas of these `CLASSES`, such as SB or SB,ADJ; repeatable"), comma.ParseClass).Suggest(classNames()...).Commas()
	p.Add(&req.Features, "feature", "only commas with this `NAME=VALUE`; repeat it to ask for several at once")
	convert(p.Add(&req.Sources, "source", "only the classes from this `SOURCE`: treebank or predicted"), commas.ParseSource).Suggest("treebank", "predicted").Commas()
	minProbabilityParam(p, &req.MinProbability)
	p.Add(&count, "count", "count the commas of each class")
	p.Add(&req.Sample, "sample", "list `N` commas of each group, drawn at random")
	SeedParam(p, &req.Seed)
	InParam(p, &req.In)
	PerParam(p, &req.Per)
	contextParams(p, &around)
	p.Exclusive("count", "sample")
	return OnSnapshot(func(c *Call, snapshot *store.Snapshot) error {
		found, err := CountCommas(c, snapshot, req)
		if err != nil {
			return err
		}
		if found.HasUnannotated {
			c.Note("raw text whose commas are not yet classified is left out; `{op comma annotate}` adds it")
		}
		if count {
			return List(c, withGroup(req.Per, Columns("class count share source chars low high")), found.Rows, func(t *output.Table, r commas.Count) {
				groupCell(t, req.Per, r.Group.Value).Text(r.Class.String()).Int(r.N).Float(r.Share).Text(r.Source.String()).Int(r.Group.Chars).Float(r.Low).Float(r.High)
			})
		}
		columns, cells := Columns(lineColumns+" class source"+columnIf(req.Per != "", "chars")+" probability"), lineCells(c)
		hasGroup := req.Per != "" && req.Per != "doc" // which is there already
		if hasGroup {
			columns = slices.Insert(columns, len(columns)-2, withGroup(req.Per, columns)[0])
		}
		return Stream(c, columns, countLines(found.Rows, req.Sample), found.Lines(c.Ctx, around), func(t *output.Table, line commas.Line) {
			cells(t, line.Line)
			t.Text(line.Class.String()).Text(line.Source.String())
			if hasGroup {
				t.Text(line.Group.Value)
			}
			if req.Per != "" {
				t.Int(line.Group.Chars)
			}
			if line.Probability == 0 {
				t.None(1)
			} else {
				t.Float(line.Probability)
			}
		})
	})
}

// CountedCommas are the commas that a request selects, with their counts.
type CountedCommas struct {
	*commas.Result
	Rows           []commas.Count
	HasUnannotated bool // some raw text is left out, since its commas are not yet classified
}

// CountCommas answers a request.
func CountCommas(c *Call, snapshot *store.Snapshot, req commas.Request) (found CountedCommas, err error) {
	if found.Result, err = commas.Find(c.Ctx, snapshot, req); err != nil {
		return found, err
	}
	if found.Rows, err = found.Counts(); err != nil {
		return found, err
	}
	found.HasUnannotated, err = found.Unannotated()
	return found, err
}

func minProbabilityParam(p *Params, least *float64) {
	p.Add(least, "min-probability", "only commas whose class has at least this `PROBABILITY`, from 0 to 1")
}

// countLines returns how many lines the counted commas give.
func countLines(counts []commas.Count, sample int) (total int64) {
	byGroup := map[string]int64{}
	for _, row := range counts {
		byGroup[row.Group.Value] += row.N
	}
	for _, n := range byGroup {
		total += min(n, cmp.Or(int64(sample), n))
	}
	return total
}
