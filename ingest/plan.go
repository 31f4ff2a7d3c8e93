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
	exports     map[*root]map[string]*exported.Document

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
		readings: map[*root]*reading{}, exports: map[*root]map[string]*exported.Document{},
		bySource: map[string]*job{}, byTarget: map[string]bool{}, dropped: map[string]bool{},
		change: &textChange{added: map[string]bool{}, progress: request.Progress},
	}
}

func (p *plan) make(ctx context.Context, inputs []input) error {
	p.ledger.Ingests++
	for _, r := range p.rootsInScope() {
		p.rootsByPath[r.Path] = append(p.rootsByPath[r.Path], r)
	}
	for _, in := range inputs {
		if err := p.survey(ctx, in); err != nil {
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
	return p.findMissing(ctx)
}

// survey finds the root and the record of each of an input's files.
func (p *plan) survey(ctx context.Context, in input) error {
	files, err := in.list(ctx)
	if err != nil {
		return err
	}
	files = slices.DeleteFunc(files, func(f found) bool { return in.isDir && slices.Contains(p.ignore, f.Path) })
	home, prefix, err := p.rootOf(ctx, in, files)
	if err != nil {
		return err
	}
	p.originalsOf(home.collection)
	excludes, err := p.applyOptions(in, home, prefix)
	if err != nil {
		return err
	}
	// Links come last, so that a file keeps its own name.
	slices.SortStableFunc(files, func(a, b found) int { return min(1, len(a.target)) - min(1, len(b.target)) })
	for _, f := range files {
		j := &job{found: f, root: home, inFolder: in.isDir}
		switch {
		case in.isDir && prefix != "":
			j.Name, j.Label = prefix+"/"+f.Name, source.Label(prefix)+"/"+f.Label
		case prefix != "":
			j.Name, j.Label = prefix, source.Label(prefix)
		case !in.isDir && !in.isStream && len(home.Files) > 0: // a link may give the file another name
			j.Name = home.Files[0].Name
		}
		j.known = home.file(j.Name)
		if j.known == nil && (excludes.matches(j.Name) || !in.isStream && !p.placeNewFile(j)) {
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
		j.root, j.known, j.Name, j.target = known.root, known, known.Name, known.Target
		return true
	}
	if inner, name := p.rootAround(j.Path, j.root.collection.Name); inner != nil && name != "" && len(inner.Path) > len(j.root.Path) {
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
		for _, f := range filesOf(p.scope()...) {
			key := strings.ToLower(cmp.Or(f.Target, f.path()))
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
	if j.export, err = p.exportOf(j); err != nil {
		return err
	}
	switch {
	case j.Err != nil:
		p.found = append(p.found, j)
		return nil
	case j.known != nil && j.known.met:
		return nil
	case j.known != nil && !utf8.ValidString(j.known.label()): // as 0.1.0 named it
		j.known.met, j.predecessor, j.known = true, j.known, nil
	case j.known != nil:
		j.known.met, j.Label = true, j.known.label()
	case j.export != nil:
		j.Label = j.export.Label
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
	if j.reading, err = p.readingFor(j.root, cmp.Or(j.original, j.predecessor)); err != nil {
		return err
	}
	p.bySource[j.source], p.found = j, append(p.found, j)
	return nil
}

// exportOf returns the document that export wrote to the job's file, if it did.
func (p *plan) exportOf(j *job) (_ *exported.Document, err error) {
	if _, loaded := p.exports[j.root]; !loaded && j.root.IsDir {
		p.exports[j.root], err = exported.Read(j.root.Path)
	}
	return p.exports[j.root][j.Name], err
}

// applyOptions gives the roots within an input the request's options. It drops the documents that the
// request excludes, and returns the globs of the files to pass over. prefix is the input's path under home.
func (p *plan) applyOptions(in input, home *root, prefix string) (excludes globs, err error) {
	remembered, given := home.Options, globs(p.request.options(Options{}).Exclude)
	switch {
	case in.isStream && p.request.Collection == "":
		home.Options = p.request.options(Options{}) // one stream says nothing of the next
	case in.isStream:
		home.Options = p.request.options(remembered.forOtherFiles())
	case prefix == "":
		home.Options = p.request.options(remembered)
	case in.isDir: // the other options stay with the files that are there now
		given = given.within(prefix)
		home.Options.Exclude = given.addTo(remembered.Exclude)
	}
	p.ledgerChanged = p.ledgerChanged || !slices.Equal(remembered.Exclude, home.Options.Exclude)
	if !in.isDir {
		return nil, nil
	}
	for _, inner := range p.rootsInScope() {
		name, inside := under(filepath.Join(home.Path, prefix), inner.Path)
		if inside && inner.Path != home.Path && !globs(home.Options.Exclude).matches(path.Join(prefix, name)) {
			kept := inner.Options.Exclude
			inner.Options = p.request.options(inner.Options)
			inner.Options.Exclude = kept
		}
	}
	for _, glob := range given {
		isNew := !slices.Contains(remembered.Exclude, glob)
		for _, f := range home.Files {
			// A file that was excluded, and then ingested with options of its own, stays.
			if (isNew || f.Own == nil) && !f.forgotten && (globs{glob}).matches(f.Name) {
				p.drop(f)
			}
		}
	}
	// What is named outright is wanted, though its root excludes it.
	return slices.DeleteFunc(slices.Clone(home.Options.Exclude), func(glob string) bool { return prefix != "" && (globs{glob}).matches(prefix) }), nil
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
