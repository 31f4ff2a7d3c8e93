package ingest

import (
	"context"
	"slices"
	"strings"
	"sync"

	"judou/index"
	"judou/internal/blob"
	"judou/internal/parallel"
	"judou/store"
)

// A segment settles a word if the word stands there between two default SIs. quorum is how many must
// do so before others skip it. With several, a removal seldom takes the last, which would make those others stale.
const quorum = 3

// A witnessLayer is a lexicon's index. Which words a table may skip depends on
// the other segments, so it is never carried through a merge.
type witnessLayer struct{}

func (witnessLayer) carry(*index.Segment, []movedPart) (*blob.Blob, error) { return nil, nil }

// build makes the tables that are missing or lack their word counts, and those
// that skip a word that no segment settles any more.
func (witnessLayer) build(ctx context.Context, u *layerUpdate) error {
	lexicon, err := u.snapshot.Lexicon(strings.TrimPrefix(u.Name, store.LexiconLayer))
	if err != nil {
		return err
	}
	return (&witnessBuilder{update: u, segments: u.snapshot.Segments(), lexicon: lexicon}).refresh(ctx)
}

func (witnessLayer) verifier(layer *store.Layer) (func(*index.Segment, *blob.Blob) error, error) {
	lexicon, err := index.OpenLexicon(layer.Definition)
	if err != nil {
		return nil, err
	}
	finder := index.NewWitnessFinder(lexicon)
	return func(segment *index.Segment, table *blob.Blob) error {
		if table == nil {
			return blob.Damaged("%s has no index for %v", layer.Name, segment.Blob().ID())
		}
		return finder.Verify(segment, table)
	}, nil
}

type witnessBuilder struct {
	update   *layerUpdate
	segments []*index.Segment
	lexicon  *store.Lexicon
	settlers []int32 // for each word, how many segments settle it
}

func (w *witnessBuilder) refresh(ctx context.Context) error {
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

func (w *witnessBuilder) count(words []uint32, n int32) {
	for _, word := range words {
		w.settlers[word] += n
	}
}

func (w *witnessBuilder) words(keep func(settlers int32) bool) index.WordSet {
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
func (w *witnessBuilder) build(ctx context.Context, segments []int) error {
	if len(segments) == 0 {
		return nil
	}
	finder := index.NewWitnessFinder(w.lexicon.Lexicon)
	assigned := make([][]uint32, len(segments))
	err := parallel.Each(ctx, len(segments), func(_, i int) (err error) {
		assigned[i], err = finder.Enclosed(w.segments[segments[i]])
		return err
	})
	if err != nil {
		return err
	}
	for i := range assigned {
		assigned[i] = slices.DeleteFunc(assigned[i], func(word uint32) bool { return w.settlers[word] >= quorum })
		w.count(assigned[i], 1)
	}

	var mu sync.Mutex
	open := w.words(func(settlers int32) bool { return settlers < quorum })
	return parallel.Each(ctx, len(segments), func(_, i int) error {
		mu.Lock()
		wanted := slices.Clone(open)
		mu.Unlock()
		for _, word := range assigned[i] {
			wanted.Add(int(word))
		}
		segment := w.segments[segments[i]]
		table, settled, err := finder.Find(segment, wanted)
		if err != nil {
			return err
		}
		for _, word := range assigned[i] {
			settled.Remove(int(word))
		}
		mu.Lock()
		for word := range settled.All() { // those that the first pass does not see
			w.settlers[word]++
			if w.settlers[word] >= quorum {
				open.Remove(word)
			}
		}
		mu.Unlock()
		return w.update.put(segment, table)
	})
}
