package store

import (
	"context"
	"slices"

	"judou/index"
	"judou/internal/blob"
	"judou/internal/parallel"
)

// Verify checks the file's pages and every checksum, then builds each index
// again from the text and compares it. It returns what the store holds.
func (s *Store) Verify(ctx context.Context) (total SegmentInfo, err error) {
	err = s.view(ctx, readCarefully, func(snapshot *Snapshot) error {
		total = snapshot.Total()
		return snapshot.verify(ctx)
	})
	return total, err
}

func (s *Snapshot) verify(ctx context.Context) error {
	if len(s.flaws) > 0 {
		return s.flaws[0]
	}
	refs := s.manifest.refs()
	if err := parallel.Each(ctx, len(refs), func(_, i int) error { return s.blobs[refs[i].ID].Check() }); err != nil {
		return err
	}
	if err := s.verifySegments(ctx); err != nil {
		return err
	}
	if err := s.verifyPredictions(ctx); err != nil {
		return err
	}
	for _, name := range s.LexiconNames() {
		lexicon, err := s.Lexicon(name)
		if err != nil {
			return err
		}
		finder := index.NewWitnessFinder(lexicon.Lexicon)
		err = parallel.Each(ctx, len(s.segments), func(_, i int) error {
			if lexicon.Witnesses(i) == nil {
				return blob.Damaged("lexicon %s has no index for %v", name, s.segments[i].Blob().ID())
			}
			return finder.Verify(s.segments[i], lexicon.Witnesses(i))
		})
		if err != nil {
			return err
		}
	}
	_, err := s.Documents()
	return err
}

func (s *Snapshot) verifySegments(ctx context.Context) error {
	const mostBuilders = 6 // each takes some 60 MB
	builders := make([]index.Builder, min(parallel.Workers(len(s.segments)), mostBuilders))
	sums := make([]index.Tally, len(builders))
	err := parallel.EachOn(ctx, len(builders), len(s.segments), func(worker, i int) error {
		segment := s.segments[i]
		if err := segment.Verify(&builders[worker]); err != nil {
			return err
		}
		info, err := describe(segment)
		if err != nil {
			return err
		}
		if info != s.Info(i) {
			return blob.Damaged("the manifest misdescribes %v", segment.Blob().ID())
		}
		tally, err := segment.Tally()
		sums[worker] = sums[worker].Plus(tally, 1)
		return err
	})
	if err != nil {
		return err
	}
	rest, err := s.Tally()
	for _, sum := range sums {
		rest = rest.Plus(sum, -1)
	}
	if err == nil && len(slices.Concat(rest.Freq, rest.AsWord, rest.InWords)) > 0 {
		err = blob.Damaged("the character totals do not match the text")
	}
	return err
}
