package optimize

import (
	"context"
	"slices"
	"strings"

	"judou/index"
	"judou/internal/char"
	"judou/internal/parallel"
	"judou/internal/units"
	"judou/query/scope"
	"judou/query/si"
	"judou/store"
)

// A charID numbers a character that can be chosen, from 1.
type charID uint32

// none stands in a requirement for a side that the starting set already cuts.
const none charID = 0

const idBits = 19

// A requirement is the characters that would make one occurrence a piece, the lesser first.
type requirement [2]charID

// A target is a word that is recalled by any set that meets one of its
// requirements and has none of its inner characters.
type target struct {
	word         int
	inner        []charID
	requirements []requirement
}

type problem struct {
	chars   []rune // by charID
	targets []target

	scope   *scope.Scope
	lexicon *store.Lexicon
	cutter  *si.Cutter
	basic   [1 << 16]charID // 0 for a character that cannot be chosen
	astral  map[rune]charID
}

func newProblem(ctx context.Context, s *scope.Scope, lexicon *store.Lexicon, words index.WordSet, cutter *si.Cutter, without string) (*problem, error) {
	freq, err := s.Freq(ctx)
	if err != nil {
		return nil, err
	}
	p := &problem{chars: []rune{0}, scope: s, lexicon: lexicon, cutter: cutter, astral: map[rune]charID{}}
	without = char.FoldString(without)
	for _, f := range freq {
		// A character that forms runs is left out: as an SI it would not cut every gap beside it.
		if r := f.Char; cutter.Level(r) == si.Never && char.RunOf(r) == char.NoRun && !strings.ContainsRune(without, r) && len(p.chars) < 1<<idBits {
			if r <= 0xFFFF {
				p.basic[r] = charID(len(p.chars))
			} else {
				p.astral[r] = charID(len(p.chars))
			}
			p.chars = append(p.chars, r)
		}
	}
	open := slices.Clone(words)
	for w := range open.All() {
		if _, isCut := p.inside(w); isCut {
			open.Remove(w)
		}
	}
	keys, err := p.gather(ctx, open)
	p.setTargets(keys)
	return p, err
}

func (p *problem) idOf(r rune) charID {
	if r <= 0xFFFF {
		return p.basic[r]
	}
	return p.astral[r]
}

// inside returns the characters that would cut a word, and whether the starting set does.
func (p *problem) inside(w int) (inner []charID, isCut bool) {
	word := p.lexicon.Units(w)
	for i := units.Width(units.At(word, 0)); i < len(word); i += units.Width(units.At(word, i)) {
		left, right := units.Before(word, i), units.At(word, i)
		if p.cutter.Gap(left, right) != si.Never {
			return nil, true
		}
		for _, c := range [...]charID{p.idOf(left), p.idOf(right)} {
			if c != 0 && !slices.Contains(inner, c) {
				inner = append(inner, c)
			}
		}
	}
	return inner, false
}

func (p *problem) setTargets(keys []uint64) {
	requirements := make([]requirement, 0, len(keys))
	for len(keys) > 0 {
		w, _ := unpack(keys[0])
		inner, _ := p.inside(w)
		first := len(requirements)
		for ; len(keys) > 0 && keys[0] < pack(w+1, none, none); keys = keys[1:] {
			if _, d := unpack(keys[0]); !slices.Contains(inner, d[0]) && !slices.Contains(inner, d[1]) {
				requirements = append(requirements, d)
			}
		}
		if len(requirements) > first {
			p.targets = append(p.targets, target{w, inner, requirements[first:]})
		}
	}
}

// A gatherer holds one worker's requirements, each packed into a key with its word's number.
type gatherer struct {
	*problem
	keys      []uint64
	compactAt int
	open      index.WordSet // the words that the starting set has not been seen to recall
}

func pack(w int, a, b charID) uint64 {
	if a == b {
		a = none
	}
	return uint64(w)<<(2*idBits) | uint64(min(a, b))<<idBits | uint64(max(a, b))
}

func unpack(key uint64) (w int, d requirement) {
	const mask = 1<<idBits - 1
	return int(key >> (2 * idBits)), requirement{charID(key >> idBits & mask), charID(key & mask)}
}

