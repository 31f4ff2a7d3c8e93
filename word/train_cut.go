package word

import (
	"context"
	"math/rand/v2"
	"slices"
)

// This file trains the cutter, as a semi-Markov conditional random field. In
// training an entry's weights are a sum of rows: one of its own, and others that it
// shares with like entries. Rows are often hidden, so that the rest learn to do
// without them.

type random struct{ *rand.Rand }

func newRandom() *random { return &random{rand.New(rand.NewPCG(1, 2))} }

func (r *random) chance(p float64) bool { return r.Float64() < p }

// A row is an entry's four weights, or a part of them.
type row [4]parameter

// usage counts how often a string is a word, and how often it occurs.
type usage struct{ words, all int32 }

// level sums up a usage, in 0 to 31. It is below 4 for a string that was never a word.
func (u usage) level() uint8 {
	if u.words == 0 {
		return level(int64(u.all), 16, 1, 3, 10)
	}
	return 4 + 4*level(int64(u.words), 16, 2, 3, 5, 10, 30, 100) + level(int64(u.words), int64(u.all), 3, 9, 14)
}

// levels holds an entry's level of usage in each source, without each fold in turn,
// and last with all.
type levels [sources][folds + 1]uint8

type cutTrainer struct {
	*trainer
	*random
	levels   []levels       // by entry
	hints    [][hints]uint8 // by entry
	own      []row          // by entry
	shared   []row          // the rows of adaptWeights, then those that view chooses from
	features []parameter

	// For the example at hand.
	lattice
	uses    []use
	seen    []entry // the entry of each use, as far as it is not hidden
	gaps    []gapFeatures
	edges   []edge
	cuts    []float32 // each gap's score, and then its gradient
	forward []float64
	back    []float64
}

// A use is an entry at one place in an example.
type use struct {
	start, end int
	rows       [1 + sharedRows + statistics]*row
	n          int
	word       float32 // its score as a word, and then that score's gradient
}

func (u *use) add(r *row) { u.rows[u.n], u.n = r, u.n+1 }

const (
	cutPasses = 6
	cutRounds = 2 // over automatic text
	cutRate   = 0.06
	// cutMargin is how much the right choice at each gap should win by.
	cutMargin = 2
	// baseShare is the share of the base model's weights that training starts from.
	baseShare = 0.5

	// The chances that an example comes with its text's statistics, that an entry is
	// hidden without and with them, and that only its own row is.
	adaptChance      = 0.5
	hideChance       = 0.05
	hideChanceAdapt  = 0.15
	hideOwnRowChance = 0.45
)

func (t *trainer) trainCutter(ctx context.Context) error {
	c := &cutTrainer{trainer: t, random: newRandom(), features: make([]parameter, len(cutWeights{}))}
	if err := c.makeTable(ctx); err != nil {
		return err
	}
	c.findLevels()
	c.own, c.shared = make([]row, len(t.entries)), make([]row, len(adaptWeights{})+sharedRows*rowValues)
	for i, e := range t.entries {
		c.hints = append(c.hints, t.origins[e.key].hints)
		for w, weight := range e.weights {
			c.own[i][w].shared = float32(weight) * baseShare / weightScale
		}
	}
	if t.base != nil {
		for i, weight := range t.base.cutWeights {
			c.features[i].shared = float32(weight) * baseShare / weightScale
		}
	}
	if err := t.each(ctx, c.random, cutPasses, cutRounds, c.learn); err != nil {
		return err
	}
	c.compile()
	return nil
}

// makeTable lists every word, symbol, repeat and repeated pair.
func (c *cutTrainer) makeTable(ctx context.Context) error {
	pairs := map[key]bool{}
	for _, e := range slices.Concat(c.examples[:]...) {
		for symbols := range e.words {
			c.addString(origin{symbols: symbols}, 0)
		}
		for i := 1; i < len(e.symbols)-1; i++ {
			c.addString(origin{symbols: e.symbols[i : i+1]}, 0)
			k := keyOf(e.symbols[i : i+2])
			if pairs[k] {
				c.addString(origin{symbols: e.symbols[i : i+2]}, 0)
			}
			pairs[k] = true
		}
	}
	// The statistics are taken over stretches of several sizes, as corpora have.
	for _, examples := range c.examples {
		for round := 0; len(examples) > 0; round++ {
			var text []symbol
			n := 0
			for ; n < len(examples) && len(text) < 30_000<<(round%3*2); n++ {
				text = append(text, examples[n].symbols[margin:]...)
			}
			repeats, err := findRepeats(ctx, text)
			if err != nil {
				return err
			}
			byKey := make(map[key]*repeat, len(repeats))
			for i, r := range repeats {
				c.addString(origin{symbols: r.symbols}, 0)
				byKey[keyOf(r.symbols)] = &repeats[i]
			}
			for _, e := range examples[:n] {
				e.repeats = byKey
			}
			examples = examples[n:]
		}
	}
	c.table = newTable(c.entries, c.prefixes)
	return nil
}

