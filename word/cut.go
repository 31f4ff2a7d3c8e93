package word

import "slices"

// This file cuts one line. A way to cut it scores the sum of two things:
//
//   - for each cut, the weights of the symbols around that gap, and of every entry
//     that starts, ends or lies across there;
//   - for each word, the weight of its entry and, if it is no known word, weights
//     for its first and last symbols and its length.
//
// Viterbi's method finds the best way. All weights are integers, so every machine
// finds the same. Gap i lies before symbol i.

// cutWeights holds the weights of the features that belong to no entry, by hash.
type cutWeights [1 << cutBits]int8

const (
	cutBits = 19
	// Unknown words of up to shortWord symbols have weights for each length, and
	// longer ones share theirs.
	shortWord = 4
	// forced outweighs all features.
	forced = 1 << 24
)

// A match is an entry of three symbols or more at some place in a line.
type match struct {
	start, end int32
	entry      uint32
}

// A lattice holds all that the words of a line are chosen from.
type lattice struct {
	line
	places  []place
	matches []match // by start, then end

	lookups []lookup
	starts  []int32
}

// A place is a symbol, with the gap before it.
type place struct {
	single, pair uint32 // the entries of one and of two symbols that start here
	// The longest known words that end and start at this gap, as their length and part
	// of speech, and the length of the longest across it.
	ending, starting, across uint8
}

// zeroed returns a list of n zeros, in the old one's memory if they fit.
func zeroed[T any](list []T, n int) []T {
	list = slices.Grow(list[:0], n)[:n]
	clear(list)
	return list
}

// match finds every entry in the line. It lists all the keys, and then looks them up.
func (l *lattice) match(t *table) {
	symbols, end := l.symbols, l.end()
	places, matches := zeroed(l.places, len(symbols)), l.matches[:0]
	lookups := slices.Grow(l.lookups[:0], 2*end)[:2*end]
	// starts lists, with no branch, where a longer entry may start.
	starts, n := slices.Grow(l.starts[:0], end)[:end], 0
	for i := range end {
		single := key(0).then(symbols[i+1].code)
		lookups[2*i].key, lookups[2*i+1].key = single, single.then(symbols[i+2].code)
		places[i+1].pair = bit(t.prefixes.has(lookups[2*i+1].key))
	}
	for i := margin; i < end-2; i++ {
		starts[n] = int32(i)
		n += int(places[i].pair)
	}
	for _, i := range starts[:n] {
		k := lookups[2*i-1].key
		for j, more := i+2, true; more && int(j) < end && j < i+maxWord; j++ {
			k = k.then(symbols[j].code)
			lookups, matches = append(lookups, lookup{key: k}), append(matches, match{start: i, end: j + 1})
			more = t.prefixes.has(k)
		}
	}
	t.findAll(lookups)
	for i := range end {
		places[i+1].single, places[i+1].pair = lookups[2*i].index, lookups[2*i+1].index
	}
	found := 0
	for i, m := range matches {
		m.entry = lookups[2*end+i].index
		matches[found] = m
		found += int(bit(m.entry != 0))
	}
	l.places, l.matches, l.lookups, l.starts = places, matches[:found], lookups, starts
}

// describe notes the known words that meet each gap.
func (l *lattice) describe(entries []entry) {
	const shape = 0xFF // lengthField and partField
	places := l.places
	for i := 1; i < len(places)-2; i++ {
		single, pair := uint8(entries[places[i].single].traits&shape), entries[places[i].pair].traits
		known := uint8(pair.get(knownField))
		word := uint8(pair&shape) * known
		places[i].starting = max(single, word)
		places[i+1].ending, places[i+1].across = max(single, places[i+1].ending), known*2
		places[i+2].ending = word
	}
	for _, m := range l.matches {
		if t := entries[m.entry].traits; t.get(knownField) != 0 {
			places[m.start].starting = uint8(t & shape)
			places[m.end].ending = max(places[m.end].ending, uint8(t&shape))
			for i := m.start + 1; i < m.end; i++ {
				places[i].across = max(places[i].across, uint8(min(m.end-m.start, 5)))
			}
		}
	}
}

// hash mixes a feature's number and its values. The top bits are the best mixed.
func hash(feature, a, b uint32) uint32 {
	return uint32((uint64(a)<<32 | uint64(b) + uint64(feature)*0xD6E8FEB86659FD93) * 0x9E3779B97F4A7C15 >> 32)
}

func cutHash(feature, a, b uint32) uint32 { return hash(feature, a, b) >> (32 - cutBits) }

