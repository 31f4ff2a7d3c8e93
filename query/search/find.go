package search

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"
	"sync"

	"judou/index"
	"judou/internal/blob"
	"judou/internal/message"
	"judou/internal/units"
)

// The positions of a plan's rarest constraint, moved back to where a match would start,
// are the candidates. The other constraints filter them, until so few are left that
// reading their text is cheaper than reading another bitmap. The matcher then decides,
// so where the filtering stops changes only the time.

// A finder runs a program over one segment at a time.
type finder struct {
	machine
	*scratch
	ctx     context.Context
	tries   uint
	program *program
	hits    Hits
}

// scratch is the memory that a finder reuses, from segment to segment and from search to search.
type scratch struct {
	bits, taken  bitset
	starts, ends []uint32
	afters       []uint32
	merged       []uint64
	byPart       []partHits
	piecesBefore []int32
	ownReader    index.Reader
}

// Memory that is not touched costs nothing, unlike each step of a slice's growth.
var scratches = sync.Pool{New: func() any { return &scratch{starts: make([]uint32, 0, 1<<16)} }}

func (s *Searcher) newFinder(ctx context.Context, p *program) *finder {
	f := &finder{ctx: ctx, scratch: scratches.Get().(*scratch), program: p}
	f.machine = machine{snapshot: s.Scope.Snapshot, tests: p.tests, cutter: s.cutter, memos: make([]memo, p.memos), reader: &f.ownReader}
	return f
}

func (f *finder) release() { scratches.Put(f.scratch) }

