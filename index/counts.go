package index

import (
	"cmp"
	"maps"
	"slices"

	"judou/internal/blob"
	"judou/internal/char"
	"judou/internal/units"
)

// A Size measures some text.
type Size struct {
	Chars  int64 // characters other than breaks
	N      int64 // the same, with a run of digits or of Latin letters counted once
	Tokens int64
}

// Add adds other to s.
func (s *Size) Add(other Size) {
	s.Chars += other.Chars
	s.N += other.N
	s.Tokens += other.Tokens
}

// Measure returns the Chars and N of whole lines.
func Measure(text []uint16) Size {
	var breaks, trails, runTails int
	runEnd, runClass := -1, char.Other
	for i, u := range text {
		class := char.ClassOf(rune(u))
		if class < char.Digit && !units.IsSurrogate(u) {
			breaks += int(class & char.Break) // no branch: of these three classes only Break is odd
			continue
		}
		if units.IsTrail(u) {
			trails++
			continue
		}
		r := units.At(text, i)
		class = char.ClassOf(r)
		if class >= char.Digit {
			if runEnd == i && runClass == class {
				runTails++
			}
			runEnd, runClass = i+units.Width(r), class
		}
	}
	chars := int64(len(text) - breaks - trails)
	return Size{Chars: chars, N: chars - int64(runTails)}
}

// A Count is a number that belongs to a character.
type Count struct {
	Char rune
	_    int32
	N    int64
}

// Counts are ordered by character, and hold no zero.
type Counts []Count

// Of returns the count of r.
func (c Counts) Of(r rune) int64 {
	if i, found := slices.BinarySearchFunc(c, r, func(a Count, r rune) int { return cmp.Compare(a.Char, r) }); found {
		return c[i].N
	}
	return 0
}

// Plus returns c + factor × other, in new memory.
func (c Counts) Plus(other Counts, factor int64) Counts {
	sum := make(Counts, 0, len(c)+len(other)/8)
	for _, o := range other {
		for len(c) > 0 && c[0].Char < o.Char {
			sum, c = append(sum, c[0]), c[1:]
		}
		o.N *= factor
		if len(c) > 0 && c[0].Char == o.Char {
			o.N += c[0].N
			c = c[1:]
		}
		if o.N != 0 {
			sum = append(sum, o)
		}
	}
	return append(sum, c...)
}

// A Counter adds up counts in any order. The zero value is ready.
type Counter struct {
	basic  *[1 << 16]int64
	astral map[rune]int64
}

func (c *Counter) prepare() {
	if c.basic == nil {
		c.basic, c.astral = new([1 << 16]int64), map[rune]int64{}
	}
}

// Add adds n to the count of r.
func (c *Counter) Add(r rune, n int64) {
	c.prepare()
	if r <= 0xFFFF {
		c.basic[r] += n
	} else {
		c.astral[r] += n
	}
}

// AddText adds n for each character of text.
func (c *Counter) AddText(text []uint16, n int64) {
	c.prepare()
	basic := c.basic
	for i, u := range text {
		if !units.IsSurrogate(u) {
			basic[u] += n
		} else if !units.IsTrail(u) {
			c.astral[units.At(text, i)] += n
		}
	}
}

// AddSegment adds n for each character of a segment. It reads no text.
func (c *Counter) AddSegment(s *Segment, n int64) error {
	chars, counts, err := s.charCounts()
	for i, count := range counts {
		c.Add(chars[i], n*int64(count))
	}
	return err
}

// Counts returns what has been added.
func (c *Counter) Counts() (counts Counts) {
	if c.basic == nil {
		return nil
	}
	for r, n := range c.basic {
		if n != 0 {
			counts = append(counts, Count{Char: rune(r), N: n})
		}
	}
	for _, r := range slices.Sorted(maps.Keys(c.astral)) {
		counts = append(counts, Count{Char: r, N: c.astral[r]})
	}
	return counts
}

// A Tally is the per-character statistics of some text.
type Tally struct {
	Freq    Counts // occurrences
	AsWord  Counts // occurrences as a whole word
	InWords Counts // occurrences in any word
}

// Plus returns t + factor × other.
func (t Tally) Plus(other Tally, factor int64) Tally {
	return Tally{t.Freq.Plus(other.Freq, factor), t.AsWord.Plus(other.AsWord, factor), t.InWords.Plus(other.InWords, factor)}
}

// Pack returns the stored form of t.
func (t Tally) Pack() (*blob.Blob, error) {
	return blob.Pack(blob.Totals, blob.Raw(t.Freq), blob.Raw(t.AsWord), blob.Raw(t.InWords))
}

// OpenTally reads what [Tally.Pack] wrote, in place.
func OpenTally(b *blob.Blob) (t Tally, err error) {
	err = cmp.Or(blob.Load(&t.Freq, b, 0), blob.Load(&t.AsWord, b, 1), blob.Load(&t.InWords, b, 2))
	return t, err
}

// A WordCounter gathers the evidence for IWP. The zero value is ready.
type WordCounter struct{ asWord, inWords Counter }

// Add counts n occurrences of a word.
func (w *WordCounter) Add(word []uint16, n int64) {
	if first := units.At(word, 0); units.Width(first) == len(word) {
		w.asWord.Add(first, n)
	}
	w.inWords.AddText(word, n)
}

// addTokens is Add for each token, with no branch on a token's length.
func (w *WordCounter) addTokens(text []uint16, tokens []Mark) {
	if len(tokens) == 0 {
		return
	}
	w.asWord.prepare()
	from, to := tokens[0].Start, tokens[0].Start // the unbroken run of tokens so far
	for _, token := range tokens {
		if token.Start != to {
			w.inWords.AddText(text[from:to], 1)
			from = token.Start
		}
		to = token.End
		if u := text[token.Start]; !units.IsSurrogate(u) {
			w.asWord.basic[u] += int64((token.End - token.Start - 2) >> 31)
		} else if token.End-token.Start == 2 {
			w.asWord.Add(units.At(text, int(token.Start)), 1)
		}
	}
	w.inWords.AddText(text[from:to], 1)
}

// Tally returns the evidence, with no Freq.
func (w *WordCounter) Tally() Tally {
	return Tally{AsWord: w.asWord.Counts(), InWords: w.inWords.Counts()}
}
