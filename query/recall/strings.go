package recall

import (
	"slices"
	"unicode/utf16"

	"judou/index"
	"judou/internal/units"
)

// A witness has one character on each side, which cannot show whether an SI string
// matches there. So the text around the matches is read, for all that touches one. A
// witness stands for the other occurrences, unless a match might overlap its word.

// siStrings are the SIs of several characters, set against a lexicon.
type siStrings struct {
	all   [][]uint16
	chars index.WordSet // their units

	sharesChar index.WordSet // the words that a match can overlap
	within     index.WordSet // those that are part of a string
	alwaysNear index.WordSet // those that hold one, and lie in the text that is read around it
}

func (q *question) newStrings() *siStrings {
	s := &siStrings{chars: make(index.WordSet, 1<<16/64),
		sharesChar: index.NewWordSet(q.lexicon), within: index.NewWordSet(q.lexicon), alwaysNear: index.NewWordSet(q.lexicon)}
	for _, str := range q.cutter.Strings {
		s.all = append(s.all, units.Fold(str))
		for _, u := range s.all[len(s.all)-1] {
			s.chars.Add(int(u))
		}
	}
	for w, inner := range q.inner {
		word := q.lexicon.Units(w)
		if !slices.ContainsFunc(word, func(u uint16) bool { return s.chars.Has(int(u)) }) {
			continue
		}
		s.sharesChar.Add(w)
		for _, str := range s.all {
			if holds(str, word) {
				s.within.Add(w)
			}
			if inner > 0 && holds(word, str) {
				s.alwaysNear.Add(w)
			}
		}
	}
	return s
}

func holds(text, part []uint16) bool {
	for ; len(text) >= len(part); text = text[1:] {
		if slices.Equal(text[:len(part)], part) {
			return true
		}
	}
	return false
}

// A likelihood says which of the occurrences behind a witness a match overlaps.
type likelihood int

const (
	never likelihood = iota
	maybe
	always
)

// overlap tries each string at each place where it would overlap a word between two characters.
func (s *siStrings) overlap(left rune, word []uint16, right rune) likelihood {
	var buffer [32]uint16
	text := utf16.AppendRune(append(utf16.AppendRune(buffer[:0], left), word...), right)
	first, result := units.Width(left), never
	for _, str := range s.all {
		for at := first - len(str) + 1; at < first+len(word); at++ {
			from, to := max(0, at), min(len(text), at+len(str))
			if text[from] != str[from-at] || !slices.Equal(text[from:to], str[from-at:to-at]) {
				continue
			}
			// A string that starts with the neighbour does not match if an earlier match ends there.
			if to-from == len(str) && (at >= first || !s.endsWith(left)) {
				return always
			}
			result = maybe
		}
	}
	return result
}

func (s *siStrings) endsWith(r rune) bool {
	return slices.ContainsFunc(s.all, func(str []uint16) bool { return units.Before(str, len(str)) == r })
}
