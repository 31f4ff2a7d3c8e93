package search

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"judou/index"
	"judou/internal/message"
	"judou/internal/units"
	"judou/store"
)

// A finder runs a program over one segment at a time.
type finder struct {
	machine
	*scratch
	ctx      context.Context
	snapshot *store.Snapshot
	program  *program
	hits     Hits
}

// scratch is the memory that a finder reuses, from segment to segment and from search to search.
type scratch struct {
	bits, taken  bitset
	starts, ends []uint32
	afters       []uint32
	merged       []uint64
	shares       []share
	piecesBefore []int32
	ownReader    index.Reader
}

// Memory that is not touched costs nothing, unlike each step of a slice's growth.
var scratches = sync.Pool{New: func() any { return &scratch{starts: make([]uint32, 0, 1<<16)} }}

func (s *Searcher) newFinder(ctx context.Context, p *program) *finder {
	f := &finder{ctx: ctx, scratch: scratches.Get().(*scratch), snapshot: s.Scope.Snapshot, program: p}
	f.machine = machine{cutter: s.cutter, memos: make([]memo, p.memos), reader: &f.ownReader}
	return f
}

func (f *finder) release() { scratches.Put(f.scratch) }

// find returns the hits in a region. They are good until the next call.
func (f *finder) find(r region) (*Hits, error) {
	number := r[0].Segment
	if err := f.begin(f.snapshot.Segments()[number]); err != nil {
		return nil, err
	}
	f.hits.Segment, f.hits.Searched, f.merged = number, r, f.merged[:0]
	if len(f.program.branches) == 1 {
		return &f.hits, f.findBranch(&f.program.branches[0], r)
	}
	// Of the branches that match at one start, the first wins.
	f.taken = f.taken.cleared(f.reader.Len())
	for i := range f.program.branches {
		if err := cmp.Or(f.findBranch(&f.program.branches[i], r), f.ctx.Err()); err != nil {
			return nil, err
		}
		for j, start := range f.hits.Starts {
			if word, bit := &f.taken[start>>6], uint64(1)<<(start&63); *word&bit == 0 {
				*word |= bit
				f.merged = append(f.merged, uint64(start)<<32|uint64(f.hits.End(j)))
			}
		}
	}
	slices.Sort(f.merged)
	f.starts, f.ends = f.starts[:0], f.ends[:0]
	for _, hit := range f.merged {
		f.starts, f.ends = append(f.starts, uint32(hit>>32)), append(f.ends, uint32(hit))
	}
	f.hits.Starts, f.hits.ends = f.starts, f.ends
	return &f.hits, nil
}

func (f *finder) findBranch(b *branch, r region) (err error) {
	switch {
	case b.bridge != nil:
		return f.findBridge(b.bridge, b.match, r)
	case b.driver != nil:
		f.starts, err = f.drive(b.driver, f.starts)
	case b.echo != echo{}:
		f.starts, err = f.echoes(b.echo, f.starts)
	default:
		return f.matchEverywhere(b.match, r)
	}
	f.starts = r.keep(f.starts)
	// The text of a candidate costs about as much to read as a small bitmap.
	filters := b.filters
	for ; err == nil && len(filters) > 0 && len(f.starts) > 0; filters = filters[1:] {
		if len(f.starts) < len(filters)+filters[0].blocks {
			break
		}
		f.starts, err = f.filter(&filters[0], f.starts)
	}
	if err != nil || len(f.starts) == 0 || b.exactWidth > 0 && len(filters) == 0 {
		f.hits.Starts, f.hits.ends, f.hits.width = f.starts, nil, b.exactWidth
		return err
	}
	return f.matchCandidates(b.match)
}

// keep drops the ascending positions that lie outside the region.
func (r region) keep(positions []uint32) []uint32 {
	n, rest := 0, positions
	for _, st := range r {
		from, _ := slices.BinarySearch(rest, uint32(st.Start))
		to, _ := slices.BinarySearch(rest, uint32(st.End))
		if len(positions)-len(rest)+from != n {
			copy(positions[n:], rest[from:to])
		}
		n, rest = n+to-from, rest[to:]
	}
	return positions[:n]
}

func (f *finder) matchCandidates(match step) error {
	if err := f.expect(len(f.starts)); err != nil {
		return err
	}
	candidates := f.starts
	f.starts, f.ends = f.starts[:0], f.ends[:0]
	for i := 0; i < len(candidates) && f.fuel > 0; i++ {
		pos, err := f.reach(int(candidates[i]))
		if err != nil {
			return err
		}
		f.try(match, pos)
	}
	return f.finish(nil)
}

func (f *finder) matchEverywhere(match step, r region) error {
	if err := f.showAll(); err != nil {
		return err
	}
	f.starts, f.ends = f.starts[:0], f.ends[:0]
	for _, st := range r {
		for pos := st.Start; pos < st.End && f.fuel > 0; pos++ {
			f.try(match, pos)
		}
	}
	return f.finish(nil)
}

func (f *finder) try(match step, pos int) {
	f.fuel--
	if units.IsTrail(f.text[pos]) {
		return
	}
	if end := match(&f.machine, pos); end != noMatch {
		f.starts, f.ends = append(f.starts, uint32(f.base+pos)), append(f.ends, uint32(f.base+end))
	}
}

func (f *finder) finish(err error) error {
	f.hits.Starts, f.hits.ends = f.starts, f.ends
	err = cmp.Or(err, f.err)
	if err == nil && f.fuel <= 0 {
		return message.BadRequest("pattern %s: it is too costly on this text; use fewer or shorter gaps and repeats", f.program.text)
	}
	return err
}
