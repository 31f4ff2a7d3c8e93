package commas_test

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"judou/index"
	"judou/ingest"
	"judou/internal/blob"
	"judou/internal/storetest"
	"judou/internal/tuning"
	"judou/store"
)

func TestMain(m *testing.M) { storetest.Main(m, changeInChild) }

// changeInChild takes a verb, a store and a folder.
func changeInChild(args []string) (err error) {
	tuning.SegmentUnits, tuning.BatchBytes = 200, 5000
	ctx, s := context.Background(), &store.Store{Path: args[1]}
	switch args[0] {
	case "ingest":
		_, err = ingest.Files(ctx, s, ingest.Request{Paths: []string{args[2]}})
	case "remove":
		_, err = ingest.Remove(ctx, s, []string{"[0-2].*"})
	default:
		_, err = ingest.Annotate(ctx, s, ingest.AnnotateRequest{Model: &model{name: "new"}})
	}
	return err
}

func annotatedWorld(t *testing.T, r *rand.Rand) (w *world, file []byte) {
	storetest.Shrink(t, 200)
	w = newWorld(t)
	w.putRandom(t, r, 40)
	w.annotate(t, "m")
	_, _, err := w.Compact(t.Context())
	must(t, err)
	file, err = os.ReadFile(w.Path)
	must(t, err)
	return w, file
}

func TestAKillLeavesTheCommasBeforeOrAfter(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	w, file := annotatedWorld(t, r)
	before := verifiedState(t, w.Store)
	for range 20 {
		name, text := randomFile(r)
		storetest.WriteFiles(t, w.dir, map[string]string{name: text})
	}
	for _, verb := range []string{"ingest", "remove", "annotate"} {
		start := func() (*store.Store, *exec.Cmd) {
			s := &store.Store{Path: filepath.Join(t.TempDir(), "copy.db")}
			must(t, os.WriteFile(s.Path, file, 0o666))
			cmd, _ := storetest.Start(t, verb, s.Path, filepath.Join(w.dir, "a"))
			return s, cmd
		}
		s, cmd := start()
		started := time.Now()
		must(t, cmd.Wait())
		took, after := time.Since(started), verifiedState(t, s)
		if after == before {
			t.Fatalf("%s did nothing", verb)
		}
		for kills := 0; kills < 5; {
			s, cmd := start()
			time.Sleep(time.Duration(r.Float64() * float64(took)))
			_ = cmd.Process.Kill() // it may have finished
			if cmd.Wait() == nil {
				took = took * 3 / 4
				continue
			}
			if got := verifiedState(t, s); got != before && got != after {
				t.Fatalf("a killed %s left a third state", verb)
			}
			kills++
		}
	}
}

func TestDamagedCommasGiveNoWrongAnswer(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	w, file := annotatedWorld(t, r)
	want := verifiedState(t, w.Store)
	var blobs [][]byte
	storetest.View(t, w.Store, func(snapshot *store.Snapshot) {
		for i, segment := range snapshot.Segments() {
			blobs = append(blobs, bytes.Clone(segment.Blob().Bytes()))
			if table := snapshot.Layer("commas").Table(i); table != nil {
				blobs = append(blobs, bytes.Clone(table.Bytes()))
			}
		}
	})
	for range 40 {
		target := pick(r, blobs...)
		damaged := bytes.Clone(target)
		damaged[r.IntN(len(target))] ^= 1 << r.IntN(8)
		// A free page may hold an earlier copy of a small blob.
		must(t, os.WriteFile(w.Path, bytes.ReplaceAll(file, target, damaged), 0o666))
		if _, err := ingest.Verify(t.Context(), w.Store); !errors.Is(err, store.ErrDamaged) {
			t.Fatalf("verify gave %v", err)
		}
		if got, err := state(t.Context(), w.Store); got != want && !errors.Is(err, store.ErrDamaged) {
			t.Fatalf("a wrong answer, with the error %v", err)
		}
	}
}

// repacked returns a blob with right checksums, in which the first two words of one section have changed places.
func repacked(t *testing.T, b *blob.Blob, section int) *blob.Blob {
	data, err := blob.All[byte](b, section)
	must(t, err)
	sections := make([][]byte, blob.View[uint32](b.Bytes()[len(b.Bytes())-b.Size():])[0])
	for i := range sections {
		sections[i], err = blob.All[byte](b, i)
		must(t, err)
	}
	sections[section] = slices.Concat(data[4:8], data[:4], data[8:])
	packed, err := blob.Pack(b.ID().Kind(), sections...)
	must(t, err)
	return packed
}

func TestVerifyRebuildsTheBitmaps(t *testing.T) {
	const predictedBitmaps, treebankBitmaps = 4, 18 // sections
	w := newWorld(t)
	w.put(t, map[string]string{"a/1.mrg": "(IP (IP (NN 山)) (PU ，) (IP (NN 水)) (PU ，) (NN 云))", "a/2.md": "山，水，云\n"})
	w.annotate(t, "m")
	storetest.View(t, w.Store, func(snapshot *store.Snapshot) {
		segment := snapshot.Segments()[0]
		if err := index.OpenSegment(repacked(t, segment.Blob(), treebankBitmaps)).Verify(new(index.Builder)); !errors.Is(err, store.ErrDamaged) {
			t.Errorf("a treebank's wrong bitmaps gave %v", err)
		}
	})
	must(t, w.Update(t.Context(), func(tx *store.Tx) error {
		return tx.PutTable("commas", tx.Base().Segments()[0], repacked(t, tx.Base().Layer("commas").Table(0), predictedBitmaps))
	}))
	if _, err := ingest.Verify(t.Context(), w.Store); !errors.Is(err, store.ErrDamaged) {
		t.Errorf("wrong bitmaps of predictions gave %v", err)
	}
}
