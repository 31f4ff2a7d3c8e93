package maxent

import (
	"context"
	"math"
	"math/rand/v2"

	"golang.org/x/sync/errgroup"
)

const (
	learningRate = 0.006 // at the start; it falls evenly to nothing
	dropout      = 0.5   // the share of an example's features hidden at each step
	minEpochs    = 8
	maxEpochs    = 200
	minSteps     = 40_000 // a small dataset gets more epochs, to come near this
)

// TrainNetwork fits a network to the examples by stochastic gradient descent,
// from a fixed seed.
func TrainNetwork(ctx context.Context, data *Dataset, classes int) (*Network, error) {
	if err := data.check(classes); err != nil {
		return nil, err
	}
	// Given thousands of examples, features seen two or three times add nothing but half the size.
	features, examples := data.frequent(min(2+data.Len()/4000, 4))
	var trained [members]*member
	group, ctx := errgroup.WithContext(ctx)
	for i := range trained {
		group.Go(func() error {
			trained[i] = newMember(len(features)+1, classes, uint64(i))
			return trained[i].train(ctx, examples, data.classes)
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return join(vocabularyOf(features), trained), nil
}

type units = [memberUnits]float32

// A member is one of the small networks, while it is being trained.
type member struct {
	inputs  []units // by id
	outputs []units // by class
	biases  []float32
	random  *rand.Rand
}

func newMember(ids, classes int, seed uint64) *member {
	m := &member{biases: make([]float32, classes), random: rand.New(rand.NewPCG(seed, 1))}
	m.inputs = m.randomRows(ids, 0.01)
	m.outputs = m.randomRows(classes, 1/math.Sqrt(memberUnits))
	return m
}

func (m *member) randomRows(n int, deviation float64) []units {
	rows := make([]units, n)
	for i := range rows {
		for u := range rows[i] {
			rows[i][u] = float32(m.random.NormFloat64() * deviation)
		}
	}
	return rows
}

func (m *member) train(ctx context.Context, examples lists, labels []int) error {
	epochs := min(max(minEpochs, minSteps/len(labels)), maxEpochs)
	steps, step := epochs*len(labels), 0
	var kept []int32
	for range epochs {
		for _, i := range m.random.Perm(len(labels)) {
			if step%1024 == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			kept = kept[:0]
			for _, id := range examples.at(i) {
				if m.random.Float32() >= dropout {
					kept = append(kept, id)
				}
			}
			m.learn(kept, labels[i], learningRate*float32(steps-step)/float32(steps))
			step++
		}
	}
	return nil
}

// learn takes one step down the gradient of one example's loss.
func (m *member) learn(ids []int32, label int, rate float32) {
	const makeUp = 1 / (1 - dropout) // for the features that were hidden
	var hidden, slopes units
	for _, id := range ids {
		for u, w := range &m.inputs[id] {
			hidden[u] += w
		}
	}
	for u := range hidden {
		hidden[u] = max(0, hidden[u]*makeUp)
	}
	var errors row
	for c := range m.outputs {
		score := m.biases[c]
		for u, w := range &m.outputs[c] {
			score += w * hidden[u]
		}
		errors[c] = float64(score)
	}
	Softmax(errors[:len(m.outputs)])
	errors[label]--
	for c := range m.outputs {
		change, weights := rate*float32(errors[c]), &m.outputs[c]
		m.biases[c] -= change
		for u, h := range &hidden {
			slopes[u] += change * makeUp * weights[u]
			weights[u] -= change * h
		}
	}
	for u, h := range &hidden {
		if h == 0 {
			slopes[u] = 0
		}
	}
	for _, id := range ids {
		weights := &m.inputs[id]
		for u, slope := range &slopes {
			weights[u] -= slope
		}
	}
}

// join lays the members side by side, and rounds each input weight to a byte.
func join(v vocabulary, trained [members]*member) *Network {
	classes := len(trained[0].outputs)
	n := &Network{vocabulary: v, classes: classes, biases: make([]float32, classes)}
	n.inputs = make([]int8, 0, v.size()*networkUnits)
	for id := range v.size() {
		largest := float32(1e-6)
		for _, m := range trained {
			for _, w := range &m.inputs[id] {
				largest = max(largest, w, -w)
			}
		}
		scale := largest / math.MaxInt8
		n.scales = append(n.scales, scale)
		for _, m := range trained {
			for _, w := range &m.inputs[id] {
				n.inputs = append(n.inputs, int8(math.Round(float64(w/scale))))
			}
		}
	}
	for c := range classes {
		for _, m := range trained {
			n.biases[c] += m.biases[c] / members
			for _, w := range &m.outputs[c] {
				n.outputs = append(n.outputs, w/members)
			}
		}
	}
	return n
}
