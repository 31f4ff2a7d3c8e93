package maxent

import (
	"context"
	"math"
	"math/rand/v2"

	"judou/internal/modelfile"
	"judou/internal/nn"
	"judou/internal/parallel"
)

// A Network is a maximum-entropy classifier over a layer of rectified sums of
// the features, which lets it learn how features bear on each other. It is
// safe for concurrent use. Not promised.
type Network struct {
	vocabulary
	inputs nn.ByteTable // a row for each id
	output nn.Dense
}

// The hidden layer is that of several small networks side by side. They are
// trained apart and their scores are averaged, which is steadier than one wide
// network and gives each core work that no other touches.
const (
	members      = 4
	memberUnits  = 32
	networkUnits = members * memberUnits
)

// Probabilities returns the probability of each class. Features that training
// rarely or never saw are ignored.
func (n *Network) Probabilities(features []string) []float64 {
	var hidden [networkUnits]float32
	n.each(features, func(id int) { n.inputs.AddRow(hidden[:], id) })
	p := make([]float64, len(n.output.Bias))
	classify(p, n.output, hidden[:])
	return p
}

// classify rectifies hidden, and sets p to the probability of each class.
func classify(p []float64, output nn.Dense, hidden []float32) {
	var scores [maxClasses]float32
	nn.Gate(hidden, hidden)
	output.Forward(scores[:len(p)], hidden)
	for c := range p {
		p[c] = float64(scores[c])
	}
	nn.Softmax(p)
}

// Encode writes the network into a model file.
func (n *Network) Encode(w *modelfile.Writer) {
	n.write(w, len(n.output.Bias))
	modelfile.WriteNumbers(w, n.inputs.Values)
	modelfile.WriteNumbers(w, n.inputs.Scales)
	w.Dense(n.output)
}

// DecodeNetwork reads what [Network.Encode] wrote. Not promised.
func DecodeNetwork(r *modelfile.Reader, classes int) *Network {
	n := &Network{vocabulary: readVocabulary(r, classes)}
	n.inputs.Values = modelfile.ReadNumbers[int8](r, n.ids.Size()*networkUnits)
	n.inputs.Scales = modelfile.ReadNumbers[float32](r, n.ids.Size())
	n.output = r.Dense(networkUnits, classes)
	return n
}

const (
	learningRate = 0.006 // at the start; it falls evenly to nothing
	dropout      = 0.5   // the share of an example's features hidden at each step
	minEpochs    = 8
	maxEpochs    = 200
	minSteps     = 40_000 // a small dataset gets more epochs, to come near this
)

// TrainNetwork fits a network to the examples by stochastic gradient descent,
// from a fixed seed. Not promised.
func TrainNetwork(ctx context.Context, data *Dataset, classes int) (*Network, error) {
	if err := data.check(classes); err != nil {
		return nil, err
	}
	// Given thousands of examples, features seen two or three times add nothing but half the size.
	features, examples := data.frequent(min(2+data.Len()/4000, 4))
	var trained [members]member
	err := parallel.Each(ctx, members, func(_, i int) error {
		m, random := &trained[i], rand.New(rand.NewPCG(uint64(i), 1))
		m.inputs = nn.RandomMatrix(len(features)+1, memberUnits, 0.01, random)
		m.output = nn.Dense{Weights: nn.RandomMatrix(classes, memberUnits, 1/math.Sqrt(memberUnits), random), Bias: make([]float32, classes)}
		return m.train(ctx, examples, data.classes, random)
	})
	if err != nil {
		return nil, err
	}
	return join(vocabularyOf(features), trained, classes), nil
}

// A member is one of the small networks, while it is being trained.
type member struct {
	inputs nn.Matrix // a row for each id
	output nn.Dense
}

func (m *member) train(ctx context.Context, examples [][]int32, labels []int, random *rand.Rand) error {
	epochs := min(max(minEpochs, minSteps/len(labels)), maxEpochs)
	steps, step := epochs*len(labels), 0
	var kept []int32
	for range epochs {
		for _, i := range random.Perm(len(labels)) {
			if step%1024 == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			kept = kept[:0]
			for _, id := range examples[i] {
				if random.Float32() >= dropout {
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
	const scale = 1 / (1 - dropout) // makes up for the features that were hidden
	classes := len(m.output.Bias)
	hidden, dHidden := make([]float32, memberUnits), make([]float32, memberUnits)
	errors, dScores := make([]float64, classes, maxClasses), make([]float32, classes, maxClasses)
	for _, id := range ids {
		nn.Add(hidden, m.inputs.Row(int(id)), scale)
	}
	classify(errors, m.output, hidden)
	errors[label]--
	for c, e := range errors {
		dScores[c] = rate * float32(e)
	}
	m.output.Backward(dHidden, dScores)
	m.output.Descend(hidden, dScores)
	nn.Gate(dHidden, hidden)
	for _, id := range ids {
		nn.Add(m.inputs.Row(int(id)), dHidden, -scale)
	}
}

// join lays the members side by side, and rounds each input weight to a byte.
func join(v vocabulary, trained [members]member, classes int) *Network {
	n := &Network{vocabulary: v, output: nn.NewDense(networkUnits, classes)}
	var row [networkUnits]float32
	for id := range v.ids.Size() {
		for i, m := range trained {
			copy(row[i*memberUnits:], m.inputs.Row(id))
		}
		n.inputs.Append(row[:])
	}
	for c := range classes {
		for i, m := range trained {
			n.output.Bias[c] += m.output.Bias[c] / members
			nn.Add(n.output.Weights.Row(c)[i*memberUnits:][:memberUnits], m.output.Weights.Row(c), 1.0/members)
		}
	}
	return n
}
