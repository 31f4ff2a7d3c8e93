package counting

import (
	"os"
	"sync"
	"sync/atomic"

	"judou/internal/message"
	"judou/internal/scratch"
)

// A spill is a temporary file, made on first use, that any goroutine can append to.
type spill struct {
	once sync.Once
	file *os.File
	err  error
	end  atomic.Int64
}

// An extent is a range of bytes in a spill.
type extent struct{ offset, size int64 }

func (s *spill) write(data []byte) (extent, error) {
	s.once.Do(func() { s.file, s.err = scratch.New() })
	size := int64(len(data))
	at, err := extent{s.end.Add(size) - size, size}, s.err
	if err == nil {
		_, err = s.file.WriteAt(data, at.offset)
	}
	if err != nil {
		return at, message.Errorf("the job needs more than its memory, and its temporary file failed (TMPDIR names its folder): %w", err)
	}
	return at, nil
}

func (s *spill) read(data []byte, at extent) error {
	_, err := s.file.ReadAt(data, at.offset)
	return err
}

func (s *spill) close() {
	if s.file != nil {
		_ = s.file.Close() // nobody needs its content
		s.file = nil
	}
}
