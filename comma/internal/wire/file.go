package wire

// A model file is:
//
//	"judou KIND\n"
//	version          1 byte
//	body             one Zstandard frame, of values that a Writer wrote
//	CRC-32C          4 bytes, little-endian, of all before it

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/zstd"
)

const maxFileSize = 256 << 20 // of the file, and of its body unpacked

// A File is a kind of model file.
type File struct {
	Kind    string
	Version byte
	Hint    string // how to get such a file
}

func (f File) magic() []byte { return []byte("judou " + f.Kind + "\n") }

func checksum(b []byte) uint32 { return crc32.Checksum(b, crc32.MakeTable(crc32.Castagnoli)) }

// Write writes a file with this body.
func (f File) Write(w io.Writer, body []byte) (int64, error) {
	z, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBetterCompression), zstd.WithAllLitEntropyCompression(true), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return 0, err
	}
	defer z.Close()
	file := z.EncodeAll(body, append(f.magic(), f.Version))
	n, err := w.Write(binary.LittleEndian.AppendUint32(file, checksum(file)))
	return int64(n), err
}

// Read gives a file's body to decode. Its errors do not name the file.
func (f File) Read(r io.Reader, decode func(body []byte) error) error {
	head := make([]byte, len(f.magic())+1)
	if _, err := io.ReadFull(r, head); err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return err
	}
	if !bytes.HasPrefix(head, f.magic()) {
		return fmt.Errorf("not a %s model; %s", f.Kind, f.Hint)
	}
	if v := head[len(head)-1]; v != f.Version {
		return fmt.Errorf("the %s model has format %d, and this judou reads format %d; train it again", f.Kind, v, f.Version)
	}
	file := bytes.NewBuffer(head)
	if _, err := file.ReadFrom(io.LimitReader(r, maxFileSize)); err != nil {
		return err
	}
	body, err := unpack(file.Bytes(), len(head))
	if err == nil {
		err = decode(body)
	}
	if err != nil {
		return fmt.Errorf("the %s model is damaged: %w; copy or train it again", f.Kind, err)
	}
	return nil
}

func unpack(file []byte, start int) ([]byte, error) {
	end := len(file) - 4
	if end < start || checksum(file[:end]) != binary.LittleEndian.Uint32(file[end:]) {
		return nil, errors.New("its checksum is wrong")
	}
	z, err := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxFileSize), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer z.Close()
	return z.DecodeAll(file[start:end], nil)
}
