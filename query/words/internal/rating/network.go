package rating

import (
	_ "embed"
	"encoding/binary"
	"math"
	"sync"
)

// Hidden is the number of the network's rectified sums.
const Hidden = 24

// A Network turns signals into the log-odds of a word.
type Network struct {
	In     [Hidden][Inputs]float32
	Bias   [Hidden]float32
	Out    [Hidden]float32
	Offset float32
}

//go:embed network.bin
var fitted []byte

// Fitted returns the network that query/words/gen made.
var Fitted = sync.OnceValue(func() *Network {
	n := new(Network)
	if _, err := binary.Decode(fitted, binary.LittleEndian, n); err != nil {
		panic("network.bin does not match the signals: run go generate")
	}
	return n
})

// lengthLift is added to the log-odds. A dictionary lists nearly all words of two
// characters but few of the longer ones, so its labels undervalue those.
var lengthLift = [...]float32{2: 0, 3: 0.6, 4: 1.6, 5: 2}

// Score rates a repeat of some length from 0 to 1.
func (n *Network) Score(s *Signals, length int) float32 {
	var hidden [Hidden]float32
	return Logistic(n.Odds(&s.Inputs, &hidden) + lengthLift[min(length, len(lengthLift)-1)])
}

// Logistic turns log-odds into a probability.
func Logistic(odds float32) float32 { return float32(1 / (1 + math.Exp(-float64(odds)))) }

// Odds returns the log-odds that a dictionary lists a repeat, and leaves the rectified sums in hidden.
func (n *Network) Odds(x *[Inputs]float32, hidden *[Hidden]float32) float32 {
	for h := 0; h < Hidden; h += 4 { // four sums at once keep the multiplier busy
		w, sums := (*[4][Inputs]float32)(n.In[h:]), n.Bias[h:]
		a, b, c, d := sums[0], sums[1], sums[2], sums[3]
		for i, v := range x {
			a, b, c, d = a+w[0][i]*v, b+w[1][i]*v, c+w[2][i]*v, d+w[3][i]*v
		}
		hidden[h], hidden[h+1], hidden[h+2], hidden[h+3] = max(a, 0), max(b, 0), max(c, 0), max(d, 0)
	}
	odds := n.Offset
	for h, v := range hidden {
		odds += n.Out[h] * v
	}
	return odds
}
