package ingest

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"judou/internal/exported"
	"judou/internal/parallel"
)

// rootOf returns the root that an input belongs to, and the input's path under it:
// a known root that it is or lies in, or else a new one.
func (p *plan) rootOf(ctx context.Context, in input, files []found) (r *root, prefix string, err error) {
	name := cmp.Or(p.request.Collection, in.collectionName())
	if in.isStream() {
		c := p.ledger.collection(name)
		if i := slices.IndexFunc(c.Roots, func(r *root) bool { return r.Path == "" }); i >= 0 {
			return c.Roots[i], "", nil
		}
		return p.addRoot(c, &root{}), "", nil
	}
	paths := []string{in.path}
	if !in.isDir && files[0].target != "" {
		paths = append(paths, files[0].target)
	}
	for _, spell := range []func(string) string{filepath.Clean, p.knownSpelling} {
		for _, path := range paths {
			if r, prefix := p.rootAround(spell(path), name); r != nil && (prefix != "" || r.IsDir == in.isDir) {
				return r, prefix, nil
			}
		}
	}

	p.hasNewRoot = true
	if list := p.exports.Around(files[0].Path); list != nil && p.request.Collection == "" {
		if prefix, inside := under(list.Folder, in.path); inside {
			return p.addExportRoot(list), prefix, nil
		}
	}
	r = &root{Path: paths[len(paths)-1], IsDir: in.isDir}
	r.IsDisk = p.diskOf(r.folder()) != p.diskOf(filepath.Dir(r.folder()))
	for _, old := range p.rootsInScope() {
		moved, err := hasMoved(ctx, old, in, files)
		if err != nil {
			return nil, "", err
		}
		if moved {
			p.takeOver(p.addRoot(old.collection, r), old, files)
			p.summary.Moves = append(p.summary.Moves, Move{old.collection.Name, old.Path, r.Path})
			p.ledgerChanged = true
			return r, "", nil
		}
	}
	return p.addRoot(p.ledger.collection(name), r), "", nil
}

// scope returns the collections in which a file may be known. Naming one sets it apart from the rest.
func (p *plan) scope() []*collection {
	if p.request.Collection != "" {
		return []*collection{p.ledger.collection(p.request.Collection)}
	}
	return p.ledger.Collections
}

func (p *plan) rootsInScope() (roots []*root) {
	for _, c := range p.scope() {
		roots = append(roots, c.Roots...)
	}
	return slices.DeleteFunc(roots, func(r *root) bool { return r.Path == "" })
}

func (p *plan) addRoot(c *collection, r *root) *root {
	r.collection, c.Roots = c, append(c.Roots, r)
	p.rootsByPath[r.Path] = append(p.rootsByPath[r.Path], r)
	return r
}

// addExportRoot makes the folder of an exported collection a root of that collection.
func (p *plan) addExportRoot(list *exported.List) *root {
	return p.addRoot(p.ledger.collection(list.Collection), &root{Path: list.Folder, IsDir: true})
}

// rootAround returns the innermost root that is path or holds it, and the path under it.
// Of two collections with that root, it prefers the one named.
func (p *plan) rootAround(path, collection string) (*root, string) {
	for at := path; ; at = filepath.Dir(at) {
		var best *root
		for _, r := range p.rootsByPath[at] {
			if (r.IsDir || at == path) && (best == nil || r.collection.Name == collection) {
				best = r
			}
		}
		if best != nil || at == filepath.Dir(at) {
			name, _ := under(at, path)
			return best, name
		}
	}
}

// knownSpelling writes path by way of a known root's folder, if it leads through that folder
// under another name: by a junction, a bind mount, or other letter case on a disk that ignores it.
func (p *plan) knownSpelling(path string) string {
	if p.folders == nil {
		p.folders = map[string]os.FileInfo{}
		for _, r := range p.rootsInScope() {
			if _, seen := p.folders[r.folder()]; !seen {
				p.folders[r.folder()], _ = os.Stat(r.folder())
			}
		}
	}
	for at := path; at != filepath.Dir(at); at = filepath.Dir(at) {
		info, err := os.Stat(at)
		if err != nil || !info.IsDir() {
			continue
		}
		for folder, known := range p.folders {
			if folder != at && os.SameFile(info, known) {
				rest, _ := under(at, path)
				return filepath.Join(folder, filepath.FromSlash(rest))
			}
		}
	}
	return path
}

// hasMoved reports whether a root has vanished, and the input holds most of its files
// unchanged and under the same names, both by number and by size.
func hasMoved(ctx context.Context, r *root, in input, files []found) (bool, error) {
	if r.IsDir != in.isDir || len(r.Files) == 0 || 2*len(files) <= len(r.Files) {
		return false, nil
	}
	var alike []*found
	for i, f := range files {
		if old := r.file(f.Name); old != nil && f.Err == nil && old.Stamp.Size == f.stamp.Size {
			alike = append(alike, &files[i])
		}
	}
	if 2*len(alike) <= len(r.Files) || !r.hasVanished() {
		return false, nil
	}
	var same, sameBytes atomic.Int64
	err := parallel.Each(ctx, len(alike), func(_, i int) error {
		if hash, err := hashFile(ctx, alike[i].Path); err == nil && hash == r.file(alike[i].Name).Hash {
			same.Add(1)
			sameBytes.Add(alike[i].stamp.Size)
		}
		return nil
	})
	var bytes int64
	for _, old := range r.Files {
		bytes += old.Stamp.Size
	}
	return 2*int(same.Load()) > len(r.Files) && 2*sameBytes.Load() >= bytes, err
}

// takeOver gives a new root the options of the one that moved, and its records of the
// files that came along. The rest stay behind, since they may be on a disk that is unplugged.
func (p *plan) takeOver(r, old *root, files []found) {
	r.Options, r.Folders, old.Options.Exclude = old.Options, old.Folders, nil
	for _, f := range files {
		if record := old.file(f.Name); record != nil {
			if first := p.fileAt(f.Path); first != nil && first.Target == "" { // it was ingested by itself before its folder was
				p.drop(first)
			}
			r.add(record)
		}
	}
	old.Files, old.byName, p.byRealPath = slices.DeleteFunc(old.Files, func(f *file) bool { return f.root == r }), nil, nil
}