// Each symbol has a row of weights, for the places that it may hold.
const (
	twoBefore = 0 // it is the second symbol before a cut
	twoAfter  = 1
	firstOf   = 0 // plus the length, 2 to 5: it is the first of an unknown word
	lastOf    = 4
	rowSize   = 16
)

func rowOf(s symbol) uint32 { return cutHash(0, 0, uint32(s.code)) &^ (rowSize - 1) }

// lengthFeature returns the feature for the length of an unknown word, 1 to 5.
func lengthFeature(length int) uint32 { return cutHash(1, 0, uint32(length)) }

type gapFeatures [10]uint32

func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// gapFeatures finds the features of gap i, apart from those of entries.
func (l *lattice) gapFeatures(i int, f *gapFeatures) {
	s, p := l.symbols[i-2:i+2], l.places[i]
	left, right := uint32(s[1].code), uint32(s[2].code)
	leftKind, rightKind := uint32(s[1].kind), uint32(s[2].kind)
	ending, starting, across := uint32(p.ending), uint32(p.starting), uint32(p.across)
	repeats := bit(s[0].code == s[1].code) | bit(left == right)<<1 | bit(s[2].code == s[3].code)<<2 |
		bit(s[0].code == s[2].code)<<3 | bit(s[1].code == s[3].code)<<4
	f[0] = rowOf(s[0]) + twoBefore
	f[1] = rowOf(s[3]) + twoAfter
	f[2] = cutHash(2, uint32(s[0].kind)<<9|leftKind<<6|rightKind<<3|uint32(s[3].kind), 0)
	f[3] = cutHash(3, repeats, leftKind<<6|rightKind<<3|across)
	f[4] = cutHash(4, left, rightKind<<6|starting>>5<<3|across)
	f[5] = cutHash(5, right, leftKind<<6|ending>>5<<3|across)
	f[6] = cutHash(6, left, starting)
	f[7] = cutHash(7, right, ending)
	f[8] = cutHash(8, ending<<8|starting, across)
	f[9] = cutHash(9, uint32(l.places[i-1].ending>>5)<<9|ending>>5<<6|starting>>5<<3|uint32(l.places[i+1].starting>>5), across)
}

// sum is written out, so that the loads of many gaps are under way at once.
func (w *cutWeights) sum(f *gapFeatures) int32 {
	at := func(i int) int32 { return int32(w[f[i]%(1<<cutBits)]) }
	return at(0) + at(1) + at(2) + at(3) + at(4) + at(5) + at(6) + at(7) + at(8) + at(9)
}

// A score holds the weights that meet at one place.
type score struct {
	cut   int32            // for a cut before the symbol
	words [shortWord]int32 // for the words that start with it, by length
	// For starting and for ending a long unknown word with it.
	first, last int32
}

// score adds up the weights of the lattice.
func (c *Cutter) score() {
	w, entries, symbols := c.model.cutWeights, c.model.entries, c.symbols
	scores := zeroed(c.scores, len(symbols)+shortWord)
	c.scores = scores
	var lengths [shortWord + 2]int32
	for n := range lengths {
		lengths[n] = int32(w[lengthFeature(n)])
	}
	gaps := slices.Grow(c.gaps[:0], len(symbols))[:c.end()+1]
	c.gaps = gaps
	for i := margin; i < len(gaps); i++ {
		c.gapFeatures(i, &gaps[i])
	}
	for i := margin; i < len(gaps); i++ {
		scores[i].cut = w.sum(&gaps[i])
	}
	for i := margin; i < len(gaps); i++ {
		sum := scores[i].cut
		p := c.places[i-2 : i+1]
		single, pair := &entries[p[2].single], &entries[p[2].pair]
		sum += int32(entries[p[0].pair].weights[cutAfter]) + int32(entries[p[1].pair].weights[cutInside]) + int32(pair.weights[cutBefore]) +
			int32(entries[p[1].single].weights[cutAfter]) + int32(single.weights[cutBefore])
		row, s := (*[rowSize]int8)(w[rowOf(symbols[i]):]), &scores[i]
		s.cut = sum + forced*int32(bit(standsAlone(symbols[i-1]))|bit(standsAlone(symbols[i])))
		s.words = [shortWord]int32{
			lengths[1] + int32(single.weights[asWord]),
			lengths[2] + int32(row[firstOf+2]),
			lengths[3] + int32(row[firstOf+3]),
			lengths[4] + int32(row[firstOf+4]),
		}
		s.first, s.last = lengths[5]+int32(row[firstOf+5]), int32(row[lastOf+5])
		before := &entries[p[1].pair]
		scores[i-1].words[1] = before.wordScore(scores[i-1].words[1] + int32(row[lastOf+2]))
		scores[i-2].words[2] += int32(row[lastOf+3])
		scores[max(i-3, 0)].words[3] += int32(row[lastOf+4])
	}
	for _, m := range c.matches {
		e := &entries[m.entry]
		scores[m.start].cut += int32(e.weights[cutBefore])
		scores[m.end].cut += int32(e.weights[cutAfter])
		for i := m.start + 1; i < m.end; i++ {
			scores[i].cut += int32(e.weights[cutInside])
		}
		if n := m.end - m.start; n <= shortWord {
			scores[m.start].words[n-1] = e.wordScore(scores[m.start].words[n-1])
		}
	}
}

