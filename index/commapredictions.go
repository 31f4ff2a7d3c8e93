package index

import (
	"slices"

	"judou/internal/blob"
	"judou/internal/char"
)

// The sections that follow the table.
const (
	predictionsPending       = commaSections + iota // []uint32, the parts that are not yet classified
	predictionsProbabilities                        // []Probability; empty if the model gave none
	predictionsSections
)

// A Probability counts in ten-thousandths. Zero means that none is known.
type Probability uint16

const probabilitySteps = 10_000

// NewProbability rounds down, so that a threshold of up to four decimals keeps what it would have kept before.
func NewProbability(p float64) Probability { return Probability(p * probabilitySteps) }

// Float returns the probability as a number from 0 to 1.
func (p Probability) Float() float64 { return float64(p) / probabilitySteps }

// A Prediction is the class that a model gave the comma at a position.
type Prediction struct {
	Pos         uint32
	Class       uint8
	Probability Probability
}

// Predictions are a model's classes for the commas of one segment's raw text.
// They are a blob of their own, apart from the labels of treebanks.
type Predictions struct{ *CommaTable }

// CommaLayer names the layer whose tables are [Predictions].
const CommaLayer = "commas"

// OpenPredictions wraps a blob, and reads nothing yet. It returns nil for nil.
func OpenPredictions(b *blob.Blob) *Predictions {
	if b == nil {
		return nil
	}
	return &Predictions{openCommaTable(b, 0)}
}

// NewPredictions indexes predictions, which are in the order of the text, with
// their surface features. The pending parts, ascending, are those that the
// model has yet to see.
func NewPredictions(s *Segment, predictions []Prediction, pending []uint32) (*Predictions, error) {
	text, err := s.AllLines()
	if err != nil {
		return nil, err
	}
	var b commaBuilder
	var probabilities []Probability
	last := uint32(0)
	for _, p := range predictions {
		if p.Pos <= last || int(p.Pos) >= len(text) || char.ClassOf(rune(text[p.Pos])) != char.Punct {
			return nil, blob.Damaged("a predicted class in %v belongs to no comma", s.blob.ID())
		}
		last, probabilities = p.Pos, append(probabilities, p.Probability)
		b.begin(p.Pos, p.Class)
		b.addSurface(text, int(p.Pos))
	}
	table, err := b.finish()
	if err != nil {
		return nil, err
	}
	sections := make([][]byte, predictionsSections)
	copy(sections, table)
	sections[predictionsPending] = blob.Raw(pending)
	if len(probabilities) > 0 && slices.Max(probabilities) > 0 {
		sections[predictionsProbabilities] = blob.Raw(probabilities)
	}
	packed, err := blob.Pack(blob.Predictions, sections...)
	if err != nil {
		return nil, err
	}
	return OpenPredictions(packed), nil
}

// Blob returns the bytes to store.
func (p *Predictions) Blob() *blob.Blob { return p.blob }

// Pending returns the parts of s, ascending, whose commas are yet to be
// classified. With no predictions, those are all but the treebanks.
func (p *Predictions) Pending(s *Segment) ([]uint32, error) {
	if p != nil {
		return blob.All[uint32](p.blob, predictionsPending)
	}
	parts, err := s.Parts()
	var pending []uint32
	for i := range parts {
		if !parts[i].Document.IsTreebank() && parts[i].Size.Chars > 0 {
			pending = append(pending, uint32(i))
		}
	}
	return pending, err
}

// Probabilities returns that of each comma's class, or none if they were not stored.
func (p *Predictions) Probabilities() ([]Probability, error) {
	n, err := p.Len()
	if err != nil {
		return nil, err
	}
	size, err := p.blob.SectionSize(predictionsProbabilities)
	if size == 0 {
		return nil, err
	}
	return blob.Slice[Probability](p.blob, predictionsProbabilities, 0, n)
}

// Append appends the predictions from one position up to another, moved by shift.
func (p *Predictions) Append(dst []Prediction, from, to, shift int) ([]Prediction, error) {
	if p == nil {
		return dst, nil
	}
	first, end, err := p.Within(from, to)
	if err != nil {
		return nil, err
	}
	positions, err := p.Positions()
	if err != nil {
		return nil, err
	}
	probabilities, err := p.Probabilities()
	if err != nil {
		return nil, err
	}
	classes, err := blob.Slice[uint8](p.blob, commaClasses, first, end)
	for i, class := range classes {
		one := Prediction{Pos: uint32(int(positions[first+i]) + shift), Class: class}
		if len(probabilities) > 0 {
			one.Probability = probabilities[first+i]
		}
		dst = append(dst, one)
	}
	return dst, err
}

// Verify builds the features and bitmaps again from the segment's text, and compares them.
func (p *Predictions) Verify(s *Segment) error {
	predictions, err := p.Append(nil, 0, blob.MaxSize, 0)
	if err != nil {
		return err
	}
	pending, err := p.Pending(s)
	if err != nil {
		return err
	}
	rebuilt, err := NewPredictions(s, predictions, pending)
	if err == nil && !rebuilt.blob.Equal(p.blob) {
		err = blob.Damaged("%v do not match the text", p.blob.ID())
	}
	return err
}
