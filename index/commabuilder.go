package index

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"judou/internal/blob"
	"judou/internal/char"
	"judou/internal/dictionary"
	"judou/internal/passage"
)

// A commaBuilder gathers commas into a table. The table depends only on the
// commas and their order, so one that is built again has the same bytes.
type commaBuilder struct {
	positions []uint32
	classes   []uint8
	places    []sentencePlace // empty unless the commas are a treebank's
	rowStarts []int
	rows      []uint32 // for each comma its class and then its features, as indexes into features.Keys
	features  dictionary.Vocabulary
}

func (b *commaBuilder) begin(pos uint32, class uint8) {
	b.positions, b.classes = append(b.positions, pos), append(b.classes, class)
	b.rowStarts = append(b.rowStarts, len(b.rows))
	b.add("=" + classValue(class))
}

// add gives the current comma a feature.
func (b *commaBuilder) add(feature string) {
	b.rows = append(b.rows, uint32(b.features.Add(feature)-1))
}

func (b *commaBuilder) addExtracted(commas []passage.Comma, positionAt []uint32) {
	for _, c := range commas {
		b.begin(positionAt[c.Offset], c.Class)
		b.places = append(b.places, sentencePlace{uint32(c.Token), uint32(c.Column)})
		for _, feature := range c.Features {
			b.add(feature)
		}
	}
}

// A sortedFeature is a feature on its way to its final number.
type sortedFeature struct {
	name          int
	number        uint32
	folded, value string
}

// sortFeatures keeps the names in the order in which they were met. That is
// the order within a row, so the steps between a row's numbers stay small.
func (b *commaBuilder) sortFeatures() (names []featureName, sorted []sortedFeature) {
	nameNumbers := map[string]int{}
	sorted = make([]sortedFeature, len(b.features.Keys))
	for i, feature := range b.features.Keys {
		name, value, _ := strings.Cut(feature, "=")
		n, known := nameNumbers[name]
		if !known {
			n = len(names)
			nameNumbers[name], names = n, append(names, featureName{Name: name})
		}
		names[n].To++
		sorted[i] = sortedFeature{n, uint32(i), char.FoldString(value), value}
	}
	for n := 1; n < len(names); n++ {
		names[n].From = names[n-1].To
		names[n].To += names[n].From
	}
	slices.SortFunc(sorted, func(x, y sortedFeature) int {
		if x.name != y.name {
			return x.name - y.name
		}
		return cmp.Or(strings.Compare(x.folded, y.folded), strings.Compare(x.value, y.value))
	})
	return names, sorted
}

func (b *commaBuilder) row(comma int) []uint32 {
	return b.rows[b.rowStarts[comma]:b.rowStarts[comma+1]]
}

// finish returns the table's sections, or none if there is no comma. It leaves b unusable.
func (b *commaBuilder) finish() ([][]byte, error) {
	if len(b.positions) == 0 {
		return nil, nil
	}
	names, sorted := b.sortFeatures()
	final, valueEnds := make([]uint32, len(sorted)), make([]uint32, 1, len(sorted)+1)
	var values []byte
	for i, f := range sorted {
		final[f.number], values = uint32(i), append(values, f.value...)
		valueEnds = append(valueEnds, uint32(len(values)))
	}
	for i, number := range b.rows {
		b.rows[i] = final[number]
	}
	b.rowStarts = append(b.rowStarts, len(b.rows))
	bitmaps, bitmapEnds := b.invert()

	sections := make([][]byte, commaSections)
	sections[commaValueEnds], sections[commaValues] = blob.Raw(valueEnds), values
	sections[commaBitmapEnds], sections[commaBitmaps] = blob.Raw(bitmapEnds), blob.Raw(bitmaps)
	sections[commaPositions], sections[commaClasses] = blob.Raw(b.positions), b.classes
	if len(b.places) > 0 {
		ends, rows := b.encodeRows()
		sections[commaPlaces], sections[commaRowEnds], sections[commaRows] = blob.Raw(b.places), blob.Raw(ends), rows
	}
	var err error
	sections[commaNames], err = blob.Encode(names)
	return sections, err
}

// invert groups the commas by feature with a counting sort. It returns their
// bitmaps or short lists, and 0 and then where each ends, in bytes.
func (b *commaBuilder) invert() (bitmaps []uint16, ends []uint32) {
	next := make([]int, len(b.features.Keys))
	for _, feature := range b.rows {
		next[feature]++
	}
	sum := 0
	for feature, n := range next {
		next[feature], sum = sum, sum+n
	}
	commas := make([]uint32, len(b.rows))
	for comma := range b.positions {
		for _, feature := range b.row(comma) {
			commas[next[feature]] = uint32(comma)
			next[feature]++
		}
	}
	bitmaps, ends, from := make([]uint16, 0, len(b.rows)), []uint32{0}, 0
	for _, to := range next {
		group := slices.Compact(commas[from:to])
		from = to
		if len(group) > maxListed {
			bitmaps = appendBitmap(bitmaps, group)
		} else {
			bitmaps = append(bitmaps, blob.View[uint16](blob.Raw(group))...)
		}
		ends = append(ends, uint32(2*len(bitmaps)))
	}
	return bitmaps, ends
}

func (b *commaBuilder) encodeRows() (ends []uint32, rows []byte) {
	ends, rows = make([]uint32, 1, len(b.positions)+1), make([]byte, 0, 2*len(b.rows))
	for comma := range b.positions {
		last := int64(0)
		for _, feature := range b.row(comma)[1:] {
			rows, last = binary.AppendVarint(rows, int64(feature)-last), int64(feature)
		}
		ends = append(ends, uint32(len(rows)))
	}
	return ends, rows
}