// wordScore returns the entry's score as a word, given that of an unknown word in its place.
func (e *entry) wordScore(unknown int32) int32 {
	return int32(e.weights[asWord]) + unknown*int32(1-e.traits.get(knownField))
}

// standsAlone reports whether no word may hold a symbol and another. The Chinese
// comma is such a symbol, so that each can be classified.
func standsAlone(s symbol) bool { return bit(s.code == ' ')|bit(s.code == '，') != 0 }

// keepThousandsWhole forbids cuts in a number such as 12,480.5. Its commas are those
// between a digit and exactly three more, which are no commas to package comma either.
func (c *Cutter) keepThousandsWhole() {
	threeDigits := symbol{code: runCode(kindDigit, 0, 0, 3), kind: kindDigit}
	for i, s := margin, c.symbols; i < c.end(); i++ {
		if s[i].code != ',' || s[i-1].kind != kindDigit || s[i+1] != threeDigits {
			continue
		}
		c.scores[i].cut, c.scores[i+1].cut = -forced, -forced
		if s[i+2].code == '.' && s[i+3].kind == kindDigit {
			c.scores[i+2].cut, c.scores[i+3].cut = -forced, -forced
		}
	}
}

// A path is a score above startBits bits that say where its last word starts, so
// that max chooses both without a branch.
type path int64

const (
	startBits      = 16
	noPath    path = -1 << 62
)

func (p path) plus(score int32) path { return p + path(score)<<startBits }

func (p path) start() int { return int(p & (1<<startBits - 1)) }

// findPaths finds the best path to each gap.
func (c *Cutter) findPaths() {
	end, scores, matches := c.end(), c.scores, c.matches
	best := slices.Grow(c.best[:0], len(scores))[:len(scores)]
	for i := range best {
		best[i] = noPath
	}
	best[margin] = 0
	// The best paths so far to the next four gaps; those whose last word is long and
	// unknown, and will be long enough after one to four more symbols; and the best
	// whose last word is long enough.
	var to1 path
	to2, to3, to4 := noPath, noPath, noPath
	in1, in2, in3, in4, long := noPath, noPath, noPath, noPath, noPath
	for i := margin; i < end; i++ {
		s := &scores[i]
		here := (best[i]&^(1<<startBits-1) | path(i)).plus(s.cut)
		to1, to2, to3, to4 = max(to2, here.plus(s.words[0])), max(to3, here.plus(s.words[1])), max(to4, here.plus(s.words[2])), here.plus(s.words[3])
		long, in1, in2, in3, in4 = max(long, in1), in2, in3, in4, here.plus(s.first)
		for ; len(matches) > 0 && int(matches[0].start) == i; matches = matches[1:] {
			if m := matches[0]; m.end-m.start > shortWord {
				best[m.end] = max(best[m.end], here.plus(int32(c.model.entries[m.entry].weights[asWord])))
			}
		}
		best[i+1] = max(best[i+1], to1, long.plus(s.last))
	}
	c.best = best
}

// cutLine appends the words of the line that was read from text to c.spans, and
// sets c.tokens to the same words.
func (c *Cutter) cutLine(text []uint16) {
	c.match(&c.model.table)
	c.describe(c.model.entries)
	c.score()
	c.keepThousandsWhole()
	c.keepWhole(text)
	c.findPaths()
	bounds := c.bounds[:0]
	for i := c.end(); i > margin; i = c.best[i].start() {
		bounds = append(bounds, int32(i))
	}
	c.bounds = bounds
	start := int32(margin)
	c.tokens = append(c.tokens[:0], token{}, token{})
	for _, end := range slices.Backward(bounds) {
		if c.symbols[start].kind != kindSpace {
			c.spans = append(c.spans, Span{Start: c.offsets[start], End: c.offsets[end]})
			if c.tagging {
				c.tokens = c.model.appendToken(c.tokens, c.symbols[start:end])
			}
		}
		start = end
	}
}
