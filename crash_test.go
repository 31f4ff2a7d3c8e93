//go:build unix

package judou_test

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"judou"
	"judou/ingest"
	"judou/internal/storetest"
	"judou/internal/tuning"
)

func TestMain(m *testing.M) { storetest.Main(m, changeInChild) }

// changeInChild takes a verb, a store, a folder, and a limit on file size.
func changeInChild(args []string) error {
	tuning.SegmentUnits, tuning.BatchBytes = 400, 20_000
	ctx, db := context.Background(), judou.Open(args[1])
	limit, err := strconv.ParseUint(args[3], 10, 64)
	if limit > 0 {
		err = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: limit})
	}
	switch {
	case err != nil:
	case args[0] == "ingest":
		_, err = ingest.Files(ctx, db.Store, ingest.Request{Paths: []string{args[2]}, Prune: true})
	case args[0] == "read":
		err = readUntilKilled(ctx, db)
	case args[0] == "tag":
		_, err = ingest.Tag(ctx, db.Store, ingest.TagRequest{})
	case args[0] == "remove":
		_, err = ingest.Remove(ctx, db.Store, []string{"c/raw/*[0-4].txt"})
	default:
		_, _, err = db.Compact(ctx)
	}
	return err
}

// An interruption is a change that is about to be made to copies of one store.
type interruption struct {
	verb, original, folder string
	before, after          string
	took                   time.Duration
	size                   int64 // of the larger of the two files
}

func prepareInterruptions(t *testing.T, r *rand.Rand) (all []*interruption) {
	storetest.Shrink(t, 400)
	s := storetest.New(t, randomFiles(r, 80), nil)
	storetest.PutLexicon(t, s, "words", storetest.Lexicon(r, 300, storetest.Text(r, 900)))
	tag(t, s, ingest.TagRequest{NoAdapt: true})
	folder := filepath.Join(filepath.Dir(s.Path), "c")
	storetest.WriteFiles(t, folder, randomFiles(r, 80))
	for _, verb := range []string{"ingest", "remove", "compact", "tag"} {
		c := &interruption{verb: verb, original: s.Path, folder: folder, before: answers(t, s)}
		db, cmd, _ := c.start(t, 0)
		started := time.Now()
		storetest.Must(t, cmd.Wait())
		c.took, c.after = time.Since(started), answers(t, db.Store)
		if (c.after == c.before) != (verb == "compact") {
			t.Fatalf("%s did not do its work", verb)
		}
		info, err := os.Stat(db.Path)
		storetest.Must(t, err)
		c.size = info.Size()
		all = append(all, c)
	}
	return all
}

func (c *interruption) start(t *testing.T, sizeLimit int64) (*judou.DB, *exec.Cmd, *bufio.Reader) {
	db := judou.Open(filepath.Join(t.TempDir(), "copy.db"))
	copyFile(t, c.original, db.Path)
	cmd, out := storetest.Start(t, c.verb, db.Path, c.folder, fmt.Sprint(sizeLimit))
	return db, cmd, out
}

// recovers checks that the next writer works, and clears away what the last one left.
func recovers(t *testing.T, db *judou.DB, want string) {
	storetest.PutLexicon(t, db.Store, "next", map[string]storetest.Word{"山": {}})
	storetest.Must(t, ingest.RemoveLexicon(t.Context(), db.Store, "next"))
	if answers(t, db.Store) != want {
		t.Fatal("the next writer changed the answers")
	}
	if left, _ := os.ReadDir(filepath.Dir(db.Path)); len(left) != 1 {
		t.Fatalf("files are left beside the store: %v", left)
	}
}

func TestAKillLeavesTheStateBeforeOrAfter(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	changes := prepareInterruptions(t, r)
	outcomes := map[string]int{}
	for kills := 0; kills < soak(24, 200); {
		c := changes[kills%len(changes)]
		db, cmd, _ := c.start(t, 0)
		time.Sleep(time.Duration(r.Float64() * float64(c.took)))
		_ = cmd.Process.Kill() // it may have finished
		if cmd.Wait() == nil {
			c.took = c.took * 9 / 10
			continue
		}
		if cmd.ProcessState.Exited() {
			t.Fatalf("%s failed by itself", c.verb)
		}
		kills++
		got := answers(t, db.Store)
		if got != c.before && got != c.after {
			t.Fatalf("a killed %s left a third state", c.verb)
		}
		outcomes[fmt.Sprintf("%s, changed: %t", c.verb, got != c.before)]++
		recovers(t, db, got)
	}
	t.Log(outcomes)
}

func TestAKillDuringTheUpgradeOfAnOldStoreLosesNothing(t *testing.T) {
	r, folder := rand.New(rand.NewPCG(10, 10)), filepath.Join(t.TempDir(), "new")
	storetest.WriteFiles(t, folder, randomFiles(r, 12))
	state := func(db *judou.DB) string { return answers(t, db.Store) + commaAnswers(t, db.Store) }
	for _, version := range releasedFormats {
		c := &interruption{verb: "ingest", original: fmt.Sprintf("testdata/stores/v%d.db", version), folder: folder}
		db, cmd, _ := c.start(t, 0)
		started := time.Now()
		storetest.Must(t, cmd.Wait())
		c.took, c.before, c.after = time.Since(started), state(judou.Open(c.original)), state(db)
		for range soak(6, 60) {
			db, cmd, _ := c.start(t, 0)
			time.Sleep(time.Duration(r.Float64() * float64(c.took)))
			_, _ = cmd.Process.Kill(), cmd.Wait() // it may have finished
			if got := state(db); got != c.before && got != c.after {
				t.Fatalf("a killed upgrade of format %d left a third state", version)
			}
		}
	}
}

// A limit on file size fails writes part of the way through, as a full disk does.
func TestAFullDiskLeavesTheStateBefore(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	failures := 0
	for _, c := range prepareInterruptions(t, r) {
		for range soak(5, 40) {
			db, cmd, out := c.start(t, 4096+r.Int64N(c.size))
			message, _ := out.ReadString('\n')
			want := c.after
			if cmd.Wait() != nil {
				want = c.before
				if !strings.Contains(message, "could not write") {
					t.Errorf("%s: unclear error %q", c.verb, message)
				}
				failures++
			}
			if answers(t, db.Store) != want {
				t.Fatalf("%s (%q) left the wrong state", c.verb, message)
			}
			recovers(t, db, want)
		}
	}
	if failures == 0 {
		t.Error("no write failed")
	}
}