// find returns the hits in a region. They are good until the next call.
func (f *finder) find(r region) (*Hits, error) {
	number := r[0].Segment
	if err := f.begin(number); err != nil {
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
	if b.chain != nil {
		if done, err := f.findChain(b, r); done {
			return err
		}
	}
	switch {
	case b.gap != nil:
		return f.findAcrossGap(b.gap, b.match, r)
	case b.driver != nil:
		f.starts, err = f.candidates(b.driver, f.starts)
	case b.repeat != sameChars{}:
		f.starts, err = f.repeatStarts(b.repeat, f.starts)
	default:
		return f.matchEverywhere(b.match, r)
	}
	f.starts = r.keep(f.starts)
	// The text of a candidate costs about as much to read as a small bitmap.
	filters := b.filters
	for ; err == nil && len(filters) > 0 && len(f.starts) > 0; filters = filters[1:] {
		if len(f.starts) < len(filters)+filters[0].blocks && !f.reader.KeepIsCheap() {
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
	for i := 0; i < len(candidates) && f.stepsLeft > 0; i++ {
		pos, err := f.windowOn(int(candidates[i]))
		if err != nil {
			return err
		}
		f.try(match, pos)
	}
	return f.finish(nil)
}

func (f *finder) matchEverywhere(match step, r region) error {
	if err := f.windowOnAll(); err != nil {
		return err
	}
	f.starts, f.ends = f.starts[:0], f.ends[:0]
	for _, st := range r {
		for pos := st.Start; pos < st.End && f.stepsLeft > 0; pos++ {
			f.try(match, pos)
		}
	}
	return f.finish(nil)
}

// triesPerCheck bounds the work after a cancellation: a costly pattern takes seconds on one segment.
const triesPerCheck = 4096

func (f *finder) try(match step, pos int) {
	f.stepsLeft--
	f.tries++
	if f.tries%triesPerCheck == 0 && f.ctx.Err() != nil {
		f.stepsLeft, f.err = 0, f.ctx.Err()
		return
	}
	if units.IsTrail(f.text[pos]) {
		return
	}
	if end := match(&f.machine, pos); end != noMatch {
		f.starts, f.ends = append(f.starts, uint32(f.base+pos)), append(f.ends, uint32(f.base+end))
	}
}

func (f *finder) finish(err error) error {
	f.hits.Starts, f.hits.ends = f.starts, f.ends
	return f.failure(err)
}

// failure returns err, or else what stopped the matcher.
func (f *finder) failure(err error) error {
	err = cmp.Or(err, f.err)
	if err == nil && f.stepsLeft <= 0 {
		return message.BadRequest("pattern %s: it is too costly on this text; use fewer or shorter gaps and repeats", f.program.text)
	}
	return err
}

// candidates returns the starts that satisfy a constraint, in the memory of starts.
func (f *finder) candidates(c *constraint, starts []uint32) ([]uint32, error) {
	starts = starts[:0]
	all, total, err := f.reader.Postings(c.chars...)
	if total == 0 {
		return starts, err
	}
	for _, postings := range all {
		starts = postings.AppendTo(starts)
	}
	if len(all) == 1 && c.offset.min == c.offset.max {
		if shift := uint32(c.offset.min); shift > 0 {
			for i := range starts {
				starts[i] -= min(shift, starts[i]) // 0 is in no stretch
			}
		}
		return starts, nil
	}
	f.bits = f.bits.cleared(f.reader.Len())
	for _, pos := range starts {
		f.bits.setRange(int(pos)-c.offset.max, int(pos)-c.offset.min)
	}
	return f.bits.appendTo(starts[:0]), nil
}

// filter keeps the starts that satisfy a constraint.
func (f *finder) filter(c *constraint, starts []uint32) ([]uint32, error) {
	if len(c.chars) == 1 && c.offset.min == c.offset.max {
		return f.reader.Keep(starts, c.chars[0], c.offset.min)
	}
	all, total, err := f.reader.Postings(c.chars...)
	if total == 0 {
		return starts[:0], err
	}
	// A search costs about as much as setting 32 bits, or clearing 2,048.
	if c.offset.max == unbounded || 32*len(starts)*len(all) < total+f.reader.Len()/64 {
		return f.filterBySearch(all, c.offset, starts)
	}
	f.bits = f.bits.cleared(f.reader.Len() + c.offset.min)
	for _, postings := range all {
		postings.SetBits(f.bits)
	}
	set, n := f.bits, 0
	if c.offset.min != c.offset.max {
		return slices.DeleteFunc(starts, func(start uint32) bool { return !set.anyIn(int(start)+c.offset.min, int(start)+c.offset.max) }), nil
	}
	for _, start := range starts {
		pos := start + uint32(c.offset.min)
		starts[n] = start
		n += int(set[pos>>6] >> (pos & 63) & 1)
	}
	return starts[:n], nil
}

func (f *finder) filterBySearch(all []index.Postings, offset extent, starts []uint32) (kept []uint32, err error) {
	var lineEnds index.Postings
	if offset.max == unbounded {
		if lineEnds, err = f.segment.Postings('\n'); err != nil {
			return nil, err
		}
	}
	kept, next := starts[:0], -1
	for _, start := range starts {
		if first := int(start) + offset.min; next < first {
			next = index.NoPosition
			for _, postings := range all {
				next = min(next, postings.Next(first))
			}
		}
		if next == index.NoPosition {
			break
		}
		if offset.max < unbounded && next <= int(start)+offset.max || offset.max == unbounded && next < lineEnds.Next(int(start)) {
			kept = append(kept, start)
		}
	}
	return kept, nil
}

// repeatStarts returns the starts that may have the same character at two offsets. It
// compares the text with itself as if each unit were a character, and then adds the
// starts near a character of two units.
func (f *finder) repeatStarts(e sameChars, starts []uint32) ([]uint32, error) {
	astral, err := f.reader.Astral()
	if err == nil {
		err = f.windowOnAll()
	}
	if err != nil {
		return nil, err
	}
	f.bits = f.bits.cleared(f.reader.Len())
	text, done := blob.Raw(f.text), 0
	for ; done+e.second+64 <= len(f.text); done += 64 {
		f.bits[done/64] = equalUnits((*[128]byte)(text[2*(done+e.first):]), (*[128]byte)(text[2*(done+e.second):]))
	}
	f.bits.setRange(done, f.reader.Len()-1)
	for _, pos := range astral {
		f.bits.setRange(int(pos)-e.second, int(pos))
	}
	return f.bits.appendTo(starts[:0]), nil
}

// equalUnits returns a bit for each of 64 units that a and b share.
func equalUnits(a, b *[128]byte) uint64 {
	// Multiplying by gather moves the top bit of each unit into the top four bits.
	const low, gather = 0x7FFF7FFF7FFF7FFF, 1<<45 | 1<<30 | 1<<15 | 1
	var equal uint64
	for i := 0; i <= 128-16; i += 16 {
		x := binary.LittleEndian.Uint64(a[i:]) ^ binary.LittleEndian.Uint64(b[i:])
		y := binary.LittleEndian.Uint64(a[i+8:]) ^ binary.LittleEndian.Uint64(b[i+8:])
		equal = equal>>8 | ^(x&low+low|x|low)*gather>>60<<56 | ^(y&low+low|y|low)*gather>>60<<60
	}
	return equal
}

func (f *finder) findExact(p *plan, starts []uint32) ([]uint32, error) {
	starts, err := f.candidates(p.driver, starts)
	for i := 0; i < len(p.filters) && len(starts) > 0 && err == nil; i++ {
		starts, err = f.filter(&p.filters[i], starts)
	}
	return starts, err
}

// pairUp keeps the starts of the first string that the second follows within the gap, and notes their ends.
