package ingest

import (
	"context"
	"runtime"

	"judou/index"
	"judou/internal/parallel"
	"judou/store"
)

const (
	// quorum is how many segments must settle a word before others skip it. With
	// several, a removal seldom takes the last, which would make those others stale.
	quorum = 3
	// heldBytes bounds the tables that wait in memory to be thinned by later waves.
	heldBytes = 96 << 20
)

// refreshWitnesses builds the tables that are missing, and those that skip a
// word that no segment settles any more.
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
	finder   *index.WitnessFinder
	settlers []int32 // for each word, how many segments settle it
}

func (w *witnessing) refresh(ctx context.Context) error {
	w.settlers = make([]int32, w.lexicon.Len())
	settled, incomplete := make([][]uint32, len(w.segments)), make([]index.WordSet, len(w.segments))
	var missing, stale []int
	for i := range w.segments {
		table := w.lexicon.Witnesses(i)
		if table == nil {
			missing = append(missing, i)
			continue
		}
		var err error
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

// build scans segments in waves. Common words are settled in the first few, and
// each later wave looks only for the words that are left, which is far quicker.
func (w *witnessing) build(ctx context.Context, segments []int) error {
	if len(segments) > 0 && w.finder == nil {
		w.finder = index.NewWitnessFinder(w.lexicon.Lexicon)
	}
	var drafts []*index.WitnessDraft
	cores, held := runtime.GOMAXPROCS(0), 0
	for done := 0; done < len(segments); {
		wave := segments[done:min(len(segments), done+max(cores, min(8, done/2)))]
		sieve := w.lexicon.Sieve(w.words(func(settlers int32) bool { return settlers < quorum }))
		found := make([]*index.WitnessDraft, len(wave))
		err := parallel.Each(ctx, len(wave), func(_, i int) (err error) {
			found[i], err = w.finder.Find(w.segments[wave[i]], sieve)
			return err
		})
		if err != nil {
			return err
		}
		for _, draft := range found {
			w.count(draft.Settled(), 1)
		}
		drafts, done = append(drafts, found...), done+len(wave)

		skippable := w.words(func(settlers int32) bool { return settlers >= quorum })
		err = parallel.Each(ctx, len(found), func(_, i int) error {
			found[i].Skip(skippable)
			return nil
		})
		for _, draft := range found {
			held += draft.Bytes()
		}
		if err == nil && (done == len(segments) || held >= heldBytes) {
			err = w.put(ctx, segments[done-len(drafts):done], drafts, skippable)
			drafts, held = nil, 0
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *witnessing) put(ctx context.Context, segments []int, drafts []*index.WitnessDraft, skippable index.WordSet) error {
	return parallel.Each(ctx, len(drafts), func(_, i int) error {
		drafts[i].Skip(skippable)
		table, err := drafts[i].Pack()
		if err != nil {
			return err
		}
		drafts[i] = nil
		return w.tx.PutWitnesses(w.lexicon.Name, w.segments[segments[i]], table)
	})
}
