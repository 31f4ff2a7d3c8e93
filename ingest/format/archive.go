package format

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/simplifiedchinese"
)

// A file is the one given to Read, or a member of an archive in it.
type file struct {
	name   string // for messages
	suffix string
}

// readFile takes off compression and archives, and reads the text inside.
func (j *job) readFile(f file, r io.Reader, kind string, depth int) error {
	outer, err := j.meter.open(r, kind, depth)
	if err != nil {
		return f.wrap(err)
	}
	l, err := outer.decompressed()
	switch {
	case err != nil:
		return f.wrap(err)
	case len(l.start) == 512 && string(l.start[257:262]) == "ustar" && bytes.IndexByte(l.start[:257], 0) >= 0:
		return j.readTar(f, l)
	case bytes.HasPrefix(l.start, []byte("PK\x03\x04")):
		return j.readZip(f, l)
	}
	return j.readText(f, l)
}

func (f file) wrap(err error) error { return fmt.Errorf("%s: %w", f.name, err) }

// An archive hands out the members of one tar or zip file. Their names are only
// ever labels.
type archive struct {
	*job
	file
	kind  string
	depth int
	names map[string]int // how many members have had each
	texts int
}

func (a *archive) readMember(name string, r io.Reader) error {
	if !utf8.ValidString(name) { // as Chinese Windows writes them
		name, _ = simplifiedchinese.GB18030.NewDecoder().String(name)
	}
	name = strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "./")
	if strings.HasPrefix(path.Base(name), "._") || strings.HasPrefix(name, "__MACOSX/") {
		a.skip(name, "macOS file attributes")
		return nil
	}
	unique := name
	for a.names[unique] > 0 {
		a.names[name]++
		unique = fmt.Sprintf("%s~%d", name, a.names[name])
	}
	if a.names[unique] = 1; unique != name {
		a.account.Note(Problem{File: a.name, Err: fmt.Errorf("two members are named %s; the later one is read as %s", name, unique)})
	}
	err := a.readFile(file{a.name + "!" + unique, a.suffix + "!" + unique}, r, a.kind, a.depth+1)
	if errors.Is(err, ErrNotText) {
		a.skip(unique, strings.TrimPrefix(err.Error(), a.name+"!"+unique+": "))
		return nil
	}
	a.texts++
	return err
}

func (a *archive) skip(member, why string) {
	a.account.Skip(Problem{File: a.name + "!" + member, Err: errors.New(why)})
}

func (a *archive) finish() error {
	if a.texts == 0 {
		return a.wrap(fmt.Errorf("%w: no member of the archive holds text", ErrNotText))
	}
	return nil
}

func (j *job) readTar(f file, l *layer) error {
	a := &archive{job: j, file: f, kind: "tar", depth: l.depth, names: map[string]int{}}
	members := tar.NewReader(l)
	for {
		header, err := members.Next()
		switch {
		case errors.Is(err, io.EOF):
			// A compressor's checksum comes after the archive's end.
			if _, err := io.Copy(io.Discard, l); err != nil {
				return f.wrap(err)
			}
			return a.finish()
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return f.wrap(damaged("tar", err))
		case header.Typeflag == tar.TypeLink || header.Typeflag == tar.TypeSymlink:
			a.skip(strings.ToValidUTF8(header.Name, "\uFFFD"), "a link")
		case header.Typeflag == tar.TypeReg || header.Typeflag == tar.TypeGNUSparse:
			if err := a.readMember(header.Name, members); err != nil {
				return err
			}
		}
	}
}

func (j *job) readZip(f file, l *layer) error {
	content, size, release, err := l.randomAccess()
	if err != nil {
		return f.wrap(err)
	}
	defer release()
	members, err := zip.NewReader(content, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return f.wrap(damaged("zip", err))
	}
	members.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	var declared int64
	for _, member := range members.File {
		declared += int64(min(member.UncompressedSize64, 1<<60))
		if err := j.meter.check(declared); err != nil {
			return f.wrap(err)
		}
	}
	a := &archive{job: j, file: f, kind: "zip", depth: l.depth, names: map[string]int{}}
	for _, member := range members.File {
		switch member.Name {
		case "word/document.xml":
			return a.withZipMember(member, func(r io.Reader) error { return j.readDOCX(f, r, l.depth+1) })
		case "xl/workbook.xml", "ppt/presentation.xml":
			return f.wrap(fmt.Errorf("%w: save a workbook as CSV, and slides as text", ErrNotText))
		}
	}
	for _, member := range members.File {
		if !member.Mode().IsRegular() {
			continue
		}
		if err := a.withZipMember(member, func(r io.Reader) error { return a.readMember(member.Name, r) }); err != nil {
			return err
		}
	}
	return a.finish()
}

func (a *archive) withZipMember(member *zip.File, read func(io.Reader) error) error {
	const encrypted = 1
	r, err := member.Open()
	if member.Flags&encrypted != 0 || errors.Is(err, zip.ErrAlgorithm) {
		return a.wrap(fmt.Errorf("member %q has a password or a rare compression; unpack the archive first", member.Name))
	}
	if err != nil {
		return a.wrap(damaged("zip", fmt.Errorf("member %q: %w", member.Name, err)))
	}
	defer r.Close()
	return read(r)
}

// randomAccess returns the whole layer, for zip, whose directory is at its end.
// A large one that is no file is copied to a temporary file.
func (l *layer) randomAccess() (content io.ReaderAt, size int64, release func(), err error) {
	type file interface {
		io.ReaderAt
		Stat() (os.FileInfo, error)
	}
	if f, ok := l.source.(file); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			l.bytes[0] = info.Size()
			return f, info.Size(), func() {}, nil
		}
	}
	const inMemory = 8 << 20
	start, err := io.ReadAll(io.LimitReader(l, inMemory))
	if err != nil || len(start) < inMemory {
		return bytes.NewReader(start), int64(len(start)), func() {}, err
	}
	f, err := os.CreateTemp("", "judou-zip-")
	if err != nil {
		return nil, 0, nil, err
	}
	release = func() {
		f.Close()
		os.Remove(f.Name())
	}
	if size, err = io.Copy(f, io.MultiReader(bytes.NewReader(start), l)); err != nil {
		release()
	}
	return f, size, release, err
}
