package optimize

import (
	"context"
	"slices"

	"judou/index"
	"judou/internal/parallel"
	"judou/internal/units"
	"judou/query/scope"
	"judou/query/si"
)

// A gatherer is one worker's demands, each packed behind its word's number.
type gatherer struct {
	*problem
	keys      []uint64
	compactAt int
	open      index.WordSet // the words that the starting set has not been seen to recall
}

func pack(w int, a, b charID) uint64 {
	if a == b {
		a = given
	}
	return uint64(w)<<(2*idBits) | uint64(min(a, b))<<idBits | uint64(max(a, b))
}

func unpack(key uint64) (w int, d demand) {
	const mask = 1<<idBits - 1
	return int(key >> (2 * idBits)), demand{charID(key >> idBits & mask), charID(key & mask)}
}

// sight notes an occurrence of an open word between two characters.
func (g *gatherer) sight(w int, left, right rune) {
	word := g.lexicon.Units(w)
	first := units.At(word, 0)
	a, b, possible := given, given, true
	if g.cutter.Gap(left, first) == si.Never {
		a = g.idOf(left)
		possible = a != 0
	}
	if g.cutter.Gap(units.Before(word, len(word)), right) == si.Never {
		b = g.idOf(right)
		possible = possible && b != 0
	}
	if possible {
		if g.keys = append(g.keys, pack(w, a, b)); a == given && b == given {
			g.open.Remove(w)
		}
	}
	if units.Width(first) == len(word) && g.idOf(first) != 0 {
		g.keys = append(g.keys, pack(w, given, g.idOf(first))) // an SI is a piece itself
	}
	if len(g.keys) > g.compactAt {
		g.keys = g.prune(g.keys)
		g.compactAt = max(g.compactAt, 2*len(g.keys))
	}
}

// prune sorts keys, and drops each demand that includes another of its word.
func (p *problem) prune(keys []uint64) []uint64 {
	slices.Sort(keys)
	suffices := make([]int, len(p.chars)) // 1 + the last word that needs only this character
	kept := keys[:0]
	for _, key := range slices.Compact(keys) {
		w, d := unpack(key)
		if suffices[given] == w+1 || suffices[d[0]] == w+1 || suffices[d[1]] == w+1 {
			continue
		}
		if kept = append(kept, key); d[0] == given {
			suffices[d[1]] = w + 1
		}
	}
	return kept
}

// gather returns the demands of the open words: from the witnesses, and from the
// text for the words and stretches that those leave in doubt.
func (p *problem) gather(ctx context.Context, open index.WordSet) ([]uint64, error) {
	witnessed, others := p.scope.Witnessed(p.scope.Stretches, p.lexicon)
	gatherers := make([]gatherer, parallel.Workers(len(p.scope.Stretches)))
	for i := range gatherers {
		gatherers[i] = gatherer{problem: p, compactAt: 1 << 22, open: slices.Clone(open)}
	}
	incomplete := make([]index.WordSet, len(witnessed))
	err := parallel.Each(ctx, len(witnessed), func(worker, i int) error {
		table, err := index.OpenWitnesses(p.lexicon.Witnesses(witnessed[i].Segment))
		if incomplete[i] = table.Incomplete; err == nil {
			gatherers[worker].hear(&table)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	doubtful := index.NewWordSet(p.lexicon.Lexicon)
	for _, words := range incomplete {
		doubtful.AddAll(words)
	}
	if err := p.scan(ctx, gatherers, others, open); err != nil {
		return nil, err
	}
	if err := p.scan(ctx, gatherers, witnessed, doubtful); err != nil {
		return nil, err
	}
	var keys []uint64
	for _, g := range gatherers {
		keys = append(keys, g.keys...)
	}
	return p.prune(keys), nil
}

func (g *gatherer) hear(table *index.Witnesses) {
	w := 0
	for i, pair := range table.Pairs {
		if w += int(table.Steps[i]); !units.IsSurrogate(pair.Left) && g.open.Has(w) {
			g.sight(w, rune(pair.Left), rune(pair.Right))
		}
	}
	for _, x := range table.Wide {
		if g.open.Has(int(x.Word)) {
			g.sight(int(x.Word), x.Left, x.Right)
		}
	}
}

// scan reads the text in ever longer waves, each looking only for the wanted words that are still open.
func (p *problem) scan(ctx context.Context, gatherers []gatherer, stretches []scope.Stretch, wanted index.WordSet) error {
	for wave := range scope.DoublingBatches(stretches) {
		for _, g := range gatherers {
			for i := range wanted {
				wanted[i] &= g.open[i]
			}
		}
		if wanted.Empty() {
			break
		}
		sieve := p.lexicon.Sieve(wanted)
		err := parallel.Each(ctx, len(wave), func(worker, i int) error {
			lines, err := p.scope.Lines(wave[i])
			g := &gatherers[worker]
			sieve.Scan(lines, func(w, start, end int) {
				if g.open.Has(w) {
					g.sight(w, units.Before(lines, start), units.At(lines, end))
				}
			})
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
