package source

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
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
