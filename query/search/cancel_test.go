package search_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"judou/internal/storetest"
	"judou/query/search"
	"judou/store"
)

// A lateCancellation is cancelled once it has been asked a number of times.
type lateCancellation struct {
	context.Context
	left atomic.Int64
}

func (c *lateCancellation) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestASearchStopsWithinASegment(t *testing.T) {
	s := storetest.New(t, map[string]string{"a.txt": strings.Repeat("山上的山下的山里的山\n", 40_000)}, storetest.Raw)
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		for _, pattern := range []string{".$5.$5@A@A", "山$5.$5@A@A"} { // tried everywhere, and at candidates
			ctx := &lateCancellation{Context: t.Context()}
			ctx.left.Store(20)
			if _, err := search.Count(ctx, snapshot, search.CountRequest{Patterns: []string{pattern}}); !errors.Is(err, context.Canceled) {
				t.Errorf("%s went on to its end: %v", pattern, err)
			}
		}
	})
}
