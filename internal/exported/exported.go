// Package exported describes the files that export writes into a folder, so that
// ingest gives back the same documents: their names, metadata and words.
//
// The folder of each collection has two hidden files. The list is JSON Lines: the
// collection's name, then one [Document] a line. The words file holds the passages of
// the documents that have words, in msgpack, at the places that the list gives.
package exported

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/zeebo/xxh3"

	"judou/internal/blob"
	"judou/internal/message"
	"judou/internal/passage"
)

const listName, wordsName = ".judou-documents", ".judou-words"

type header struct{ Collection string }

// A Document is one exported file.
type Document struct {
	File             string // under the collection's folder, with slashes
	Hash             Hash   // of the file's bytes
	Label            string // the document's name, after its collection
	SuffixLen        int    `json:",omitzero"` // of the member and record in that
	Order            int    `json:",omitzero"`
	Format, Encoding string
	Meta             map[string]string `json:",omitzero"`
	Tokens           bool              `json:",omitzero"` // whether the file is written as word/tag
	Words            []Extent          `json:",omitzero"`

	folder string
}

// A Hash is the XXH3-128 of some bytes.
type Hash = [16]byte

// An Extent is where one passage lies in the words file.
type Extent struct {
	Offset, Length int64
	Hash           uint64
}

// A Writer writes the two files of one collection.
type Writer struct {
	files      [2]*os.File
	list       *bufio.Writer
	wordsBytes int64
}

// NewWriter starts the files in a collection's folder.
func NewWriter(folder, collection string) (_ *Writer, err error) {
	w := new(Writer)
	for i, name := range []string{listName, wordsName} {
		if w.files[i], err = os.Create(filepath.Join(folder, name)); err != nil {
			_ = w.files[0].Close()
			return nil, err
		}
	}
	w.list = bufio.NewWriter(w.files[0])
	return w, json.NewEncoder(w.list).Encode(header{collection})
}

// AddWords stores a passage with its annotation. Its lines will count from the top of its file.
func (w *Writer) AddWords(p passage.Passage) (Extent, error) {
	p.Anchors = nil
	data, err := blob.Encode(p)
	if err != nil {
		return Extent{}, err
	}
	at := Extent{w.wordsBytes, int64(len(data)), xxh3.Hash(data)}
	w.wordsBytes += at.Length
	_, err = w.files[1].Write(data)
	return at, err
}

// Add lists a document.
func (w *Writer) Add(d *Document) error { return json.NewEncoder(w.list).Encode(d) }

// Close finishes both files.
func (w *Writer) Close() error {
	err := cmp.Or(w.list.Flush(), w.files[0].Close(), w.files[1].Close())
	if err == nil && w.wordsBytes == 0 {
		err = os.Remove(w.files[1].Name())
	}
	return err
}

// A List is the folder into which export wrote one collection.
type List struct {
	Folder, Collection string

	documents map[string]*Document // by file
	err       error
}

// A Finder finds lists, and reads each once. Its zero value is ready for use.
type Finder struct{ lists map[string]*List }

// Around returns the list of the nearest folder around a file that has one, or nil.
func (f *Finder) Around(file string) *List {
	key, _ := filepath.Split(file) // which is quicker than Dir
	list, known := f.lists[key]
	if known {
		return list
	}
	folder := filepath.Dir(file)
	if folder == file {
		return nil
	}
	list = readList(folder)
	if list == nil {
		list = f.Around(folder)
	}
	if f.lists == nil {
		f.lists = map[string]*List{}
	}
	f.lists[key] = list
	return list
}

func readList(folder string) *List {
	file, err := os.Open(filepath.Join(folder, listName))
	if err != nil {
		return nil
	}
	defer file.Close()
	var h header
	decoder, documents := json.NewDecoder(file), map[string]*Document{}
	err = decoder.Decode(&h)
	for err == nil && decoder.More() {
		d := &Document{folder: folder}
		err = decoder.Decode(d)
		if err == nil && (d.SuffixLen < 0 || d.SuffixLen >= len(d.Label) || h.Collection == "" || strings.ContainsAny(h.Collection, `/\`)) {
			err = errors.New("a document has no name")
		}
		documents[d.File] = d
	}
	if err != nil {
		err = message.Errorf("%s:%d: %w; delete this list to read the files without their names and metadata", file.Name(), len(documents)+1, err)
	}
	return &List{folder, h.Collection, documents, err}
}

// Document returns the document that was written to a file in the list's folder, or nil. l may be nil.
func (l *List) Document(file string) (*Document, error) {
	if l == nil {
		return nil, nil
	}
	name, _ := filepath.Rel(l.Folder, file)
	return l.documents[filepath.ToSlash(name)], l.err
}

// Passages gives the document's text to add, exactly as it was stored. text is its file, unchanged.
func (d *Document) Passages(text io.Reader, add func(passage.Passage) error) error {
	line := 1
	number := func(p passage.Passage) error {
		p.Anchors = []passage.Anchor{{Line: line, Column: 1}}
		line += bytes.Count(p.Text, []byte("\n"))
		return add(p)
	}
	if len(d.Words) > 0 {
		return d.storedPassages(number)
	}
	const passageBytes = 256 << 10
	var lines []byte
	for reader := bufio.NewReader(text); ; {
		piece, err := reader.ReadSlice('\n')
		lines = append(lines, piece...)
		switch {
		case errors.Is(err, io.EOF) && len(lines) > 0:
			return number(passage.Passage{Text: lines})
		case errors.Is(err, io.EOF):
			return nil
		case err == nil && len(lines) >= passageBytes:
			err, lines = number(passage.Passage{Text: lines}), lines[:0]
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

func (d *Document) storedPassages(add func(passage.Passage) error) error {
	words, err := os.Open(filepath.Join(d.folder, wordsName))
	if err != nil {
		return message.Errorf("its words are in %s: %w", wordsName, errors.Unwrap(err))
	}
	defer words.Close()
	for _, at := range d.Words {
		data, err := io.ReadAll(io.NewSectionReader(words, at.Offset, at.Length))
		if err != nil {
			return err
		}
		var p passage.Passage
		if xxh3.Hash(data) != at.Hash || msgpack.Unmarshal(data, &p) != nil {
			return message.Errorf("its words in %s are damaged", wordsName)
		}
		if err := add(p); err != nil {
			return err
		}
	}
	return nil
}
