package index

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"

	"judou/internal/blob"
	"judou/internal/char"
	"judou/internal/parallel"
	"judou/internal/script"
	"judou/internal/units"
)

// Spellings are a lexicon's words, followed by other ways to write them: with forms
// of their characters in the other script, or with other white space. They
// have witnesses like any word. A spelling is added when a text first has it, so
// numbers never change, and earlier tables stay complete.
type Spellings struct {
	// Lexicon numbers them all. It has no tags, and is in no order.
	*Lexicon
	Words *Lexicon
	// Terms has the same word's number for all that are spellings of one another.
	// It is empty until [Spellings.Extend] is first called.
	Terms []uint32
}

// Spellings returns those that are stored with the lexicon.
func (l *Lexicon) Spellings() (*Spellings, error) {
	s := &Spellings{Lexicon: lexiconOf(nil, l.words), Words: l}
	return s, cmp.Or(blob.Load(&s.ends, l.blob, sectionWordEnds), blob.Load(&s.Terms, l.blob, sectionTerms))
}

// Extend returns these spellings and the further ones in n texts, which have the
// form of [Segment.Lines]. If nothing is new, it returns s itself.
func (s *Spellings) Extend(ctx context.Context, n int, text func(i int) ([]uint16, error)) (*Spellings, error) {
	if n == 0 && len(s.Terms) > 0 {
		return s, nil
	}
	f := newSpellingFinder(s)
	err := parallel.Each(ctx, n, func(_, i int) error {
		lines, err := text(i)
		f.scan(lines)
		return err
	})
	return f.extended(), err
}

// Pack returns the bytes of the lexicon with these spellings.
func (s *Spellings) Pack() (_ *blob.Blob, err error) {
	sections := [][]byte{sectionWordEnds: blob.Raw(s.ends), sectionWords: blob.Raw(s.words), sectionTerms: blob.Raw(s.Terms)}
	for i := sectionWordTags; i < sectionTerms && err == nil; i++ {
		sections[i], err = blob.All[byte](s.Words.blob, i)
	}
	if err != nil {
		return nil, err
	}
	return blob.Pack(blob.Lexicon, sections...)
}

// A spellingFinder looks for spellings that are not yet known. Of each family of forms, the one
// that the lexicon uses most is the standard. Standard spellings are known from the start,
// so it reads only around the other forms. It is safe for concurrent use.
type spellingFinder struct {
	known    *Spellings
	basic    [1 << 16]uint16 // the standard form; 0 for a surrogate, and if it is the character itself
	astral   map[rune]rune
	terms    *Lexicon // each word in its standard spelling
	sieve    func() *Sieve
	bigrams  [1 << shortHashBits / 64]uint64 // of the terms
	families map[rune][]rune

	mu    sync.Mutex
	found map[string]uint32 // the bytes of a new spelling, and a word that it spells
}

// newSpellingFinder costs a step for each character of the lexicon.
func newSpellingFinder(known *Spellings) *spellingFinder {
	f := &spellingFinder{known: known, astral: map[rune]rune{}, found: map[string]uint32{}}
	words := known.Words
	f.chooseStandards(words.words[:words.ends[words.Len()]])
	f.terms = lexiconOf(make([]uint32, 1, words.Len()+1), make([]uint16, 0, len(words.words)))
	longer := NewWordSet(words)
	for w := range words.Len() {
		word, previous := words.Units(w), rune(-1)
		for i := 0; i < len(word); i += units.Width(units.At(word, i)) {
			r := f.standard(units.At(word, i))
			if i > 0 {
				longer.Add(w)
				WordSet(f.bigrams[:]).Add(bigramHash(previous, r))
			}
			f.terms.words, previous = utf16.AppendRune(f.terms.words, r), r
		}
		f.terms.ends = append(f.terms.ends, uint32(len(f.terms.words)))
	}
	f.sieve = sync.OnceValue(func() *Sieve { return f.terms.Sieve(longer) })
	return f
}

func (f *spellingFinder) chooseStandards(text []uint16) {
	var counter Counter
	counter.AddText(text, 1)
	uses := counter.Counts()
	var spaces []rune
	for r := range char.Breaks() {
		if r == '\t' || unicode.Is(unicode.Zs, r) {
			spaces = append(spaces, r)
		}
	}
	f.families = script.Families()
	for _, use := range uses {
		family := f.families[use.Char]
		if slices.Contains(spaces, use.Char) {
			family = spaces
		}
		if family == nil {
			continue
		}
		// A form in the basic plane comes first, so that no character grows.
		standard := slices.MinFunc(family, func(a, b rune) int {
			return cmp.Or(units.Width(a)-units.Width(b), cmp.Compare(uses.Of(b), uses.Of(a)))
		})
		for _, form := range family {
			if form > 0xFFFF {
				f.astral[form] = standard
			} else if form != standard {
				f.basic[form] = uint16(standard)
			}
		}
	}
}

