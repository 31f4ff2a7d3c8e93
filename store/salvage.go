package store

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"os"

	"github.com/edsrzf/mmap-go"

	"judou/internal/blob"
	"judou/internal/parallel"
)

// Salvage is like [Store.View], but if the store cannot be opened whole, it
// searches the file's bytes for segments, and needs none of bbolt's structure.
// Such a snapshot has only text, and [Snapshot.Flaws] says why.
func (s *Store) Salvage(ctx context.Context, read func(*Snapshot) error) error {
	var opened bool
	var known *manifest
	cause := s.View(ctx, func(snapshot *Snapshot) error {
		known = snapshot.manifest
		for _, segment := range snapshot.segments {
			if segment.Blob().Size() == 0 {
				return blob.Damaged("%v is missing", segment.Blob().ID())
			}
		}
		opened = true
		return read(snapshot)
	})
	if opened || !errors.Is(cause, ErrDamaged) && !errors.Is(cause, ErrNotAStore) {
		return cause
	}

	return s.withFile(func(file *os.File, pins pins) error {
		if _, err := pins.tryPin(0); err != nil { // older than any, so no writer deletes anything
			return err
		}
		return s.search(file, known, cause, read)
	})
}

func (s *Store) search(file *os.File, known *manifest, cause error, read func(*Snapshot) error) error {
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return err
	}
	defer func() { _ = data.Unmap() }() // nothing was written
	return parallel.Guard(func() error {
		snapshot := searchForSegments(data, known)
		if len(snapshot.segments) == 0 && errors.Is(cause, ErrNotAStore) {
			return cause
		}
		if len(snapshot.segments) == 0 {
			return blob.Damaged("no text can be found in %s", s.Path)
		}
		flaw := blob.Damaged("its directory cannot be read, so the whole file was searched; text may be missing, or come back after its removal")
		snapshot.flaws, snapshot.searched = []error{flaw}, true
		return read(snapshot)
	})
}

// valueSignature is how bbolt starts the only entry of a leaf: no flags, the
// key 16 bytes on, and 8 bytes long. The value's length, key and value follow.
var valueSignature = []byte{0, 0, 0, 0, 16, 0, 0, 0, 8, 0, 0, 0}

// searchForSegments returns the segments in the bytes of a file: all of them
// or, if the manifest is known, those that it names.
func searchForSegments(data []byte, known *manifest) *Snapshot {
	var used map[blob.ID]bool
	if known != nil {
		used = known.uses()
	}
	found, blobs := new(manifest), map[blob.ID]*blob.Blob{}
	for {
		_, data, _ = bytes.Cut(data, valueSignature)
		if len(data) < 12 {
			return newSnapshot(found, blobs)
		}
		length, id := int(le.Uint32(data)), blob.ID(binary.BigEndian.Uint64(data[4:]))
		if id.Kind() != blob.Segment || blobs[id] != nil || known != nil && !used[id] {
			continue
		}
		value := data[12:min(len(data), 12+length)]
		if length < pageSize { // it may lie in its parent's page, unaligned
			value = bytes.Clone(value)
		}
		b := blob.OpenStart(id, value, length)
		if _, err := b.SectionSize(0); err == nil { // its first block is sound, so it is no chance match
			blobs[id] = b
			found.Segments = append(found.Segments, segmentEntry{Blob: ref{id, b.Size()}})
		}
	}
}
