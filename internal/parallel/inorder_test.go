package parallel

import (
	"errors"
	"testing"
)

func TestInOrderKeepsTheOrderAndEndsAtTheFirstError(t *testing.T) {
	endless := func(yield func(int, error) bool) {
		for i := 0; yield(i, nil); i++ {
		}
	}
	const last = 1000
	failure, n := errors.New("too large"), 0
	for square, err := range InOrder(t.Context(), endless, func(i int) (int, error) {
		if i >= last {
			return i * i, failure
		}
		return i * i, nil
	}) {
		if square != n*n || errors.Is(err, failure) != (n == last) {
			t.Fatalf("result %d is %d, %v", n, square, err)
		}
		n++
	}
	if n != last+1 {
		t.Errorf("got %d results", n)
	}
}
