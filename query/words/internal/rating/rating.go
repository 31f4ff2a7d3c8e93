// Package rating says how likely a repeat is to be a word, from its signals.
package rating

import (
	"context"
	_ "embed"
	"math"
	"strings"
	"sync"

	"judou/internal/modelfile"
	"judou/internal/nn"
	"judou/query/iws"
	"judou/query/scope"
	"judou/query/words/internal/repeats"
)

// topSIs is how many IIWs count as SIs for the adjunction frequency.
const topSIs = 20

// Count finds the repeats of a scope in the way that the network was fitted for.
// A minCount of 0 is chosen by the size of the text, and may rise to fit the memory.
func Count(ctx context.Context, s *scope.Scope, evidence iws.Evidence, minCount, memory int64) (*repeats.Text, *repeats.Table, error) {
	req := repeats.Request{MinCount: minCount, MayRaise: minCount == 0, Memory: memory, Evidence: evidence}
	if minCount == 0 {
		// The last term keeps the number of repeats level however large the text.
		req.MinCount = max(3, int64(math.Sqrt(float64(s.Size.Chars))/800), s.Size.Chars/10_000_000)
	}
	ranking, err := iws.IIWs(ctx, s, iws.Options{Evidence: evidence.Name})
	if err != nil {
		return nil, nil, err
	}
	for _, row := range ranking.Rows[:min(topSIs, len(ranking.Rows))] {
		req.SIs = append(req.SIs, row.Char)
	}
	text, err := repeats.NewText(s)
	if err != nil {
		return nil, nil, err
	}
	table, err := repeats.Count(ctx, text, req)
	return text, table, err
}

// IsFragment reports whether one neighbour nearly always continues a repeat, or
// an end character nearly always belongs more with its neighbour than with the repeat.
// Beyond four characters, where most repeats are pieces of stock sentences, the bar is lower, unless the other neighbours are varied.
func IsFragment(r *repeats.Repeat) bool {
	bound := func(s *repeats.Side) bool {
		return s.Top >= 0.9 && (s.Variety < 20 || r.Length > 4) || s.Top > 0.6 && r.Length > 4 && s.Variety < 10 || s.Competition > 0.95
	}
	return bound(&r.Left) || bound(&r.Right)
}

// Inputs is the number of signals that the network takes.
const Inputs = 57

// Signals describe one repeat.
type Signals struct {
	// Cohesion is the mutual information, in bits, across its weakest gap.
	Cohesion float32
	// Binding is, at its loosest gap, the share of the rarer part's occurrences that are in it.
	Binding float32
	// Own is its share of the commoner of its two parts of just over half its length.
	Own float32
	// InnerIWP is the highest IWP between its ends.
	InnerIWP float32
	Inputs   [Inputs]float32
}

// A part is a prefix or a suffix, with the share of edges and the entropy on the side of the cut.
type part struct{ count, edges, entropy, neighbourIWP float32 }

