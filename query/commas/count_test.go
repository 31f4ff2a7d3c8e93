package commas

import (
	"math"
	"testing"
)

// The first three are examples in Newcombe, Statistics in Medicine 17 (1998).
func TestWilson(t *testing.T) {
	for _, c := range [][4]float64{{81, 263, 0.2553, 0.3662}, {0, 20, 0, 0.1611}, {1, 29, 0.0061, 0.1718}, {0, 0, 0, 1}} {
		if low, high := wilson(c[0], c[1]); math.Abs(low-c[2]) > 1e-4 || math.Abs(high-c[3]) > 1e-4 {
			t.Errorf("%v: got %v to %v", c, low, high)
		}
	}
}
