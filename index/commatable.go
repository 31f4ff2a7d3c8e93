package index

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"judou/internal/blob"
	"judou/internal/char"
	"judou/internal/passage"
)

// The sections of a comma table, counted from its first. Commas are numbered in
// the order of the text, and features by name and then by value.
// docs/comma-index.md gives the bytes.
const (
	commaNames      = iota // msgpack []featureName
	commaValueEnds         // []uint32, 0 and then where each feature's value ends
	commaValues            // UTF-8
	commaBitmapEnds        // []uint32, 0 and then where each feature's bitmap ends
	commaBitmaps           // roaring bitmaps of comma numbers
	commaPositions         // []uint32, ascending
	commaClasses           // []uint8
	// Only a treebank has the rest, which gives a comma back as it was extracted.
	commaPlaces  // []sentencePlace
	commaRowEnds // []uint32, 0 and then where each comma's row ends
	commaRows    // varints: the step from each feature's number to the next
	commaSections
)

// maxListed is how many commas a bitmap may list as plain uint32s. Most features
// are that rare, and their list is shorter than any bitmap with roaring's header.
const maxListed = 4

// A featureName owns the features from number From up to To.
type featureName struct {
	Name     string
	From, To int
}

type sentencePlace struct{ Token, Column uint32 }

// A class is indexed as a value of the feature with no name.
func classValue(class uint8) string { return string(rune('0' + class)) }

// IsTreebank reports whether the document was read from trees, a line for each.
func (d *Document) IsTreebank() bool { return d.Format == passage.TreebankFormat }

// A CommaTable holds the labelled commas of one segment, with a bitmap for each
// class and feature. It answers in place, and is safe for concurrent use.
type CommaTable struct {
	blob     *blob.Blob
	first    int // section
	names    func() ([]featureName, error)
	features func() ([]string, error)
}

func openCommaTable(b *blob.Blob, first int) *CommaTable {
	t := &CommaTable{blob: b, first: first}
	t.names = sync.OnceValues(func() (names []featureName, err error) {
		if n, err := t.Len(); n == 0 {
			return nil, err
		}
		err = blob.Decode(b, first+commaNames, &names)
		return names, err
	})
	t.features = sync.OnceValues(t.spellFeatures)
	return t
}

// Commas returns the commas of the segment's treebanks. It reads nothing yet.
func (s *Segment) Commas() *CommaTable {
	t, _ := s.commas.get(func() (*CommaTable, error) { return openCommaTable(s.blob, segmentSections), nil })
	return t
}

// Len returns the number of commas.
func (t *CommaTable) Len() (int, error) { return t.blob.SectionSize(t.first + commaClasses) }

// Positions returns each comma's position in the segment.
func (t *CommaTable) Positions() ([]uint32, error) {
	return blob.All[uint32](t.blob, t.first+commaPositions)
}

// Classes returns each comma's class.
func (t *CommaTable) Classes() ([]uint8, error) {
	return blob.All[uint8](t.blob, t.first+commaClasses)
}

// Within returns the range of the commas that lie from one position up to another.
func (t *CommaTable) Within(from, to int) (first, end int, err error) {
	positions, err := t.Positions()
	first, _ = slices.BinarySearch(positions, uint32(from))
	end, _ = slices.BinarySearch(positions, uint32(to))
	return first, end, err
}

// Names returns the names of the features.
func (t *CommaTable) Names() ([]string, error) {
	all, err := t.names()
	var names []string
	for _, n := range all {
		if n.Name != "" {
			names = append(names, n.Name)
		}
	}
	return names, err
}

// OfClass returns the commas of a class. The bitmap may share the table's bytes.
func (t *CommaTable) OfClass(class uint8) (*roaring.Bitmap, error) {
	return t.With("", classValue(class))
}

// With returns the commas that have a feature, whose value is compared folded.
// It costs a binary search. The bitmap may share the table's bytes.
func (t *CommaTable) With(name, value string) (*roaring.Bitmap, error) {
	commas := roaring.New()
	names, err := t.names()
	at := slices.IndexFunc(names, func(n featureName) bool { return n.Name == name })
	if err != nil || at < 0 {
		return commas, err
	}
	value = char.FoldString(value)
	compare := func(feature int) int {
		data, readErr := t.item(commaValueEnds, commaValues, feature)
		if readErr != nil {
			err = readErr
		}
		return strings.Compare(char.FoldString(string(data)), value)
	}
	from, to := names[at].From, names[at].To
	from += sort.Search(to-from, func(i int) bool { return compare(from+i) >= 0 })
	for feature := from; feature < to && compare(feature) == 0 && err == nil; feature++ {
		one, err := t.bitmap(feature)
		if err != nil {
			return nil, err
		}
		if feature > from {
			one = roaring.Or(commas, one)
		}
		commas = one
	}
	return commas, err
}

