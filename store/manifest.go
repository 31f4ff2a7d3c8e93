package store

import (
	"encoding/binary"
	"hash/crc32"
	"slices"

	"github.com/vmihailenco/msgpack/v5"

	"judou/index"
	"judou/internal/blob"
	"judou/internal/message"
)

// FormatVersion is the version of the file format that this package writes.
const FormatVersion = 3

var (
	rootBucket  = []byte("judou")
	manifestKey = []byte("manifest")
)

// A manifest names the blobs that make up one state of the store.
type manifest struct {
	Generation uint64
	Totals     ref
	Ledger     ref
	Layers     []layerEntry // by name
	Segments   []segmentEntry
}

// A ref names a blob. The zero ref names none.
type ref struct {
	ID   blob.ID
	Size int
}

func refTo(b *blob.Blob) ref {
	if b == nil {
		return ref{}
	}
	return ref{b.ID(), b.Size()}
}

// key names the blob's bucket, and its one value there. With 8 bytes, it aligns
// that value, and identifies it to a salvage that has lost the bucket.
func (r ref) key() []byte { return binary.BigEndian.AppendUint64(nil, uint64(r.ID)) }

type layerEntry struct {
	Name, Model string
	Definition  ref
	Summary     ref
}

type segmentEntry struct {
	Blob   ref
	Info   SegmentInfo
	Tables []ref // one for each layer
}

// SegmentInfo is what the manifest knows of a segment.
type SegmentInfo struct {
	Len       int // of its text, in units
	Documents int // that end in it
	Size      index.Size
}

func describe(segment *index.Segment) (info SegmentInfo, err error) {
	parts, err := segment.PartTable()
	if err != nil {
		return info, err
	}
	_, info.Len = parts.Bounds(parts.Len() - 1)
	info.Size, info.Documents = parts.Sum(0, parts.Len())
	return info, nil
}

// refs returns every blob in use.
func (m *manifest) refs() []ref {
	refs := []ref{m.Totals, m.Ledger}
	for _, l := range m.Layers {
		refs = append(refs, l.Definition, l.Summary)
	}
	for _, s := range m.Segments {
		refs = append(append(refs, s.Blob), s.Tables...)
	}
	return slices.DeleteFunc(refs, func(r ref) bool { return r == ref{} })
}

func (m *manifest) uses() map[blob.ID]bool {
	used := map[blob.ID]bool{}
	for _, r := range m.refs() {
		used[r.ID] = true
	}
	return used
}

func (m *manifest) clone() *manifest {
	c := *m
	c.Layers, c.Segments = slices.Clone(m.Layers), slices.Clone(m.Segments)
	for i := range c.Segments {
		c.Segments[i].Tables = slices.Clone(c.Segments[i].Tables)
	}
	return &c
}

// encode returns the format version, the manifest in msgpack, and a CRC-32 of both.
func (m *manifest) encode() ([]byte, error) {
	body, err := blob.Encode(m)
	data := append(binary.LittleEndian.AppendUint32(nil, FormatVersion), body...)
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), err
}

func decodeManifest(data []byte) (*manifest, error) {
	end := len(data) - 4
	if end < 4 || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, blob.Damaged("its manifest fails its checksum")
	}
	var err error
	m := new(manifest)
	switch version := binary.LittleEndian.Uint32(data); {
	case version > FormatVersion:
		return nil, message.Errorf("%w: it has format version %d, and this judou reads up to version %d; upgrade judou", ErrNewer, version, FormatVersion)
	case version <= 2:
		err = decodeFormat2(data[4:end], m)
	default:
		err = msgpack.Unmarshal(data[4:end], m)
	}
	if err != nil {
		return nil, blob.Damaged("its manifest: %v", err)
	}
	return m, nil
}
