package index

import (
	"encoding/binary"
	"slices"
)

// A document's attributes are all that it can share with others. A segment stores each distinct set
// of them once: a uint32 date, and then the collection, the format, the encoding, and each key
// of the metadata and its value, by key, each after a varint of its length.

func (d *Document) appendAttributes(dst []byte) []byte {
	dst = binary.LittleEndian.AppendUint32(dst, uint32(d.Date()))
	dst = appendField(appendField(appendField(dst, d.Collection()), d.Format), d.Encoding)
	keys := make([]string, 0, 8)
	for key := range d.Meta {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	for _, key := range keys {
		dst = appendField(appendField(dst, key), d.Meta[key])
	}
	return dst
}

func appendField(dst []byte, field string) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(field))), field...)
}

func cutField(fields []byte) (field, rest []byte) {
	length, size := binary.Uvarint(fields)
	return fields[size:][:length], fields[size:][length:]
}

// AttributeSets returns how many distinct sets of attributes the parts have.
func (t *PartTable) AttributeSets() int { return t.ends.Len() - 1 - t.Len() }

// AttributeSetsOf returns the number of the set of each part, from one up to another.
func (t *PartTable) AttributeSetsOf(from, to int) []uint32 { return t.attributes.Slice(from, to) }

// An attributeSet is a set of attributes, cut into its fields.
type attributeSet struct {
	date                   Date
	format, encoding, meta []byte
}

func (t *PartTable) attributeSet(number uint32) (a attributeSet) {
	data := t.string(t.Len() + int(number))
	a.date = Date(binary.LittleEndian.Uint32(data))
	_, data = cutField(data[4:])
	a.format, data = cutField(data)
	a.encoding, a.meta = cutField(data)
	return a
}

// metadata yields each key and its value.
func (a attributeSet) metadata(yield func(key, value []byte) bool) {
	for rest := a.meta; len(rest) > 0; {
		key, value := cutField(rest)
		if value, rest = cutField(value); !yield(key, value) {
			return
		}
	}
}

// Format returns that of the part's document.
func (t *PartTable) Format(i int) []byte { return t.attributeSet(t.attributes.At(i)).format }

// Date returns that of the part's document.
func (t *PartTable) Date(i int) Date { return t.attributeSet(t.attributes.At(i)).date }

// Meta returns the value that the part's document has for a key.
func (t *PartTable) Meta(i int, key string) (value []byte, found bool) {
	for name, value := range t.attributeSet(t.attributes.At(i)).metadata {
		if string(name) == key {
			return value, true
		}
	}
	return nil, false
}

// MetaKeys returns the keys that any part's document has.
func (t *PartTable) MetaKeys() (keys []string) {
	seen := map[string]bool{}
	for number := range t.AttributeSets() {
		for key := range t.attributeSet(uint32(number)).metadata {
			if !seen[string(key)] {
				seen[string(key)], keys = true, append(keys, string(key))
			}
		}
	}
	return keys
}
