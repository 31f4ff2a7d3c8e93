package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"judou/internal/message"
)

// A sizeLimit counts the bytes that come out of each layer of one file. Layer 0 is
// the file itself.
type sizeLimit struct {
	ctx   context.Context
	bytes [maxLayers + 1]int64
}

func (m *sizeLimit) check(size int64) error {
	if size > freeExpansion+maxExpansion*m.bytes[0] {
		return message.Errorf("expands %w of %d MiB plus %d times its size; if you trust it, unpack it first",
			errLimit, freeExpansion>>20, maxExpansion)
	}
	return m.ctx.Err()
}

// startSize is how much of a layer shows what it holds.
const startSize = 512

// A layer is the content of a file, a member or a compressed stream. Unless it
// is live, its reads are short only at the end.
type layer struct {
	*sizeLimit
	depth  int
	kind   string // of the container that it comes out of
	source io.Reader
	start  []byte // its first bytes, where still unread
	err    error
	live   bool
}

// open reads the first bytes of a layer.
func (m *sizeLimit) open(r io.Reader, kind string, depth int) (*layer, error) {
	if depth > maxLayers {
		return nil, message.Errorf("archives and compression are nested %w of %d layers; unpack it first", errLimit, maxLayers)
	}
	l := &layer{sizeLimit: m, depth: depth, kind: kind, source: r}
	_, l.live = r.(*pipe)
	start, n := make([]byte, startSize), 0
	// No container has a line end in the bytes that identify it.
	for n < startSize && l.err == nil && (!l.live || bytes.IndexByte(start[:n], '\n') < 0) {
		n += l.readSource(start[n:])
	}
	l.start = start[:n]
	if l.err != nil && !errors.Is(l.err, io.EOF) {
		return nil, l.err
	}
	return l, nil
}

// has reports whether some bytes stand at an offset of the layer's start.
func (l *layer) has(at int, magic string) bool {
	return len(l.start) >= at+len(magic) && string(l.start[at:at+len(magic)]) == magic
}

func (l *layer) startsWith(magics ...string) bool {
	return slices.ContainsFunc(magics, func(magic string) bool { return l.has(0, magic) })
}

func (l *layer) Read(p []byte) (int, error) {
	n := copy(p, l.start)
	l.start = l.start[n:]
	for n < len(p) && l.err == nil && (n == 0 || !l.live) {
		n += l.readSource(p[n:])
	}
	if len(l.start) > 0 {
		return n, nil
	}
	return n, l.err
}

func (l *layer) readSource(p []byte) int {
	n, err := l.source.Read(p)
	l.bytes[l.depth] += int64(n)
	l.err = cmp.Or(l.check(l.bytes[l.depth]), damaged(l.kind, err))
	return n
}
