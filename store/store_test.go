package store

import (
	"cmp"
	"errors"
	"hash/crc32"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	bolt "go.etcd.io/bbolt"
)

// boltFile returns a store whose file is a bbolt database with one value.
func boltFile(t *testing.T, bucket, value []byte) *Store {
	s := &Store{Path: filepath.Join(t.TempDir(), "other.db")}
	db, err := bolt.Open(s.Path, 0o666, &bolt.Options{PageSize: pageSize})
	if err != nil {
		t.Fatal(err)
	}
	err = db.Update(func(tx *bolt.Tx) error {
		b, err := tx.CreateBucket(bucket)
		if err != nil {
			return err
		}
		return b.Put(manifestKey, value)
	})
	if err = errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestANewerStoreAndAnotherProgramsAreRefused(t *testing.T) {
	future := append(le.AppendUint32(nil, 99), "anything"...)
	future = le.AppendUint32(future, crc32.ChecksumIEEE(future))
	for want, s := range map[error]*Store{ErrNewer: boltFile(t, rootBucket, future), ErrNotAStore: boltFile(t, []byte("settings"), future)} {
		read := func(*Snapshot) error { return nil }
		_, _, compacted := s.Compact(t.Context())
		for _, err := range []error{
			s.View(t.Context(), read), s.Salvage(t.Context(), read), compacted,
			s.CreateOrUpdate(t.Context(), func(*Tx) error { return nil }),
		} {
			if !errors.Is(err, want) || errors.Is(err, ErrNewer) && !strings.Contains(err.Error(), "format version 99") {
				t.Errorf("got %v, want %v", err, want)
			}
		}
	}
}

func TestAFailedSyncTellsWhetherTheStoreChanged(t *testing.T) {
	s := &Store{Path: filepath.Join(t.TempDir(), "test.db")}
	set := func(value string) error {
		return s.CreateOrUpdate(t.Context(), func(tx *Tx) error { return tx.SetLedger(value) })
	}
	if err := set("old"); err != nil {
		t.Fatal(err)
	}
	defer func() { commitBolt = (*bolt.Tx).Commit }()
	for _, c := range []struct {
		commit        func(*bolt.Tx) error
		says, content string
	}{
		{func(*bolt.Tx) error { return syscall.EIO }, "the store is as it was", "old"},
		{func(tx *bolt.Tx) error { return cmp.Or[error](tx.Commit(), syscall.EIO) }, "the change was made", "new"},
	} {
		commitBolt = c.commit
		failure := set("new")
		var content string
		err := s.View(t.Context(), func(snapshot *Snapshot) error { return snapshot.Ledger(&content) })
		if err != nil || !errors.Is(failure, syscall.EIO) || !strings.Contains(failure.Error(), c.says) || content != c.content {
			t.Errorf("said %q, and the store holds %q, %v", failure, content, err)
		}
	}
}
