//go:build unix

package judou_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"judou"
	"judou/ingest"
	"judou/internal/storetest"
	"judou/store"
)

const nobody = 65534

func statOf(t *testing.T, path string) (mode os.FileMode, owner uint32) {
	info, err := os.Stat(path)
	storetest.Must(t, err)
	return info.Mode().Perm(), info.Sys().(*syscall.Stat_t).Uid
}

func TestAStoreIsPrivateAndCompactKeepsItsRights(t *testing.T) {
	s := storetest.New(t, map[string]string{"a.txt": "山。\n"}, nil)
	if mode, _ := statOf(t, s.Path); mode != 0o600 {
		t.Errorf("a new store has mode %v", mode)
	}
	_ = os.Chown(s.Path, nobody, nobody) // only root can
	storetest.Must(t, os.Chmod(s.Path, 0o640))
	_, owner := statOf(t, s.Path)
	_, _, err := s.Compact(t.Context())
	if mode, now := statOf(t, s.Path); err != nil || mode != 0o640 || now != owner {
		t.Errorf("after compact: mode %v, owner %d, error %v", mode, now, err)
	}

	storetest.Must(t, os.Chmod(s.Path, 0o440))
	_, _, compacted := s.Compact(t.Context())
	_, removed := ingest.Remove(t.Context(), s, []string{"c"})
	for _, err := range []error{compacted, removed} {
		if mode, _ := statOf(t, s.Path); err == nil || !strings.Contains(err.Error(), "write-protected") || mode != 0o440 {
			t.Errorf("a write-protected store: mode %v, error %v", mode, err)
		}
	}
}

// neverWaiting fails the call, where it would otherwise say what it waits for.
func neverWaiting(t *testing.T, path string) (context.Context, *store.Store) {
	ctx, giveUp := context.WithCancelCause(t.Context())
	t.Cleanup(func() { giveUp(nil) })
	return ctx, &store.Store{Path: path, Waiting: func(reason string) {
		t.Error("waited for", reason)
		giveUp(nil)
	}}
}

func TestAStoppedWriterBlocksNoReader(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 9))
	change := prepareInterruptions(t, r)[0]
	for range soak(8, 60) {
		db, cmd, _ := change.start(t, 0)
		time.Sleep(time.Duration(r.Float64() * float64(change.took)))
		_ = cmd.Process.Signal(syscall.SIGSTOP) // it may have finished
		ctx, s := neverWaiting(t, db.Path)
		err := s.View(ctx, func(snapshot *store.Snapshot) error {
			_ = cmd.Process.Signal(syscall.SIGCONT)
			got, err := answersIn(ctx, snapshot)
			if err == nil && got != change.before && got != change.after {
				t.Error("the reader saw a third state")
			}
			return err
		})
		_ = cmd.Process.Signal(syscall.SIGCONT)
		storetest.Must(t, cmd.Wait())
		storetest.Must(t, err)
	}
}

// readUntilKilled holds a snapshot, as a user who may not write in the store's folder.
func readUntilKilled(ctx context.Context, db *judou.DB) error {
	_ = syscall.Setuid(nobody) // only root can, and only root needs to
	return db.View(ctx, func(*store.Snapshot) error {
		fmt.Println("reading")
		time.Sleep(time.Minute)
		return nil
	})
}

func TestASlowReaderWhoCannotWriteBlocksNobody(t *testing.T) {
	s := storetest.New(t, map[string]string{"a.txt": "山。\n", "b.txt": "水。\n"}, nil)
	dir := filepath.Dir(s.Path)
	for path, mode := range map[string]os.FileMode{filepath.Dir(dir): 0o755, dir: 0o555, s.Path: 0o644} {
		storetest.Must(t, os.Chmod(path, mode))
	}
	reader, out := storetest.Start(t, "read", s.Path, "", "0")
	defer func() { _, _ = reader.Process.Kill(), reader.Wait() }()
	said, _ := out.ReadString('\n')
	storetest.Must(t, os.Chmod(dir, 0o755))
	if said != "reading\n" {
		t.Skip("another user cannot reach the test's folder:", said)
	}
	ctx, s := neverWaiting(t, s.Path)
	_, err := ingest.Remove(ctx, s, []string{"c/a.txt"})
	storetest.Must(t, err)
}
