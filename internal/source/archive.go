package source

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"
)

// An archive hands out the members of one tar or zip file. Their names are only
// ever labels.
type archive struct {
	Place
	reader *Reader
	layer  *layer
	kind   string
	names  map[string]int // how many members have had each
	texts  int
}

func (r *Reader) newArchive(at Place, l *layer, kind string) *archive {
	return &archive{Place: at, reader: r, layer: l, kind: kind, names: map[string]int{}}
}

func (a *archive) member(name string) Place {
	return Place{Name: a.Name + "!" + name, File: a.File, Member: a.Member + "!" + name}
}

func (a *archive) readMember(name string, content io.Reader) error {
	name = strings.TrimPrefix(strings.ReplaceAll(Label(name), `\`, "/"), "./")
	if strings.HasPrefix(path.Base(name), "._") || strings.HasPrefix(name, "__MACOSX/") {
		report(a.reader.Skip, a.member(name).Problem(0, "macOS file attributes"))
		return nil
	}
	unique := name
	for a.names[unique] > 0 {
		a.names[name]++
		unique = fmt.Sprintf("%s~%d", name, a.names[name])
	}
	a.names[unique] = 1
	if unique != name {
		report(a.reader.Note, a.Problem(0, "two members are named %s; the later one is read as %s", name, unique))
	}
	at := a.member(unique)
	err := a.reader.read(a.layer.sizeLimit, at, content, a.kind, a.layer.depth+1)
	if errors.Is(err, ErrNotText) {
		report(a.reader.Skip, Problem{File: at.Name, Err: Reason(err)})
		return nil
	}
	a.texts++
	return err
}

func (a *archive) finish() error {
	if a.texts == 0 {
		return a.Errorf(0, "%w: no member of the archive holds text", ErrNotText)
	}
	return nil
}

func (a *archive) readTar() error {
	members := tar.NewReader(a.layer)
	for {
		header, err := members.Next()
		switch {
		case errors.Is(err, io.EOF):
			// A compressor's checksum comes after the archive's end.
			if _, err := io.Copy(io.Discard, a.layer); err != nil {
				return a.wrap(err)
			}
			return a.finish()
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return a.wrap(damaged("tar", err))
		case header.Typeflag == tar.TypeLink || header.Typeflag == tar.TypeSymlink:
			report(a.reader.Skip, a.member(Label(header.Name)).Problem(0, "a link"))
		case header.Typeflag == tar.TypeReg || header.Typeflag == tar.TypeGNUSparse:
			if err := a.readMember(header.Name, members); err != nil {
				return err
			}
		}
	}
}

// A Zip is a zip file whose members make up one document.
type Zip struct {
	*archive
	members []*zip.File
}

// The member that shows each kind of Office file.
const (
	WordPart       = "word/document.xml"
	ExcelPart      = "xl/workbook.xml"
	PowerPointPart = "ppt/presentation.xml"
)

func (a *archive) readZip() error {
	content, size, release, err := a.layer.randomAccess()
	if err != nil {
		return a.wrap(err)
	}
	defer release()
	directory, err := zip.NewReader(content, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return a.wrap(damaged("zip", err))
	}
	directory.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	var declared int64
	for _, member := range directory.File {
		declared += int64(min(member.UncompressedSize64, 1<<60))
		if err := a.layer.check(declared); err != nil {
			return a.wrap(err)
		}
	}
	z := &Zip{a, directory.File}
	if z.Has(WordPart) || z.Has(ExcelPart) || z.Has(PowerPointPart) {
		if a.reader.Office == nil {
			return a.Errorf(0, "%w: save an Office file as text or CSV", ErrNotText)
		}
		return a.reader.Office(z)
	}
	for _, member := range z.members {
		if !member.Mode().IsRegular() {
			continue
		}
		if err := z.open(member, func(r io.Reader) error { return a.readMember(member.Name, r) }); err != nil {
			return err
		}
	}
	return a.finish()
}

func (z *Zip) index(name string) int {
	return slices.IndexFunc(z.members, func(member *zip.File) bool { return member.Name == name })
}

// Has reports whether there is a member of this name.
func (z *Zip) Has(name string) bool { return z.index(name) >= 0 }

// ReadPart passes a member in UTF-8 to use, under the name of the whole file.
func (z *Zip) ReadPart(name string, use func(*Text) error) error {
	i := z.index(name)
	if i < 0 {
		return z.Errorf(0, "the file lacks its part %s", name)
	}
	return z.open(z.members[i], func(r io.Reader) error {
		l, err := z.layer.open(r, z.kind, z.layer.depth+1)
		if err != nil {
			return z.wrap(err)
		}
		return z.reader.decode(z.Place, l, utf8Name, use)
	})
}

func (z *Zip) open(member *zip.File, read func(io.Reader) error) error {
	const encrypted = 1
	r, err := member.Open()
	if member.Flags&encrypted != 0 || errors.Is(err, zip.ErrAlgorithm) {
		return z.Errorf(0, "member %q has a password or a rare compression; unpack the archive first", Label(member.Name))
	}
	if err != nil {
		return z.wrap(damaged("zip", fmt.Errorf("member %q: %w", Label(member.Name), err)))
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
		if info, err := f.Stat(); err == nil && IsFile(info.Mode()) {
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
