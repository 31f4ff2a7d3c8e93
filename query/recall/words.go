package recall

import (
	"context"

	"judou/internal/message"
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
		return nil, "", message.BadRequest("--words takes one value of --top, and neither --per nor --growth")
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
	spelling := s.bestSpelling(s.seen, w)
	word := Word{Text: s.words.Word(w), Tags: s.words.TagSets()[s.words.TagSetOf(w)], Reason: s.reason(s.seen, spelling)}
	if word.Reason == Cut {
		word.CutBy = s.cutBy(s.lexicon.Units(spelling))
	}
	return word
}

func (q *question) reason(seen sightings, w int) Reason {
	both, one, bothEnd, oneEnd := q.spans(seen, w)
	switch n := q.lowest; {
	case both <= n && n < bothEnd:
		return Piece
	case one <= n && n < oneEnd:
		return OneSide
	case seen.inString != nil && seen.inString[w].both != absent:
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
