package judou_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"judou"
	"judou/ingest"
	"judou/internal/storetest"
	"judou/query/export"
	"judou/store"
)

// damage flips one bit, often in the header of a page, or cuts the file short.
func damage(r *rand.Rand, file []byte) []byte {
	at := r.IntN(len(file))
	switch r.IntN(8) {
	case 0:
		return file[:1+at%(len(file)-1)]
	case 1:
		at = r.IntN(2)*4096 + r.IntN(80)
	case 2, 3, 4:
		at = at&^4095 + r.IntN(64)
	}
	file = bytes.Clone(file)
	file[at] ^= 1 << r.IntN(8)
	return file
}

func isClear(err error) bool {
	return errors.Is(err, store.ErrDamaged) || errors.Is(err, store.ErrNotAStore) || strings.Contains(err.Error(), "is damaged")
}

func TestDamageGivesTheRightAnswerOrAClearError(t *testing.T) {
	storetest.Shrink(t, 300)
	r, ctx := rand.New(rand.NewPCG(5, 5)), t.Context()
	s := storetest.New(t, randomFiles(r, 120), nil)
	storetest.PutLexicon(t, s, "words", storetest.Lexicon(r, 300, storetest.Text(r, 900)))
	tag(t, s, ingest.TagRequest{NoAdapt: true})               // a stored model would take nearly all the damage
	_, err := ingest.Remove(ctx, s, []string{"c/raw/*1.txt"}) // an earlier state that must never come back
	storetest.Must(t, err)
	intact, err := os.ReadFile(s.Path)
	storetest.Must(t, err)
	db := judou.Open(filepath.Join(t.TempDir(), "damaged.db"))

	// ask returns the answers that could be given.
	ask := func() (given map[int]string) {
		given = map[int]string{}
		for i, question := range questions {
			var out strings.Builder
			if err := db.View(ctx, func(s *store.Snapshot) error { return question(ctx, s, &out) }); err == nil {
				given[i] = out.String()
			} else if !isClear(err) {
				t.Fatalf("unclear error: %v", err)
			}
		}
		return given
	}
	copyFile(t, s.Path, db.Path)
	want, refused := ask(), 0
	for trial := range soak(120, 1000) {
		storetest.Must(t, os.WriteFile(db.Path, damage(r, intact), 0o666))
		_, verdict := db.Verify(ctx)
		if verdict != nil {
			refused++
			if !isClear(verdict) {
				t.Fatalf("trial %d: unclear error: %v", trial, verdict)
			}
		}
		_ = db.Salvage(ctx, func(s *store.Snapshot) error { return questions[1](ctx, s, new(strings.Builder)) }) // only not to crash
		for pass := range 2 {
			got := ask()
			if verdict == nil && len(got) != len(want) {
				t.Fatalf("trial %d: verify passed, but a query failed", trial)
			}
			for i, answer := range got {
				if answer != want[i] {
					t.Fatalf("trial %d, pass %d: question %d has a wrong answer", trial, pass, i)
				}
			}
			// A writer must refuse too, or else do no harm.
			again := ingest.Request{Paths: []string{filepath.Join(filepath.Dir(s.Path), "c", "tagged")}, Collection: "tagged"}
			if _, err := ingest.Files(ctx, db.Store, again); err == nil {
				_, err = ingest.Remove(ctx, db.Store, []string{"tagged"})
				if err != nil && isClear(err) {
					break
				}
				storetest.Must(t, err)
			} else if !isClear(err) {
				t.Fatalf("trial %d: unclear error from a writer: %v", trial, err)
			}
			if trial%4 != 0 {
				storetest.Must(t, os.Remove(db.Path))
				break
			}
		}
	}
	t.Logf("verify refused %d", refused)
	if refused == 0 {
		t.Error("no damage was ever noticed")
	}
}

// bbolt finds a child by its key, so a writer would lose pages under a wrong one.
func TestVerifyNoticesADamagedKeyOfABranch(t *testing.T) {
	storetest.Shrink(t, 300)
	s := storetest.New(t, randomFiles(rand.New(rand.NewPCG(5, 5)), 1200), nil) // enough for a branch
	_, _, err := ingest.Compact(t.Context(), s)
	storetest.Must(t, err)
	file, err := os.ReadFile(s.Path)
	storetest.Must(t, err)
	for page := 2; page < len(file)/4096; page++ {
		const branch = 1
		if header := file[page*4096:]; binary.LittleEndian.Uint64(header) == uint64(page) && header[8] == branch {
			header[16+16+3] ^= 1 // where the second key lies
		}
	}
	storetest.Must(t, os.WriteFile(s.Path, file, 0o666))
	if _, err := ingest.Verify(t.Context(), s); !errors.Is(err, store.ErrDamaged) {
		t.Errorf("verify gave %v", err)
	}
}

func TestExportRescuesAllButTheDamagedBlock(t *testing.T) {
	ctx := t.Context()
	text := strings.Repeat("前面的话。\n", 3000) + "坏掉的地方\n" + strings.Repeat("后面的话。\n", 3000)
	s := storetest.New(t, map[string]string{"a.txt": text, "b.txt": strings.Repeat("另一篇。\n", 2000)}, nil)
	intact, err := os.ReadFile(s.Path)
	storetest.Must(t, err)

	for what, file := range map[string][]byte{
		"text":     bytes.ReplaceAll(intact, []byte{0x4F, 0x57, 0x89, 0x63}, []byte("zzzz")), // 坏掉 in UTF-16
		"manifest": bytes.ReplaceAll(intact, []byte("manifest"), []byte("zzzzzzzz")),
		"start":    append(make([]byte, 8192), intact[8192:]...),
		"end":      intact[:len(intact)*8/10],
	} {
		storetest.Must(t, os.WriteFile(s.Path, file, 0o666))
		var out strings.Builder
		err = s.Salvage(ctx, func(snapshot *store.Snapshot) error {
			e, err := export.New(snapshot, export.Request{})
			storetest.Must(t, err)
			for _, d := range e.Documents {
				storetest.Must(t, e.Write(ctx, &out, d))
			}
			return e.Losses()
		})
		got := out.String()
		if err == nil || strings.Count(got, "面的话") < 5500 || strings.Count(got, "另一篇") != 2000 || strings.Contains(got, "\uFFFD") != (what == "text") {
			t.Errorf("damaged %s: error %v, and %d lines rescued", what, err, strings.Count(got, "\n"))
		}
	}
}
