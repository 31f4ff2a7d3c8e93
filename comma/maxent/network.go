package maxent

// A Network is a maximum-entropy classifier over a layer of rectified sums of
// the features, which lets it learn how features bear on each other. It is
// safe for concurrent use.
type Network struct {
	vocabulary
	classes int
	inputs  []int8    // for each id, one for each hidden unit, in steps of its scale
	scales  []float32 // for each id
	outputs []float32 // for each class, one for each hidden unit
	biases  []float32 // for each class
}

// The hidden layer is that of several small networks side by side. They are
// trained apart and their scores are averaged, which is steadier than one wide
// network and gives each core work that no other touches.
const (
	members      = 4
	memberUnits  = 32
	networkUnits = members * memberUnits
)

// Classes returns the number of classes.
func (n *Network) Classes() int { return n.classes }

// Probabilities returns the probability of each class. Features that training
// rarely or never saw are ignored.
func (n *Network) Probabilities(features []string) []float64 {
	var hidden [networkUnits]float32
	n.each(features, func(id int) {
		scale := n.scales[id]
		for u, w := range (*[networkUnits]int8)(n.inputs[id*networkUnits:]) {
			hidden[u] += scale * float32(w)
		}
	})
	scores := make([]float64, n.classes)
	for c := range scores {
		score := n.biases[c]
		for u, w := range (*[networkUnits]float32)(n.outputs[c*networkUnits:]) {
			score += w * max(0, hidden[u])
		}
		scores[c] = float64(score)
	}
	Softmax(scores)
	return scores
}
