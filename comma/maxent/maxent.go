// Package maxent has two classifiers over named yes-or-no features: a
// maximum-entropy [Model], and a [Network] that puts a hidden layer before one.
// Training gives the same weights, bit for bit, on any number of cores.
package maxent

import (
	"judou/internal/dictionary"
	"judou/internal/modelfile"
	"judou/internal/nn"
)

// maxClasses is the most classes that a classifier can have. A row of this
// many sums stays in registers, which is where training gets its speed.
const maxClasses = 8

// A row holds one number for each class.
type row = [maxClasses]float64

// A vocabulary numbers features from 1. Id 0 is the bias, which every example has.
type vocabulary struct{ ids dictionary.Vocabulary }

func vocabularyOf(features []string) vocabulary {
	return vocabulary{dictionary.NewVocabulary(features)}
}

// each calls use for the bias and for each known feature.
func (v vocabulary) each(features []string, use func(id int)) {
	use(0)
	for _, feature := range features {
		if id := v.ids.Number(feature); id > 0 {
			use(id)
		}
	}
}

// write stores the number of classes and the features. The weights follow,
// and their lengths follow from these.
func (v vocabulary) write(w *modelfile.Writer, classes int) {
	w.Int(classes)
	w.Strings(v.ids.Keys)
}

func readVocabulary(r *modelfile.Reader, classes int) vocabulary {
	r.Require(r.Int(maxClasses) == classes)
	return vocabularyOf(r.Strings(r.Len() / (4 * classes))) // each feature has at least that many bytes of weights
}

// A Model is a maximum-entropy classifier. It is safe for concurrent use.
type Model struct {
	vocabulary
	classes int
	weights []float32 // for each id, one for each class
}

// Probabilities returns the probability of each class. Features that training
// did not see are ignored.
func (m *Model) Probabilities(features []string) []float64 {
	scores := make([]float64, m.classes)
	m.each(features, func(id int) {
		for c, w := range m.weights[id*m.classes:][:m.classes] {
			scores[c] += float64(w)
		}
	})
	nn.Softmax(scores)
	return scores
}

// Encode writes the model into a model file. Not promised.
func (m *Model) Encode(w *modelfile.Writer) {
	m.write(w, m.classes)
	modelfile.WriteNumbers(w, m.weights)
}

// DecodeModel reads what [Model.Encode] wrote. Not promised.
func DecodeModel(r *modelfile.Reader, classes int) *Model {
	v := readVocabulary(r, classes)
	return &Model{v, classes, modelfile.ReadNumbers[float32](r, v.ids.Size()*classes)}
}