// eachMatch calls do for every entry in an example, and lets it change the entry's index.
func (c *cutTrainer) eachMatch(e *example, do func(start, end int, entry *uint32)) {
	c.symbols = e.symbols
	c.match(&c.table)
	for i := 1; i < len(e.symbols)-1; i++ {
		do(i, i+1, &c.places[i].single)
		do(i, i+2, &c.places[i].pair)
	}
	for i, m := range c.matches {
		do(int(m.start), int(m.end), &c.matches[i].entry)
	}
}

func (c *cutTrainer) findLevels() {
	c.levels = make([]levels, len(c.entries))
	usages := make([][folds + 1]usage, len(c.entries))
	for source, examples := range c.examples {
		clear(usages)
		for _, e := range examples {
			c.eachMatch(e, func(start, end int, entry *uint32) {
				isWord := e.cuts[start] && end < len(e.cuts) && e.cuts[end] && !slices.Contains(e.cuts[start+1:end], true)
				for _, fold := range [...]int{e.fold, folds} {
					usages[*entry][fold].all++
					usages[*entry][fold].words += int32(bit(isWord))
				}
			})
		}
		for i := 1; i < len(usages); i++ {
			total := usages[i][folds]
			for fold, u := range usages[i][:folds] {
				c.levels[i][source][fold] = usage{total.words - u.words, total.all - u.all}.level()
			}
			c.levels[i][source][folds] = total.level()
		}
	}
}

// A known word has sharedRows shared rows, each one of rowValues.
const sharedRows, rowValues = 7, 6 << 8

// view returns entry i as it looks without one fold of one source, and adds its
// shared rows to u.
func (c *cutTrainer) view(i uint32, source, fold int, u *use) entry {
	e := c.entries[i]
	var levels [sources]uint32
	for s := range levels {
		levels[s] = uint32(c.levels[i][s][folds])
	}
	levels[source] = uint32(c.levels[i][source][fold])
	listed, length := e.traits.get(knownField), min(e.traits.get(lengthField), 5)
	if listed == 0 && levels[automatic] < 8 { // once is as likely a mistake
		levels[automatic] = min(levels[automatic], 1)
	}
	e.traits.set(trainedField, bit(levels[gold] >= 4))
	e.traits.set(knownField, listed|bit(max(levels[gold], levels[automatic]) >= 4))
	if e.traits.get(knownField) == 0 {
		return e
	}
	frequency, h := e.traits.get(frequencyField), c.hints[i]
	values := [sharedRows]uint32{
		e.traits.get(partField)<<3 | frequency,
		levels[gold]<<1 | listed,
		levels[automatic]<<3 | frequency,
		uint32(h[0])<<3 | frequency,
		uint32(h[1])<<3 | frequency,
		uint32(h[2])<<3 | frequency,
		e.traits.get(clusterField),
	}
	if c.base != nil {
		w := e.weights
		strength := int(w[cutBefore]) + int(w[cutAfter]) + int(w[asWord]) - int(w[cutInside])
		values[3] = uint32(min(max(strength/8+16, 0), 31))<<1 | bit(levels[gold] > 0)
	}
	for n, value := range values {
		u.add(&c.shared[len(adaptWeights{})+n*rowValues+int(length<<8|value)])
	}
	return e
}

// compile sums each entry's rows, and keeps the entries that matter.
func (c *cutTrainer) compile() {
	var entries []entry
	prefixes := new(prefixSet)
	if c.base != nil {
		*prefixes = *c.base.prefixes
	}
	for i := range c.entries {
		var u use
		e := c.view(uint32(i), gold, folds, &u)
		u.add(&c.own[i])
		for w, sum := range u.sum(gold) {
			e.weights[w] = quantize(sum)
		}
		if e.traits.get(knownField) != 0 || e.traits.get(lengthField) <= 2 && e.matters() {
			entries = append(entries, e)
			prefixes.add(c.origins[e.key].symbols)
		}
	}
	c.table = newTable(entries, prefixes)
	c.cutWeights, c.adaptWeights = new(cutWeights), new(adaptWeights)
	quantizeAll(c.cutWeights[:], c.features)
	for i := range c.adaptWeights {
		for w := range c.adaptWeights[i] {
			c.adaptWeights[i][w] = quantize(c.shared[i][w].value(gold) * adaptScale)
		}
	}
}

// matters reports whether an entry's weights are worth its space.
func (e *entry) matters() bool {
	sum := 0
	for _, w := range e.weights {
		sum += max(int(w), -int(w))
	}
	return sum >= 4
}

func (u *use) sum(source int) (sum [4]float32) {
	for _, r := range u.rows[:u.n] {
		for w := range sum {
			sum[w] += r[w].value(source)
		}
	}
	return sum
}
