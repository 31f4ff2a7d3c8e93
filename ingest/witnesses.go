package ingest

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"sync"

	"judou/index"
	"judou/internal/blob"
	"judou/internal/parallel"
	"judou/store"
)

const (
	// quorum is how many segments must settle a word before others skip it. With several,
	// a removal seldom takes the last, which would make those others stale.
	quorum = 3
	// fewestInChain is how many segments a collection needs to rely on no other. A smaller one is quick to scan.
	fewestInChain = 8
	// mostPredecessors bounds how far back a segment relies on others.
	mostPredecessors = 64
)

// A witnessLayer is a lexicon's index. Which words a table may skip depends on
// the other segments, so it is never carried through a merge.
type witnessLayer struct{}

func (witnessLayer) carry(*index.Segment, []movedPart) (*blob.Blob, error) { return nil, nil }

// build makes the tables that are missing or of an earlier format, and those
// that skip a word that no segment settles any more.
func (witnessLayer) build(ctx context.Context, u *layerUpdate) error {
	lexicon, err := u.snapshot.Lexicon(strings.TrimPrefix(u.Name, store.LexiconLayer))
	if err != nil {
		return err
	}
	segments, err := chainSegments(u.snapshot, lexicon)
	if err != nil {
		return err
	}
	missing := slices.DeleteFunc(slices.Clone(segments), func(s *chainedSegment) bool { return s.table != nil })
	spellings, err := updateSpellings(ctx, u, lexicon.Lexicon, missing)
	if err != nil {
		return err
	}
	w := &witnessBuilder{update: u, spellings: spellings, finder: index.NewWitnessFinder(spellings),
		settlements: make([]index.Settlement, spellings.Len()), settlers: make([]uint8, spellings.Len())}
	if err := w.build(ctx, segments); err != nil {
		return err
	}
	return updateSummary(ctx, u.tx, lexicon.Name)
}

// hasOldWitnesses reports whether a lexicon's tables are of format 1 or 2. They are all replaced at once, so the first tells.
func hasOldWitnesses(snapshot *store.Snapshot) bool {
	return slices.ContainsFunc(snapshot.LexiconNames(), func(name string) bool {
		table, err := index.OpenWitnesses(snapshot.Layer(store.LexiconLayer + name).Table(0))
		return table == nil && err == nil // reading the table reports a failure
	})
}

// updateSpellings gives the stored lexicon the spellings of its words that some segments have.
func updateSpellings(ctx context.Context, u *layerUpdate, lexicon *index.Lexicon, segments []*chainedSegment) (*index.Spellings, error) {
	known, err := lexicon.Spellings()
	if err != nil {
		return nil, err
	}
	spellings, err := known.Extend(ctx, len(segments), func(i int) ([]uint16, error) { return segments[i].AllLines() })
	if err != nil || spellings == known {
		return spellings, err
	}
	definition, err := spellings.Pack()
	if err != nil {
		return nil, err
	}
	return spellings, u.tx.PutLayer(u.Name, "", definition)
}

func (witnessLayer) verifier(layer *store.Layer) (func(*index.Segment, *blob.Blob) error, error) {
	lexicon, err := index.OpenLexicon(layer.Definition)
	if err != nil {
		return nil, err
	}
	spellings, err := lexicon.Spellings()
	if err != nil {
		return nil, err
	}
	verify, err := index.WitnessVerifier(spellings)
	return func(segment *index.Segment, table *blob.Blob) error {
		if table == nil {
			return blob.Damaged("%s has no index for %v", layer.Name, segment.Blob().ID())
		}
		return verify(segment, table)
	}, err
}

// A chainedSegment is one in the order of the documents. It skips only words that it or a
// predecessor settles: one that is wholly before it, in its collection. So the tables of a
// collection, or of the first part of the store or of a collection, answer by themselves.
type chainedSegment struct {
	*index.Segment
	table       *index.Witnesses // nil if it must be made
	first, last index.PartKey
	earlier     []*chainedSegment // those before it in its chain
	settles     index.WordSet
	settling    []index.Witness // until its table is made
}

func (s *chainedSegment) collection() []byte {
	name, _, _ := bytes.Cut(s.first.Name, []byte("/"))
	return name
}

