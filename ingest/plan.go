package ingest

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"judou/internal/exported"
	"judou/internal/message"
	"judou/internal/source"
)

// A plan compares the files on disk with the ledger, and lists what to read and what to drop.
// docs/store.md gives its rules. None of them drops text on a guess: only when asked to,
// when its file has changed, or when another file has the very same bytes.
type plan struct {
	request Request
	summary *Summary
	ignore  []string

	ledger        *ledger
	ledgerChanged bool
	hasNewRoot    bool

	rootsByPath map[string][]*root
	folders     map[string]os.FileInfo // of the roots
	originals   map[*collection]map[string]*file
	byRealPath  map[string]*file // in lower case, which some disks ignore
	readings    map[*root]*reading
	compiled    []*reading // each distinct one
	disks       map[string]uint64
	exports     exported.Finder

	found    []*job
	bySource map[string]*job
	byTarget map[string]bool // the real paths of the new files
	aliases  []string        // the files that lead to another of the store

	jobs    []*job          // the files to read, by name
	dropped map[string]bool // the names of the files, or of single documents, that leave the store
	change  *textChange
}

// A job is one file that was found, and what became of it. Its name is under its root.
type job struct {
	found
	*reading
	root     *root
	source   string // collection/label
	inFolder bool   // and not named by itself
	export   *exported.Document
	revival  *revival // set if the text comes from the store, and not from the file

	known       *file  // the record of this very path
	original    *file  // the record that holds the documents of this name
	predecessor *file  // a record of another name, whose place it takes
	copies      []*job // the same name and bytes, elsewhere in this ingest

	outcome
}

func newPlan(l *ledger, request Request, summary *Summary) *plan {
	return &plan{
		ledger: l, request: request, summary: summary, rootsByPath: map[string][]*root{}, originals: map[*collection]map[string]*file{},
		readings: map[*root]*reading{}, disks: map[string]uint64{},
		bySource: map[string]*job{}, byTarget: map[string]bool{}, dropped: map[string]bool{},
		change: &textChange{progress: request.Progress},
	}
}

func (p *plan) make(ctx context.Context, inputs []input, listed [][]found) error {
	p.ledger.Ingests++
	for _, r := range p.rootsInScope() {
		p.rootsByPath[r.Path] = append(p.rootsByPath[r.Path], r)
	}
	for i, in := range inputs {
		if err := p.survey(ctx, in, listed[i]); err != nil {
			return err
		}
	}
	if len(p.aliases) > 0 {
		p.note("files that the store has by another path, and counts once: %d, such as %s", len(p.aliases), p.aliases[0])
	}
	if err := p.compare(ctx); err != nil {
		return err
	}
	slices.SortFunc(p.jobs, func(a, b *job) int { return strings.Compare(a.source, b.source) })
	if err := p.findPredecessors(ctx); err != nil {
		return err
	}
	p.takeOverUploads(ctx)
	return p.findMissing(ctx)
}

// survey finds the root and the record of each of an input's files.
func (p *plan) survey(ctx context.Context, in input, files []found) error {
	files = slices.DeleteFunc(files, func(f found) bool { return in.isDir && slices.Contains(p.ignore, f.Path) })
	if len(files) == 0 {
		return nil
	}
	home, prefix, err := p.rootOf(ctx, in, files)
	if err != nil {
		return err
	}
	p.originalsOf(home.collection)
	excludes := p.applyOptions(in, home, prefix)
	for _, f := range files {
		if f.target == "" {
			continue
		}
		if known := home.file(path.Join(prefix, f.Name)); known != nil && f.target != known.Target && f.Err == nil {
			known.Target, p.byRealPath, p.ledgerChanged = f.target, nil, true
		}
	}
	// Links come last, so that a file keeps its own name.
	if slices.ContainsFunc(files, func(f found) bool { return f.target != "" }) {
		slices.SortStableFunc(files, func(a, b found) int { return min(1, len(a.target)) - min(1, len(b.target)) })
	}
	for _, f := range files {
		j := &job{found: f, root: home, inFolder: in.isDir}
		switch {
		case in.isDir && prefix != "":
			j.Name, j.Label = prefix+"/"+f.Name, source.Label(prefix)+"/"+f.Label
		case prefix != "":
			j.Name, j.Label = prefix, source.Label(prefix)
		case !in.isDir && !in.isStream() && len(home.Files) > 0: // a link may give the file another name
			j.Name = home.Files[0].Name
		}
		j.known = home.file(j.Name)
		if j.known == nil && (excludes.matches(j.Name) || !in.isStream() && !p.placeNewFile(j)) {
			continue
		}
		if err := p.addJob(ctx, j); err != nil {
			return err
		}
	}
	return nil
}

