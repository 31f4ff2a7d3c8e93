package search

// This file keeps a concordance to the lines behind one count of another question.

import (
	"context"
	"slices"
	"strings"

	"judou/index"
	"judou/internal/message"
	"judou/internal/units"
	"judou/query/internal/wordscan"
	"judou/query/pattern"
)

// Near keeps a concordance to the hits that a collocate stands near. Each occurrence of it
// that collocates counts, with the same settings, gives one line, at its nearest hit.
type Near struct {
	Text string // "" keeps every hit
	Window
	Unit string   // "word" or "char"; by default words, if all the text has them
	Tags []string // that the word must have one of
}

// A FormFilter keeps a concordance to the hits that [Freq], with the same Group and ByTag, counts as one form.
type FormFilter struct {
	Text  string // "" keeps every hit
	Group int
	ByTag bool
}

// A filter returns what stands for the hits of a segment, by position.
type filter func(f *finder, hits *Hits) (*Hits, error)

// findKept is like find, after the program's filters.
func (f *finder) findKept(r region) (*Hits, error) {
	hits, err := f.find(r)
	for i := 0; i < len(f.program.filters) && err == nil && len(hits.Starts) > 0; i++ {
		hits, err = f.program.filters[i](f, hits)
	}
	return hits, err
}

// compileFiltered returns the program of a concordance.
func (s *Searcher) compileFiltered(ctx context.Context, req KWICRequest) (p *program, err error) {
	if req.Words {
		p, err = s.compileWords(ctx, req)
	} else {
		p, err = s.compile(ctx, req.Pattern)
	}
	if err == nil && req.Form.Text != "" {
		err = s.keepForm(p, req.Form)
	}
	if err == nil && req.Near.Text != "" {
		err = s.keepNear(p, req.Near)
	}
	if err == nil && req.Select != nil {
		p.filters = append(p.filters, func(_ *finder, hits *Hits) (*Hits, error) { return req.Select(hits) })
	}
	return p, err
}

// keepToWords narrows a program to the documents that have words, and returns those.
func (s *Searcher) keepToWords(p *program, tags []string) (*wordscan.Text, error) {
	words, err := wordscan.Open(p.scope, tags)
	if err == nil {
		p.regions, s.notes = regionsOf(words.Scope), wordscan.JoinNotes(s.notes, words.Notes)
	}
	return words, err
}

// same reports whether two strings count as one.
func (s *Searcher) same(a, b []uint16) bool {
	return slices.Equal(a, b) || s.options.AnyScript && OneScript(a) == OneScript(b)
}

// compileWords seeks the first word as a string, and spells out the words from each of its hits.
func (s *Searcher) compileWords(ctx context.Context, req KWICRequest) (*program, error) {
	fields := strings.Fields(req.Pattern)
	if len(fields) == 0 {
		return nil, message.BadRequest("{param words} needs a word")
	}
	s.options.Literal, s.options.Syntax = true, pattern.Native
	p, err := s.compile(ctx, fields[0])
	if err != nil {
		return nil, err
	}
	text, err := s.keepToWords(p, req.Near.Tags)
	item := units.Fold(strings.Join(fields, " "))
	p.filters = append(p.filters, func(_ *finder, hits *Hits) (*Hits, error) {
		segment, err := text.Segment(hits.Segment)
		kept := &Hits{Segment: hits.Segment, Searched: hits.Searched}
		var passage wordscan.Passage
		var spelled []uint16
		for i := 0; i < len(hits.Starts) && err == nil; i++ {
			start := int(hits.Starts[i])
			if !segment.IsEdge(start) {
				continue
			}
			var to int
			if _, to, err = segment.Around(start, hits.End(i), 0, len(fields)-1); err == nil {
				err = passage.Read(segment, start, to, text.HasTags())
			}
			for n, m := range passage.Marks[:min(len(fields), len(passage.Marks))] { // fewer, if a word holds a space
				if !segment.Wanted[m.Tag] || n == 0 && int(m.Start) != start || n > 0 && !passage.Adjacent(passage.Marks[n-1], m) {
					break
				}
				if spelled = passage.AppendWords(spelled[:0], passage.Marks[:n+1]); s.same(spelled, item) {
					kept.Add(start, int(m.End))
				}
			}
		}
		return kept, err
	})
	return p, err
}

func (s *Searcher) keepForm(p *program, form FormFilter) (err error) {
	var slot step
	var text *wordscan.Text
	wanted := units.Fold(form.Text)
	if form.Group != 0 {
		slot, err = p.compileSlot(form.Group)
	}
	if form.ByTag && err == nil {
		text, err = s.keepToWords(p, nil)
	}
	p.filters = append(p.filters, func(f *finder, hits *Hits) (_ *Hits, err error) {
		kept, counted, owners := &Hits{Segment: hits.Segment, Searched: hits.Searched}, hits, []int(nil)
		if slot != nil {
			counted = &Hits{Segment: hits.Segment}
			err = f.eachSlot(hits, slot, func(hit, start, end int) {
				counted.Add(start, end)
				owners = append(owners, hit)
			})
		}
		for i := 0; i < len(counted.Starts) && err == nil; i++ {
			var found []uint16
			if text != nil {
				one := &Hits{Segment: hits.Segment, Starts: counted.Starts[i : i+1], width: counted.End(i) - int(counted.Starts[i])}
				err = eachTags(text, one, func(tags []uint16) { found = units.Fold(units.String(tags)) })
			} else {
				found, err = f.segment.Text(int(counted.Starts[i]), counted.End(i))
			}
			if hit := i; slices.Equal(found, wanted) {
				if slot != nil {
					hit = owners[i]
				}
				kept.Add(int(hits.Starts[hit]), hits.End(hit))
			}
		}
		return kept, err
	})
	return err
}

func (s *Searcher) keepNear(p *program, near Near) error {
	word := units.Fold(near.Text)
	if len(word) == 0 {
		return message.BadRequest("{param near} needs a word")
	}
	if err := near.Settle(); err != nil {
		return err
	}
	var text *wordscan.Text // nil for characters
	length := units.Count(word)
	byWords, _, err := wordscan.ByWords(near.Unit, near.Tags, p.scope)
	if byWords {
		length = 1
		text, err = s.keepToWords(p, near.Tags)
	}
	p.filters = append(p.filters, func(f *finder, hits *Hits) (*Hits, error) {
		var chosen []int
		err := near.EachNeighbourhood(hits, f.snapshot, text, func(n *Neighbourhood) {
			for k := 0; k+length <= len(n.Marks); k++ {
				if slices.Contains(n.Nearest[k:k+length], -1) || !n.Wanted[n.Marks[k].Tag] {
					continue
				}
				if s.same(n.Word(index.Mark{Start: n.Marks[k].Start, End: n.Marks[k+length-1].End}), word) {
					distances := n.Distance[k : k+length]
					chosen = append(chosen, n.Nearest[k+slices.Index(distances, slices.Min(distances))])
				}
			}
		})
		slices.Sort(chosen)
		kept := &Hits{Segment: hits.Segment, Searched: hits.Searched}
		for _, i := range chosen {
			kept.Add(int(hits.Starts[i]), hits.End(i))
		}
		return kept, err
	})
	return err
}
