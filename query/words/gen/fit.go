package main

import (
	"math"
	"math/rand/v2"

	"judou/internal/nn"
	"judou/query/words/internal/rating"
)

type example struct {
	inputs        [rating.Inputs]float32
	label, weight float32
}

const (
	epochs    = 12
	firstRate = 0.004
	decay     = 2e-4
)

// fit minimises the cross-entropy by stochastic gradient descent, from a fixed seed.
func fit(examples []example) rating.Network {
	mean, scale := standardise(examples)
	random := rand.New(rand.NewPCG(2, 2))
	n := rating.Network{Hidden: nn.NewDense(rating.Inputs, rating.Hidden), Output: nn.NewDense(rating.Hidden, 1)}
	for h := range rating.Hidden {
		copy(n.Hidden.Weights.Row(h), nn.RandomMatrix(1, rating.Inputs, 1/math.Sqrt(rating.Inputs), random).Data)
		n.Output.Weights.Data[h] = float32(random.NormFloat64() / math.Sqrt(rating.Hidden))
	}
	for epoch := range epochs {
		for done, e := range random.Perm(len(examples)) {
			learn(&n, &examples[e], firstRate*(1-(float32(epoch)+float32(done)/float32(len(examples)))/epochs))
		}
	}
	for h := range rating.Hidden { // so that the network takes the signals as they come
		weights := n.Hidden.Weights.Row(h)
		for i := range weights {
			weights[i] *= scale[i]
			n.Hidden.Bias[h] -= weights[i] * mean[i]
		}
	}
	return n
}

func learn(n *rating.Network, e *example, rate float32) {
	var hidden, dHidden [rating.Hidden]float32
	dOdds := []float32{rate * e.weight * (float32(nn.Logistic(n.Odds(&e.inputs, &hidden))) - e.label)}
	n.Output.Backward(dHidden[:], dOdds)
	nn.Gate(dHidden[:], hidden[:])
	for h, active := range hidden {
		if active > 0 { // only the units that took part decay
			n.Output.Weights.Data[h] *= 1 - rate*decay
			for i := range rating.Inputs {
				n.Hidden.Weights.Row(h)[i] *= 1 - rate*decay
			}
		}
	}
	n.Output.Descend(hidden[:], dOdds)
	n.Hidden.Descend(e.inputs[:], dHidden[:])
}

// standardise gives each input a mean of 0 and a variance of 1.
func standardise(examples []example) (mean, scale [rating.Inputs]float32) {
	for i := range mean {
		var sum, squares float64
		for e := range examples {
			x := float64(examples[e].inputs[i])
			sum, squares = sum+x, squares+x*x
		}
		n := float64(len(examples))
		mean[i], scale[i] = float32(sum/n), float32(1/math.Sqrt(squares/n-sum*sum/n/n+1e-6))
		for e := range examples {
			examples[e].inputs[i] = (examples[e].inputs[i] - mean[i]) * scale[i]
		}
	}
	return mean, scale
}
