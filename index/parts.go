package index

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"strings"

	"judou/internal/blob"
)

// A segment lists its parts in columns of fixed width, so that a question reads
// only the values that it needs, and decodes none.
//
//	header   uint32 each: columnsMark, the number of parts, the number of strings, 0
//	columns  each with one element for each part: int64 orders, hashes, and the narrow columns
//	strings  uint32 0 and then where each ends; their bytes
//
// String i is the name of part i. The distinct formats, encodings and sets of
// metadata follow. A set is each key and its value, by key, each after a varint of its length.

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
type PartTable struct {
	starts  []uint32
	orders  []int64
	hashes  []Hash
	columns [narrowColumns][]uint32
	ends    []uint32
	text    []byte
}

// The columns of 32 bits.
const (
	columnSeq = iota // twice Seq, plus 1 in a last part
	columnSourceLen
	columnChars
	columnN
	columnTokens
	columnDate
	columnFormat // this and the next two are numbers of strings
	columnEncoding
	columnMeta
	narrowColumns
)

// packParts returns the section that lists some parts.
func packParts(parts []Part) []byte {
	t := PartTable{ends: []uint32{0}}
	add := func(s []byte) uint32 {
		t.text = append(t.text, s...)
		t.ends = append(t.ends, uint32(len(t.text)))
		return uint32(len(t.ends) - 2)
	}
	numbers := map[string]uint32{}
	number := func(s []byte) uint32 {
		n, known := numbers[string(s)]
		if !known {
			n = add(s)
			numbers[string(s)] = n
		}
		return n
	}
	for i := range parts {
		add([]byte(parts[i].Document.Name))
	}
	var meta []byte
	var keys []string
	for i := range parts {
		p, d := &parts[i], &parts[i].Document
		meta, keys = meta[:0], slices.AppendSeq(keys[:0], maps.Keys(d.Meta))
		slices.Sort(keys)
		for _, key := range keys {
			meta = appendField(appendField(meta, key), d.Meta[key])
		}
		row := [narrowColumns]uint32{
			columnSeq: 2 * uint32(p.Seq), columnSourceLen: uint32(d.SourceLen), columnDate: uint32(d.Date()),
			columnChars: uint32(p.Size.Chars), columnN: uint32(p.Size.N), columnTokens: uint32(p.Size.Tokens),
			columnFormat: number([]byte(d.Format)), columnEncoding: number([]byte(d.Encoding)), columnMeta: number(meta),
		}
		if p.Last {
			row[columnSeq]++
		}
		t.orders, t.hashes = append(t.orders, int64(d.Order)), append(t.hashes, p.Hash)
		for c, value := range row {
			t.columns[c] = append(t.columns[c], value)
		}
	}
	header := []uint32{columnsMark, uint32(len(parts)), uint32(len(t.ends) - 1), 0}
	return slices.Concat(blob.Raw(header), blob.Raw(t.orders), blob.Raw(t.hashes), blob.Raw(slices.Concat(t.columns[:]...)), blob.Raw(t.ends), t.text)
}

func appendField(dst []byte, field string) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(field))), field...)
}

func cutField[T string | []byte](fields T) (field, rest T) {
	length, size := binary.Uvarint([]byte(fields[:min(len(fields), binary.MaxVarintLen32)]))
	return fields[size:][:length], fields[size:][length:]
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
	header := blob.Take[uint32](&data, 4)
	n := int(header[1])
	t.orders, t.hashes = blob.Take[int64](&data, n), blob.Take[Hash](&data, n)
	for c := range t.columns {
		t.columns[c] = blob.Take[uint32](&data, n)
	}
	t.ends = blob.Take[uint32](&data, int(header[2])+1)
	t.text = data
	t.starts, err = s.PartStarts()
	return err
}

// Len returns the number of parts.
func (t *PartTable) Len() int { return len(t.orders) }

