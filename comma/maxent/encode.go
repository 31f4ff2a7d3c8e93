package maxent

import (
	"encoding/binary"
	"errors"
	"slices"
)

// A classifier is stored as its number of classes, its number of features and
// each feature's length and bytes, the numbers as varints; then its arrays of
// weights, little-endian, whose lengths follow from those two numbers.

var errMalformed = errors.New("the classifier's weights are malformed")

// maxWeight is far above any weight that training gives, and low enough that no sum overflows.
const maxWeight = 1e6

// AppendBinary appends the model's stored form, which has no checksum of its own.
func (m *Model) AppendBinary(data []byte) ([]byte, error) {
	return appendClassifier(data, m.classes, m.features, m.weights)
}

// AppendBinary appends the network's stored form, which has no checksum of its own.
func (n *Network) AppendBinary(data []byte) ([]byte, error) {
	return appendClassifier(data, n.classes, n.features, n.inputs, n.scales, n.outputs, n.biases)
}

func appendClassifier(data []byte, classes int, features []string, arrays ...any) (_ []byte, err error) {
	data = binary.AppendUvarint(data, uint64(classes))
	data = binary.AppendUvarint(data, uint64(len(features)))
	for _, feature := range features {
		data = append(binary.AppendUvarint(data, uint64(len(feature))), feature...)
	}
	for _, array := range arrays {
		if data, err = binary.Append(data, binary.LittleEndian, array); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// CutModel reads the model that data starts with, and returns what follows it.
func CutModel(data []byte) (m *Model, rest []byte, err error) {
	d := decoder{data: data}
	m = &Model{}
	m.classes, m.vocabulary = d.header()
	m.weights = d.weights(m.size() * m.classes)
	if d.failed {
		return nil, nil, errMalformed
	}
	return m, d.data, nil
}

// CutNetwork reads the network that data starts with, and returns what follows it.
func CutNetwork(data []byte) (n *Network, rest []byte, err error) {
	d := decoder{data: data}
	n = &Network{}
	n.classes, n.vocabulary = d.header()
	n.inputs = decodeArray[int8](&d, n.size()*networkUnits)
	n.scales = d.weights(n.size())
	n.outputs = d.weights(n.classes * networkUnits)
	n.biases = d.weights(n.classes)
	if d.failed {
		return nil, nil, errMalformed
	}
	return n, d.data, nil
}

// A decoder checks each length against the bytes that are left before it allocates.
type decoder struct {
	data   []byte
	failed bool
}

func (d *decoder) take(n int) []byte {
	if d.failed = d.failed || n > len(d.data); d.failed {
		return nil
	}
	taken := d.data[:n]
	d.data = d.data[n:]
	return taken
}

func (d *decoder) length() int {
	n, width := binary.Uvarint(d.data)
	if d.failed = d.failed || width <= 0 || n > uint64(len(d.data)); d.failed {
		return 0
	}
	d.take(width)
	return int(n)
}

func (d *decoder) header() (classes int, v vocabulary) {
	classes = d.length()
	d.failed = d.failed || checkClasses(classes) != nil
	count := d.length()
	if d.failed = d.failed || count*classes*4 > len(d.data); d.failed {
		return 0, v
	}
	features := make([]string, count)
	for i := range features {
		features[i] = string(d.take(d.length()))
	}
	return classes, vocabularyOf(features)
}

func decodeArray[T int8 | float32](d *decoder, n int) []T {
	data := d.take(n * binary.Size(T(0)))
	if d.failed {
		return nil
	}
	array := make([]T, n)
	_, err := binary.Decode(data, binary.LittleEndian, array)
	d.failed = err != nil
	return array
}

func (d *decoder) weights(n int) []float32 {
	weights := decodeArray[float32](d, n)
	d.failed = d.failed || slices.ContainsFunc(weights, func(w float32) bool { return !(-maxWeight <= w && w <= maxWeight) })
	return weights
}
