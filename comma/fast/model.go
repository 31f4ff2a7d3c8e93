// Package fast classifies the commas of raw text without parsing it, for whole
// corpora. Its model is a small network that learns from a parser's answers.
package fast

import (
	"io"
	"math"
	"slices"
	"strings"
	"sync"

	"judou/comma/internal/lexicon"
	"judou/comma/internal/nn"
	"judou/comma/internal/wire"
	"judou/comma/maxent"
)

// A Model is safe for concurrent use.
type Model struct {
	vocabulary
	*network
	arenas sync.Pool
}

// Commas returns the commas of one sentence, in order. Its time and memory are linear in the sentence.
func (m *Model) Commas(sentence string) []Comma {
	if !strings.Contains(sentence, "，") && !strings.Contains(sentence, ",") {
		return nil
	}
	arena, ok := m.arenas.Get().(*nn.Arena)
	if !ok {
		arena = new(nn.Arena)
	}
	defer m.arenas.Put(arena)
	arena.Reset()
	return m.forward(arena, m.tokens(sentence), nil).commas()
}

func (p *pass) commas() []Comma {
	commas := make([]Comma, 0, len(p.ends))
	for i, end := range p.ends {
		if t, scores := p.tokens[end], p.scores.Row(i); t.comma {
			c := Comma{Offset: int(t.start), Clause: 1 / (1 + math.Exp(-float64(scores[clause])))}
			for class := range c.Classes {
				c.Classes[class] = float64(scores[class])
			}
			maxent.Softmax(c.Classes[:])
			commas = append(commas, c)
		}
	}
	return commas
}

// The file's body holds the words, their tags and weights, how many of them
// have rows as words and as characters, and the network's weights.
var modelFile = wire.File{Kind: "fast comma", Version: 1, Hint: "leave the model out to use the built-in one"}

// WriteTo writes the model file.
func (m *Model) WriteTo(w io.Writer) (int64, error) { return modelFile.Write(w, m.encode()) }

func (m *Model) encode() []byte {
	var w wire.Writer
	w.Strings(m.keys)
	w.Bytes(m.tags)
	w.Bytes(m.weights)
	w.Int(m.words.Rows)
	w.Int(m.lasts.Rows)
	for _, p := range m.params() {
		w.Matrix(p.Matrix)
	}
	return w.Data
}

// Read reads a model file. Its errors do not name the file.
func Read(r io.Reader) (m *Model, err error) {
	err = modelFile.Read(r, func(body []byte) (err error) {
		m, err = decode(body)
		return err
	})
	return m, err
}

func decode(body []byte) (*Model, error) {
	r := &wire.Reader{Data: body}
	v := vocabulary{keys: r.Strings(maxWords), tags: slices.Clone(r.Bytes()), weights: slices.Clone(r.Bytes())}
	words, characters, n := r.Int(maxWordRows), r.Int(maxCharacterRows), len(v.keys)
	tooLong := func(key string) bool { return len(key) > 4*maxLength }
	if !r.Require(min(words, characters, n) > 0 && len(v.tags) == n && len(v.weights) == n && slices.Max(v.tags) < lexicon.Tags && !slices.ContainsFunc(v.keys, tooLong)) {
		return nil, r.Err
	}
	m := &Model{vocabulary: v, network: newNetwork(words, characters)}
	for _, p := range m.params() {
		r.Matrix(p.Matrix)
	}
	if !r.Require(len(r.Data) == 0) {
		return nil, r.Err
	}
	m.index()
	return m, nil
}
