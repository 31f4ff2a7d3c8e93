package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/ulikunitz/xz"
)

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
