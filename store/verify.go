package store

import (
	"context"
	"slices"

	"judou/index"
	"judou/internal/blob"
	"judou/internal/parallel"
)

// Check checks the file's pages and every checksum, and builds each segment again from its text
// to compare it. It leaves the layers to checkLayers, and returns what the store holds.
// Programs call the root package's DB.Verify, which knows the layers.
func (s *Store) Check(ctx context.Context, checkLayers func(*Snapshot) error) (total SegmentInfo, err error) {
	err = s.view(ctx, readCarefully, func(snapshot *Snapshot) error {
		total = snapshot.Total()
		if err := snapshot.verify(ctx); err != nil {
			return err
		}
		return checkLayers(snapshot)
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
