package rating

import (
	_ "embed"
	"strings"
	"sync"

	"judou/internal/modelfile"
	"judou/internal/nn"
)

// Hidden is the number of the network's rectified sums.
const Hidden = 24

// A Network turns signals into the log-odds of a word.
type Network struct{ Hidden, Output nn.Dense }

// File is the format of network.bin.
var File = modelfile.Format[Network]{
	Kind: "word rating", Version: 1, Name: "word rating model",
	Encode: func(n Network, w *modelfile.Writer) {
		w.Dense(n.Hidden)
		w.Dense(n.Output)
	},
	Decode: func(r *modelfile.Reader) Network { return Network{r.Dense(Inputs, Hidden), r.Dense(Hidden, 1)} },
}

//go:embed network.bin
var fitted string

// Fitted returns the network that query/words/gen made.
var Fitted = sync.OnceValue(func() *Network {
	n, err := File.Read(strings.NewReader(fitted))
	if err != nil {
		panic("network.bin does not match the signals: run go generate")
	}
	return &n
})

// lengthLift is added to the log-odds. A dictionary lists nearly all words of two
// characters but few of the longer ones, so its labels undervalue those.
var lengthLift = [...]float32{2: 0, 3: 0.6, 4: 1.6, 5: 2}

// Score rates a repeat of some length from 0 to 1.
func (n *Network) Score(s *Signals, length int) float32 {
	var hidden [Hidden]float32
	return float32(nn.Logistic(n.Odds(&s.Inputs, &hidden) + lengthLift[min(length, len(lengthLift)-1)]))
}

// Odds returns the log-odds that a dictionary lists a repeat, and leaves the rectified sums in hidden.
func (n *Network) Odds(x *[Inputs]float32, hidden *[Hidden]float32) float32 {
	var odds [1]float32
	n.Hidden.Forward(hidden[:], x[:])
	nn.Gate(hidden[:], hidden[:])
	n.Output.Forward(odds[:], hidden[:])
	return odds[0]
}
