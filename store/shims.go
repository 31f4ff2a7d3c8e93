package store

import (
	"context"

	"judou/index"
)

// CommaModel is about to go: use Layer("commas").
func (s *Snapshot) CommaModel() string {
	if l := s.Layer("commas"); l != nil {
		return l.Model
	}
	return ""
}

// Predictions is about to go: use Layer("commas").
func (s *Snapshot) Predictions(i int) *index.Predictions {
	if table := s.Layer("commas").Table(i); table != nil {
		return index.OpenPredictions(table)
	}
	return nil
}

// Verify is about to go: use the root package's.
func (s *Store) Verify(ctx context.Context) (SegmentInfo, error) {
	return s.Check(ctx, func(*Snapshot) error { return nil })
}
