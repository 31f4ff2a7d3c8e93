package store

import (
	"context"

	"judou/index"
	"judou/internal/parallel"
)

// CommaModel names the model that made the predictions. It is empty if there never were any.
func (s *Snapshot) CommaModel() string { return s.manifest.CommaModel }

// Predictions returns the predicted classes of segment i's commas, or nil if it has none.
func (s *Snapshot) Predictions(i int) *index.Predictions {
	r := s.manifest.Segments[i].Predictions
	if r == (ref{}) {
		return nil
	}
	return index.OpenPredictions(s.blobs[r.ID])
}

// SetCommaModel names the model of the predictions to come, and removes all
// that there are, so that no store holds those of two models.
func (tx *Tx) SetCommaModel(name string) error {
	return tx.edit(nil, func(m *manifest) error {
		m.CommaModel = name
		for i := range m.Segments {
			m.Segments[i].Predictions = ref{}
		}
		return nil
	})
}

// PutPredictions sets the predictions of a segment of the current state.
func (tx *Tx) PutPredictions(segment *index.Segment, predictions *index.Predictions) error {
	return tx.edit(predictions.Blob(), func(m *manifest) error {
		m.Segments[m.findSegment(segment)].Predictions = refTo(predictions.Blob())
		return nil
	})
}

func (s *Snapshot) verifyPredictions(ctx context.Context) error {
	return parallel.Each(ctx, len(s.segments), func(_, i int) error {
		if predictions := s.Predictions(i); predictions != nil {
			return predictions.Verify(s.segments[i])
		}
		return nil
	})
}
