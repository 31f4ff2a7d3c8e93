package frequency

import (
	"slices"

	"judou/query/internal/wordscan"
	"judou/query/scope"
)

// A reader spells out the items of a text: their words with spaces between, and perhaps a tab and their tags.
type reader struct {
	*List
	visit   func(item []uint16)
	passage wordscan.Passage
	spaced  []uint16 // the passage's words, each followed by a space, so that every n-gram is a slice
	starts  []int    // of each word in spaced, and then the end
	tagged  []uint16
}

// read visits the items of a stretch, and returns its number of words.
func (r *reader) read(st scope.Stretch) (words int64, err error) {
	err = r.text.Scan(st, r.request.ByTag || len(r.request.Tags) > 0, &r.passage, func() {
		words += int64(len(r.passage.Marks))
		r.spell()
		r.visitItems()
	})
	return words, err
}

func (r *reader) spell() {
	const short = 4 // units, which are copied at once, with no branch on the length
	p := &r.passage
	if len(p.Marks) == 0 {
		return
	}
	room := int(p.Marks[len(p.Marks)-1].End-p.Marks[0].Start) + len(p.Marks) + short
	spaced, starts := slices.Grow(r.spaced[:0], room)[:room], slices.Grow(r.starts[:0], len(p.Marks)+1)[:len(p.Marks)+1]
	at := 0
	for i, m := range p.Marks {
		word := p.Word(m)
		if len(word) <= short && cap(word) >= short {
			*(*[short]uint16)(spaced[at:]) = [short]uint16(word[:short])
		} else {
			copy(spaced[at:], word)
		}
		starts[i], spaced[at+len(word)] = at, ' '
		at += len(word) + 1
	}
	starts[len(p.Marks)] = at
	r.spaced, r.starts = spaced, starts
}

func (r *reader) visitItems() {
	req, p := &r.request, &r.passage
	run := 0 // of the words up to here that an item may hold
	for i, m := range p.Marks {
		if !p.Wanted[m.Tag] || !req.Punctuation && wordscan.IsPunctuation(p.Word(m)) {
			run = 0
			continue
		}
		if run > 0 && !p.Adjacent(p.Marks[i-1], m) {
			run = 0
		}
		run++
		for n := req.Shortest; n <= min(run, req.Longest); n++ {
			item := r.spaced[r.starts[i+1-n] : r.starts[i+1]-1]
			if req.ByTag {
				r.tagged = p.AppendTags(append(append(r.tagged[:0], item...), '\t'), p.Marks[i+1-n:i+1])
				item = r.tagged
			}
			r.visit(item)
		}
	}
}