func (t *CommaTable) bitmap(feature int) (*roaring.Bitmap, error) {
	data, err := t.item(commaBitmapEnds, commaBitmaps, feature)
	if err != nil {
		return nil, err
	}
	commas := roaring.New()
	if len(data) <= 4*maxListed {
		for ; len(data) >= 4; data = data[4:] {
			commas.Add(binary.LittleEndian.Uint32(data))
		}
	} else if _, err := commas.FromBuffer(data); err != nil {
		return nil, blob.Damaged("the bitmap of feature %d in %v: %v", feature, t.blob.ID(), err)
	}
	return commas, nil
}

// item returns item i of a section whose items end where another section says.
func (t *CommaTable) item(endsSection, section, i int) ([]byte, error) {
	ends, err := blob.Slice[uint32](t.blob, t.first+endsSection, i, i+2)
	if err != nil {
		return nil, err
	}
	return blob.Slice[byte](t.blob, t.first+section, int(ends[0]), int(ends[1]))
}

// spellFeatures returns every feature as name=value, cut from one string.
func (t *CommaTable) spellFeatures() ([]string, error) {
	names, err := t.names()
	if err != nil || len(names) == 0 {
		return nil, err
	}
	ends, err := blob.Slice[uint32](t.blob, t.first+commaValueEnds, 0, names[len(names)-1].To+1)
	if err != nil {
		return nil, err
	}
	values, err := blob.Slice[byte](t.blob, t.first+commaValues, 0, int(ends[len(ends)-1]))
	if err != nil {
		return nil, err
	}
	size := len(values)
	for _, n := range names {
		size += (n.To - n.From) * (len(n.Name) + 1)
	}
	var text strings.Builder
	text.Grow(size)
	features := make([]string, 0, len(ends)-1)
	for _, n := range names {
		for i := n.From; i < n.To; i++ {
			start := text.Len()
			text.WriteString(n.Name)
			text.WriteByte('=')
			text.Write(values[ends[i]:ends[i+1]])
			features = append(features, text.String()[start:])
		}
	}
	return features, nil
}

// Features returns every feature, by number, as name=value. Do not change them. The strings outlive the table's bytes.
func (t *CommaTable) Features() ([]string, error) { return t.features() }

// Read returns a treebank's commas from one position up to another, with each
// position in Offset. features are those of [CommaTable.Features]; any that the
// caller has set to "" is left out. Not promised.
func (t *CommaTable) Read(from, to int, features []string) ([]passage.Comma, error) {
	first, end, err := t.Within(from, to)
	if err != nil || first == end {
		return nil, err
	}
	positions, positionsErr := t.Positions()
	classes, classesErr := blob.Slice[uint8](t.blob, t.first+commaClasses, first, end)
	places, placesErr := blob.Slice[sentencePlace](t.blob, t.first+commaPlaces, first, end)
	if err := cmp.Or(positionsErr, classesErr, placesErr); err != nil {
		return nil, err
	}
	commas := make([]passage.Comma, end-first)
	var kept []string
	for i, place := range places {
		row, err := t.item(commaRowEnds, commaRows, first+i)
		if err != nil {
			return nil, err
		}
		kept = slices.Grow(kept[:0], len(row))
		for feature := int64(0); len(row) > 0; {
			step, size := binary.Varint(row)
			feature += step
			if size <= 0 || feature < 0 || feature >= int64(len(features)) {
				return nil, blob.Damaged("comma %d of %v has a feature that does not exist", first+i, t.blob.ID())
			}
			if features[feature] != "" {
				kept = append(kept, features[feature])
			}
			row = row[size:]
		}
		commas[i] = passage.Comma{
			Offset: int(positions[first+i]), Token: int(place.Token), Column: int(place.Column),
			Class: classes[i], Features: slices.Clone(kept),
		}
	}
	return commas, nil
}

// PassageCommas returns the treebank commas of a part, whose [Segment.Passage] is p. Not promised.
func (s *Segment) PassageCommas(part int, p passage.Passage) ([]passage.Comma, error) {
	table := s.Commas()
	features, err := table.Features()
	if err != nil || len(features) == 0 {
		return nil, err
	}
	starts, err := s.PartStarts()
	if err != nil {
		return nil, err
	}
	from, to := int(starts[part]), int(starts[part+1])
	commas, err := table.Read(from, to, features)
	if len(commas) == 0 {
		return nil, err
	}
	offsets := byteOffsets(p.Text, to-from)
	for i := range commas {
		commas[i].Offset = int(offsets[commas[i].Offset-from])
	}
	return commas, nil
}
