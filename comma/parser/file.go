package parser

// A model file's body holds, as package wire writes them: the dictionary, the
// word and character vectors, the two vocabularies, the labels, the segmenter's
// weights, the number of networks, and each network's weights. No matrix states
// its size, which follows from the lists before it.

import (
	"io"

	"judou/comma/internal/wire"
	"judou/comma/parser/internal/segment"
)

var modelFile = wire.File{Kind: "parser", Version: 1, Hint: "make one with judou parse train"}

// WriteTo writes the model file.
func (m *Model) WriteTo(w io.Writer) (int64, error) { return modelFile.Write(w, m.encode()) }

// Read reads a model file. Its errors do not name the file.
func Read(r io.Reader) (m *Model, err error) {
	err = modelFile.Read(r, func(body []byte) (err error) {
		m, err = decodeModel(body)
		return err
	})
	return m, err
}

func (m *Model) encode() []byte {
	var w wire.Writer
	m.reader.write(&w)
	m.grammar.write(&w)
	m.segmenter.Write(&w)
	w.Int(len(m.networks))
	for _, n := range m.networks {
		for _, p := range n.params() {
			w.Matrix(p.Matrix)
		}
	}
	return w.Data
}

func decodeModel(body []byte) (*Model, error) {
	r := &wire.Reader{Data: body}
	m := &Model{reader: readReader(r), grammar: readGrammar(r)}
	m.segmenter = segment.Read(r, m.reader.background.dictionary)
	for count := r.Int(MaxNetworks); len(m.networks) < count && r.Err == nil; {
		n := newNetwork(m.reader, m.grammar)
		for _, p := range n.params() {
			r.Matrix(p.Matrix)
		}
		m.networks = append(m.networks, n)
	}
	if !r.Require(len(m.networks) > 0 && len(r.Data) == 0) {
		return nil, r.Err
	}
	return m, nil
}
