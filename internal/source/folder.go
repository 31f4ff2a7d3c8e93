package source

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"

	"judou/internal/message"
)

// A File is something that [Walk] found in a folder.
type File struct {
	Name  string // under the folder, with slashes, in the file system's own bytes
	Label string // Name as [Label] shows it; no two files of a folder share one
	Path  string // to open
	Err   error  // why it was passed over, without its path
}

// readDir is replaced by tests, which have no other way to show Windows' modes.
var readDir = os.ReadDir

// Walk lists the files under a folder, sorted by Name, and apart from them the
// folders, links and devices that it passed over. Hidden names are in neither list.
//
// It follows root itself, links to files and Windows' junctions, but no symbolic
// link to a folder. It does not follow a junction into a folder that it has listed.
func Walk(ctx context.Context, root string) (files, passed []File, err error) {
	w := walker{roots: []File{{Path: root}}}
	for i := 0; i < len(w.roots); i++ {
		if err := w.visit(ctx, w.roots[i], i > 0); err != nil {
			return nil, nil, err
		}
	}
	byName := func(a, b File) int { return strings.Compare(a.Name, b.Name) }
	slices.SortFunc(w.files, byName)
	slices.SortFunc(w.passed, byName)
	separateLabels(w.files)
	return w.files, w.passed, nil
}

type walker struct {
	roots         []File // the root, then the junctions, so that a folder keeps its real name
	listed        []fs.FileInfo
	files, passed []File
}

func (w *walker) visit(ctx context.Context, dir File, inJunction bool) error {
	info, err := os.Stat(dir.Path)
	if err == nil && inJunction && slices.ContainsFunc(w.listed, func(old fs.FileInfo) bool { return os.SameFile(old, info) }) {
		w.pass(dir, message.Errorf("the folder is already read under another name"))
		return nil
	}
	var entries []fs.DirEntry
	if err == nil {
		w.listed = append(w.listed, info)
		entries, err = readDir(dir.Path)
	}
	if err != nil && dir.Name == "" {
		return err
	} else if err != nil {
		w.pass(dir, err)
	}
	for _, entry := range entries {
		if IsHidden(entry.Name()) {
			continue
		}
		name := path.Join(dir.Name, entry.Name())
		f := File{Name: name, Label: Label(name), Path: filepath.Join(dir.Path, entry.Name())}
		if !entry.IsDir() {
			w.add(f, entry.Type())
		} else if err := w.visit(ctx, f, inJunction); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// add takes an entry that is no plain folder.
func (w *walker) add(f File, mode fs.FileMode) {
	if mode.IsRegular() {
		w.files = append(w.files, f)
		return
	}
	target, err := os.Stat(f.Path)
	switch {
	case err != nil:
		w.pass(f, err)
	case IsFile(target.Mode()):
		w.files = append(w.files, f)
	case !target.IsDir():
		w.pass(f, message.Errorf("not an ordinary file"))
	case mode&fs.ModeSymlink != 0:
		w.pass(f, message.Errorf("a link to a folder is not followed; name the folder itself"))
	default:
		w.roots = append(w.roots, f)
	}
}

func (w *walker) pass(f File, err error) {
	f.Err = Reason(err)
	w.passed = append(w.passed, f)
}

// IsFile reports whether a mode from [os.Stat] is that of a file with content, and
// not of a folder, pipe or device. Windows calls OneDrive's files irregular.
func IsFile(mode fs.FileMode) bool { return mode.Type()&^fs.ModeIrregular == 0 }

// IsHidden reports whether a name belongs to a program rather than to the corpus.
func IsHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "__MACOSX" || strings.EqualFold(name, "desktop.ini")
}

// Label returns a name or a slash-separated path as valid UTF-8. A part that is
// not UTF-8 is read as GB18030, in which Chinese Windows writes names, or failing
// that has its broken bytes written as %FF. So two such names keep two labels.
func Label(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	parts := strings.Split(name, "/")
	for i, part := range parts {
		if utf8.ValidString(part) {
			continue
		}
		parts[i], _ = simplifiedchinese.GB18030.NewDecoder().String(part)
		if back, _ := simplifiedchinese.GB18030.NewEncoder().String(parts[i]); back != part {
			parts[i] = escape(part)
		}
	}
	return strings.Join(parts, "/")
}

// escape writes % and the bytes that are not UTF-8 in hexadecimal.
func escape(name string) string {
	var out strings.Builder
	for i, r := range name {
		if r == '%' || r == utf8.RuneError && !strings.HasPrefix(name[i:], "\uFFFD") {
			fmt.Fprintf(&out, "%%%02X", name[i])
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// separateLabels escapes a GB18030 name that stands beside the same name in UTF-8.
func separateLabels(files []File) {
	if !slices.ContainsFunc(files, func(f File) bool { return f.Label != f.Name }) {
		return
	}
	uses := map[string]int{}
	for _, f := range files {
		uses[f.Label]++
	}
	for i, f := range files {
		if uses[f.Label] > 1 && f.Label != f.Name {
			files[i].Label = escape(f.Name)
		}
	}
}
