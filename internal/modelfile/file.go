// Package modelfile is the container of every model. A file is:
//
//	"judou KIND\n"
//	version          1 byte
//	body             values from a [Writer]; for some kinds, in one Zstandard frame
//	CRC-32C          4 bytes, little-endian, of all before it
//
// Weights mean nothing without the features that they were trained on, so a
// kind's version also changes whenever one of its features does.
package modelfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/zstd"

	"judou/internal/message"
)

const (
	maxFileSize     = 1 << 30
	maxUnpackedSize = 256 << 20
)

// A Format is one kind of file, which holds a model of type M.
type Format[M any] struct {
	Kind       string
	Version    byte
	Compressed bool
	Name       string // for errors, such as "parser model"
	Hint       error  // how to get such a file
	Encode     func(M, *Writer)
	Decode     func(*Reader) M          // its result is dropped if the Reader fails
	Older      map[byte]func(*Reader) M // the decoders of earlier versions
}

func (f Format[M]) magic() []byte { return []byte("judou " + f.Kind + "\n") }

func checksum(b []byte) uint32 { return crc32.Checksum(b, crc32.MakeTable(crc32.Castagnoli)) }

// Body returns the model's values, uncompressed.
func (f Format[M]) Body(model M) []byte {
	var w Writer
	f.Encode(model, &w)
	return w.data
}

// FromBody is the inverse of Body.
func (f Format[M]) FromBody(body []byte) (none M, err error) {
	r := &Reader{data: body}
	model := f.Decode(r)
	if !r.Require(r.Len() == 0) {
		return none, f.damaged()
	}
	return model, nil
}

func (f Format[M]) damaged() error {
	return message.Errorf("the %s is damaged or cut short; copy or train it again", f.Name)
}

// Write writes a model's file.
func (f Format[M]) Write(w io.Writer, model M) (int64, error) {
	body := f.Body(model)
	if f.Compressed {
		z, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBetterCompression), zstd.WithAllLitEntropyCompression(true), zstd.WithEncoderConcurrency(1))
		if err != nil {
			return 0, err
		}
		defer z.Close()
		body = z.EncodeAll(body, nil)
	}
	file := append(append(f.magic(), f.Version), body...)
	n, err := w.Write(binary.LittleEndian.AppendUint32(file, checksum(file)))
	return int64(n), err
}

// Read reads a model's file. Its errors do not name the file.
func (f Format[M]) Read(r io.Reader) (none M, err error) {
	var buffer bytes.Buffer
	if _, err := io.CopyN(&buffer, r, int64(len(f.magic()))); err != nil && !errors.Is(err, io.EOF) {
		return none, err
	}
	if !bytes.Equal(buffer.Bytes(), f.magic()) {
		return f.FromFile(buffer.Bytes()) // which refuses it, without the rest being read
	}
	if inMemory, ok := r.(interface{ Len() int }); ok { // as the built-in models are, which must load quickly
		buffer.Grow(min(inMemory.Len(), maxFileSize) + bytes.MinRead)
	}
	if _, err := buffer.ReadFrom(io.LimitReader(r, maxFileSize)); err != nil {
		return none, err
	}
	return f.FromFile(buffer.Bytes())
}

// FromFile is like Read for a whole file in memory. Unless the format is
// compressed, the Reader's views are of the file itself.
func (f Format[M]) FromFile(file []byte) (none M, err error) {
	if !bytes.HasPrefix(file, f.magic()) {
		return none, message.Errorf("not a %s; %v", f.Name, f.Hint)
	}
	start, end := len(f.magic()), len(file)-crc32.Size
	if end <= start || checksum(file[:end]) != binary.LittleEndian.Uint32(file[end:]) {
		return none, f.damaged()
	}
	if decode, ok := f.Older[file[start]]; ok {
		f.Decode = decode
	} else if file[start] != f.Version {
		return none, message.Errorf("the %s has version %d, and this judou reads version %d; train it again", f.Name, file[start], f.Version)
	}
	body := file[start+1 : end]
	if f.Compressed {
		body, err = decompress(body)
	}
	if err != nil {
		return none, f.damaged()
	}
	return f.FromBody(body)
}

func decompress(frame []byte) ([]byte, error) {
	z, err := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxUnpackedSize), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer z.Close()
	return z.DecodeAll(frame, nil)
}
