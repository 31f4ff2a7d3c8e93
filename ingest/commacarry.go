package ingest

import (
	"slices"

	"judou/index"
	"judou/store"
)

// WantsCommas asks the reader of treebanks for each comma's class and features.
func (s *sink) WantsCommas() {}

// carryPredictions gives a rewritten segment the predictions of the parts that
// it was made from, so that no model has to see their text again.
func carryPredictions(tx *store.Tx, segment *index.Segment, group []remainder) error {
	if !slices.ContainsFunc(group, func(r remainder) bool { return r.predictions != nil }) {
		return nil
	}
	newStarts, err := segment.PartStarts()
	if err != nil {
		return err
	}
	var predictions []index.Prediction
	var pending []uint32
	newPart := uint32(0)
	for _, r := range group {
		starts, err := r.segment.PartStarts()
		if err != nil {
			return err
		}
		wasPending, err := r.predictions.Pending(r.segment)
		if err != nil {
			return err
		}
		for _, part := range r.parts {
			from, to := int(starts[part]), int(starts[part+1])
			if predictions, err = r.predictions.Append(predictions, from, to, int(newStarts[newPart])-from); err != nil {
				return err
			}
			if _, found := slices.BinarySearch(wasPending, uint32(part)); found {
				pending = append(pending, newPart)
			}
			newPart++
		}
	}
	return putPredictions(tx, segment, predictions, pending)
}

func putPredictions(tx *store.Tx, segment *index.Segment, predictions []index.Prediction, pending []uint32) error {
	table, err := index.NewPredictions(segment, predictions, pending)
	if err != nil {
		return err
	}
	return tx.PutPredictions(segment, table)
}