func log2(x float32) float32 { return float32(math.Log2(float64(x))) }
func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func flag(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

// partsOf returns the two parts for a cut before each symbol but the first.
func partsOf(t *repeats.Table, r *repeats.Repeat) (heads, tails [repeats.MaxLength + 1]part) {
	n := int(r.Length)
	heads[n].count, tails[0].count = float32(r.Count), float32(r.Count)
	for i := n - 1; i > 1; i-- {
		heads[i].count = heads[i+1].count
		if p := t.Find(r.Key[:i]); p != nil {
			heads[i] = part{float32(p.Count), p.Right.Edges, p.Right.Entropy, p.NeighbourIWP}
		}
	}
	for i := 1; i < n-1; i++ {
		tails[i].count = tails[i-1].count
		if p := t.Find(r.Key[i:n]); p != nil {
			tails[i] = part{float32(p.Count), p.Left.Edges, p.Left.Entropy, p.NeighbourIWP}
		}
	}
	first, last := t.Symbol(r.Key[0]), t.Symbol(r.Key[n-1])
	heads[1] = part{count: float32(first.Count), edges: float32(first.Ends) / float32(first.Count)}
	tails[n-1] = part{count: float32(last.Count), edges: float32(last.Starts) / float32(last.Count)}
	return heads, tails
}

// Measure fills s for a repeat.
func (s *Signals) Measure(t *repeats.Table, r *repeats.Repeat) {
	n, count, size := int(r.Length), float32(r.Count), float32(t.Size)
	heads, tails := partsOf(t, r)
	cut, innerStrength := 1, float32(1)
	s.InnerIWP = 0
	s.Binding, s.Own = 1, count/max(heads[n/2+1].count, tails[n-n/2-1].count)
	for i := 1; i < n; i++ {
		if heads[i].count*tails[i].count > heads[cut].count*tails[cut].count {
			cut = i
		}
		s.Binding = min(s.Binding, count/min(heads[i].count, tails[i].count))
		strength, _ := t.Association(r.Key[i-1], r.Key[i])
		innerStrength = min(innerStrength, strength)
		if i < n-1 {
			s.InnerIWP = max(s.InnerIWP, t.Symbol(r.Key[i]).IWP)
		}
	}
	logCount, logSize := log2(count), log2(size)
	headShare, tailShare := log2(count/heads[cut].count), log2(count/tails[cut].count)
	s.Cohesion = headShare + tailShare + logSize - logCount

	// The network has seen texts of these sizes only, and must not extrapolate.
	x := append(s.Inputs[:0], flag(n == 2), flag(n == 3), flag(n == 4), float32(min(n, 7)), min(logCount, 12), 1/count, min(max(logSize, 17), 25),
		s.Cohesion, sqrt(s.Binding), headShare, tailShare, flag(cut == 1), flag(cut == n-1), s.InnerIWP, innerStrength,
		log2(count/heads[n-1].count), log2(count/tails[1].count),
		float32(r.Adjunction)/count, min(log2(1+float32(r.Adjunction)), 8), flag(r.Alone > 0), float32(r.Alone)/count, sqrt(r.NeighbourIWP),
		min(r.Left.Entropy, r.Right.Entropy))
	for _, p := range [...]part{heads[cut], tails[cut]} {
		x = append(x, sqrt(p.edges), p.entropy, sqrt(p.neighbourIWP))
	}
	for i, side := range [...]*repeats.Side{&r.Left, &r.Right} {
		end := t.Symbol(r.Key[i*(n-1)])
		freq := float32(end.Count)
		x = append(x, side.Entropy, side.Entropy/logCount, log2(1+float32(side.Variety)), side.Top, side.Edges, sqrt(side.Edges), side.IWP, side.Strength, side.Competition,
			end.IWP, log2(end.IWP+0.01), sqrt(float32(end.Starts)/freq), sqrt(float32(end.Ends)/freq), min(log2(freq)-logSize, -5))
	}
	s.Inputs = [Inputs]float32(x)
}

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

// lengthBonus is added to the log-odds. A dictionary lists nearly all words of two
// characters but few of the longer ones, so its labels undervalue those.
var lengthBonus = [...]float32{2: 0, 3: 0.6, 4: 1.6, 5: 2}

// Score rates a repeat from 0 to 1, given the network's odds.
func Score(t *repeats.Table, r *repeats.Repeat, s *Signals, odds float32) float32 {
	return float32(nn.Logistic(odds + lengthBonus[min(int(r.Length), len(lengthBonus)-1)] + markedBonus(t, r, s)))
}

// markedBonus is for a frequent string whose parts occur nowhere else, and that has on each side either SIs or varied
// neighbours. The network misses it: a name that follows only 在, 的 and 和 has the low entropy of a fragment.
func markedBonus(t *repeats.Table, r *repeats.Repeat, s *Signals) float32 {
	const most, variedBits, fewHits = 8, 5, 20
	if max(t.Symbol(r.Key[0]).IWP, t.Symbol(r.Key[r.Length-1]).IWP, s.InnerIWP) >= FunctionWord {
		return 0
	}
	open := func(side *repeats.Side) float32 { return min(1, max(side.IWP, side.Entropy/variedBits)) }
	functionWords := max(r.Left.IWP-r.Left.Edges, r.Right.IWP-r.Right.Edges) // the network knows what edges mean
	return most * functionWords * min(open(&r.Left), open(&r.Right)) * s.Binding * s.Own * float32(r.Count) / float32(r.Count+fewHits)
}

// FunctionWord is the IWP from which a character is taken for a word by itself.
const FunctionWord = 0.5

// IsChance reports whether a repeat only looks like a unit. Either its parts meet no more often than
// chance has them, as in 建|设施, or it starts with the unit of a number, as in 1日|起施行.
func IsChance(t *repeats.Table, r *repeats.Repeat, s *Signals) bool {
	return r.Length > 2 && (s.Cohesion < 1 || r.AfterNumber > r.Count/3*2 && t.Symbol(r.Key[0]).IWP >= 0.25)
}

// Odds returns the log-odds that a dictionary lists a repeat, and leaves the rectified sums in hidden.
func (n *Network) Odds(x *[Inputs]float32, hidden *[Hidden]float32) float32 {
	var odds [1]float32
	n.Hidden.Forward(hidden[:], x[:])
	nn.Gate(hidden[:], hidden[:])
	n.Output.Forward(odds[:], hidden[:])
	return odds[0]
}
