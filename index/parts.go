package index

import (
	"slices"
	"strings"

	"judou/internal/blob"
)

// A segment lists its parts in columns of fixed width, so that a question reads
// only the values that it needs, and decodes none.
//
//	header   uint32 each: columnsMark, and the numbers of parts, strings and runs
//	columns  the fields of a PartTable, from orders to runEnds
//	strings  uint32 0 and then where each ends; their bytes
//
// String i is the name of part i. The distinct sets of attributes follow: see attributes.go.
//
// Three things let a question take many parts at once. Sizes are running sums. Parts with
// the same attributes have the same number. And parts lie in a few runs that are in
// the order of documents, so the first and last name of a range bound all between.

// columnsMark is a byte that msgpack never uses, which tells this layout from the old one.
const columnsMark = 0xC1

// A Document names a text and says where it came from.
type Document struct {
	Name      string
	SourceLen int // Name[:SourceLen] names the file
	Format    string
	Encoding  string
	Meta      map[string]string // read-only: documents may share it
	Order     int               // its place in its file
}

// Collection returns the name of the document's collection.
func (d *Document) Collection() string {
	collection, _, _ := strings.Cut(d.Name, "/")
	return collection
}

// Source returns the name of the file that the document was read from.
func (d *Document) Source() string { return d.Name[:d.SourceLen] }

// A Hash identifies a text or a file by its content.
type Hash [16]byte

// A Part is the stretch of one document that lies in one segment.
type Part struct {
	Document Document
	Seq      int  // 0 for a document's first part
	Last     bool // whether the document ends here
	Hash     Hash // of the whole document's text; set in its last part
	Size     Size
}

// A PartTable reads a segment's parts in place. Slices that it returns share the segment's bytes.
// Its methods must run under parallel.Guard: see [blob.Lazy]. The guard of a store's View is not
// enough, since a program may ask a snapshot from another goroutine.
type PartTable struct {
	starts []uint32

	orders     blob.Lazy[int64]
	hashes     blob.Lazy[Hash]
	sums       blob.Lazy[partSums] // of the parts before each, and of all
	seqs       blob.Lazy[uint32]   // twice Seq, plus 1 in a last part
	sourceLens blob.Lazy[uint32]
	attributes blob.Lazy[uint32] // the number of each part's set
	runEnds    blob.Lazy[uint32]

	ends blob.Lazy[uint32]
	text blob.Lazy[byte]
}

type partSums struct{ chars, n, tokens, documents uint32 }

// packParts returns the section that lists some parts.
func packParts(parts []Part) []byte {
	n := len(parts)
	orders, hashes, sums := make([]int64, n), make([]Hash, n), make([]partSums, n+1)
	seqs, sourceLens, attributes := make([]uint32, n), make([]uint32, n), make([]uint32, n)
	var runEnds []uint32
	var text []byte
	var previous PartKey
	ends := make([]uint32, 1, n+2)
	for i := range parts {
		p, d := &parts[i], &parts[i].Document
		text = append(text, d.Name...)
		ends = append(ends, uint32(len(text)))
		key := PartKey{text[ends[i]:], d.SourceLen, d.Order, p.Seq}
		if key.Compare(previous) < 0 {
			runEnds = append(runEnds, uint32(i))
		}
		var last uint32
		if previous = key; p.Last {
			last = 1
		}
		orders[i], hashes[i], seqs[i], sourceLens[i] = int64(d.Order), p.Hash, 2*uint32(p.Seq)+last, uint32(d.SourceLen)
		sum := sums[i]
		sums[i+1] = partSums{sum.chars + uint32(p.Size.Chars), sum.n + uint32(p.Size.N), sum.tokens + uint32(p.Size.Tokens), sum.documents + last}
	}
	runEnds = append(runEnds, uint32(n))

	numbers := map[string]uint32{}
	var set []byte
	for i := range parts {
		set = parts[i].Document.appendAttributes(set[:0])
		number, known := numbers[string(set)]
		if !known {
			number, text = uint32(len(numbers)), append(text, set...)
			numbers[string(set)], ends = number, append(ends, uint32(len(text)))
		}
		attributes[i] = number
	}
	header := []uint32{columnsMark, uint32(n), uint32(len(ends) - 1), uint32(len(runEnds))}
	return slices.Concat(blob.Raw(header), blob.Raw(orders), blob.Raw(hashes), blob.Raw(sums),
		blob.Raw(seqs), blob.Raw(sourceLens), blob.Raw(attributes), blob.Raw(runEnds), blob.Raw(ends), text)
}

