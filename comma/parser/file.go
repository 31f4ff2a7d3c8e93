package parser

// A model file is:
//
//	"judou parser\n"   13 bytes
//	version            1 byte
//	body               one Zstandard frame
//	CRC-32C            4 bytes, little-endian, of all before it
//
// The body holds, as package wire writes them: the dictionary, the word and
// character vectors, the two vocabularies, the labels, the segmenter's weights,
// the number of networks, and each network's weights. No matrix states its
// size, which follows from the lists before it.

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/zstd"

	"judou/comma/parser/internal/segment"
	"judou/comma/parser/internal/wire"
)

const (
	magic       = "judou parser\n"
	version     = 1
	maxFileSize = 256 << 20 // of the file, and of its body unpacked
)

func checksum(b []byte) uint32 { return crc32.Checksum(b, crc32.MakeTable(crc32.Castagnoli)) }

// WriteTo writes the model file.
func (m *Model) WriteTo(w io.Writer) (int64, error) {
	file, err := pack(m.encode())
	if err != nil {
		return 0, err
	}
	n, err := w.Write(file)
	return int64(n), err
}

func pack(body []byte) ([]byte, error) {
	z, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBetterCompression), zstd.WithAllLitEntropyCompression(true), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer z.Close()
	file := z.EncodeAll(body, append([]byte(magic), version))
	return binary.LittleEndian.AppendUint32(file, checksum(file)), nil
}

// Read reads a model file. Its errors do not name the file.
func Read(r io.Reader) (*Model, error) {
	head := make([]byte, len(magic)+1)
	if _, err := io.ReadFull(r, head); err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, err
	}
	if !bytes.HasPrefix(head, []byte(magic)) {
		return nil, errors.New("not a parser model; make one with judou parse train")
	}
	if v := head[len(magic)]; v != version {
		return nil, fmt.Errorf("the parser model has format %d, and this judou reads format %d; train it again", v, version)
	}
	file, err := io.ReadAll(io.MultiReader(bytes.NewReader(head), io.LimitReader(r, maxFileSize)))
	if err != nil {
		return nil, err
	}
	m, err := unpack(file)
	if err != nil {
		return nil, fmt.Errorf("the parser model is damaged: %w; copy or train it again", err)
	}
	return m, nil
}

func unpack(file []byte) (*Model, error) {
	end := len(file) - 4
	if end <= len(magic) || checksum(file[:end]) != binary.LittleEndian.Uint32(file[end:]) {
		return nil, errors.New("its checksum is wrong")
	}
	z, err := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxFileSize), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer z.Close()
	body, err := z.DecodeAll(file[len(magic)+1:end], nil)
	if err != nil {
		return nil, err
	}
	return decodeModel(body)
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