// placeNewFile handles a file that the input's root has no record of. It may be known by way of
// a link, or lie in a root within this one. It reports false if the file is to be passed over.
func (p *plan) placeNewFile(j *job) bool {
	realPath := cmp.Or(j.target, j.Path)
	known := p.fileAt(realPath)
	if known != nil && known.source() == j.root.collection.Name+"/"+j.Label {
		return true // a link in a copy of the folder
	}
	if known != nil {
		if _, inside := under(j.root.Path, known.root.Path); !inside || j.target != "" || known.Target != "" {
			p.aliases = append(p.aliases, j.shown)
		}
		if j.target == "" && known.Target != "" && !known.TargetIngested {
			known.TargetIngested, p.ledgerChanged = true, true
		}
		j.root, j.known, j.Name, j.target = known.root, known, known.Name, known.Target
		return true
	}
	if list := p.exports.Around(j.Path); list != nil && p.request.Collection == "" && len(p.rootsByPath[list.Folder]) == 0 {
		p.addExportRoot(list)
	}
	if inner, name := p.rootAround(j.Path, j.root.collection.Name); inner != nil && name != "" && inner != j.root {
		j.root, j.Name, j.Label = inner, name, source.Label(name)
		if globs(inner.Options.Exclude).matches(name) {
			return false
		}
	}
	isFirst := !p.byTarget[realPath]
	if !isFirst && j.target != "" {
		p.aliases = append(p.aliases, j.shown)
	}
	p.byTarget[realPath] = true
	return isFirst
}

// fileAt returns the record, in any root in scope, that leads to the file at a real path.
func (p *plan) fileAt(realPath string) *file {
	if p.byRealPath == nil {
		p.byRealPath = map[string]*file{}
		folders := map[string]string{} // a folder may have become a link since
		for _, f := range filesOf(p.scope()...) {
			folder, name := filepath.Split(cmp.Or(f.Target, f.path()))
			if folders[folder] == "" {
				folders[folder] = resolved(folder)
			}
			key := strings.ToLower(filepath.Join(folders[folder], name))
			if f.Target == "" || p.byRealPath[key] == nil {
				p.byRealPath[key] = f
			}
		}
	}
	if f := p.byRealPath[strings.ToLower(realPath)]; f != nil && !f.forgotten && isSameFile(f.path(), realPath) {
		return f
	}
	return nil
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func (p *plan) originalsOf(c *collection) map[string]*file {
	if p.originals[c] == nil {
		p.originals[c] = c.originals()
	}
	return p.originals[c]
}

// addJob names a file, and gives it its options.
func (p *plan) addJob(ctx context.Context, j *job) (err error) {
	if j.export, err = p.exports.Around(j.Path).Document(j.Path); err != nil {
		return err
	}
	switch {
	case j.Err != nil:
		p.found = append(p.found, j)
		return nil //nolint:nilerr // compare reports it, or skips the file
	case j.known != nil && j.known.met:
		return nil
	case j.known != nil && !utf8.ValidString(j.known.label()): // as 0.1.0 named it
		j.known.met, j.predecessor, j.known = true, j.known, nil
	case j.known != nil:
		j.known.met, j.Label = true, j.known.label()
	case j.export != nil:
		j.Label = strings.TrimSuffix(j.Name, j.export.File)
		if j.Label == j.Name { // the root lies within the export
			j.Label = ""
		}
		j.Label += j.export.Label
	}
	j.source = j.root.collection.Name + "/" + j.Label
	if first := p.bySource[j.source]; first != nil {
		if first.Path != j.Path && !sameContent(ctx, first.Path, j.Path) {
			return j.clash(first.shown)
		}
		if first.root != j.root {
			first.copies = append(first.copies, j)
		}
		return nil
	}
	if original := p.originalsOf(j.root.collection)[j.Label]; original != nil && !original.forgotten {
		j.original = original
	}
	if j.reading, err = p.readingFor(j, cmp.Or(j.original, j.predecessor)); err != nil {
		return err
	}
	p.bySource[j.source], p.found = j, append(p.found, j)
	return nil
}

// drop forgets a file, and takes its documents out of the store.
func (p *plan) drop(f *file) {
	f.forgotten, p.ledgerChanged = true, true
	if !f.IsCopy {
		p.dropped[f.source()] = true
	}
}

func (p *plan) note(format string, args ...any) {
	p.summary.Notes = append(p.summary.Notes, message.Note(format, args...))
}

func (p *plan) skip(file string, why error) {
	p.summary.Skip(source.Problem{File: file, Err: source.Reason(why)})
}
