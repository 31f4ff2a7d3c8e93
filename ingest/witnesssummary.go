package ingest

import (
	"context"

	"judou/index"
	"judou/internal/blob"
	"judou/internal/tuning"
	"judou/store"
)

const (
	// fewestSummarized is how many tables make a summary worth its bytes.
	fewestSummarized = 4
	// A summary is made anew once more than one in mostUnsummarized of the large segments is not in it.
	mostUnsummarized = 8
)

// updateSummary keeps a lexicon's summary true, and nearly whole. It leaves
// out small segments, which the next few changes would merge.
func updateSummary(ctx context.Context, tx *store.Tx, name string) error {
	snapshot, err := tx.Snapshot()
	if err != nil {
		return err
	}
	lexicon, err := snapshot.Lexicon(name)
	if err != nil {
		return err
	}
	var large []int
	for i := range snapshot.Segments() {
		if snapshot.Info(i).Len >= tuning.SegmentUnits/4 {
			large = append(large, i)
		}
	}
	summary, summarized, err := lexicon.Summary()
	if err != nil || summary != nil && len(large)-len(summarized) <= len(large)/mostUnsummarized {
		return err
	}
	layer := snapshot.Layer(store.LexiconLayer + name)
	var packed *blob.Blob
	if len(large) >= fewestSummarized {
		packed, err = summarize(ctx, lexicon, large)
	}
	if err != nil || packed == nil && layer.Summary == nil {
		return err
	}
	return tx.PutSummary(layer.Name, packed)
}

func summarize(ctx context.Context, lexicon *store.Lexicon, segments []int) (*blob.Blob, error) {
	spellings, err := lexicon.Spellings()
	if err != nil {
		return nil, err
	}
	tables := make([]*index.Witnesses, len(segments))
	for i, segment := range segments {
		if tables[i], err = lexicon.Witnesses(segment); err != nil {
			return nil, err
		}
	}
	return index.Summarize(ctx, spellings, tables)
}

// verifySummaries makes each lexicon's summary again from its tables, which have been verified.
func verifySummaries(ctx context.Context, snapshot *store.Snapshot) error {
	for _, name := range snapshot.LexiconNames() {
		stored := snapshot.Layer(store.LexiconLayer + name).Summary
		if stored == nil {
			continue
		}
		lexicon, err := snapshot.Lexicon(name)
		if err != nil {
			return err
		}
		_, segments, err := lexicon.Summary()
		if err != nil {
			return err
		}
		rebuilt, err := summarize(ctx, lexicon, segments)
		if err != nil {
			return err
		}
		if !stored.Equal(rebuilt) {
			return blob.Damaged("%v does not match the text", stored.ID())
		}
	}
	return nil
}
