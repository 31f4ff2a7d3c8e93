package ingest

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"judou/index"
)

// A stamp shows, without reading a file, that it has not changed. The change
// time catches an edit that keeps the size and puts the modification time back.
type stamp struct {
	Size              int64
	Modified, Changed int64 // in nanoseconds
	Settled           bool  // false if a later edit could still get the same times
}

func stampOf(path string, info fs.FileInfo, now time.Time) stamp {
	s := stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Changed: changeTime(path, info)}
	tick := 20 * time.Millisecond
	if s.Changed%int64(time.Second) == 0 {
		tick = 2 * time.Second // FAT and other coarse clocks
	}
	s.Settled = now.UnixNano()-s.Changed > int64(tick)
	return s
}

func (s stamp) vouchesFor(current stamp) bool {
	current.Settled = true
	return s == current
}

var hashBuffers = sync.Pool{New: func() any { return new([128 << 10]byte) }}

func hashFile(ctx context.Context, path string) (index.Hash, error) {
	f, err := os.Open(path)
	if err != nil {
		return index.Hash{}, err
	}
	defer f.Close()
	return (&hashingFile{ctx: ctx, file: f}).sum()
}

// A hashingFile hashes a file as a reader goes through it.
type hashingFile struct {
	ctx     context.Context
	file    openFile
	hasher  xxh3.Hasher
	advance func(n int)
}

func (h *hashingFile) Read(p []byte) (int, error) {
	if err := h.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := h.file.Read(p)
	_, _ = h.hasher.Write(p[:n]) // cannot fail
	if h.advance != nil {
		h.advance(n)
	}
	return n, err
}

// ReadAt and Stat let an archive be read out of order. sum hashes the rest.
func (h *hashingFile) ReadAt(p []byte, offset int64) (int, error) { return h.file.ReadAt(p, offset) }
func (h *hashingFile) Stat() (fs.FileInfo, error)                 { return h.file.Stat() }

func (h *hashingFile) sum() (index.Hash, error) {
	buf := hashBuffers.Get().(*[128 << 10]byte)
	defer hashBuffers.Put(buf)
	for {
		if _, err := h.Read(buf[:]); errors.Is(err, io.EOF) {
			return h.hasher.Sum128().Bytes(), nil
		} else if err != nil {
			return index.Hash{}, err
		}
	}
}
