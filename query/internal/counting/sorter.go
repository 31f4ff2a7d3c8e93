package counting

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"judou/internal/parallel"
	"judou/internal/units"
)

// A sorter counts and sorts each partition.
type sorter struct {
	*Counter
	tableBytes  int64        // the budget of all tables
	resultBytes atomic.Int64 // what is left of the budget for results
	distinct    atomic.Int64

	// With a limit, a piece that is rarer than floor cannot be among the first.
	floor   atomic.Int64
	mu      sync.Mutex
	byCount map[int64]int64
	raises  int
}

// A workspace is one worker's scratch space.
type workspace struct {
	table
	limit        int64
	items, spare []item
	chunk        []uint16
	encoded      []byte
}

// countAll returns the runs, in code point order among those of one count.
func (c *sorter) countAll(ctx context.Context) ([]run, error) {
	c.byCount = map[int64]int64{}
	runs := make([][]run, len(c.firstUnits))
	workspaces := make([]workspace, parallel.Workers(len(runs)))
	err := parallel.Each(ctx, len(runs), func(worker, partition int) (err error) {
		w := &workspaces[worker]
		w.limit = min(c.tableBytes/int64(len(workspaces)), 4<<30) // offsets in a table have 32 bits
		runs[partition], err = c.countRange(ctx, w, partition, nil, nil)
		return err
	})
	return slices.Concat(runs...), err
}

// countRange handles the pieces of a partition from one text up to another; nil
// is no bound. If they outgrow the table, it handles each half by itself.
func (c *sorter) countRange(ctx context.Context, w *workspace, partition int, from, to []uint16) ([]run, error) {
	bounded := from != nil || to != nil
	inRange := func(piece []uint16) bool {
		return units.Compare(piece, from) >= 0 && (to == nil || units.Compare(piece, to) < 0)
	}
	w.reset(min(len(w.entries), 1<<15))
	for _, u := range c.firstUnits[partition] {
		piece := []uint16{u, 0, 0, 0}[:1]
		if n := c.single(u); n > 0 && inRange(piece) {
			w.add(piece, n)
		}
	}
	overflows := func() bool { return w.bytes() > w.limit && len(w.entries) > 1 }
	err := c.eachChunk(partition, &w.chunk, func(chunk []uint16) bool {
		for len(chunk) > 0 {
			end := 1 + int(chunk[0])
			if end == 1 {
				end = len(chunk)
			}
			if piece := chunk[1:end]; !bounded || inRange(piece) {
				w.add(piece, 1)
			}
			chunk = chunk[end:]
		}
		return !overflows() && ctx.Err() == nil
	})
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	if !overflows() {
		return c.encode(w)
	}
	middle := w.median()
	low, err := c.countRange(ctx, w, partition, from, middle)
	if err != nil {
		return nil, err
	}
	high, err := c.countRange(ctx, w, partition, middle, to)
	return append(low, high...), err
}

func (w *workspace) median() []uint16 {
	w.items = w.items[:0]
	for i := range w.entries {
		w.items = append(w.items, item{entry: uint32(i)})
	}
	w.items, w.spare = w.sortByText(w.items, w.spare)
	return slices.Clone(w.piece(&w.entries[w.items[len(w.items)/2].entry], new([headUnits]uint16)))
}

// choose lists the entries that pass the filters and can be within the limit.
func (c *sorter) choose(w *workspace) {
	var buf [headUnits]uint16
	req, floor, passed := &c.options, c.floor.Load(), int64(0)
	w.items = w.items[:0]
	for i := range w.entries {
		e := &w.entries[i]
		if e.count < req.MinCount {
			continue
		}
		if req.MinLen+req.MaxLen > 0 {
			if n := units.Count(w.piece(e, &buf)); n < req.MinLen || req.MaxLen > 0 && n > req.MaxLen {
				continue
			}
		}
		passed++
		if e.count >= floor {
			w.items = append(w.items, item{entry: uint32(i)})
		}
	}
	c.distinct.Add(passed)
}

// encode turns a table into runs of UTF-8.
func (c *sorter) encode(w *workspace) (runs []run, err error) {
	c.choose(w)
	w.items, w.spare = w.sortByText(w.items, w.spare)
	for i := range w.items {
		w.items[i].key = ^uint64(w.entries[w.items[i].entry].count)
	}
	w.items, w.spare = radixSort(w.items, w.spare)
	if limit := c.options.Limit; limit > 0 {
		w.items = w.items[:min(len(w.items), limit)]
	}

	var buf [headUnits]uint16
	text := w.encoded[:0]
	for _, it := range w.items {
		e := &w.entries[it.entry]
		if len(runs) == 0 || runs[len(runs)-1].count != e.count {
			runs = append(runs, run{count: e.count, extent: extent{offset: int64(len(text))}})
		}
		text = append(units.AppendUTF8(text, w.piece(e, &buf)), '\n')
		last := &runs[len(runs)-1]
		last.pieces, last.size = last.pieces+1, int64(len(text))-last.offset
	}
	w.encoded = text
	c.raiseFloor(runs)

	if c.resultBytes.Add(-int64(len(text))) >= 0 {
		kept := string(text)
		for i := range runs {
			runs[i].text = kept[runs[i].offset:][:runs[i].size]
		}
		return runs, nil
	}
	at, err := c.spill.write(text)
	for i := range runs {
		runs[i].offset += at.offset
	}
	return runs, err
}

func (c *sorter) raiseFloor(runs []run) {
	if c.options.Limit == 0 || len(runs) == 0 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, r := range runs {
		c.byCount[r.count] += r.pieces
	}
	c.raises++
	if c.raises&(c.raises-1) != 0 && c.raises%16 != 0 { // the floor soon rises only slowly
		return
	}
	var above int64
	for _, count := range slices.Backward(slices.Sorted(maps.Keys(c.byCount))) {
		if above >= int64(c.options.Limit) {
			delete(c.byCount, count)
			continue
		}
		above += c.byCount[count]
		if above >= int64(c.options.Limit) {
			c.floor.Store(count)
		}
	}
}
