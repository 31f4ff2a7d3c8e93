package search

import (
	"context"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf16"

	"judou/index"
	"judou/internal/char"
	"judou/internal/message"
	"judou/internal/parallel"
	"judou/internal/script"
	"judou/internal/units"
	"judou/query/scope"
	"judou/query/si"
	"judou/store"
)

// A list of words is counted in one scan of the text, which is cheaper than a search for each.
// To match loosely, the words and the text are both rewritten in one standard spelling.

// A Vocabulary finds the words of a lexicon as a search would: a space matches
// any horizontal white space and, if asked, a character matches its forms in both
// scripts. Words that then match the same text are one term. It is safe for
// concurrent use.
type Vocabulary struct {
	terms *index.Lexicon
	// all finds every term, and longer those of several characters.
	all, longer func() *index.Sieve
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
	v.all = sync.OnceValue(func() *index.Sieve { return v.terms.Sieve(index.AllWords(v.terms)) })
	v.longer = sync.OnceValue(func() *index.Sieve {
		wanted := index.AllWords(v.terms)
		for term := range wanted.All() {
			if units.Count(v.terms.Units(term)) == 1 {
				wanted.Remove(term)
			}
		}
		return v.terms.Sieve(wanted)
	})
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

// A Scanner finds the terms of a [Vocabulary] in text. Each worker needs its own.
type Scanner struct {
	vocabulary *Vocabulary
	sieve      func() *index.Sieve
	text       []uint16
	shrunk     []int // where a character of two units was respelled in one
}

// Scanner returns a new scanner.
func (v *Vocabulary) Scanner() *Scanner { return &Scanner{vocabulary: v, sieve: v.all} }

// LongerScanner returns a scanner that skips the terms of one character. Those are
// most of the occurrences, and [Vocabulary.TermOfChar] counts them more cheaply.
func (v *Vocabulary) LongerScanner() *Scanner { return &Scanner{vocabulary: v, sieve: v.longer} }

// TermOfChar returns the term that a character of the text is by itself, if any.
func (v *Vocabulary) TermOfChar(r rune) (term int, found bool) {
	return v.terms.Find(utf16.AppendRune(nil, v.standard(r)))
}

// Scan calls visit for every occurrence lines[start:end] of a term. lines has the
// form of [index.Segment.Lines].
func (s *Scanner) Scan(lines []uint16, visit func(term, start, end int)) {
	v := s.vocabulary
	if v.respelled == nil {
		s.sieve().Scan(lines, visit)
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
	s.text = text
	if len(s.shrunk) == 0 {
		s.sieve().Scan(text, visit)
		return
	}
	original := func(pos int) int { return pos + sort.SearchInts(s.shrunk, pos) }
	s.sieve().Scan(text, func(term, start, end int) { visit(term, original(start), original(end)) })
}

// A TermCount is the frequency of a term of a [Vocabulary].
type TermCount struct {
	Count, Adjunction int64
	Documents         int32
	lastJob           int32 // 1 + the last in which a worker saw it
}

// Count returns the frequency of each term in a scope, from one scan on all
// cores. With a cutter, it also gives their adjunction frequencies.
func (v *Vocabulary) Count(ctx context.Context, s *scope.Scope, cutter *si.Cutter) ([]TermCount, error) {
	documents, err := s.Documents()
	if err != nil {
		return nil, err
	}
	// A job is a document, unless that is so long that the cores should share it.
	const placesInJob = 8
	type job struct {
		places []store.Place
		seen   []atomic.Uint64 // a bit for each term, shared by the jobs of one document
	}
	var jobs []job
	for _, d := range documents {
		var seen []atomic.Uint64
		if len(d.Places) > placesInJob {
			seen = make([]atomic.Uint64, v.Terms()/64+1)
		}
		for places := range slices.Chunk(d.Places, placesInJob) {
			jobs = append(jobs, job{places, seen})
		}
	}
	workers := make([]struct {
		counts  []TermCount
		scanner *Scanner
		edges   si.Edges
	}, parallel.Workers(len(jobs)))
	for i := range workers {
		workers[i].counts, workers[i].scanner = make([]TermCount, v.Terms()), v.Scanner()
	}
	err = parallel.Each(ctx, len(jobs), func(worker, i int) error {
		w, seen, number := &workers[worker], jobs[i].seen, int32(i+1)
		for _, place := range jobs[i].places {
			lines, err := s.Lines(scope.Stretch{Segment: place.Segment, Start: place.Start, End: place.End})
			if err != nil {
				return err
			}
			if cutter != nil {
				w.edges = cutter.Edges(w.edges, lines)
			}
			counts := w.counts
			w.scanner.Scan(lines, func(term, start, end int) {
				c := &counts[term]
				c.Count++
				if cutter != nil && isPiece(w.edges, lines, start, end) {
					c.Adjunction++
				}
				first := -((c.lastJob - number) >> 31) // 1 or 0, with no branch to mispredict: a worker's jobs ascend
				if bit := uint64(1) << (term & 63); seen != nil && first == 1 && seen[term/64].Or(bit)&bit != 0 {
					first = 0
				}
				c.Documents, c.lastJob = c.Documents+first, number
			})
		}
		return nil
	})
	total := workers[0].counts
	for _, w := range workers[1:] {
		for term, c := range w.counts {
			sum := &total[term]
			*sum = TermCount{Count: sum.Count + c.Count, Adjunction: sum.Adjunction + c.Adjunction, Documents: sum.Documents + c.Documents}
		}
	}
	return total, err
}

// Frequencies is like [Vocabulary.Count] for the counts alone, of a vocabulary made
// from a stored lexicon. It scans only where the stored counts do not answer: in
// part of a segment, or if the words are respelled.
func (v *Vocabulary) Frequencies(ctx context.Context, s *scope.Scope, lexicon *store.Lexicon) ([]int64, error) {
	totals := make([][]int64, parallel.Workers(len(s.Stretches)))
	scanners := make([]*Scanner, len(totals))
	for i := range totals {
		totals[i], scanners[i] = make([]int64, v.Terms()), v.Scanner()
	}
	err := parallel.Each(ctx, len(s.Stretches), func(worker, i int) error {
		st, counts := s.Stretches[i], totals[worker]
		table, err := lexicon.WordCounts(st.Segment)
		if err != nil {
			return err
		}
		if table != nil && v.terms == lexicon.Lexicon && s.IsSegment(st) {
			return index.AddWordCounts(counts, table)
		}
		lines, err := s.Lines(st)
		scanners[worker].Scan(lines, func(term, _, _ int) { counts[term]++ })
		return err
	})
	for _, counts := range totals[1:] {
		for term, n := range counts {
			totals[0][term] += n
		}
	}
	return totals[0], err
}

// countWords appends a row for each distinct word to the rows of each group.
func (s *Searcher) countWords(ctx context.Context, req CountRequest, rows [][]CountRow) (*Mismatch, error) {
	groups, err := s.Scope.Groups(req.Per)
	if err != nil {
		return nil, err
	}
	lexicon, order, err := lexiconOf(req.Words)
	if err != nil {
		return nil, err
	}
	vocabulary, err := NewVocabulary(lexicon, req.AnyScript)
	if err != nil {
		return nil, err
	}
	cutter := s.cutter
	if !req.Adjunction {
		cutter = nil
	}
	for g, group := range groups {
		counts, err := vocabulary.Count(ctx, group.Scope, cutter)
		if err != nil {
			return nil, err
		}
		rows[g] = slices.Grow(rows[g], len(order))
		for _, w := range order {
			c := counts[vocabulary.TermOf(w)]
			rows[g] = append(rows[g], CountRow{group.Value, lexicon.Word(w), c.Count, int64(c.Documents), c.Adjunction, group.Size.Chars})
		}
	}
	if req.AnyScript {
		return nil, nil
	}
	return CompareScripts(ctx, s.Scope, lexicon)
}

// lexiconOf also returns the numbers of the words, in the order in which they first stand.
func lexiconOf(words []string) (lexicon *index.Lexicon, order []int, err error) {
	var builder index.LexiconBuilder
	var taken []string
	for _, word := range words {
		word = strings.TrimFunc(char.FoldString(word), func(r rune) bool { return char.ClassOf(r) == char.Break })
		if word == "" {
			continue
		}
		if strings.Contains(word, "\n") || !builder.Add(word, 0) {
			return nil, nil, message.BadRequest("the word %.20q: a word is one line of at most %d characters", word, index.MaxWordLength)
		}
		taken = append(taken, word)
	}
	if lexicon, err = builder.Finish(); err != nil {
		return nil, nil, err
	}
	left := index.AllWords(lexicon)
	for _, word := range taken {
		if w, _ := lexicon.Find(units.Fold(word)); left.Has(w) {
			left.Remove(w)
			order = append(order, w)
		}
	}
	return lexicon, order, nil
}

// OneScript returns a string in which each character is the first of those that share a form with it.
func OneScript(text []uint16) string {
	chars := []rune(units.String(text))
	for i, r := range chars {
		if family := script.Families()[r]; family != nil {
			chars[i] = family[0]
		}
	}
	return string(chars)
}
