package ingest

import (
	"context"
	"slices"
	"sync"

	"judou/index"
	"judou/internal/parallel"
	"judou/store"
)

// quorum is how many segments must settle a word before others skip it. With
// several, a removal seldom takes the last, which would make those others stale.
const quorum = 3

// refreshWitnesses builds the tables that are missing or lack their word
// counts, and those that skip a word that no segment settles any more.
func refreshWitnesses(ctx context.Context, tx *store.Tx) error {
	snapshot, err := tx.Snapshot()
	if err != nil {
		return err
	}
	for _, name := range snapshot.LexiconNames() {
		lexicon, err := snapshot.Lexicon(name)
		if err != nil {
			return err
		}
		w := &witnessing{tx: tx, segments: snapshot.Segments(), lexicon: lexicon}
		if err := w.refresh(ctx); err != nil {
			return err
		}
	}
	return nil
}

type witnessing struct {
	tx       *store.Tx
	segments []*index.Segment
	lexicon  *store.Lexicon
	settlers []int32 // for each word, how many segments settle it
}

func (w *witnessing) refresh(ctx context.Context) error {
	w.settlers = make([]int32, w.lexicon.Len())
	settled, incomplete := make([][]uint32, len(w.segments)), make([]index.WordSet, len(w.segments))
	var missing, stale []int
	for i := range w.segments {
		table, err := w.lexicon.WordCounts(i)
		if err != nil {
			return err
		}
		if table == nil {
			missing = append(missing, i)
			continue
		}
		if settled[i], incomplete[i], err = index.OpenSettled(table); err != nil {
			return err
		}
		w.count(settled[i], 1)
	}
	if err := w.build(ctx, missing); err != nil {
		return err
	}
	unsettled := w.words(func(settlers int32) bool { return settlers == 0 })
	for i := range w.segments {
		if unsettled.Meets(incomplete[i]) {
			stale = append(stale, i)
			w.count(settled[i], -1)
		}
	}
	return w.build(ctx, stale)
}

func (w *witnessing) count(words []uint32, n int32) {
	for _, word := range words {
		w.settlers[word] += n
	}
}

func (w *witnessing) words(keep func(settlers int32) bool) index.WordSet {
	set := index.NewWordSet(w.lexicon.Lexicon)
	for word, n := range w.settlers {
		if keep(n) {
			set.Add(word)
		}
	}
	return set
}

// build makes the tables of some segments. A quick first pass finds which of
// them will settle which words, so that the others never look for those words.
func (w *witnessing) build(ctx context.Context, segments []int) error {
	if len(segments) == 0 {
		return nil
	}
	finder := index.NewWitnessFinder(w.lexicon.Lexicon)
	duties := make([][]uint32, len(segments))
	err := parallel.Each(ctx, len(segments), func(_, i int) (err error) {
		duties[i], err = finder.Enclosed(w.segments[segments[i]])
		return err
	})
	if err != nil {
		return err
	}
	for i := range duties {
		duties[i] = slices.DeleteFunc(duties[i], func(word uint32) bool { return w.settlers[word] >= quorum })
		w.count(duties[i], 1)
	}

	var mu sync.Mutex
	open := w.words(func(settlers int32) bool { return settlers < quorum })
	return parallel.Each(ctx, len(segments), func(_, i int) error {
		mu.Lock()
		wanted := slices.Clone(open)
		mu.Unlock()
		for _, word := range duties[i] {
			wanted.Add(int(word))
		}
		segment := w.segments[segments[i]]
		table, settled, err := finder.Find(segment, wanted)
		if err != nil {
			return err
		}
		for _, word := range duties[i] {
			settled.Remove(int(word))
		}
		mu.Lock()
		for word := range settled.All() { // those that the first pass does not see
			if w.settlers[word]++; w.settlers[word] >= quorum {
				open.Remove(word)
			}
		}
		mu.Unlock()
		return w.tx.PutWitnesses(w.lexicon.Name, segment, table)
	})
}