// addOccurrence records the requirement of an occurrence of an open word between two characters.
func (g *gatherer) addOccurrence(w int, left, right rune) {
	word := g.lexicon.Units(w)
	first := units.At(word, 0)
	a, b, possible := none, none, true
	if g.cutter.Gap(left, first) == si.Never {
		a = g.idOf(left)
		possible = a != 0
	}
	if g.cutter.Gap(units.Before(word, len(word)), right) == si.Never {
		b = g.idOf(right)
		possible = possible && b != 0
	}
	if possible {
		g.keys = append(g.keys, pack(w, a, b))
		if a == none && b == none {
			g.open.Remove(w)
		}
	}
	if units.Width(first) == len(word) && g.idOf(first) != 0 {
		g.keys = append(g.keys, pack(w, none, g.idOf(first))) // an SI is a piece itself
	}
	if len(g.keys) > g.compactAt {
		g.keys = g.prune(g.keys)
		g.compactAt = max(g.compactAt, 2*len(g.keys))
	}
}

// prune sorts keys, and drops each requirement that includes another of its word.
func (p *problem) prune(keys []uint64) []uint64 {
	slices.Sort(keys)
	sufficient := make([]int, len(p.chars)) // 1 + the last word that needs only this character
	kept := keys[:0]
	for _, key := range slices.Compact(keys) {
		w, d := unpack(key)
		if sufficient[none] == w+1 || sufficient[d[0]] == w+1 || sufficient[d[1]] == w+1 {
			continue
		}
		kept = append(kept, key)
		if d[0] == none {
			sufficient[d[1]] = w + 1
		}
	}
	return kept
}

// gather returns the requirements of the open words: from the witnesses, and from the
// text for the words and stretches that the witnesses do not cover.
func (p *problem) gather(ctx context.Context, open index.WordSet) ([]uint64, error) {
	stretches := p.scope.Stretches
	gatherers := make([]gatherer, parallel.Workers(len(stretches)))
	for i := range gatherers {
		gatherers[i] = gatherer{problem: p, compactAt: 1 << 22, open: slices.Clone(open)}
	}
	tables := make([]*index.Witnesses, len(stretches))
	err := parallel.Each(ctx, len(stretches), func(_, i int) (err error) {
		if p.scope.IsSegment(stretches[i]) {
			tables[i], err = p.lexicon.Witnesses(stretches[i].Segment)
		}
		return err
	})
	for tier := index.Settling; tier < index.Skipped && err == nil; tier++ {
		shareOpen(gatherers)
		err = parallel.Each(ctx, len(tables), func(worker, i int) error { return gatherers[worker].readWitnesses(tables[i], tier) })
	}
	var witnessed, others []scope.Stretch
	skipped := index.NewWordSet(p.lexicon.Lexicon)
	for i := 0; i < len(tables) && err == nil; i++ {
		if tables[i] == nil {
			others = append(others, stretches[i])
			continue
		}
		var words index.WordSet
		words, err = tables[i].Skipped()
		witnessed = append(witnessed, stretches[i])
		skipped.AddAll(words)
	}
	if err != nil {
		return nil, err
	}
	if err := p.scan(ctx, gatherers, others, open); err != nil {
		return nil, err
	}
	if err := p.scan(ctx, gatherers, witnessed, skipped); err != nil {
		return nil, err
	}
	var keys []uint64
	for _, g := range gatherers {
		keys = append(keys, g.keys...)
	}
	return p.prune(keys), nil
}

// shareOpen closes for every gatherer the words that one has closed.
func shareOpen(gatherers []gatherer) {
	open := gatherers[0].open
	for _, g := range gatherers {
		open = open.Shared(g.open)
	}
	for _, g := range gatherers {
		copy(g.open, open)
	}
}

func (g *gatherer) readWitnesses(table *index.Witnesses, tier index.Tier) error {
	if table == nil {
		return nil
	}
	add := func(x index.Witness) {
		if w := int(x.Word); w < g.lexicon.Len() && g.open.Has(w) {
			g.addOccurrence(w, x.Left, x.Right)
		}
	}
	if tier == index.Settling {
		for _, x := range table.Wide {
			add(x)
		}
	}
	return table.Each(tier, g.open, add)
}

// scan reads the text in ever longer batches, each looking only for the wanted words that are still open.
func (p *problem) scan(ctx context.Context, gatherers []gatherer, stretches []scope.Stretch, wanted index.WordSet) error {
	for batch := range scope.DoublingBatches(stretches) {
		shareOpen(gatherers)
		if wanted = wanted.Shared(gatherers[0].open); wanted.Empty() {
			break
		}
		sieve := p.lexicon.Sieve(wanted)
		err := parallel.Each(ctx, len(batch), func(worker, i int) error {
			lines, err := p.scope.Lines(batch[i])
			g := &gatherers[worker]
			sieve.Scan(lines, func(w, start, end int) {
				if g.open.Has(w) {
					g.addOccurrence(w, units.Before(lines, start), units.At(lines, end))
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
