package search

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf16"

	"judou/index"
	"judou/internal/script"
	"judou/internal/units"
)

// A Vocabulary finds the words of a lexicon as a search would: a space matches
// any horizontal white space and, if asked, a character matches its forms in both
// scripts. Words that then match the same text are one term. It is safe for
// concurrent use.
type Vocabulary struct {
	terms *index.Lexicon
	sieve *index.Sieve
	// If respelled is not nil, the terms and the text pass through it, and termOf is set.
	respelled *[1 << 16]uint16
	families  map[rune][]rune
	termOf    []int32
}

// NewVocabulary costs a step for each character of the lexicon.
func NewVocabulary(lexicon *index.Lexicon, anyScript bool) (*Vocabulary, error) {
	v := &Vocabulary{terms: lexicon}
	hasSpace := false
	for w := 0; w < lexicon.Len() && !hasSpace; w++ {
		hasSpace = slices.ContainsFunc(lexicon.Units(w), func(u uint16) bool { return isSpace(rune(u)) })
	}
	if anyScript {
		v.families = script.Families()
	}
	if anyScript || hasSpace {
		if err := v.respell(lexicon); err != nil {
			return nil, err
		}
	}
	v.sieve = v.terms.Sieve(index.AllWords(v.terms))
	return v, nil
}

// standard returns the one character that stands for all that r matches.
func (v *Vocabulary) standard(r rune) rune {
	if family := v.families[r]; family != nil {
		return family[0]
	}
	if isSpace(r) {
		return ' '
	}
	return r
}

func (v *Vocabulary) respell(lexicon *index.Lexicon) (err error) {
	v.respelled = new([1 << 16]uint16)
	for u := range v.respelled {
		v.respelled[u] = uint16(v.standard(rune(u)))
	}
	var builder index.LexiconBuilder
	terms := make([]string, lexicon.Len())
	for w := range terms {
		terms[w] = strings.Map(v.standard, lexicon.Word(w))
		builder.Add(terms[w], 0)
	}
	if v.terms, err = builder.Finish(); err != nil {
		return err
	}
	v.termOf = make([]int32, len(terms))
	for w, term := range terms {
		number, _ := v.terms.Find(units.Fold(term))
		v.termOf[w] = int32(number)
	}
	return nil
}

// Terms returns the number of terms.
func (v *Vocabulary) Terms() int { return v.terms.Len() }

// TermOf returns the term of the lexicon's word w.
func (v *Vocabulary) TermOf(w int) int {
	if v.termOf == nil {
		return w
	}
	return int(v.termOf[w])
}

// A Scanner is one worker's way into a [Vocabulary].
type Scanner struct {
	vocabulary *Vocabulary
	text       []uint16
	shrunk     []int // where a character of two units was respelled in one
}

// Scanner returns a new scanner.
func (v *Vocabulary) Scanner() *Scanner { return &Scanner{vocabulary: v} }

// Scan calls visit for every occurrence lines[start:end] of a term. lines has the
// form of [index.Segment.Lines].
func (s *Scanner) Scan(lines []uint16, visit func(term, start, end int)) {
	v := s.vocabulary
	if v.respelled == nil {
		v.sieve.Scan(lines, visit)
		return
	}
	text := slices.Grow(s.text[:0], len(lines))
	s.shrunk = s.shrunk[:0]
	for i, u := range lines {
		if !units.IsSurrogate(u) {
			text = append(text, v.respelled[u])
		} else if !units.IsTrail(u) {
			r := v.standard(units.At(lines, i))
			if units.Width(r) == 1 {
				s.shrunk = append(s.shrunk, len(text))
			}
			text = utf16.AppendRune(text, r)
		}
	}
	if s.text = text; len(s.shrunk) == 0 {
		v.sieve.Scan(text, visit)
		return
	}
	original := func(pos int) int { return pos + sort.SearchInts(s.shrunk, pos) }
	v.sieve.Scan(text, func(term, start, end int) { visit(term, original(start), original(end)) })
}
