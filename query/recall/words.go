package recall

import (
	"cmp"
	"context"

	"judou/internal/message"
	"judou/internal/parallel"
	"judou/internal/topk"
	"judou/internal/units"
	"judou/query/si"
	"judou/store"
)

// A Reason says why a word is recalled or missed.
type Reason string

// The reasons. Only the first is that of a recalled word.
const (
	Piece    Reason = "piece"    // it is a piece of the split
	Absent   Reason = "absent"   // it does not occur
	Cut      Reason = "cut"      // an SI cuts it
	OneSide  Reason = "one_side" // it never has an edge on both sides at once
	Embedded Reason = "embedded" // it never has an edge on either side
)

// A Word is one word of a lexicon, and what a split does with it.
type Word struct {
	Text   string
	Tags   []string
	Reason Reason
	// CutBy is an SI character that cuts the word. It is "" if SI strings do.
	CutBy string
}

// Words returns every word of the lexicon, by code point, for one value of N.
func Words(ctx context.Context, snapshot *store.Snapshot, req Request) (words []Word, evidence string, err error) {
	if !req.isSingle() {
		return nil, "", message.BadRequest("{param words} takes one value of {param top}, and neither {param per} nor {param growth}")
	}
	search, err := searchAll(ctx, snapshot, req)
	if err != nil {
		return nil, "", err
	}
	words = make([]Word, search.words.Len())
	for w := range words {
		words[w] = search.word(w)
	}
	return words, search.cutter.Evidence, nil
}

// isSingle reports whether a request is about one split of one text.
func (req *Request) isSingle() bool {
	return len(req.Tops) <= 1 && req.Per == "" && req.Growth == 0 && !req.EqualSize
}

// searchAll returns the finished search of all the text that a request selects.
func searchAll(ctx context.Context, snapshot *store.Snapshot, req Request) (*search, error) {
	s, lexicon, err := req.open(snapshot)
	if err != nil {
		return nil, err
	}
	q, err := newQuestion(ctx, s, lexicon, req)
	if err != nil {
		return nil, err
	}
	search := q.newSearch()
	return search, search.add(ctx, s.Stretches)
}

func (s *search) word(w int) Word {
	spelling := s.bestSpelling(w)
	word := Word{Text: s.words.Word(w), Tags: s.words.TagSets()[s.words.TagSetOf(w)], Reason: s.reason(spelling)}
	if word.Reason == Cut {
		word.CutBy = s.cutBy(s.lexicon.Units(spelling))
	}
	return word
}

func (s *search) reason(w int) Reason {
	both, one, bothEnd, oneEnd := s.spans(w)
	switch n := s.lowest; {
	case both <= n && n < bothEnd:
		return Piece
	case one <= n && n < oneEnd:
		return OneSide
	case s.seen.inString != nil && s.seen.inString[w].both != absent:
		return Embedded
	case both == absent:
		return Absent
	case both == onlyCut || bothEnd <= n:
		return Cut
	}
	return Embedded
}

func (q *question) cutBy(word []uint16) string {
	level, at := q.innerGap(word)
	if level == si.Never {
		return ""
	}
	if left := units.Before(word, at); q.cutter.Level(left) == level {
		return string(left)
	}
	return string(units.At(word, at))
}

// Explain gives the reason in words.
func (w *Word) Explain() string {
	switch w.Reason {
	case Piece:
		return "it is a piece"
	case Absent:
		return "it does not occur"
	case OneSide:
		return "it has an SI on one side only"
	case Embedded:
		return "it has an SI on neither side"
	}
	if w.CutBy == "" {
		return "an SI string cuts it"
	}
	return "an SI cuts it: " + w.CutBy
}

// A Comparison says what going from one request to another does to recall.
type Comparison struct {
	// Before and After have a row for each category, in the same order.
	Before, After Result
	Won, Lost     Changes
}

// Changes are the words that only one of two requests recalls.
type Changes struct {
	Count int
	// Words are the first of them: by falling frequency in the lexicon, then
	// shorter before longer, then by code point.
	Words []Change
}

// A Change is a word as the request that misses it sees it: the reason says
// why a word that is won was missed before, and why one that is lost is missed now.
type Change struct {
	Word
	Freq int64 // in the lexicon; 0 for none
}

// Compare measures two requests, each for one value of N, on one lexicon. It
// lists up to limit words won and as many lost; 0 is all. It costs no more
// than two calls of [Measure], and a little for each word that changes.
func Compare(ctx context.Context, snapshot *store.Snapshot, before, after Request, limit int) (Comparison, error) {
	if !before.isSingle() || !after.isSingle() || limit < 0 {
		return Comparison{}, message.BadRequest("a comparison takes one value of {param top} on each side, neither {param per} nor {param growth}, and no negative limit")
	}
	lexicon, err := Lexicon(snapshot, cmp.Or(before.Lexicon, after.Lexicon))
	if err != nil {
		return Comparison{}, err
	}
	if after.Lexicon != "" && after.Lexicon != lexicon.Name {
		return Comparison{}, message.BadRequest("a comparison takes one lexicon, not %s and %s", lexicon.Name, after.Lexicon)
	}
	freqs, err := lexicon.Freqs()
	if err != nil {
		return Comparison{}, err
	}
	var (
		requests = [2]Request{before, after}
		searches [2]*search
		results  [2]Result
		recalled [2][]bool
	)
	err = parallel.Each(ctx, len(requests), func(_, i int) error {
		requests[i].Lexicon = lexicon.Name
		s, err := searchAll(ctx, snapshot, requests[i])
		if err != nil {
			return err
		}
		searches[i], recalled[i] = s, s.recalled()
		results[i] = Result{s.appendRows(nil, Row{Chars: s.scope.Size.Chars}), lexicon.Name, s.cutter.Evidence}
		return nil
	})
	if err != nil {
		return Comparison{}, err
	}
	won := searches[0].changes(func(w int) bool { return !recalled[0][w] && recalled[1][w] }, freqs, limit)
	lost := searches[1].changes(func(w int) bool { return recalled[0][w] && !recalled[1][w] }, freqs, limit)
	return Comparison{results[0], results[1], won, lost}, nil
}

// recalled reports, for each word, whether it is a piece.
func (s *search) recalled() []bool {
	recalled := make([]bool, s.words.Len())
	for w := range recalled {
		recalled[w] = s.reason(s.bestSpelling(w)) == Piece
	}
	return recalled
}

// changes counts the words that are missed, and spells out the first of them.
func (s *search) changes(missed func(w int) bool, freqs []int64, limit int) (changes Changes) {
	best := topk.New(len(freqs), limit, func(a, b int) int {
		if freqs[a] != freqs[b] {
			return cmp.Compare(freqs[b], freqs[a])
		}
		return cmp.Or(len(s.words.Units(a))-len(s.words.Units(b)), a-b)
	})
	for w := range s.words.Len() {
		if missed(w) {
			changes.Count++
			best.Add(w)
		}
	}
	first := best.Sorted()
	changes.Words = make([]Change, len(first))
	for i, w := range first {
		changes.Words[i] = Change{s.word(w), freqs[w]}
	}
	return changes
}
