package parser

import (
	"context"
	"unicode"

	"judou/comma/internal/lexicon"
	"judou/comma/parser/internal/segment"
	"judou/internal/char"
	"judou/internal/modelfile"
	"judou/word"
)

// A segmenter is a wordModel or, in a file of version 1, a segment.Model.
type segmenter interface {
	Words(text string) []string
	Write(*modelfile.Writer)
}

type segmenterReader func(*modelfile.Reader, *lexicon.Dictionary) segmenter

func readSegmenter(r *modelfile.Reader, d *lexicon.Dictionary) segmenter { return segment.Read(r, d) }

type wordModel struct{ model *word.Model }

// newWordModel returns the given model, or else trains one on the sentences.
func newWordModel(ctx context.Context, given *word.Model, sentences [][]string) (wordModel, error) {
	if given != nil {
		return wordModel{given}, nil
	}
	gold := make([][]word.Word, len(sentences))
	for i, sentence := range sentences {
		for _, text := range sentence {
			gold[i] = append(gold[i], word.Word{Text: text})
		}
	}
	trained, err := word.Train(ctx, gold, word.TrainOptions{})
	return wordModel{trained}, err
}

// Write writes the model's file, or nothing for the built-in model.
func (m wordModel) Write(w *modelfile.Writer) {
	if m.model == word.Builtin() {
		w.Bytes(nil)
	} else {
		w.Bytes(m.model.Bytes())
	}
}

func readWordModel(r *modelfile.Reader, _ *lexicon.Dictionary) segmenter {
	file := r.Bytes()
	if len(file) == 0 {
		return wordModel{word.Builtin()}
	}
	model, err := word.ModelFromBytes(file)
	r.Require(err == nil)
	return wordModel{model}
}

// Words cuts where the model does, but never inside one of the parser's units, such
// as 12,480, and always around a bracket or any other comma, which trees need apart.
func (m wordModel) Words(text string) (words []string) {
	spans, units := m.model.NewCutter().Cut(text), lexicon.Units(text)
	first := 0
	for i, u := range units {
		for len(spans) > 0 && int(spans[0].End) < u.End {
			spans = spans[1:]
		}
		if i+1 == len(units) || len(spans) == 0 || int(spans[0].End) <= units[i+1].Start || standsAlone(u) || standsAlone(units[i+1]) {
			words, first = append(words, text[units[first].Start:u.End]), i+1
		}
	}
	return words
}

func standsAlone(u lexicon.Unit) bool {
	return char.Comma.Has(u.Key) || unicode.In(u.Key, unicode.Ps, unicode.Pe)
}