func (t *PartTable) string(n uint32) []byte { return t.text[t.ends[n]:t.ends[n+1]] }

// Bounds returns where the text of part i starts and ends.
func (t *PartTable) Bounds(i int) (start, end int) { return int(t.starts[i]), int(t.starts[i+1]) }

// At returns the part that holds a position.
func (t *PartTable) At(pos int) int { return below(t.starts, pos+1) - 1 }

// Name returns that of the part's document.
func (t *PartTable) Name(i int) []byte { return t.string(uint32(i)) }

// Source returns the name of the file that the part was read from.
func (t *PartTable) Source(i int) []byte { return t.Name(i)[:t.columns[columnSourceLen][i]] }

// Format returns that of the part's document.
func (t *PartTable) Format(i int) []byte { return t.string(t.columns[columnFormat][i]) }

// Date returns that of the part's document.
func (t *PartTable) Date(i int) Date { return Date(t.columns[columnDate][i]) }

// Hash returns that of the document's text, if the part is its last.
func (t *PartTable) Hash(i int) Hash { return t.hashes[i] }

// Last reports whether the part ends its document.
func (t *PartTable) Last(i int) bool { return t.columns[columnSeq][i]&1 != 0 }

// Whole reports whether the part is all of its document.
func (t *PartTable) Whole(i int) bool { return t.columns[columnSeq][i] == 1 }

// Size measures the part.
func (t *PartTable) Size(i int) Size {
	return Size{int64(t.columns[columnChars][i]), int64(t.columns[columnN][i]), int64(t.columns[columnTokens][i])}
}

// Meta returns the value that the part's document has for a key.
func (t *PartTable) Meta(i int, key string) (value []byte, found bool) {
	for fields := t.string(t.columns[columnMeta][i]); len(fields) > 0; {
		var name []byte
		name, fields = cutField(fields)
		value, fields = cutField(fields)
		if string(name) == key {
			return value, true
		}
	}
	return nil, false
}

// A PartKey is a part's place in the order of a store's text.
type PartKey struct {
	Name                  []byte
	SourceLen, Order, Seq int
}

// Key returns the key of part i.
func (t *PartTable) Key(i int) PartKey {
	return PartKey{t.Name(i), int(t.columns[columnSourceLen][i]), int(t.orders[i]), int(t.columns[columnSeq][i] / 2)}
}

// Compare orders documents by their file's name, byte by byte, then by their place
// in that file, and then by their own name.
func (k PartKey) Compare(other PartKey) int {
	if c := cmp.Or(bytes.Compare(k.Name[:k.SourceLen], other.Name[:other.SourceLen]), k.Order-other.Order); c != 0 {
		return c
	}
	return cmp.Or(bytes.Compare(k.Name, other.Name), k.Seq-other.Seq)
}

// Parts decodes the whole [PartTable], once. The result outlives the segment's bytes.
func (s *Segment) Parts() ([]Part, error) { return s.parts.get(s.decodeParts) }

func (s *Segment) decodeParts() ([]Part, error) {
	t, err := s.PartTable()
	if err != nil {
		return nil, err
	}
	all, parts := string(t.text), make([]Part, t.Len())
	text := func(n uint32) string { return all[t.ends[n]:t.ends[n+1]] }
	metas := map[uint32]map[string]string{}
	for i := range parts {
		set, key := t.columns[columnMeta][i], t.Key(i)
		if fields := text(set); metas[set] == nil && fields != "" {
			metas[set] = map[string]string{}
			for fields != "" {
				name, rest := cutField(fields)
				metas[set][name], fields = cutField(rest)
			}
		}
		d := Document{text(uint32(i)), key.SourceLen, text(t.columns[columnFormat][i]), text(t.columns[columnEncoding][i]), metas[set], key.Order}
		parts[i] = Part{d, key.Seq, t.Last(i), t.Hash(i), t.Size(i)}
	}
	return parts, nil
}
