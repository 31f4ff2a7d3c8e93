package index

import (
	"judou/internal/blob"
)

// A TagFilter tells which cells have one of some tags.
type TagFilter struct {
	planes [][]uint64 // only those that it needs
	runs   []tagRun
}

// A tagRun is all the numbers whose top bits, of which there are depth, are those of prefix.
type tagRun struct{ prefix, depth int }

// Filter returns the filter for the words whose tag's number passes a test. No gap passes it.
func (w *Words) Filter(test func(tag int) bool) (*TagFilter, error) {
	f, depth := new(TagFilter), 0
	passes := make([]bool, len(w.Tags))
	for tag := 1; tag < len(passes); tag++ {
		passes[tag] = w.Tags[tag].Count > 0 && test(tag)
	}
	var cover func(run tagRun, from, to int)
	cover = func(run tagRun, from, to int) {
		some, all := false, true
		for tag := from; tag < to; tag++ {
			some, all = some || passes[tag], all && (passes[tag] || w.Tags[tag].Count == 0)
		}
		switch {
		case some && all:
			f.runs, depth = append(f.runs, run), max(depth, run.depth)
		case some:
			cover(tagRun{2 * run.prefix, run.depth + 1}, from, (from+to)/2)
			cover(tagRun{2*run.prefix + 1, run.depth + 1}, (from+to)/2, to)
		}
	}
	cover(tagRun{}, 0, len(w.Tags))
	f.planes = make([][]uint64, depth)
	for k := range f.planes {
		plane, err := w.planes[k].get(func() ([]uint64, error) { return blob.All[uint64](w.table, wordsPlanes+k) })
		if err != nil {
			return nil, err
		}
		f.planes[k] = plane
	}
	return f, nil
}

// Block returns a bit for each of the cells from 64×i on. There are [Words.Cells]/64 + 1 blocks.
func (f *TagFilter) Block(i int) (cells uint64) {
	for _, run := range f.runs {
		x := ^uint64(0)
		for k, plane := range f.planes[:run.depth] {
			x &= plane[i] ^ (uint64(run.prefix>>((run.depth-1-k)&63)&1) - 1)
		}
		cells |= x
	}
	return cells
}

// Has reports whether a cell passes.
func (f *TagFilter) Has(cell int) bool { return f.Block(cell>>6)>>(cell&63)&1 != 0 }
