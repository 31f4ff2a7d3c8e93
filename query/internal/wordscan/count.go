package wordscan

// Where a text is most of a segment, its counts are the segment's stored list, less a scan of the rest.

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"judou/index"
	"judou/internal/parallel"
	"judou/internal/wordcount"
	"judou/query/scope"
)

var passages = sync.Pool{New: func() any { return new(Passage) }}

// EachBatch makes b the wanted words of a stretch, some thousands at a time, and calls visit. It returns the number of all its words.
func (t *Text) EachBatch(st scope.Stretch, b *wordcount.Batch, visit func()) (words int64, err error) {
	const step = 4096
	s, err := t.Segment(st.Segment)
	if err != nil {
		return 0, err
	}
	from, end := s.NextEdge(st.Start-1), s.PreviousEdge(st.End) // a gap holds the ends of lines
	p := passages.Get().(*Passage)
	defer passages.Put(p)
	for from < end && err == nil {
		to := s.NextEdge(min(from+step, end-1))
		if t.tags == nil && !s.GapsHoldText() {
			var text []uint16
			if text, err = s.source.Text(from, to); err == nil {
				b.Cut(text, s.Edges(), from)
				words += int64(b.Len())
				visit()
			}
		} else if err = p.Read(s, from, to, true); err == nil {
			b.Reset()
			for _, m := range p.Marks {
				if t.tags == nil || s.Wanted[m.Tag] {
					b.Add(p.Word(m))
				}
			}
			words += int64(len(p.Marks))
			visit()
		}
		from = to
	}
	return words, err
}

// A contribution is what one segment adds to the counts of a text: its list, if that is not nil, and sign times the words of some stretches.
type contribution struct {
	list      *wordcount.List
	stretches []scope.Stretch
	sign      int64
}

// eachContribution visits the segments of the text, on [Text.workers] workers.
func (t *Text) eachContribution(ctx context.Context, visit func(worker int, s contribution) error) error {
	segments := t.BySegment()
	// Those that need a scan go first, so that the workers finish together.
	slices.SortStableFunc(segments, func(a, b []scope.Stretch) int { return t.scanLength(b) - t.scanLength(a) })
	return parallel.EachOn(ctx, t.workers(), len(segments), func(worker, i int) (err error) {
		s, segment := contribution{stretches: segments[i], sign: 1}, segments[i][0].Segment
		if t.tags == nil && t.scanLength(s.stretches) < length(s.stretches) {
			if s.list, err = index.WordCounts(t.Snapshot.Layer(index.WordLayer).Table(segment)); err != nil {
				return err
			}
		}
		if s.list != nil {
			s.stretches, _ = scope.Gaps(s.stretches, segment, t.Snapshot.Info(segment).Len)
			s.sign = -1
		}
		return visit(worker, s)
	})
}

// workers is bounded, since each may have a table of all the words that are sought.
func (t *Text) workers() int { return min(8, parallel.Workers(len(t.segments))) }

func length(stretches []scope.Stretch) (n int) {
	for _, st := range stretches {
		n += st.End - st.Start
	}
	return n
}

// scanLength returns the length of some stretches of a segment, or of the rest of it if that is less.
func (t *Text) scanLength(stretches []scope.Stretch) int {
	return min(length(stretches), t.Snapshot.Info(stretches[0].Segment).Len-length(stretches))
}

// scan is [Text.EachBatch] for a contribution's stretches. Their number of words has the contribution's sign.
func (t *Text) scan(s contribution, b *wordcount.Batch, visit func()) (total int64, err error) {
	for i := 0; i < len(s.stretches) && err == nil; i++ {
		var words int64
		words, err = t.EachBatch(s.stretches[i], b, visit)
		total += s.sign * words
	}
	return total, err
}

// Count visits each wanted word that occurs at least minCount times, in no promised order, and returns the
// number of all words. word is good until visit returns. It holds the words of one partition on each
// worker, and a packed list for each segment that it had to scan.
func (t *Text) Count(ctx context.Context, minCount int64, visit func(word []uint16, count int64)) (int64, error) {
	type signedList struct {
		*wordcount.List
		sign   int64
		stored bool
	}
	var lists []signedList
	var mu sync.Mutex
	var total atomic.Int64
	workers := make([]struct {
		wordcount.Batch
		words wordcount.Vocabulary
		_     [64]byte // so that no two share a cache line
	}, t.workers())
	err := t.eachContribution(ctx, func(worker int, s contribution) error {
		w, own := &workers[worker], []signedList{{s.list, 1, true}, {sign: s.sign}}
		words, err := t.scan(s, &w.Batch, func() { w.words.AddBatch(&w.Batch, 1) })
		total.Add(words)
		if w.words.Len() > 0 {
			own[1].List = wordcount.OpenList(w.words.Pack(false))
			w.words.Reset()
		}
		mu.Lock()
		defer mu.Unlock()
		lists = append(lists, slices.DeleteFunc(own, func(l signedList) bool { return l.List == nil })...)
		return err
	})
	if err != nil {
		return 0, err
	}
	for i := range workers {
		workers[i].words = wordcount.Vocabulary{} // a partition needs a far smaller table
	}
	err = parallel.EachOn(ctx, len(workers), wordcount.Partitions, func(worker, partition int) error {
		w := &workers[worker]
		w.words.Reset()
		for _, l := range lists {
			w.Read(l.List, partition)
			w.words.AddBatch(&w.Batch, l.sign)
			if l.stored {
				total.Add(w.Sum())
			}
		}
		mu.Lock()
		defer mu.Unlock()
		for id, count := range w.words.Counts {
			if count >= max(1, minCount) {
				visit(w.words.Word(id), count)
			}
		}
		return nil
	})
	return total.Load(), err
}

// Frequencies returns the counts of some words in this text, by their ids, and the number of all its words.
// It is quicker than [Text.Count], since it adds no word to a table.
func (t *Text) Frequencies(ctx context.Context, words *wordcount.Vocabulary) (counts []int64, total int64, err error) {
	type worker struct {
		wordcount.Batch
		counts []int64 // by number
		total  int64
	}
	index, workers := wordcount.NewIndex(words), make([]*worker, t.workers())
	for i := range workers {
		workers[i] = &worker{counts: make([]int64, words.Len()+1)}
	}
	err = t.eachContribution(ctx, func(i int, s contribution) error {
		w := workers[i]
		for partition := 0; partition < wordcount.Partitions && s.list != nil; partition++ {
			w.Read(s.list, partition)
			index.Tally(&w.Batch, 1, w.counts)
			w.total += w.Sum()
		}
		words, err := t.scan(s, &w.Batch, func() { index.Tally(&w.Batch, s.sign, w.counts) })
		w.total += words
		return err
	})
	counts, total = workers[0].counts[1:], workers[0].total
	for _, w := range workers[1:] {
		total += w.total
		for id, count := range w.counts[1:] {
			counts[id] += count
		}
	}
	return counts, total, err
}
