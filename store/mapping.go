package store

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"github.com/edsrzf/mmap-go"
	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"judou/internal/blob"
)

// A mapping is the store's file in memory. bbolt says where each blob lies, and
// is then closed, which frees its lock. Blobs stay where they are until they
// are deleted, so their bytes are good for as long as the mapping. Unlike
// bbolt's own map, it also lets the system read ahead.
type mapping struct {
	db    *bolt.DB
	pages *pages
	data  mmap.MMap
}

type readMode int

const (
	readStrictly  readMode = iota
	readCarefully          // also checks every bbolt page, as a writer must
)

// guardBolt turns what bbolt does on bad bytes, a panic or a fault, into an error.
func guardBolt(use func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			err = blob.Damaged("its directory of pages cannot be read")
		}
	}()
	return use()
}

// openBolt opens an existing file. Only a process outside the locking protocol
// makes it wait: a reader in a read-only folder, or another program.
func (s *Store) openBolt(ctx context.Context, path string, options bolt.Options) (db *bolt.DB, file *os.File, err error) {
	options.Timeout, options.PageSize, options.NoStatistics = time.Nanosecond, pageSize, true
	options.OpenFile = func(name string, flag int, perm os.FileMode) (_ *os.File, err error) {
		file, err = os.OpenFile(name, flag&^os.O_CREATE, perm)
		return file, err
	}
	err = poll(ctx, s.Waiting, func() string { return "another program to close " + s.Path }, func() (bool, error) {
		err := guardBolt(func() (err error) {
			db, err = bolt.Open(path, 0, &options)
			return err
		})
		if errors.Is(err, bolterrors.ErrTimeout) {
			return false, nil
		}
		return true, err
	})
	if errors.Is(err, ErrDamaged) && file != nil { // after a panic, bbolt has not let go
		_ = unlockBolt(file)
		_ = file.Close()
	}
	return db, file, err
}

func (s *Store) mapFile(ctx context.Context, path string) (*mapping, error) {
	// A file of its own: a map of bbolt's would keep that file's lock alive.
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	m := &mapping{pages: &pages{file: file}}
	if _, err = readPages(file); errors.Is(err, ErrNotAStore) {
		err = fmt.Errorf("%s: %w", s.Path, err)
	}
	var locked *os.File
	if err == nil {
		m.db, locked, err = s.openBolt(ctx, path, bolt.Options{ReadOnly: true})
	}
	if err == nil && !sameFile(file, locked) { // a compaction came between, which the gate would have prevented
		m.close()
		return s.mapFile(ctx, path)
	}
	if err == nil {
		err = m.read(file)
	}
	if err != nil {
		m.close()
		return nil, err
	}
	return m, nil
}

func sameFile(a, b *os.File) bool {
	infoA, errA := a.Stat()
	infoB, errB := b.Stat()
	return errA != nil || errB != nil || os.SameFile(infoA, infoB) // a file that fails here fails later too
}

func (m *mapping) read(file *os.File) error {
	current, err := readPages(file)
	if err != nil {
		return err
	}
	m.pages = current
	m.data, err = mmap.Map(file, mmap.RDONLY, 0)
	return err
}

// load maps the file and reads its current state. The caller closes the mapping, even after an error.
func (s *Store) load(ctx context.Context, path string, mode readMode) (*mapping, *Snapshot, error) {
	m, err := s.mapFile(ctx, path)
	if err != nil {
		return nil, nil, err
	}
	pages := m.pages
	if err := pages.check(mode == readCarefully); err != nil {
		return m, nil, err
	}
	current, err := m.manifest()
	if err != nil {
		if !errors.Is(err, ErrDamaged) {
			err = fmt.Errorf("%s: %w", s.Path, err)
		}
		return m, nil, err
	}
	blobs, err := m.blobs(current.refs())
	if err != nil {
		return m, nil, err
	}
	snapshot := newSnapshot(current, blobs)
	if snapshot.fileSize = pages.fileSize; pages.spareMeta != nil {
		snapshot.flaws = []error{pages.spareMeta}
	}
	return m, snapshot, nil
}

func (m *mapping) view(read func(*bolt.Tx) error) error {
	return guardBolt(func() error { return m.db.View(read) })
}

func (m *mapping) manifest() (current *manifest, err error) {
	err = m.view(func(tx *bolt.Tx) (err error) {
		if root := tx.Bucket(rootBucket); root != nil {
			current, err = decodeManifest(root.Get(manifestKey))
			return err
		}
		for _, id := range blobIDs(tx) {
			if b := tx.Bucket(ref{ID: id}.key()); b != nil && b.Get(ref{ID: id}.key()) != nil {
				return blob.Damaged("its manifest is missing")
			}
		}
		return ErrNotAStore
	})
	return current, err
}

func blobIDs(tx *bolt.Tx) (ids []blob.ID) {
	cursor := tx.Cursor()
	for key, _ := cursor.First(); key != nil; key, _ = cursor.Next() {
		if len(key) == 8 {
			ids = append(ids, blob.ID(binary.BigEndian.Uint64(key)))
		}
	}
	return ids
}

// blobs finds blobs without reading them. One that cannot be found fails when
// it is read, so damage stops only the queries that it concerns.
func (m *mapping) blobs(refs []ref) (map[blob.ID]*blob.Blob, error) {
	blobs := make(map[blob.ID]*blob.Blob, len(refs))
	return blobs, m.view(func(tx *bolt.Tx) error {
		for _, r := range refs {
			blobs[r.ID] = m.locate(tx, r)
		}
		return nil
	})
}

// locate opens a blob without touching its pages.
func (m *mapping) locate(tx *bolt.Tx, r ref) (b *blob.Blob) {
	_ = guardBolt(func() error { // a failure leaves the blob missing
		switch bucket := tx.Bucket(r.key()); {
		case bucket == nil:
		case bucket.Root() == 0: // it lives in its parent's page, which the next commit may reuse
			data := bucket.Get(r.key())
			b = blob.Open(r.ID, slices.Clone(data[:min(len(data), pageSize)]), r.Size)
		default: // its page is a leaf with one entry
			offset := int64(bucket.Root())*pageSize + headerSize + entrySize + int64(len(r.key()))
			b = blob.Open(r.ID, m.data[offset:], r.Size).InFile(m.pages.file, offset)
		}
		return nil
	})
	if b == nil {
		return blob.Open(r.ID, nil, r.Size)
	}
	return b
}

// unlock lets writers in.
func (m *mapping) unlock() error { return m.db.Close() }

func (m *mapping) close() {
	if m == nil {
		return
	}
	// Nothing was written, so nothing can be lost.
	if m.db != nil {
		_ = m.db.Close()
	}
	if m.data != nil {
		_ = m.data.Unmap()
	}
	_ = m.pages.file.Close()
}