func chainSegments(snapshot *store.Snapshot, lexicon *store.Lexicon) (segments []*chainedSegment, err error) {
	for i, segment := range snapshot.Segments() {
		parts, err := segment.PartTable()
		if err != nil {
			return nil, err
		}
		s := &chainedSegment{Segment: segment, first: parts.Key(0), last: parts.Key(parts.Len() - 1)}
		if s.table, err = lexicon.Witnesses(i); err != nil {
			return nil, err
		}
		segments = append(segments, s)
	}
	slices.SortFunc(segments, func(a, b *chainedSegment) int { return a.first.Compare(b.first) })
	start := 0
	for i, s := range segments {
		if i > 0 && i+fewestInChain <= len(segments) && !bytes.Equal(s.collection(), segments[i-1].collection()) &&
			bytes.Equal(s.collection(), segments[i+fewestInChain-1].collection()) {
			start = i
		}
		s.earlier = segments[max(start, i-mostPredecessors):i]
	}
	return segments, nil
}

type witnessBuilder struct {
	update    *layerUpdate
	spellings *index.Spellings
	finder    *index.WitnessFinder

	mu          sync.Mutex // for these, and for each segment's settles
	settlements []index.Settlement
	settlers    []uint8 // for each word, how many segments settle it, up to the quorum
}

// build first learns which segments settle which words, so that the others never look for those.
func (w *witnessBuilder) build(ctx context.Context, segments []*chainedSegment) error {
	all := index.AllWords(w.spellings.Lexicon)
	err := parallel.Each(ctx, len(segments), func(_, i int) (err error) {
		s := segments[i]
		s.settles = index.NewWordSet(w.spellings.Lexicon)
		if s.table == nil {
			s.settling, err = w.finder.Enclosed(s.Segment)
			w.settle(s, s.settling)
			return err
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		return s.table.Each(index.Settling, all, func(x index.Witness) { w.add(s, x) })
	})
	if err != nil {
		return err
	}
	missing := slices.DeleteFunc(slices.Clone(segments), func(s *chainedSegment) bool { return s.table != nil })
	if err := parallel.Each(ctx, len(missing), func(_, i int) error { return w.put(missing[i]) }); err != nil {
		return err
	}
	return w.replaceStale(ctx, segments)
}

func (w *witnessBuilder) replaceStale(ctx context.Context, segments []*chainedSegment) error {
	all := index.AllWords(w.spellings.Lexicon)
	unsettled := slices.Clone(all)
	for _, s := range segments {
		unsettled.RemoveAll(s.settles)
	}
	return parallel.Each(ctx, len(segments), func(_, i int) error {
		s := segments[i]
		if s.table == nil {
			return nil
		}
		skipped, err := s.table.Skipped()
		w.mu.Lock()
		isStale := unsettled.Meets(skipped)
		w.mu.Unlock()
		if err != nil || !isStale {
			return err
		}
		if err := s.table.Each(index.Settling, all, func(x index.Witness) { s.settling = append(s.settling, x) }); err != nil {
			return err
		}
		err = w.put(s)
		w.mu.Lock()
		defer w.mu.Unlock()
		unsettled.RemoveAll(s.settles)
		return err
	})
}

func (w *witnessBuilder) settle(s *chainedSegment, settling []index.Witness) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, x := range settling {
		w.add(s, x)
	}
}

func (w *witnessBuilder) add(s *chainedSegment, x index.Witness) {
	if !w.settlements[x.Word].Firm() {
		w.settlements[x.Word].Add(w.finder.Settlement(x))
	}
	if !s.settles.Has(int(x.Word)) {
		s.settles.Add(int(x.Word))
		w.settlers[x.Word] = min(quorum, w.settlers[x.Word]+1)
	}
}

// inherited returns the words that a segment's predecessors settle.
func (w *witnessBuilder) inherited(s *chainedSegment) index.WordSet {
	words := index.NewWordSet(w.spellings.Lexicon)
	for _, before := range s.earlier {
		if before.last.Compare(s.first) < 0 {
			words.AddAll(before.settles)
		}
	}
	return words
}

// tier returns the tier of a word in a segment. As more is settled, it only rises.
func (w *witnessBuilder) tier(s *chainedSegment, inherited index.WordSet, word int) index.Tier {
	switch settlement := w.settlements[word]; {
	case !settlement.Settled:
		return index.Unsettled
	case !settlement.Firm():
		return index.Fragile
	case s.settles.Has(word) || inherited.Has(word) && w.settlers[word] == quorum:
		return index.Skipped
	}
	return index.Local
}

func (w *witnessBuilder) put(s *chainedSegment) error {
	w.mu.Lock()
	inherited, tiers := w.inherited(s), make([]index.Tier, len(w.settlements))
	for word := range tiers {
		tiers[word] = w.tier(s, inherited, word)
	}
	w.mu.Unlock()
	table, err := w.finder.Find(s.Segment, s.settling, tiers, func(x index.Witness) index.Tier {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.add(s, x)
		return w.tier(s, inherited, int(x.Word))
	})
	s.settling = nil
	if err != nil {
		return err
	}
	return w.update.put(s.Segment, table)
}
