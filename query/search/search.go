// Package search finds patterns in a store, and counts and shows their hits.
//
// A pattern has one hit at each position where a match starts, so hits overlap.
// None crosses a line. A search has three stages:
//
//	plan.go     works out which characters every match must hold, and how far from its start
//	find.go     takes the candidates from their bitmaps; for a plain string these are the answer
//	machine.go  runs the pattern on the text at each candidate, as the steps that compile.go makes of it
//
// For patterns about words, chain.go does the first two, and words.go helps with the third.
//
// Other programs can rely on [Count], [KWIC] and [Freq], with their requests and
// results. The rest serves judou's own packages, and may change in any release.
package search

import (
	"context"
	"errors"
	"slices"

	"judou/index"
	"judou/internal/message"
	"judou/internal/parallel"
	"judou/query/internal/wordscan"
	"judou/query/pattern"
	"judou/query/scope"
	"judou/query/si"
	"judou/query/tagged"
	"judou/store"
	"judou/word/class"
)

// Options say where to search, and how to read a pattern.
type Options struct {
	In []string // patterns that select documents
	// Literal takes a pattern as a plain string.
	Literal bool
	// Syntax is the language of the other patterns.
	Syntax pattern.Syntax
	// AnyScript lets a character match its simplified and traditional forms.
	AnyScript bool
	// SI is the set that \b and adjunction frequencies refer to.
	SI si.Set
}

// Parse reads a pattern as the options ask.
func (o Options) Parse(text string) (pattern.Node, error) {
	if o.Literal {
		return pattern.Literal(text)
	}
	return pattern.ParseAs(o.Syntax, text)
}

// ErrNotSegmented is returned for a pattern about words, in text that has none.
var ErrNotSegmented = tagged.ErrNoWords

// A Searcher runs patterns over one scope. It is not safe for concurrent use.
type Searcher struct {
	Scope *scope.Scope

	options Options
	freq    index.Counts // of the whole store, to plan by
	cutter  *si.Cutter   // made when it is first needed
	notes   []error
}

// parse is [Options.Parse], except that a tag of BCC's which the store lacks stands for its class.
func (s *Searcher) parse(text string) (pattern.Node, error) {
	tree, err := s.options.Parse(text)
	if err != nil || s.options.Syntax != pattern.BCC {
		return tree, err
	}
	for node := range pattern.Walk(tree) {
		word, _ := node.(pattern.Word)
		for i, tag := range word.Tags {
			set, err := tagged.ParseTags(word.Tags[i : i+1])
			if c := class.Of(tag); err == nil && c != class.X && errors.Is(set.Check(s.Scope), tagged.ErrNoTag) {
				word.Tags[i] = c.String()
				s.note(message.Note("the text has no tag %s, so it stands for the class %s", tag, c))
			}
		}
	}
	return tree, nil
}

// A region is the stretches of a scope that lie in one segment.
type region []scope.Stretch

// New returns a searcher. Without Options.In, it reads only the character totals.
func New(snapshot *store.Snapshot, options Options) (*Searcher, error) {
	selected, err := scope.New(snapshot, options.In)
	if err != nil {
		return nil, err
	}
	tally, err := snapshot.Tally()
	return &Searcher{Scope: selected, options: options, freq: tally.Freq}, err
}

func regionsOf(s *scope.Scope) (regions []region) {
	for _, stretches := range s.BySegment() {
		regions = append(regions, stretches)
	}
	return regions
}

func (s *Searcher) needCutter(ctx context.Context) (err error) {
	if s.cutter == nil {
		s.cutter, err = si.New(ctx, s.Scope, s.options.SI)
	}
	return err
}

// Evidence names the word evidence behind the top N, if any was used.
func (s *Searcher) Evidence() string {
	if s.cutter == nil {
		return ""
	}
	return s.cutter.Evidence
}

// Notes returns remarks on the patterns so far, such as that their words are predicted.
func (s *Searcher) Notes() []error { return s.notes }

func (s *Searcher) note(note *message.Message) {
	if note != nil {
		s.notes = wordscan.JoinNotes(s.notes, []error{note})
	}
}

// Hits are those of one segment, by position.
type Hits struct {
	Segment  int
	Searched []scope.Stretch // the text that they were sought in
	Starts   []uint32
	ends     []uint32 // nil if every hit has the same width
	width    int
}

// End returns where hit i ends.
func (h *Hits) End(i int) int {
	if h.ends == nil {
		return int(h.Starts[i]) + h.width
	}
	return int(h.ends[i])
}

// Add appends a hit, to hits that started empty.
func (h *Hits) Add(start, end int) {
	h.Starts, h.ends = append(h.Starts, uint32(start)), append(h.ends, uint32(end))
}

func (h *Hits) hit(i int) Hit { return Hit{h.Segment, int(h.Starts[i]), h.End(i)} }

func (h *Hits) clone() *Hits {
	return &Hits{h.Segment, h.Searched, slices.Clone(h.Starts), slices.Clone(h.ends), h.width}
}

// Workers returns a bound on the worker numbers of [Searcher.Each].
func (s *Searcher) Workers() int { return parallel.Workers(len(s.Scope.Stretches)) }

// Each calls visit for each segment, from several workers at once.
// The hits are good until visit returns.
func (s *Searcher) Each(ctx context.Context, text string, visit func(worker int, hits *Hits) error) error {
	p, err := s.compile(ctx, text)
	if err != nil {
		return err
	}
	return s.each(ctx, p, func(worker int, _ *finder, hits *Hits) error { return visit(worker, hits) })
}

func (s *Searcher) each(ctx context.Context, p *program, visit func(worker int, f *finder, hits *Hits) error) error {
	return s.eachRegion(ctx, p, func(worker int, f *finder, in region) error {
		hits, err := f.find(in)
		if err != nil {
			return err
		}
		return visit(worker, f, hits)
	})
}

// eachRegion spreads the regions over the workers, each with a finder of its own.
func (s *Searcher) eachRegion(ctx context.Context, p *program, visit func(worker int, f *finder, in region) error) error {
	if len(p.branches) == 0 {
		return nil
	}
	finders := make([]*finder, parallel.Workers(len(p.regions)))
	for i := range finders {
		finders[i] = s.newFinder(ctx, p)
		defer finders[i].release()
	}
	return parallel.Each(ctx, len(p.regions), func(worker, i int) error { return visit(worker, finders[worker], p.regions[i]) })
}

// ScopeOf returns the text that a pattern is sought in, which its rates must
// refer to. For a pattern about words, that is only the documents that have words.
func (s *Searcher) ScopeOf(ctx context.Context, text string) (*scope.Scope, error) {
	p, err := s.compile(ctx, text)
	if err != nil {
		return nil, err
	}
	return p.scope, nil
}
