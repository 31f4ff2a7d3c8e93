package association

import (
	"context"
	"slices"

	"judou/index"
	"judou/internal/char"
	"judou/internal/message"
	"judou/query/search"
	"judou/store"
)

// Sizes of a window, in characters on each side.
const (
	DefaultWindow = 5
	MaxWindow     = 1000
)

// A CollocatesRequest asks what stands near the hits of a pattern.
type CollocatesRequest struct {
	search.Options
	Scoring
	Pattern string
	// Left and Right are the window, in characters. If both are 0, each is DefaultWindow.
	Left, Right int
}

// Collocates sets the text in the windows against the rest of the scope. A window
// ends with its line. Text that two windows share counts once, text in a hit is in
// no window, and a word counts if the windows cover all of it. So the sizes in a
// word's [Table] are the numbers of places where a word of its length fits.
func Collocates(ctx context.Context, snapshot *store.Snapshot, req CollocatesRequest) (Result, error) {
	if min(req.Left, req.Right) < 0 || max(req.Left, req.Right) > MaxWindow {
		return Result{}, message.BadRequest("a window has 0 to %d characters on each side", MaxWindow)
	}
	if req.Left+req.Right == 0 {
		req.Left, req.Right = DefaultWindow, DefaultWindow
	}
	it, err := openItems(snapshot, req.Scoring, req.AnyScript)
	if err != nil {
		return Result{}, err
	}
	searcher, err := search.New(snapshot, req.Options)
	if err != nil {
		return Result{}, err
	}
	searched, err := searcher.ScopeOf(ctx, req.Pattern)
	if err != nil {
		return Result{}, err
	}
	breaks, err := breaksIn(snapshot)
	if err != nil {
		return Result{}, err
	}
	workers := make([]*windowCounter, searcher.Workers())
	inWindows, inScope := make([]runs, len(workers)), make([]runs, len(workers))
	for i := range workers {
		workers[i] = new(windowCounter)
		if it.vocabulary != nil {
			workers[i].words = make(tally, it.vocabulary.Terms())
		}
	}
	err = searcher.Each(ctx, req.Pattern, func(worker int, hits *search.Hits) (err error) {
		w := workers[worker]
		segment, length := snapshot.Segments()[hits.Segment], snapshot.Info(hits.Segment).Len
		if err := w.gather(segment, length, hits, req.Left, req.Right); err != nil {
			return err
		}
		w.chars.AddText(w.text, 1)
		if it.vocabulary != nil {
			it.vocabulary.Scanner().Scan(w.text, func(term, _, _ int) { w.words[term]++ })
			inWindows[worker].addText(w.text)
			w.edges, err = inScope[worker].addSearched(segment, length, breaks, hits, w.edges)
		}
		return err
	})
	if err != nil {
		return Result{}, err
	}

	found, nodes, size := tally{}, int64(0), int64(0)
	for _, w := range workers {
		chars := w.chars.Counts()
		for _, count := range chars {
			if char.ClassOf(count.Char) != char.Break {
				size += count.N
			}
		}
		nodes += w.hits
		if it.vocabulary == nil {
			it.addChars(&found, chars)
		}
		for term, n := range slices.Backward(w.words) {
			found.add(term, n)
		}
	}
	everywhere, err := it.count(ctx, searched)
	if err != nil {
		return Result{}, err
	}
	lostInWindows, lostInScope := lostPlaces(inWindows), lostPlaces(inScope)
	result, err := it.rank(ctx, searched, found, func(item, length int) Table {
		t := Table{Count: found[item], OtherCount: everywhere.of(item) - found[item], Nodes: nodes}
		// A word that holds a space, or overlaps a hit, stands where no place was counted.
		t.Size = max(t.Count, size-lostInWindows[length])
		t.OtherSize = max(t.OtherCount, searched.Size.Chars-lostInScope[length]-t.Size)
		return t
	})
	result.Evidence = searcher.Evidence()
	return result, err
}

// A windowCounter is what one worker has seen in windows.
type windowCounter struct {
	hits  int64
	chars index.Counter
	words tally

	text  []uint16 // of one segment's windows, each stretch as a line
	edges []uint64
}

type span struct{ start, end int }

func (w *windowCounter) gather(segment *index.Segment, length int, hits *search.Hits, left, right int) error {
	w.hits += int64(len(hits.Starts))
	w.text = append(w.text[:0], '\n')
	// Hits that overlap or touch form a block. Only its two ends have windows that count.
	for i, floor := 0, 1; i < len(hits.Starts); {
		block := span{int(hits.Starts[i]), hits.End(i)}
		for i++; i < len(hits.Starts) && int(hits.Starts[i]) <= block.end; i++ {
			block.end = max(block.end, hits.End(i))
		}
		ceiling := length
		if i < len(hits.Starts) {
			ceiling = int(hits.Starts[i])
		}
		first := max(floor, block.start-2*left)
		text, err := segment.Text(first, min(ceiling, block.end+2*right))
		if err != nil {
			return err
		}
		from, to := search.Widen(text, block.start-first, block.end-first, left, right)
		if first+from == floor && len(w.text) > 1 { // it continues the last window
			w.text = w.text[:len(w.text)-1]
		}
		w.text = append(append(w.text, text[from:block.start-first]...), '\n')
		w.text = append(append(w.text, text[block.end-first:to]...), '\n')
		floor = first + to
	}
	return nil
}
