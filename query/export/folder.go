package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"judou/internal/exported"
	"judou/internal/message"
	"judou/internal/parallel"
	"judou/internal/passage"
	"judou/internal/source"
	"judou/store"
)

// ToFolder writes each document to a file of its own under dir, which must be new or
// empty, so that nothing is overwritten. Hidden files beside them hold their names,
// metadata and words, so that an ingest of dir gives the same documents.
func (e *Export) ToFolder(ctx context.Context, dir string) error {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return message.Errorf("%s: the folder is not empty; export into a new one", dir)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	t := &tree{root: dir, folders: map[string]string{".": ""}, numbers: map[string]int{}}
	for rest := e.Documents; len(rest) > 0; {
		collection := rest[0].Collection()
		n := slices.IndexFunc(rest, func(d *store.Document) bool { return d.Collection() != collection })
		if n < 0 {
			n = len(rest)
		}
		if err := e.writeCollection(ctx, t, collection, rest[:n]); err != nil {
			return err
		}
		rest = rest[n:]
	}
	return nil
}

func (e *Export) writeCollection(ctx context.Context, t *tree, collection string, documents []*store.Document) (err error) {
	folder, err := t.folder(collection)
	if err != nil {
		return err
	}
	list, err := exported.NewWriter(filepath.Join(t.root, folder), source.Label(collection))
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, list.Close()) }()
	for _, d := range documents {
		file, name, err := t.file(d)
		if err != nil {
			return err
		}
		hasher := xxh3.New()
		if err := cmp.Or(e.Write(ctx, io.MultiWriter(file, hasher), d), file.Close()); err != nil {
			return err
		}
		suffix := source.Label(d.Name[d.SourceLen:])
		entry := &exported.Document{
			File: name[len(folder)+1:], Hash: hasher.Sum128().Bytes(), Label: source.Label(d.Source()[len(collection)+1:]) + suffix, SuffixLen: len(suffix),
			Order: d.Order, Format: d.Format, Encoding: d.Encoding, Meta: d.Meta,
			Tokens: e.request.Tokens && !e.request.Predicted && d.Size.Tokens > 0, // if set, an ingest may take the file's words as gold
		}
		err = parallel.Guard(func() error { return e.writeWords(list, d, entry) })
		if isDamage(err) {
			e.lose(fmt.Errorf("the words of %s: %w", d.Name, err))
			entry.Words, err = nil, nil
			if entry.Tokens {
				entry.Hash = exported.Hash{} // so that its words are read from the file
			}
		}
		if err := cmp.Or(err, list.Add(entry)); err != nil {
			return err
		}
	}
	return nil
}

// writeWords stores the passages of a document that has gold words or entities. It does so too
// if the file holds predicted words, so that an ingest never reads those.
func (e *Export) writeWords(list *exported.Writer, d *store.Document, entry *exported.Document) error {
	annotated := d.Size.Tokens > 0 || e.request.Predicted
	for _, place := range d.Places {
		entities, err := e.snapshot.Segments()[place.Segment].Entities(place.Start, place.End)
		if err != nil {
			return err
		}
		annotated = annotated || len(entities) > 0
	}
	if !annotated {
		return nil
	}
	for _, place := range d.Places {
		segment := e.snapshot.Segments()[place.Segment]
		p, err := segment.Passage(place.Part)
		if err == nil && d.Format == passage.TreebankFormat {
			p.Commas, err = segment.PassageCommas(place.Part, p)
		}
		if err != nil {
			return err
		}
		at, err := list.AddWords(p)
		if err != nil {
			return err
		}
		entry.Words = append(entry.Words, at)
	}
	return nil
}

// A tree gives every folder and document a place of its own under root. Its paths have slashes.
type tree struct {
	root    string
	folders map[string]string // where each folder of the store went
	numbers map[string]int    // how often each path, in lower case, was tried
}

func (t *tree) folder(name string) (placed string, err error) {
	if placed, ok := t.folders[name]; ok {
		return placed, nil
	}
	parent, err := t.folder(path.Dir(name))
	if err == nil {
		placed, err = t.create(parent, safeName(path.Base(name)), "", func(path string) error { return os.Mkdir(path, 0o777) })
		t.folders[name] = placed
	}
	return placed, err
}

// file keeps the folders of the source file. The names of members and records
// come from inside a file, so they never become folders.
func (t *tree) file(d *store.Document) (file *os.File, placed string, err error) {
	folder, err := t.folder(path.Dir(d.Source()))
	if err != nil {
		return nil, "", err
	}
	stem, ext := safeName(path.Base(d.Source())+d.Name[d.SourceLen:]), ".txt"
	if own := path.Ext(stem); strings.EqualFold(own, ".txt") || strings.EqualFold(own, ".md") {
		stem, ext = strings.TrimSuffix(stem, own), own
	}
	placed, err = t.create(folder, stem, ext, func(path string) (err error) {
		file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		return err
	})
	return file, placed, err
}

// create numbers a name that is taken, also on a disk that ignores letter case.
func (t *tree) create(folder, stem, ext string, create func(path string) error) (string, error) {
	key := strings.ToLower(path.Join(folder, stem+ext))
	for {
		t.numbers[key]++
		name := path.Join(folder, stem+ext)
		if n := t.numbers[key]; n > 1 {
			name = path.Join(folder, fmt.Sprintf("%s~%d%s", stem, n, ext))
		}
		if err := create(filepath.Join(t.root, filepath.FromSlash(name))); !errors.Is(err, fs.ErrExist) {
			return name, err
		}
	}
}

// safeName returns a name that every system takes, and that ingest does not pass over as hidden.
func safeName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, source.Label(name))
	const longest = 230 // most file systems allow 255 bytes
	name = strings.ToValidUTF8(name[:min(len(name), longest)], "")
	if strings.HasSuffix(name, ".") || strings.HasSuffix(name, " ") {
		name += "_"
	}
	if name == "" || source.IsHidden(name) || !filepath.IsLocal(name) { // such as NUL on Windows
		name = "_" + name
	}
	return name
}
