package maxent

import (
	"slices"

	"judou/internal/dictionary"
	"judou/internal/message"
)

// A Dataset holds training examples, at four bytes for each feature of each.
// Its zero value is empty and ready to use.
type Dataset struct {
	features dictionary.Vocabulary
	classes  []int
	examples lists // each example's feature ids
}

// Add adds an example of a class, counted from 0. It keeps no reference to the slice.
func (d *Dataset) Add(class int, features []string) {
	for _, feature := range features {
		d.examples.items = append(d.examples.items, int32(d.features.Add(feature)))
	}
	d.examples.closeList()
	d.classes = append(d.classes, class)
}

// Len returns the number of examples.
func (d *Dataset) Len() int { return len(d.classes) }

func (d *Dataset) check(classes int) error {
	switch {
	case d.Len() == 0:
		return message.Errorf("there are no examples to train on")
	case slices.Min(d.classes) < 0 || slices.Max(d.classes) >= classes:
		return message.Errorf("an example's class is outside 0 to %d", classes-1)
	}
	return checkClasses(classes)
}

// frequent returns the features seen at least minCount times, and the examples
// as ids of their vocabulary, the bias first.
func (d *Dataset) frequent(minCount int) (features []string, examples lists) {
	counts, ids := make([]int, d.features.Size()), make([]int32, d.features.Size())
	for _, old := range d.examples.items {
		counts[old]++
	}
	for i, feature := range d.features.Keys {
		if counts[i+1] >= minCount {
			features = append(features, feature)
			ids[i+1] = int32(len(features))
		}
	}
	examples.items = make([]int32, 0, len(d.examples.items)+d.Len())
	for i := range d.Len() {
		examples.items = append(examples.items, 0)
		for _, old := range d.examples.at(i) {
			if ids[old] > 0 {
				examples.items = append(examples.items, ids[old])
			}
		}
		examples.closeList()
	}
	return features, examples
}

// lists are lists of ids laid end to end.
type lists struct {
	items []int32
	ends  []int
}

func (l *lists) closeList() { l.ends = append(l.ends, len(l.items)) }

func (l *lists) at(i int) []int32 {
	if i == 0 {
		return l.items[:l.ends[0]]
	}
	return l.items[l.ends[i-1]:l.ends[i]]
}

// transposed returns, for each of n ids, the lists that hold it.
func (l *lists) transposed(n int) lists {
	t := lists{items: make([]int32, len(l.items)), ends: make([]int, n)}
	for _, id := range l.items {
		t.ends[id]++
	}
	start := 0
	for id, count := range t.ends {
		t.ends[id], start = start, start+count
	}
	for i := range l.ends {
		for _, id := range l.at(i) {
			t.items[t.ends[id]] = int32(i)
			t.ends[id]++
		}
	}
	return t
}
