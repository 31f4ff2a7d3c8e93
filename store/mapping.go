package store

import (
	"context"
	"errors"
	"os"

	"github.com/edsrzf/mmap-go"

	"judou/internal/blob"
	"judou/internal/message"
)

// A mapping is the store's file in memory. Blobs stay where they are until they
// are deleted, so their bytes are good for as long as their generation is pinned.
// Unlike bbolt's own map, it lets the system read ahead.
type mapping struct {
	*pages
	data mmap.MMap
}

type readMode int

const (
	readStrictly  readMode = iota
	readCarefully          // also checks every bbolt page, as a writer must
)

// load reads the current state, pins it and maps it. It takes no lock that a writer holds.
// A commit overwrites no page of the commit before it, so what was read is sound if the
// meta pages are still the same afterwards. If they are not, it reads again.
func (s *Store) load(ctx context.Context, file *os.File, mode readMode, tryPin func(generation uint64) (bool, error)) (*mapping, *Snapshot, error) {
	var p *pages
	var current *manifest
	err := s.poll(ctx, "a writer to finish a commit", func() (pinned bool, err error) {
		if p, err = readPages(file); err != nil {
			return false, err
		}
		current, err = p.manifest(mode)
		if err == nil {
			pinned, err = tryPin(current.Generation)
		}
		if p.hasChanged() {
			return false, nil
		}
		return pinned, err
	})
	if errors.Is(err, ErrNotAStore) || errors.Is(err, ErrNewer) {
		err = message.Errorf("%s: %w", s.Path, err)
	}
	if err != nil {
		return nil, nil, err
	}
	m, err := mapPages(p)
	if err != nil {
		return nil, nil, err
	}
	snapshot := newSnapshot(current, m.blobs(current.refs()))
	snapshot.fileSize = p.fileSize
	if p.spareMeta != nil {
		snapshot.flaws = []error{p.spareMeta}
	}
	return m, snapshot, nil
}

// mapPages maps only the pages in use, since Windows cannot trim what is mapped.
func mapPages(p *pages) (*mapping, error) {
	data, err := mmap.MapRegion(p.file, int(p.used)*pageSize, mmap.RDONLY, 0, 0)
	return &mapping{p, data}, err
}

// blobs finds blobs without touching their pages. One that cannot be found fails
// when it is read, so damage stops only the queries that it concerns.
func (m *mapping) blobs(refs []ref) map[blob.ID]*blob.Blob {
	const valueStart = headerSize + entrySize + 8 // in a leaf with one entry
	blobs := make(map[blob.ID]*blob.Blob, len(refs))
	for _, r := range refs {
		switch b := m.buckets[string(r.key())]; {
		case b.page == 0 || b.page >= m.used:
			blobs[r.ID] = blob.Open(r.ID, append([]byte(nil), b.inline[min(valueStart, len(b.inline)):]...), r.Size)
		default:
			offset := int64(b.page)*pageSize + valueStart
			blobs[r.ID] = blob.Open(r.ID, m.data[offset:], r.Size).InFile(m.file, offset)
		}
	}
	return blobs
}

func (m *mapping) close() { _ = m.data.Unmap() } // nothing was written, so nothing can be lost
