// Package segment applies the segmenter in a parser's file of version 1. A linear
// model scores each unit's place in its word, from the units around it and the
// dictionary words that cover it.
package segment

import (
	"judou/comma/internal/lexicon"
	"judou/internal/char"
	"judou/internal/modelfile"
	"judou/internal/nn"
)

const (
	places  = 4
	slots   = 1 << 18 // features are hashed to these
	rowSize = 1024
)

// A Model is safe for concurrent use.
type Model struct {
	dictionary *lexicon.Dictionary
	weights    nn.Matrix // by slot and place, folded into rows for storage
}

func newModel(d *lexicon.Dictionary) *Model {
	return &Model{d, nn.NewMatrix(slots*places/rowSize, rowSize)}
}

// Write writes the model, without its dictionary.
func (m *Model) Write(w *modelfile.Writer) { w.Matrix(m.weights) }

// Read reads what Write wrote.
func Read(r *modelfile.Reader, d *lexicon.Dictionary) *Model {
	m := newModel(d)
	r.Matrix(m.weights)
	return m
}

// Words returns the words of text, as written.
func (m *Model) Words(text string) []string {
	units := lexicon.Units(text)
	var words []string
	start := 0
	for i, place := range bestPlaces(units, m.score(features(m.dictionary, units))) {
		if place == lexicon.Last || place == lexicon.Alone {
			words = append(words, text[units[start].Start:units[i].End])
			start = i + 1
		}
	}
	return words
}

func (m *Model) score(features [][]uint32) [][places]float32 {
	scores := make([][places]float32, len(features))
	for i, list := range features {
		for _, slot := range list {
			for p, w := range m.weights.Data[slot*places:][:places] {
				scores[i][p] += w
			}
		}
	}
	return scores
}

// mustBreak reports whether no word can hold both units. Commas stand alone, so
// that each can be classified.
func mustBreak(a, b lexicon.Unit) bool {
	return a.End != b.Start || a.Key == '，' || b.Key == '，' || a.Key == '。' || b.Key == '。'
}

// bestPlaces finds the best places that make whole words, by Viterbi's method.
func bestPlaces(units []lexicon.Unit, scores [][places]float32) []lexicon.Place {
	type path struct {
		score float64
		place lexicon.Place
	}
	better := func(a, b path) path {
		if b.score > a.score {
			return b
		}
		return a
	}
	const never = -1e30
	inside, closed := make([]path, len(units)+1), make([]path, len(units)+1)
	inside[0].score = never
	for i, s := range scores {
		if i > 0 && mustBreak(units[i-1], units[i]) {
			inside[i].score = never
		}
		after := func(from path, p lexicon.Place) path { return path{from.score + float64(s[p]), p} }
		inside[i+1] = better(after(closed[i], lexicon.First), after(inside[i], lexicon.Middle))
		closed[i+1] = better(after(closed[i], lexicon.Alone), after(inside[i], lexicon.Last))
	}
	best, from := make([]lexicon.Place, len(units)), closed
	for i := len(units) - 1; i >= 0; i-- {
		best[i] = from[i+1].place
		from = inside
		if best[i] == lexicon.First || best[i] == lexicon.Alone {
			from = closed
		}
	}
	return best
}

func hash(values ...rune) uint32 {
	var h uint64
	for _, v := range values {
		h = (h ^ h>>29 + uint64(v) + 1) * 0x9E3779B97F4A7C15
	}
	return uint32(h>>40) % slots
}

func classOf(key rune) rune {
	switch key {
	case '〇', '零', '一', '二', '两', '三', '四', '五', '六', '七', '八', '九', '十', '百', '千', '万', '亿':
		return -1
	case '年', '月', '日', '时', '分':
		return -2
	}
	return rune(char.ClassOf(key))
}

// features returns each unit's slots. The first value hashed names the template.
func features(d *lexicon.Dictionary, units []lexicon.Unit) [][]uint32 {
	n := len(units)
	key := func(i int) rune {
		if i < 0 || i >= n {
			return ' '
		}
		return units[i].Key
	}
	keys := lexicon.Keys(units)
	alone := func(i int) rune {
		if i < 0 || i >= n {
			return -1
		}
		return rune(d.Tags[d.Find(keys[i])])
	}
	const usual = 32
	all, store := make([][]uint32, n), make([]uint32, n*usual)
	for i := range units {
		a, b, c, e, f := key(i-2), key(i-1), key(i), key(i+1), key(i+2)
		repeats := rune(0)
		for bit, same := range []bool{a == c, b == c, c == e, c == f, b == e} {
			if same {
				repeats |= 1 << bit
			}
		}
		all[i] = append(store[i*usual:][:0:usual],
			hash(0, a), hash(1, b), hash(2, c), hash(3, e), hash(4, f),
			hash(5, a, b), hash(6, b, c), hash(7, c, e), hash(8, e, f), hash(9, b, e),
			hash(10, classOf(b), classOf(c), classOf(e)), hash(11, repeats),
			hash(12, classOf(b), c), hash(13, c, classOf(e)),
			hash(14, alone(i-1), alone(i)), hash(15, alone(i), alone(i+1)))
	}
	for i := range keys {
		for m := range d.Prefixes(keys[i:]) {
			last := m.Length - 1
			for at := rune(0); last > 0 && at <= last; at++ {
				where := last*lexicon.MaxLength + at
				all[i+int(at)] = append(all[i+int(at)], hash(16, where, rune(d.Tags[m.Word])), hash(17, where, rune(m.Weight)))
			}
		}
	}
	// The cut by counts alone is right more often than not; these learn when.
	words := d.Cut(keys)
	lengthAndTag := func(w int) rune {
		if w < 0 || w >= len(words) {
			return -1
		}
		return words[w].Length<<8 | rune(d.Tags[words[w].Word])
	}
	i := 0
	for w, word := range words {
		before, after := lengthAndTag(w-1), lengthAndTag(w+1)
		for at := range word.Length {
			where, tag := word.Length*lexicon.MaxLength+at, rune(d.Tags[word.Word])
			all[i] = append(all[i], hash(18, where), hash(19, where, tag), hash(20, where, rune(word.Weight)), hash(21, where, key(i)),
				hash(22, where, before), hash(23, where, after), hash(24, where, key(i-1)), hash(25, where, key(i+1)),
				hash(26, where, key(i), before>>8, after>>8))
			i++
		}
	}
	return all
}
