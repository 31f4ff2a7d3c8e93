package ingest

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"judou/index"
	"judou/ingest/wordlist"
	"judou/internal/message"
	"judou/internal/scratch"
	"judou/internal/source"
)

// An Upload (not promised) holds files that came as names and contents, with no path to find
// them by. They lie end to end in one temporary file, which never outlives the process.
// The zero value is empty.
type Upload struct {
	spool  *os.File
	size   int64
	buffer []byte
	files  []*sentFile
}

type sentFile struct {
	name         string // with slashes, from the folder that was sent
	spool        *os.File
	offset, size int64
	hash         index.Hash
}

const maxSentNameBytes = 1024

// Add reads one file, such as "news/2019/a.txt". As in a folder on disk, hidden names are passed over,
// and any name that a disk can hold is taken.
func (u *Upload) Add(name string, content io.Reader) (err error) {
	name = source.Label(name)
	parts := strings.Split(name, "/")
	switch {
	case len(name) > maxSentNameBytes:
		return message.BadRequest("%.40s…: a file's name has at most %d bytes", name, maxSentNameBytes)
	case !fs.ValidPath(name) || strings.Trim(parts[0], ". ") == "" || strings.Contains(name, "\x00"):
		return message.BadRequest("%q cannot name a file: use a plain name or a relative one, such as news/a.txt", name)
	case slices.ContainsFunc(parts[1:], source.IsHidden):
		return nil
	}
	if u.spool == nil {
		if u.spool, err = scratch.New(); err != nil {
			return noRoom(err)
		}
		u.buffer = make([]byte, 128<<10)
	}
	hasher := xxh3.New()
	size, err := io.CopyBuffer(io.MultiWriter(io.NewOffsetWriter(u.spool, u.size), hasher), content, u.buffer)
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == u.spool.Name() {
		return noRoom(failed)
	} else if err != nil {
		return err
	}
	u.files = append(u.files, &sentFile{name, u.spool, u.size, size, hasher.Sum128().Bytes()})
	u.size += size
	return nil
}

func noRoom(err error) error {
	return message.Errorf("the files could not be kept in the system's temporary folder: %w", source.Reason(err))
}

// Close deletes the files.
func (u *Upload) Close() {
	if u.spool != nil {
		_ = u.spool.Close() // nothing in it is wanted
	}
}

// ReadLexicon reads the files as word lists, into one lexicon.
func (u *Upload) ReadLexicon(ctx context.Context, options wordlist.Options) (*index.Lexicon, []ListAccount, error) {
	var names []string
	for _, f := range u.files {
		names = append(names, f.name)
	}
	if len(names) == 0 {
		return nil, nil, noFiles()
	}
	return readLexicon(names, func(i int, add func(wordlist.Entry)) (wordlist.Account, error) {
		return wordlist.Read(ctx, u.files[i].open(), names[i], options, add)
	})
}

func noFiles() error { return message.BadRequest("no file was sent") }

// top returns the folder that the file came in, or else its name.
func (f *sentFile) top() string {
	top, _, _ := strings.Cut(f.name, "/")
	return top
}

// label returns the file's name under that folder.
func (f *sentFile) label() string { return strings.TrimPrefix(f.name, f.top()+"/") }

func (f *sentFile) inFolder() bool { return strings.Contains(f.name, "/") }

func compareSent(a, b *sentFile) int {
	return cmp.Or(cmp.Compare(a.top(), b.top()), cmp.Compare(a.name, b.name))
}

// An openFile is what the readers need of a file. [os.File] is one.
type openFile interface {
	fs.File
	io.ReaderAt
}

// isUploaded tells an uploaded file from a stream, whose copy has a path.
func (f *found) isUploaded() bool { return f.sent != nil && f.Path == "" }

func (f *sentFile) open() openFile {
	return section{io.NewSectionReader(f.spool, f.offset, f.size), f.spool}
}

// A section is one sent file in the spool.
type section struct {
	*io.SectionReader
	spool *os.File
}

func (section) Close() error { return nil }

func (s section) Stat() (fs.FileInfo, error) {
	info, err := s.spool.Stat()
	return sectionInfo{info, s.Size()}, err
}

type sectionInfo struct {
	fs.FileInfo
	size int64
}

func (i sectionInfo) Size() int64 { return i.size }
