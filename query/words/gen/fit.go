package main

import (
	"math"
	"math/rand/v2"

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
func fit(examples []example) *rating.Network {
	mean, scale := standardise(examples)
	random := rand.New(rand.NewPCG(2, 2))
	n := new(rating.Network)
	for h := range n.In {
		for i := range n.In[h] {
			n.In[h][i] = float32(random.NormFloat64() / math.Sqrt(rating.Inputs))
		}
		n.Out[h] = float32(random.NormFloat64() / math.Sqrt(rating.Hidden))
	}
	var hidden [rating.Hidden]float32
	for epoch := range epochs {
		for done, e := range random.Perm(len(examples)) {
			e := &examples[e]
			rate := firstRate * (1 - (float32(epoch)+float32(done)/float32(len(examples)))/epochs)
			step := rate * e.weight * (e.label - rating.Logistic(n.Odds(&e.inputs, &hidden)))
			n.Offset += step
			for h, active := range hidden {
				if active > 0 {
					push, keep, weights := step*n.Out[h], 1-rate*decay, &n.In[h]
					for i, x := range &e.inputs {
						weights[i] = weights[i]*keep + push*x
					}
					n.Bias[h], n.Out[h] = n.Bias[h]+push, n.Out[h]*keep+step*active
				}
			}
		}
	}
	for h := range n.In { // so that the network takes the signals as they come
		for i := range n.In[h] {
			n.In[h][i] *= scale[i]
			n.Bias[h] -= n.In[h][i] * mean[i]
		}
	}
	return n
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
