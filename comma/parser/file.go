package parser

import (
	"io"
	"slices"
	"strings"

	"judou/comma/internal/lexicon"
	"judou/internal/dictionary"
	"judou/internal/message"
	"judou/internal/modelfile"
)

var modelFile = modelfile.Format[*Model]{
	Kind: "parser", Version: 2, Compressed: true, Name: "parser model", Hint: message.Note("make one with {op parse train}"),
	Encode: (*Model).encode, Decode: decoder(readWordModel),
	Older: map[byte]func(*modelfile.Reader) *Model{1: decoder(readSegmenter)},
}

// WriteTo writes the model file.
func (m *Model) WriteTo(w io.Writer) (int64, error) {
	format := modelFile
	if _, ok := m.segmenter.(wordModel); !ok {
		format.Version = 1
	}
	return format.Write(w, m)
}

// Read reads a model file. Its errors do not name the file.
func Read(r io.Reader) (*Model, error) { return modelFile.Read(r) }

// encode writes no matrix's size, which follows from the lists before it.
func (m *Model) encode(w *modelfile.Writer) {
	b := m.tokenizer.background
	b.dictionary.Write(w)
	b.words.Write(w)
	b.characters.Write(w)
	for _, v := range []dictionary.Vocabulary{m.tokenizer.words, m.tokenizer.characters, m.grammar.phrases, m.grammar.leaves} {
		w.Strings(v.Keys)
	}
	m.segmenter.Write(w)
	w.Int(len(m.networks))
	for _, n := range m.networks {
		for _, p := range n.params() {
			w.Matrix(p.Matrix)
		}
	}
}

func decoder(read segmenterReader) func(*modelfile.Reader) *Model {
	return func(r *modelfile.Reader) *Model { return decodeModel(r, read) }
}

func decodeModel(r *modelfile.Reader, readSegmenter segmenterReader) *Model {
	b := &Background{lexicon.ReadDictionary(r), lexicon.ReadVectors(r), lexicon.ReadVectors(r)}
	m := &Model{tokenizer: &tokenizer{b, dictionary.NewVocabulary(r.Strings(maxVocabulary)), dictionary.NewVocabulary(r.Strings(maxVocabulary))}}
	phrases, leaves := r.Strings(maxPhraseLabels), r.Strings(maxLeafLabels)
	tooLong := func(label string) bool { return strings.Count(label, chainSeparator) >= maxChain }
	if !r.Require(len(phrases) > 0 && len(leaves) > 0 && !slices.ContainsFunc(slices.Concat(phrases, leaves), tooLong)) {
		return nil
	}
	m.grammar, m.segmenter = newGrammar(phrases, leaves), readSegmenter(r, b.dictionary)
	count := r.Int(MaxNetworks)
	for r.Require(count > 0) && len(m.networks) < count {
		n := newNetwork(m.tokenizer, m.grammar)
		for _, p := range n.params() {
			r.Matrix(p.Matrix)
		}
		m.networks = append(m.networks, n)
	}
	return m
}
