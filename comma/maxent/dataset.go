package maxent

import (
	"slices"

	"judou/internal/dictionary"
	"judou/internal/message"
)

// A Dataset holds training examples, at about four bytes for each feature of each.
// Its zero value is empty and ready to use.
type Dataset struct {
	features dictionary.Vocabulary
	classes  []int
	examples [][]int32 // each example's feature ids
}

// Add adds an example of a class, counted from 0. It keeps no reference to the slice.
func (d *Dataset) Add(class int, features []string) {
	ids := make([]int32, len(features))
	for i, feature := range features {
		ids[i] = int32(d.features.Add(feature))
	}
	d.examples, d.classes = append(d.examples, ids), append(d.classes, class)
}

// Len returns the number of examples.
func (d *Dataset) Len() int { return len(d.classes) }

func (d *Dataset) check(classes int) error {
	switch {
	case d.Len() == 0:
		return message.Errorf("there are no examples to train on")
	case slices.Min(d.classes) < 0 || slices.Max(d.classes) >= classes:
		return message.Errorf("an example's class is outside 0 to %d", classes-1)
	case classes < 2 || classes > maxClasses:
		return message.BadRequest("a classifier needs 2 to %d classes, not %d", maxClasses, classes)
	}
	return nil
}

// frequent returns the features seen at least minCount times, and the examples
// as ids of their vocabulary, the bias first.
func (d *Dataset) frequent(minCount int) (features []string, examples [][]int32) {
	examples = make([][]int32, d.Len())
	counts, ids := make([]int, d.features.Size()), make([]int32, d.features.Size())
	for _, example := range d.examples {
		for _, old := range example {
			counts[old]++
		}
	}
	for i, feature := range d.features.Keys {
		if counts[i+1] >= minCount {
			features = append(features, feature)
			ids[i+1] = int32(len(features))
		}
	}
	for i, example := range d.examples {
		examples[i] = make([]int32, 1, 1+len(example))
		for _, old := range example {
			if ids[old] > 0 {
				examples[i] = append(examples[i], ids[old])
			}
		}
	}
	return features, examples
}
