package recall

import (
	"context"

	"judou/internal/message"
	"judou/store"
)

// Missed returns the words that one value of N does not recall, in the order of
// [Changes], so the commonest come first. It lists up to limit; 0 is all.
func Missed(ctx context.Context, snapshot *store.Snapshot, req Request, limit int) (Changes, error) {
	if !req.isSingle() || limit < 0 {
		return Changes{}, message.BadRequest("missed words take one value of --top, neither --per nor --growth, and no negative limit")
	}
	s, err := searchAll(ctx, snapshot, req)
	if err != nil {
		return Changes{}, err
	}
	freqs, err := s.words.Freqs()
	if err != nil {
		return Changes{}, err
	}
	var missed []int
	for w, recalled := range s.recalled() {
		if !recalled {
			missed = append(missed, w)
		}
	}
	return s.changes(missed, freqs, limit), nil
}
