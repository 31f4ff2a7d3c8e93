package source

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/bzip2"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"judou/internal/message"
)

// Limits on containers. Text compresses about threefold, and the most regular
// annotation about thirtyfold.
const (
	maxLayers    = 8 // of compression and archives around a file
	maxExpansion = 100
	maxWindow    = 256 << 20 // the text that a decompressor holds
)

// freeExpansion is how much any file may expand to. Tests lower it.
var freeExpansion int64 = 256 << 20

// errLimit marks the errors that are no sign of damaged data.
var errLimit = errors.New("past the limit")

// Valid compression that is not read.
var (
	errWindow = message.Errorf("its compression needs memory %w of %d MiB; unpack it first", errLimit, maxWindow>>20)
	errFilter = errors.New("its xz compression has a rare filter; unpack it first")
)

// errDamaged replaces what decompressors report, which includes io.EOF in disguise.
var errDamaged = errors.New("data is damaged or cut short")

// damaged explains an error met while taking apart a container of some kind.
func damaged(kind string, err error) error {
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return errWindow
	}
	if errors.Is(err, zstd.ErrUnknownDictionary) {
		return message.Errorf("its zstd compression needs a dictionary; unpack it first")
	}
	if err != nil && strings.HasSuffix(err.Error(), "xz: unsupported filter count") { // the library has no value for it
		return errFilter
	}
	//nolint:errorlint // only a bare io.EOF is an orderly end
	if err == nil || err == io.EOF || kind == "" || errors.Is(err, errLimit) || errors.Is(err, errDamaged) ||
		errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return message.Errorf("the %s %w (%s); fetch the file again", kind, errDamaged, errors.New(err.Error()))
}

// decompressed returns what is inside any compression around l.
func (l *layer) decompressed() (*layer, error) {
	var (
		kind string
		r    io.Reader
		err  error
	)
	switch {
	case l.has(0, "\x1F\x8B\x08"):
		kind = "gzip"
		r, err = newGzipReader(l)
	case l.has(0, "\x28\xB5\x2F\xFD"), l.has(1, "\x2A\x4D\x18") && l.start[0]>>4 == 5: // a frame, or a skippable one
		kind = "zstd" // at a concurrency of 1 it starts no goroutine, and needs no Close
		r, err = zstd.NewReader(l, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	case l.has(0, "\xFD7zXZ\x00"):
		kind = "xz"
		r, err = newXZReader(l)
	case l.has(0, "BZh") && (l.has(4, "1AY&SY") || l.has(4, "\x17rE8P")):
		kind, r = "bzip2", bzip2.NewReader(l)
	default:
		return l, nil
	}
	if err != nil {
		return nil, damaged(kind, message.Errorf("header: %w", err))
	}
	inner, err := l.open(r, kind, l.depth+1)
	if err != nil {
		return nil, err
	}
	return inner.decompressed()
}

// A gzipReader allows the zeros with which tar and tapes pad a stream.
type gzipReader struct {
	*gzip.Reader
	source *bufio.Reader
}

func newGzipReader(r io.Reader) (gzipReader, error) {
	source := bufio.NewReader(r)
	content, err := gzip.NewReader(source)
	return gzipReader{content, source}, err
}

func (g gzipReader) Read(p []byte) (int, error) {
	g.Multistream(false)
	n, err := g.Reader.Read(p)
	if !errors.Is(err, io.EOF) {
		return n, err
	}
	for {
		b, err := g.source.ReadByte()
		if err != nil {
			return n, err
		}
		if b != 0 {
			return n, cmp.Or(g.source.UnreadByte(), g.Reset(g.source))
		}
	}
}

// An xzReader insists on the footer that ends a stream. The library takes a file
// cut between two blocks for a whole one.
type xzReader struct {
	*xz.Reader
	end *lastBytes
}

// lastBytes remembers how its reader's bytes end, before any padding.
type lastBytes struct {
	io.Reader
	last [2]byte
}

func newXZReader(r io.Reader) (xzReader, error) {
	end := &lastBytes{Reader: r}
	content, err := xz.NewReader(bufio.NewReader(end))
	return xzReader{content, end}, err
}

func (x xzReader) Read(p []byte) (int, error) {
	n, err := x.Reader.Read(p)
	if errors.Is(err, io.EOF) && string(x.end.last[:]) != "YZ" {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

func (l *lastBytes) Read(p []byte) (int, error) {
	n, err := l.Reader.Read(p)
	data := bytes.TrimRight(p[:n], "\x00")
	for _, b := range data[max(0, len(data)-2):] {
		l.last = [2]byte{l.last[1], b}
	}
	return n, err
}
