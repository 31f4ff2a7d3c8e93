package seq

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"testing"
)

func TestAnErrorFollowsTheItemsUnlessTheLoopHasEnded(t *testing.T) {
	items := Of(func(emit func(int) error) error { return cmp.Or(EachOf([]int{1, 2, 3}, emit), io.ErrUnexpectedEOF) })
	for _, c := range []struct {
		stopAt int
		want   []int
		err    error
	}{{0, []int{1, 2, 3}, io.ErrUnexpectedEOF}, {2, []int{1, 2}, io.EOF}, {3, []int{1, 2, 3}, io.EOF}} {
		var got []int
		err := Each(items, func(n int) error {
			got = append(got, n)
			if n == c.stopAt {
				return io.EOF
			}
			return nil
		})
		if !slices.Equal(got, c.want) || !errors.Is(err, c.err) {
			t.Errorf("stopping at %d: got %v and %v, want %v and %v", c.stopAt, got, err, c.want, c.err)
		}
	}
}
