package association

import (
	"context"
	"sync/atomic"

	"judou/internal/wordcount"
	"judou/query/internal/wordscan"
	"judou/query/search"
)

// Memory is the memory that counting words keeps to, in bytes, besides the words that reach the least count.
const Memory = 2 << 30

// wordsAtOnce bounds the distinct words that all workers hold. Each takes about 100 bytes, and
// more while a table doubles. Tests lower it.
var wordsAtOnce = 8_000_000

// Words are divided into shares by their first unit. One share is never divided, however large.
const shares = 64

func shareOf(word []uint16) int { return int(word[0]) % shares }

// nearWords are the words in the windows of a pattern's hits. Those that cannot reach the least count may be missing.
type nearWords struct {
	wordcount.Words
	hits, size int64 // size counts every word in the windows
}

// countNear searches once, or as often as it takes to count all the shares within [wordsAtOnce].
func (it *items) countNear(ctx context.Context, text *wordscan.Text, searcher *search.Searcher, req CollocatesRequest) (found nearWords, err error) {
	for first, width := 0, shares; first < shares; first += width {
		pass := &nearPass{text: text, window: search.Window{Left: req.Left, Right: req.Right}, first: first}
		pass.width.Store(int32(width))
		all, err := pass.run(ctx, searcher, req.Pattern)
		if err != nil {
			return nearWords{}, err
		}
		if width = int(pass.width.Load()); width == shares {
			return nearWords{all.Words, all.hits, all.size}, nil
		}
		found.hits, found.size = all.hits, all.size
		for id, count := range all.Counts {
			if count >= it.leastOfForm() {
				found.Append(all.Word(id), count)
			}
		}
	}
	return found, nil
}

// A nearPass counts some shares in one search. When their words grow too many, it halves its width
// and goes on, so that what it has counted of the remaining shares is kept.
type nearPass struct {
	text   *wordscan.Text
	window search.Window
	first  int
	width  atomic.Int32
}

// A nearCounter is what one worker has counted of the first width shares of a pass.
type nearCounter struct {
	wordcount.Vocabulary
	batch      wordcount.Batch
	width      int32
	hits, size int64
}

func (p *nearPass) run(ctx context.Context, searcher *search.Searcher, pattern string) (*nearCounter, error) {
	workers := make([]*nearCounter, max(1, searcher.Workers()))
	for i := range workers {
		workers[i] = &nearCounter{width: p.width.Load()}
	}
	err := searcher.Each(ctx, pattern, func(worker int, hits *search.Hits) error {
		w := workers[worker]
		if w.Len() > wordsAtOnce/len(workers) && w.width > 1 {
			p.width.CompareAndSwap(w.width, w.width/2)
		}
		p.narrow(w)
		return p.count(w, hits)
	})
	all := workers[0]
	p.narrow(all)
	for _, w := range workers[1:] {
		p.narrow(w)
		all.Merge(&w.Vocabulary)
		all.hits, all.size = all.hits+w.hits, all.size+w.size
	}
	return all, err
}

func (p *nearPass) takes(word []uint16, width int32) bool {
	return uint(shareOf(word)-p.first) < uint(width)
}

// narrow drops a worker's words of the shares that the pass has given up.
func (p *nearPass) narrow(w *nearCounter) {
	width := p.width.Load()
	if width == w.width {
		return
	}
	old := w.Words
	w.Vocabulary, w.width = wordcount.Vocabulary{}, width
	for id, count := range old.Counts {
		if p.takes(old.Word(id), width) {
			w.Add(old.Word(id), count)
		}
	}
}

func (p *nearPass) count(w *nearCounter, hits *search.Hits) error {
	flush := func() {
		w.AddBatch(&w.batch, 1)
		w.batch.Reset()
	}
	defer flush()
	w.hits += int64(len(hits.Starts))
	return p.window.EachNeighbourhood(hits, p.text.Snapshot, p.text, func(near *search.Neighbourhood) {
		for k, m := range near.Marks {
			if near.Nearest[k] < 0 {
				continue
			}
			w.size++
			if word := near.Word(m); near.Wanted[m.Tag] && p.takes(word, w.width) {
				w.batch.Add(word)
			}
		}
		if w.batch.Len() > 1024 {
			flush()
		}
	})
}
