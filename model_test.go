package judou_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"judou"
	"judou/ingest"
	"judou/internal/storetest"
	"judou/word"
)

// A model is what a store should hold: the files of two collections, some lexicons, and the words of a segmenter.
type model struct {
	t         *testing.T
	r         *rand.Rand
	dir       string
	db        *judou.DB
	files     map[string]string // by collection/name
	lexicons  map[string]map[string]storetest.Word
	segmenter *word.Model // nil if it is not tagged
}

func TestAnyHistoryEqualsAFreshStore(t *testing.T) {
	for seed := range uint64(soak(4, 40)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			storetest.Shrink(t, 150<<(seed%4))
			m := &model{t: t, r: rand.New(rand.NewPCG(seed, 2)), dir: t.TempDir(), lexicons: map[string]map[string]storetest.Word{}}
			m.db = judou.Open(filepath.Join(t.TempDir(), "grown.db"))
			m.files = map[string]string{}
			for folder := range strings.FieldsSeq("a a/raw a/tagged b b/raw b/tagged") { // a folder that lost all its files is not pruned
				m.files[folder+"/keep.txt"] = "山水。\n"
			}
			m.edit()
			steps := []func(){m.edit, m.edit, m.edit, m.remove, m.prune, m.changeLexicon, m.changeLexicon, m.changeWords, m.changeWords, m.compact, m.move, m.reopen}
			for step := range 40 {
				steps[m.r.IntN(len(steps))]()
				if got, want := answers(t, m.db.Store), answers(t, m.fresh().Store); got != want {
					t.Fatalf("after step %d:\n got %s\nwant %s", step, got, want)
				}
			}
		})
	}
}

func (m *model) ingest(db *judou.DB) ingest.Summary {
	summary, err := ingest.Files(m.t.Context(), db.Store, ingest.Request{Paths: []string{filepath.Join(m.dir, "a"), filepath.Join(m.dir, "b")}, Prune: true})
	storetest.Must(m.t, err)
	return summary
}

func (m *model) fresh() *judou.DB {
	db := judou.Open(filepath.Join(m.t.TempDir(), "fresh.db"))
	m.ingest(db)
	for name, words := range m.lexicons {
		storetest.PutLexicon(m.t, db.Store, name, words)
	}
	if m.segmenter != nil {
		tag(m.t, db.Store, ingest.TagRequest{Model: m.segmenter, NoAdapt: true})
	}
	return db
}

// edit adds files, or replaces them.
func (m *model) edit() {
	for range 1 + m.r.IntN(6) {
		name, content := randomFile(m.r, 24)
		m.files[[]string{"a/", "b/"}[m.r.IntN(2)]+name] = content
	}
	storetest.WriteFiles(m.t, m.dir, m.files)
	m.ingest(m.db)
}

// delete takes some files off the disk, and returns their names.
func (m *model) delete() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(m.files)) {
		if filepath.Base(name) != "keep.txt" && m.r.IntN(4) == 0 {
			storetest.Must(m.t, os.Remove(filepath.Join(m.dir, name)))
			delete(m.files, name)
			names = append(names, name)
		}
	}
	return names
}

func (m *model) remove() {
	if names := m.delete(); len(names) > 0 {
		_, err := ingest.Remove(m.t.Context(), m.db.Store, names)
		storetest.Must(m.t, err)
	}
}

func (m *model) prune() {
	m.delete()
	m.ingest(m.db)
}

func (m *model) changeLexicon() {
	name := fmt.Sprint("lexicon", m.r.IntN(3))
	if m.lexicons[name] != nil && m.r.IntN(2) == 0 {
		storetest.Must(m.t, ingest.RemoveLexicon(m.t.Context(), m.db.Store, name))
		delete(m.lexicons, name)
		return
	}
	m.lexicons[name] = storetest.Lexicon(m.r, 200, storetest.Text(m.r, 500))
	storetest.PutLexicon(m.t, m.db.Store, name, m.lexicons[name])
}

func (m *model) changeWords() {
	if m.segmenter != nil && m.r.IntN(3) == 0 {
		_, err := ingest.Untag(m.t.Context(), m.db.Store)
		storetest.Must(m.t, err)
		m.segmenter = nil
		return
	}
	m.segmenter = tag(m.t, m.db.Store, ingest.TagRequest{NoAdapt: m.r.IntN(2) == 0, Lexicons: slices.Sorted(maps.Keys(m.lexicons))[:m.r.IntN(1+len(m.lexicons))]})
}

func (m *model) compact() {
	_, _, err := m.db.Compact(m.t.Context())
	storetest.Must(m.t, err)
}

func (m *model) move() {
	moved := filepath.Join(m.t.TempDir(), "moved")
	storetest.Must(m.t, os.Rename(m.dir, moved))
	m.dir = moved
	if s := m.ingest(m.db); s.Added+s.Replaced+s.Removed != 0 {
		m.t.Fatalf("a move changed documents: %+v", s)
	}
}

// reopen goes on with a copy of the file, so that nothing outside it can carry over.
func (m *model) reopen() {
	path := filepath.Join(m.t.TempDir(), "reopened.db")
	copyFile(m.t, m.db.Path, path)
	m.db = judou.Open(path)
}

func TestTagChangesNoOtherAnswer(t *testing.T) {
	storetest.Shrink(t, 400)
	r := rand.New(rand.NewPCG(6, 6))
	files := randomFiles(r, 40)
	files["words.txt"] = "中国 的 山水 ， 在 人 的 一生 中 。\n"
	s := storetest.New(t, files, nil)
	storetest.PutLexicon(t, s, "words", storetest.Lexicon(r, 300, storetest.Text(r, 900)))
	before := answers(t, s)
	tag(t, s, ingest.TagRequest{})
	if after := answers(t, s); after == before || !strings.HasPrefix(after, before) { // the answers about words come last
		t.Errorf("before: %s\nafter: %s", before, after)
	}
}
