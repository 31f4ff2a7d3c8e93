package ingest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"judou/ingest"
	"judou/internal/storetest"
	"judou/query/export"
	"judou/store"
)

// A desk is a folder with a store, in which a test does what a user would. Its paths have slashes.
type desk struct {
	t     *testing.T
	dir   string
	store *store.Store
}

func newDesk(t *testing.T) *desk {
	dir := t.TempDir()
	return &desk{t, dir, &store.Store{Path: filepath.Join(dir, "test.db")}}
}

func (d *desk) at(path string) string { return filepath.Join(d.dir, filepath.FromSlash(path)) }

// write takes pairs of a path and a text.
func (d *desk) write(pairs ...string) {
	for i := 0; i < len(pairs); i += 2 {
		storetest.WriteFiles(d.t, d.dir, map[string]string{pairs[i]: pairs[i+1]})
	}
}

func (d *desk) erase(path string) { storetest.Must(d.t, os.RemoveAll(d.at(path))) }

func (d *desk) move(from, to string) {
	storetest.Must(d.t, os.MkdirAll(filepath.Dir(d.at(to)), 0o777))
	storetest.Must(d.t, os.Rename(d.at(from), d.at(to)))
}

func (d *desk) link(target, link string) {
	if err := os.Symlink(d.at(target), d.at(link)); err != nil {
		d.t.Skip("cannot make links here:", err)
	}
}

type option = func(*ingest.Request)

func pruning(req *ingest.Request) { req.Prune = true }

func deduping(req *ingest.Request) {
	req.Options = func(o *ingest.Options) { o.Dedupe = true }
}

func excluding(glob string) option {
	return func(req *ingest.Request) {
		req.Options = func(o *ingest.Options) { o.Exclude = append(o.Exclude, glob) }
	}
}

func dropping(pattern string) option {
	return func(req *ingest.Request) {
		req.Options = func(o *ingest.Options) { o.Reader.DropLines = []string{pattern} }
	}
}

func into(collection string) option {
	return func(req *ingest.Request) { req.Collection = collection }
}

func (d *desk) try(path string, options ...option) (ingest.Summary, error) {
	req := ingest.Request{Paths: []string{d.at(path)}}
	for _, o := range options {
		o(&req)
	}
	return ingest.Files(d.t.Context(), d.store, req)
}

func (d *desk) ingest(path string, options ...option) ingest.Summary {
	d.t.Helper()
	summary, err := d.try(path, options...)
	storetest.Must(d.t, err)
	return summary
}

// counts ingests, and checks the numbers added, replaced, unchanged, removed and missing.
func (d *desk) counts(want, path string, options ...option) {
	d.t.Helper()
	s := d.ingest(path, options...)
	if got := fmt.Sprint(s.Added, s.Replaced, s.Unchanged, s.Removed, s.Missing); got != want {
		d.t.Errorf("ingest %s: added, replaced, unchanged, removed and missing are %s, not %s", path, got, want)
	}
}

func (d *desk) each(visit func(document *store.Document, text string)) {
	storetest.View(d.t, d.store, func(snapshot *store.Snapshot) {
		e, err := export.New(snapshot, export.Request{})
		storetest.Must(d.t, err)
		for _, document := range e.Documents {
			var text strings.Builder
			storetest.Must(d.t, e.Write(d.t.Context(), &text, document))
			visit(document, text.String())
		}
	})
}

func (d *desk) texts() (texts []string) {
	d.each(func(_ *store.Document, text string) { texts = append(texts, text) })
	slices.Sort(texts)
	return texts
}

func (d *desk) collectionOf(text string) (name string) {
	d.each(func(document *store.Document, has string) {
		if has == text {
			name = document.Collection()
		}
	})
	return name
}

// holds checks the store's documents, given as name=text with spaces between them.
func (d *desk) holds(want string) {
	d.t.Helper()
	var got []string
	d.each(func(document *store.Document, text string) {
		got = append(got, document.Name+"="+strings.TrimSpace(text))
	})
	if strings.Join(got, " ") != want {
		d.t.Errorf("the store holds\n%s, not\n%s", strings.Join(got, " "), want)
	}
}
