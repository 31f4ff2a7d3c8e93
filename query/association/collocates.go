package association

import (
	"context"
	"slices"

	"judou/index"
	"judou/internal/char"
	"judou/query/internal/wordscan"
	"judou/query/search"
	"judou/store"
)

// Sizes of a window, in words or characters on each side.
const (
	DefaultWindow = search.DefaultWindow
	MaxWindow     = search.MaxWindow
)

// A CollocatesRequest asks what stands near the hits of a pattern.
type CollocatesRequest struct {
	search.Options
	Scoring
	Pattern string
	// Left and Right are the window, in the unit that is counted. If both are 0, each is DefaultWindow.
	Left, Right int
}

// Collocates sets the text in the windows against the rest of the scope. A window
// ends with its line. Text that two windows share counts once, text in a hit is in
// no window, and when characters are the unit, a lexicon's word counts if the windows cover all
// of it. The sizes in its [Table] are then the numbers of places where a word of its length fits.
func Collocates(ctx context.Context, snapshot *store.Snapshot, req CollocatesRequest) (Result, error) {
	window := search.Window{Left: req.Left, Right: req.Right}
	if err := window.Settle(); err != nil {
		return Result{}, err
	}
	req.Left, req.Right = window.Left, window.Right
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
	byWords, notes, err := wordscan.ByWords(req.Unit, req.Tags, searched)
	if err != nil {
		return Result{}, err
	}
	if byWords {
		return it.wordCollocates(ctx, searched, searcher, req)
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
			it.vocabulary.LongerScanner().Scan(w.text, func(term, _, _ int) { w.words[term]++ })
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
		it.addChars(&found, chars)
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
	result.Evidence, result.Notes = searcher.Evidence(), wordscan.JoinNotes(searcher.Notes(), notes)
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
