package op

import (
	"judou/cmd/judou/output"
	"judou/comma"
	"judou/comma/rawtext"
	"judou/comma/sentence"
	"judou/ingest/format/sentences"
	"judou/internal/message"
)

var _ = Add(&Op{
	Name: "sentences", Define: splitSentences, HTTP: OnText,
	Summary: "Split text into sentences or clauses",
	Example: "judou sentences novel.txt --level comma\njudou sentences novel.txt --min-len 8 --max-len 40\njudou sentences reviews.jsonl --field text --id id --level clause --format jsonl",
})

func splitSentences(p *Params) Run {
	var in sentences.Input
	var method, modelPath, parser string
	var lengths rawtext.Lengths
	level := rawtext.PunctLevel
	rawTextParams(p, &in)
	dropLinesParam(p, &in.Options)
	convert(p.Add(&level, "level", "the `LEVEL`: punct; comma, to break at commas that end sentences too; or clause, at all that end clauses"), rawtext.ParseLevel).
		Suggest("punct", "comma", "clause").Default = "punct"
	p.Add(&lengths.Max, "max-len", "cut a sentence of more than `N` characters at its likeliest breaks")
	p.Add(&lengths.Min, "min-len", "join a sentence of fewer than `N` characters to a neighbour on its line")
	p.Add(&method, "method", "fast, or parse, which is slower (default fast)").Suggest("fast", "parse")
	p.Add(&modelPath, "model", "a `FILE` from \"comma train\", to apply to the parser's trees").Input()
	parserParam(p, &parser)
	return func(c *Call) (err error) {
		if err := lengths.Check(); err != nil {
			return err
		}
		classifies := level != rawtext.PunctLevel || lengths.Max > 0
		if !classifies && method+modelPath+parser != "" {
			return message.BadRequest("{param method}, {param model} and {param parser} need {param level} comma or clause, or {param max-len}")
		}
		var model *comma.Model
		if modelPath != "" {
			model, err = comma.LoadModel(modelPath)
		}
		var classifier *rawtext.Classifier
		if err == nil && classifies {
			classifier, _, err = newClassifier(method, parser, model)
		}
		if err != nil {
			return err
		}
		in.Whole = lengths != rawtext.Lengths{}
		split := func(whole sentence.Sentence) ([]rawtext.Sentence, error) {
			if !in.Whole {
				return classifier.Split(c.Ctx, whole, level)
			}
			parts, err := classifier.SentencesWithin(c.Ctx, whole.Text, level, lengths)
			for i := range parts {
				parts[i].Start += whole.Start
				parts[i].End += whole.Start
			}
			return parts, err
		}
		if c.Format == "" {
			return printLines(c, in, split, func(part rawtext.Sentence) string { return part.Text })
		}
		return printItems(c, in, "doc text line column start end class probability", split, func(t *output.Table, s sentences.Sentence, part rawtext.Sentence) {
			placeCells(t.Text(s.Doc).Text(part.Text), s, part.Start).Int(int64(s.Offset + part.Start)).Int(int64(s.Offset + part.End))
			if part.Comma == nil {
				t.None(2)
				return
			}
			probability, _ := part.Comma.Breaks(level)
			t.Text(part.Comma.Class.String()).Float(probability)
		})
	}
}