// PartTable returns the segment's parts, in the order of the text.
func (s *Segment) PartTable() (*PartTable, error) {
	t := new(PartTable)
	return t, t.open(s)
}

func (t *PartTable) open(s *Segment) error {
	data, err := s.partColumns()
	if err != nil {
		return err
	}
	header := blob.TakeLazy[uint32](&data, 4)
	n := int(header.At(1))
	t.orders, t.hashes, t.sums = blob.TakeLazy[int64](&data, n), blob.TakeLazy[Hash](&data, n), blob.TakeLazy[partSums](&data, n+1)
	t.seqs, t.sourceLens, t.attributes = blob.TakeLazy[uint32](&data, n), blob.TakeLazy[uint32](&data, n), blob.TakeLazy[uint32](&data, n)
	t.runEnds, t.ends = blob.TakeLazy[uint32](&data, int(header.At(3))), blob.TakeLazy[uint32](&data, int(header.At(2))+1)
	t.text = data
	t.starts, err = s.PartStarts()
	return err
}

// Len returns the number of parts.
func (t *PartTable) Len() int { return t.orders.Len() }

func (t *PartTable) string(n int) []byte {
	ends := t.ends.Slice(n, n+2)
	return t.text.Slice(int(ends[0]), int(ends[1]))
}

// Bounds returns where the text of part i starts and ends.
func (t *PartTable) Bounds(i int) (start, end int) { return int(t.starts[i]), int(t.starts[i+1]) }

// At returns the part that holds a position.
func (t *PartTable) At(pos int) int { return below(t.starts, pos+1) - 1 }

// Name returns that of the part's document.
func (t *PartTable) Name(i int) []byte { return t.string(i) }

// Source returns the name of the file that the part was read from.
func (t *PartTable) Source(i int) []byte { return t.Name(i)[:t.sourceLens.At(i)] }

// Hash returns that of the document's text, if the part is its last.
func (t *PartTable) Hash(i int) Hash { return t.hashes.At(i) }

// Last reports whether the part ends its document.
func (t *PartTable) Last(i int) bool { return t.seqs.At(i)&1 != 0 }

// Whole reports whether the part is all of its document.
func (t *PartTable) Whole(i int) bool { return t.seqs.At(i) == 1 }

// Size measures the part.
func (t *PartTable) Size(i int) Size {
	size, _ := t.Sum(i, i+1)
	return size
}

// Sum measures the parts from one up to another, and counts the documents that end in them.
func (t *PartTable) Sum(from, to int) (size Size, documents int) {
	a, b := t.sums.At(from), t.sums.At(to)
	return Size{int64(b.chars - a.chars), int64(b.n - a.n), int64(b.tokens - a.tokens)}, int(b.documents - a.documents)
}

// Decoder returns a function that decodes a part. Its results outlive the segment's bytes.
func (t *PartTable) Decoder() func(i int) Part {
	bySet := make([]*Document, t.AttributeSets())
	return func(i int) Part {
		number, key := t.attributes.At(i), t.Key(i)
		if bySet[number] == nil {
			a := t.attributeSet(number)
			d := &Document{Format: string(a.format), Encoding: string(a.encoding)}
			if len(a.meta) > 0 {
				d.Meta = map[string]string{}
			}
			for key, value := range a.metadata {
				d.Meta[string(key)] = string(value)
			}
			bySet[number] = d
		}
		d := *bySet[number]
		d.Name, d.SourceLen, d.Order = string(key.Name), key.SourceLen, key.Order
		return Part{d, key.Seq, t.Last(i), t.Hash(i), t.Size(i)}
	}
}

// CheckParts checks the bytes of the [PartTable], which then cannot fail.
func (s *Segment) CheckParts() error {
	_, err := blob.All[byte](s.blob, sectionParts)
	return err
}

// Parts decodes the whole [PartTable], once.
func (s *Segment) Parts() ([]Part, error) {
	return s.parts.get(func() ([]Part, error) {
		if err := s.CheckParts(); err != nil {
			return nil, err
		}
		t, err := s.PartTable()
		if err != nil {
			return nil, err
		}
		parts, decode := make([]Part, t.Len()), t.Decoder()
		for i := range parts {
			parts[i] = decode(i)
		}
		return parts, nil
	})
}
