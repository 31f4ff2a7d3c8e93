package word

import (
	"bytes"
	_ "embed"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"judou/internal/blob"
	"judou/internal/message"
	"judou/internal/modelfile"
)

// A Model cuts and tags. It never changes, and is safe for concurrent use.
type Model struct {
	parts
	file []byte
}

// parts are the contents of a model's file. Each array is stored as its length in
// bytes and then its memory, little-endian, so that a file is used in place.
type parts struct {
	alphabet *alphabet
	table
	cutWeights   *cutWeights
	adaptWeights *adaptWeights
	tags         []string // those of the most words first
	effects      *[maxTags + 1]effect
	choices      []choices // the first is for rare words
	tagWeights   *tagWeights
	dictionary   dictionary
}

var format = modelfile.Format[*parts]{
	Kind: "words", Version: 1, Name: "word model",
	Hint:   message.Errorf("{op segment train} makes one"),
	Encode: (*parts).encode, Decode: decode,
}

func (p *parts) encode(w *modelfile.Writer) {
	w.Bytes(blob.Raw(p.alphabet[:]))
	w.Bytes(blob.Raw(p.pilots))
	w.Bytes(blob.Raw(p.entries))
	w.Bytes(blob.Raw(p.prefixes[:]))
	w.Bytes(blob.Raw(p.cutWeights[:]))
	w.Bytes(blob.Raw(p.adaptWeights[:]))
	w.Strings(p.tags)
	if len(p.tags) > 0 {
		w.Bytes(blob.Raw(p.effects[:]))
		w.Bytes(blob.Raw(p.choices))
		w.Bytes(blob.Raw(p.tagWeights[:]))
	}
	w.Bytes(blob.Raw(p.dictionary.text))
	w.Bytes(blob.Raw(p.dictionary.starts))
	w.Bytes(p.dictionary.tags)
}

func readList[T any](r *modelfile.Reader) []T { return blob.View[T](r.Bytes()) }

func readArray[A any](r *modelfile.Reader) *A {
	if list := readList[A](r); r.Require(len(list) == 1) {
		return &list[0]
	}
	return nil
}

func decode(r *modelfile.Reader) *parts {
	p := &parts{alphabet: readArray[alphabet](r)}
	p.table = table{readList[uint16](r), readList[entry](r), readArray[prefixSet](r)}
	p.cutWeights, p.adaptWeights = readArray[cutWeights](r), readArray[adaptWeights](r)
	p.tags = r.Strings(maxTags)
	unknownTag := func(tag uint8) bool { return int(tag) >= len(p.tags) }
	if len(p.tags) > 0 {
		p.effects, p.choices, p.tagWeights = readArray[[maxTags + 1]effect](r), readList[choices](r), readArray[tagWeights](r)
		r.Require(len(p.choices) > 0)
	}
	for _, c := range p.choices {
		r.Require(int(c.n) <= len(c.tags) && slices.IsSorted(c.tags[:c.n]) && !slices.ContainsFunc(c.tags[:], unknownTag))
	}
	p.dictionary = dictionary{text: readList[uint16](r), starts: readList[uint32](r), tags: r.Bytes()}
	r.Require(!slices.ContainsFunc(p.dictionary.tags, func(tag uint8) bool { return tag > 0 && unknownTag(tag-1) }))
	r.Require(len(p.pilots) > 0 && len(p.entries) > 1 && p.dictionary.index())
	return p
}

// model returns the model of these parts. It shares no memory with them, since
// they may lie in a mapped file.
func (p *parts) model() (*Model, error) {
	var file bytes.Buffer
	if _, err := format.Write(&file, p); err != nil {
		return nil, err
	}
	return ModelFromBytes(file.Bytes())
}

//go:embed builtin.model
var builtinFile []byte

// Builtin returns the built-in model, which follows the Chinese Treebank's standard.
func Builtin() *Model { return builtin() }

var builtin = sync.OnceValue(func() *Model {
	m, err := ModelFromBytes(builtinFile)
	if err != nil {
		panic(err)
	}
	return m
})

// ReadModel reads a model's file. Its errors do not name the file.
func ReadModel(r io.Reader) (*Model, error) {
	p, err := format.Read(r)
	if err != nil {
		return nil, err
	}
	return p.model()
}

// ModelFromBytes is like ReadModel, but uses the file in place. The bytes must not
// change or be unmapped while the model is in use.
func ModelFromBytes(file []byte) (*Model, error) {
	p, err := format.FromFile(file)
	if err != nil {
		return nil, err
	}
	return &Model{*p, file}, nil
}

// Bytes returns the model's file, which the caller must not change.
func (m *Model) Bytes() []byte { return m.file }

// WriteTo writes the model's file.
func (m *Model) WriteTo(w io.Writer) (int64, error) {
	n, err := w.Write(m.file)
	return int64(n), err
}

// Name returns twelve hexadecimal digits that depend only on the model's file.
func (m *Model) Name() string { return fmt.Sprintf("%012x", xxh3.Hash(m.file)>>16) }

// Tags returns the model's tags, of which there are at most 255. There are none if
// it was trained without tags. The caller must not change the list.
func (m *Model) Tags() []string { return m.tags }
