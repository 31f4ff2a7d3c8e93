package word

import (
	"context"
	"iter"
	"slices"
)

// This file learns from raw text. A string that is a word has many different
// neighbours, often stands beside a mark, and occurs far more often than its parts
// would by chance. These statistics name no word, so the weights that training gives
// them hold for any corpus. Adapting adds those weights to each string's entry.

// AdaptSample is the most units of text that [Model.Adapt] reads.
const AdaptSample = 4 << 20

const (
	longestRepeat = 6
	fewestRepeats = 3
)

// adaptWeights holds an entry's four weights for each value of each statistic.
type adaptWeights [statistics << 9][4]int8

const statistics = 6

// A repeat is a string that occurs several times in a text.
type repeat struct {
	symbols []symbol
	values  [statistics]uint8
}

// row returns the index in adaptWeights of one statistic.
func (r *repeat) row(statistic int, known uint32) int {
	return statistic<<9 | int(known)<<8 | min(len(r.symbols)-2, 3)<<6 | int(r.values[statistic])
}

// Adapt returns a model that has learned the names and terms of some raw text, and
// is used like any other. The text is folded, and comes in pieces of any size. Only
// the first [AdaptSample] units are read, so a caller with more should spread the
// pieces over its corpus, in stretches of some thousands of characters.
//
// Adapt a model once: a second time counts the same evidence again.
func (m *Model) Adapt(ctx context.Context, text iter.Seq[[]uint16]) (*Model, error) {
	var sample []symbol
	var l line
	room := AdaptSample
	for piece := range text {
		piece = piece[:min(len(piece), room)]
		for at := 0; at < len(piece); {
			at = l.read(m.alphabet, piece, at)
			sample = append(sample, l.symbols[margin:l.end()+1]...)
		}
		room -= len(piece)
		if room == 0 {
			break
		}
	}
	repeats, err := findRepeats(ctx, sample)
	if err != nil {
		return nil, err
	}
	entries, prefixes := slices.Clone(m.entries), *m.prefixes
	for _, r := range repeats {
		k := keyOf(r.symbols)
		i := m.find(k)
		e := m.entries[i]
		if e.traits.get(trainedField) != 0 { // gold text is better evidence
			continue
		}
		for w := range e.weights {
			sum := 0
			for s := range statistics {
				sum += int(m.adaptWeights[r.row(s, e.traits.get(knownField))][w])
			}
			// The statistics mean a little less in a new text than they did in training.
			e.weights[w] = clamp(int(e.weights[w]) + sum*3/4/adaptScale)
		}
		if e.traits.get(partField) == TermPart {
			e.weights[asWord] = clamp(int(e.weights[asWord]) + termBonus)
		}
		if i != 0 {
			entries[i] = e
		} else if e.matters() {
			e.key = k
			entries = append(entries, e)
			prefixes.add(r.symbols)
		}
	}
	parts := m.parts
	parts.table = newTable(entries, &prefixes)
	return parts.model()
}

const (
	// adaptScale is how much finer adaptWeights are than the others.
	adaptScale = 4
	// termBonus keeps a listed term whole, where a text uses it often.
	termBonus = 127
)

func clamp(weight int) int8 { return int8(min(max(weight, -127), 127)) }
