// Package fast classifies the commas of raw text without parsing it, for whole
// corpora. Its model is a small network that learns from labelled sentences.
package fast

import (
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"judou/comma"
	"judou/comma/internal/lexicon"
	"judou/internal/char"
	"judou/internal/dictionary"
	"judou/internal/message"
	"judou/internal/modelfile"
	"judou/internal/nn"
)

// A Model is safe for concurrent use.
type Model struct {
	dictionary *dictionary.Dictionary // characters first, and then the commonest words
	*network
	gates gateCache
}

// A Comma is what is known of one comma of a sentence.
type Comma struct {
	Offset  int // in bytes
	Classes comma.Distribution
	Clause  float64 // the probability that it ends a clause
}

// Commas returns the commas of one sentence, in order. Its time and memory are linear in the sentence.
func (m *Model) Commas(sentence string) []Comma {
	if !strings.ContainsFunc(sentence, char.Comma.Has) {
		return nil
	}
	arena := nn.BorrowArena()
	defer arena.Release()
	p := m.newPass(arena, m.tokens(sentence))
	p.wordStates = m.wordReader.Recur(arena, p.wordGates())
	p.readStretches(nil)
	return p.commas()
}

// A token is a word of a sentence.
type token struct {
	word         int32 // in the dictionary, where characters are words too
	first, last  rune  // the keys of its first and last units
	length       uint8 // in units
	start        int32 // in bytes
	pause, comma bool
}

// totalBits is about the bits in the sum of a dictionary's counts.
const totalBits = 26

// tokens cuts text into words by their counts alone. That is rougher than the
// parser's segmenter, and many times faster.
func (m *Model) tokens(text string) []token {
	units := lexicon.Units(text)
	keys := lexicon.Keys(units)
	words := m.dictionary.Cut(keys, totalBits)
	tokens, at := make([]token, len(words)), int32(0)
	for i, w := range words {
		u := units[at]
		t := token{word: w.Word, first: u.Key, last: keys[at+w.Length-1], length: uint8(min(w.Length, lexicon.MaxLength)), start: int32(u.Start)}
		if text[u.Start] != ',' || !lexicon.PartsThousands(text[:u.Start], text[u.Start+1:]) {
			t.comma, t.pause = char.Comma.Has(u.Key), char.ModelPause.Has(u.Key)
		}
		tokens[i], at = t, at+w.Length
	}
	return tokens
}

func (p *pass) commas() []Comma {
	commas := make([]Comma, 0, len(p.ends))
	for i, end := range p.ends {
		if t, scores := p.tokens[end], p.scores.Row(i); t.comma {
			c := Comma{Offset: int(t.start), Clause: nn.Logistic(scores[clause])}
			for class := range c.Classes {
				c.Classes[class] = float64(scores[class])
			}
			nn.Softmax(c.Classes[:])
			commas = append(commas, c)
		}
	}
	return commas
}

var modelFile = modelfile.Format[*Model]{
	Kind: "fast comma", Version: 2, Compressed: true, Name: "fast comma model", Hint: message.Note("leave the model out to use the built-in one"),
	Encode: (*Model).encode,
	Decode: func(r *modelfile.Reader) *Model { return decode(r, r.Int(maxStateSize)) },
	Older:  map[byte]func(*modelfile.Reader) *Model{1: func(r *modelfile.Reader) *Model { return decode(r, firstStateSize) }},
}

// WriteTo writes the model file. Not promised.
func (m *Model) WriteTo(w io.Writer) (int64, error) { return modelFile.Write(w, m) }

// Read reads a model file. Its errors do not name the file. Not promised.
func Read(r io.Reader) (*Model, error) { return modelFile.Read(r) }

func (m *Model) encode(w *modelfile.Writer) {
	w.Int(m.stateSize)
	w.Strings(m.dictionary.Words)
	w.Bytes(m.dictionary.Tags)
	w.Bytes(m.dictionary.Weights)
	w.Int(m.words.Rows)
	w.Int(m.lasts.Rows)
	for _, p := range m.params() {
		w.Matrix(p.Matrix)
	}
}

func decode(r *modelfile.Reader, stateSize int) *Model {
	keys, tags, weights := r.Strings(maxWords), slices.Clone(r.Bytes()), slices.Clone(r.Bytes())
	words, characters, n := r.Int(maxWordRows), r.Int(maxCharacterRows), len(keys)
	tooLong := func(key string) bool { return len(key) > lexicon.MaxLength*utf8.UTFMax }
	if !r.Require(min(words, characters, n, stateSize) > 0 && stateSize%nn.Block == 0 &&
		len(tags) == n && len(weights) == n && slices.Max(tags) < lexicon.Tags && !slices.ContainsFunc(keys, tooLong)) {
		return nil
	}
	m := &Model{dictionary: dictionary.New(keys, tags, weights), network: newNetwork(words, characters, stateSize), gates: newGateCache(n, stateSize)}
	for _, p := range m.params() {
		r.Matrix(p.Matrix)
	}
	return m
}