func (f *spellingFinder) standard(r rune) rune {
	if r > 0xFFFF {
		return cmp.Or(f.astral[r], r)
	}
	return cmp.Or(rune(f.basic[r]), r)
}

func bigramHash(a, b rune) int {
	return int((uint64(a)<<21 | uint64(b)) * goldenRatio >> (64 - shortHashBits))
}

// joins reports whether the characters on either side of a position might be in one term.
func (f *spellingFinder) joins(lines []uint16, at int) bool {
	return at > 1 && at < len(lines)-1 && WordSet(f.bigrams[:]).Has(bigramHash(f.standard(units.Before(lines, at)), f.standard(units.At(lines, at))))
}

// nextOtherForm returns the first position from at on that may hold no standard form.
func (f *spellingFinder) nextOtherForm(lines []uint16, at int) int {
	for at < len(lines) && f.basic[lines[at]] == 0 && !units.IsSurrogate(lines[at]) {
		at++
	}
	return at
}

// scan notes the new spellings in lines, and reports whether there are any.
func (f *spellingFinder) scan(lines []uint16) (found bool) {
	const batchUnits = 1 << 14
	var recent [1 << 12]uint64 // spellings of up to three units, which need no second look
	var text []uint16          // stretches of lines, in standard spelling
	var origins []int32        // the position in lines of each unit
	visit := func(term, start, end int) {
		spelling := lines[origins[start]:origins[end]]
		if n := len(spelling); n <= 3 {
			key := uint64(spelling[0]) | uint64(spelling[n/2])<<16 | uint64(spelling[n-1])<<32 | uint64(n)<<48
			slot := &recent[key*goldenRatio>>(64-12)]
			if *slot == key {
				return
			}
			*slot = key
		}
		found = f.note(spelling, term) || found
	}
	for at := f.nextOtherForm(lines, 0); at < len(lines); {
		text, origins = append(text[:0], '\n'), append(origins[:0], 0)
		for ; at < len(lines) && len(text) < batchUnits; at = f.nextOtherForm(lines, at) {
			for f.joins(lines, at) {
				at -= units.Width(units.Before(lines, at))
			}
			for more := true; more; more = f.joins(lines, at) {
				r := units.At(lines, at)
				for text = utf16.AppendRune(text, f.standard(r)); len(origins) < len(text); {
					origins = append(origins, int32(at))
				}
				at += units.Width(r)
			}
			text, origins = append(text, '\n'), append(origins, int32(at))
		}
		f.sieve().Scan(text, visit)
	}
	return found
}

func (f *spellingFinder) note(spelling []uint16, w int) (isNew bool) {
	if f.known.matcher().find(spelling) >= 0 {
		return false
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, found := f.found[string(blob.Raw(spelling))]; !found {
		f.found[string(blob.Raw(spelling))] = uint32(w)
	}
	return true
}

func (f *spellingFinder) extended() *Spellings {
	known, terms := f.known, f.known.Terms
	if len(terms) == 0 {
		terms = f.noteEvident()
	} else if len(f.found) == 0 {
		return known
	}
	s := &Spellings{lexiconOf(slices.Clone(known.ends), slices.Clone(known.words)), known.Words, slices.Clone(terms)}
	for _, spelling := range slices.Sorted(maps.Keys(f.found)) {
		for i := 0; i < len(spelling); i += 2 {
			s.words = append(s.words, uint16(spelling[i])|uint16(spelling[i+1])<<8)
		}
		s.ends, s.Terms = append(s.ends, uint32(len(s.words))), append(s.Terms, terms[f.found[spelling]])
	}
	return s
}

// noteEvident notes the spellings that scan does not look for: the standard ones, and
// all of those of one character. It returns the term of each word.
func (f *spellingFinder) noteEvident() []uint32 {
	terms := make([]uint32, f.terms.Len())
	for w := range terms {
		term := f.terms.Units(w)
		terms[w] = uint32(f.terms.matcher().find(term))
		if !slices.Equal(term, f.known.Units(w)) {
			f.note(term, w)
		}
		if first := units.At(term, 0); len(term) == units.Width(first) {
			for _, form := range f.families[first] {
				f.note(utf16.AppendRune(nil, form), w)
			}
		}
	}
	return terms
}

// termsAreRight reports whether each known spelling has its term, and no evident one is missing.
func (f *spellingFinder) termsAreRight() bool {
	terms := f.noteEvident()
	for w := len(terms); w < f.known.Len(); w++ {
		terms = append(terms, uint32(f.terms.matcher().find(units.Fold(strings.Map(f.standard, f.known.Word(w))))))
	}
	return len(f.found) == 0 && slices.Equal(terms, f.known.Terms)
}
