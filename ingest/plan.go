package ingest

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"judou/index"
	"judou/ingest/format"
	"judou/internal/parallel"
	"judou/store"
)

// A plan compares the files on disk with the ledger, and lists what to read and what to drop.
type plan struct {
	request Request
	summary *Summary
	ignore  []string

	ledger        ledger
	ledgerChanged bool
	known         map[*collection]map[string]entry
	met           map[string]*job // by source name

	jobs    []*job          // the files to read, by name
	dropped map[string]bool // the sources whose stored documents go
}

// An entry is a file in the ledger, with its root.
type entry struct {
	root *root
	file *file
}

// A job is one file that was found, and what became of it.
type job struct {
	found
	*destination
	source string // collection/name
	old    entry  // zero for a new file

	record        *file // after reading
	account       format.Account
	documents     []readDocument
	pathUnmatched bool
}

// A destination is what the files of one input share, unless some have options of their own.
type destination struct {
	input       input
	root        *root
	options     Options
	fingerprint uint64
	pathPattern *regexp.Regexp
}

func (p *plan) make(ctx context.Context, inputs []input, base *store.Snapshot) error {
	p.known, p.met, p.dropped = map[*collection]map[string]entry{}, map[string]*job{}, map[string]bool{}
	var all []*job
	for _, in := range inputs {
		jobs, err := p.survey(ctx, in)
		if err != nil {
			return err
		}
		all = append(all, jobs...)
	}
	changed := make([]bool, len(all))
	err := parallel.Each(ctx, len(all), func(_, i int) (err error) {
		if all[i].err == nil {
			changed[i], err = all[i].hasChanged(ctx)
		}
		return err
	})
	if err != nil {
		return err
	}
	var unchanged []*job
	for i, j := range all {
		switch {
		case j.err != nil && !j.input.isDir:
			return fmt.Errorf("%s: %s", j.shown, reason(j.err))
		case j.err != nil:
			p.skip(j.shown, reason(j.err))
		case changed[i]:
			p.jobs = append(p.jobs, j)
		default:
			unchanged = append(unchanged, j)
		}
	}
	if p.request.Prune {
		p.prune()
	}
	if unchanged, err = p.rereadOrphans(base, unchanged); err != nil {
		return err
	}
	for _, j := range unchanged {
		p.keep(j)
	}
	slices.SortFunc(p.jobs, func(a, b *job) int { return strings.Compare(a.source, b.source) })
	return nil
}

func (p *plan) survey(ctx context.Context, in input) ([]*job, error) {
	files, passed, err := in.list(ctx, p.ignore)
	if err != nil {
		return nil, err
	}
	for _, folder := range passed {
		p.skip(folder.File, folder.Message)
	}
	c, r, err := p.place(ctx, in, files)
	if err != nil {
		return nil, err
	}
	remembered := r.Options
	if in.isStream && p.request.Collection == "" {
		remembered = Options{} // one stream says nothing of the next
	} else if in.isStream {
		remembered = remembered.forOtherFiles()
	}
	to, err := p.destination(in, r, remembered)
	if err != nil {
		return nil, err
	}
	if in.isStream || in.path == r.Path { // not for a part of the root
		p.ledgerChanged = p.ledgerChanged || !slices.Equal(r.Options.Exclude, to.options.Exclude)
		r.Options = to.options
	}
	if p.known[c] == nil {
		p.known[c] = map[string]entry{}
		for _, r := range c.Roots {
			for _, f := range r.Files {
				p.known[c][f.Name] = entry{r, f}
			}
		}
	}
	jobs := make([]*job, 0, len(files))
	for _, f := range files {
		j := &job{found: f, destination: to, source: c.Name + "/" + f.name, old: p.known[c][f.name]}
		if in.isDir && to.options.excludes(f.name) {
			continue
		}
		if old := j.old.file; old != nil && old.Own != nil {
			if j.destination, err = p.destination(in, r, *old.Own); err != nil {
				return nil, err
			}
		}
		if first := p.met[j.source]; first != nil {
			if first.path != j.path && !sameContent(ctx, first.path, j.path) {
				return nil, j.clash(first.shown)
			}
			continue
		}
		p.met[j.source] = j
		jobs = append(jobs, j)
	}
	return jobs, nil
}

func (p *plan) destination(in input, r *root, remembered Options) (*destination, error) {
	to := &destination{input: in, root: r, options: p.request.options(remembered)}
	to.fingerprint = to.options.fingerprint()
	to.pathPattern, _ = to.options.pathPattern() // validate reports it
	return to, to.options.validate()
}

func sameContent(ctx context.Context, a, b string) bool {
	hashA, errA := hashFile(ctx, a)
	hashB, errB := hashFile(ctx, b)
	return errA == nil && errB == nil && hashA == hashB
}

func (j *job) clash(other string) error {
	return fmt.Errorf("%s and %s are different files, but both would be named %s; give this one another --collection, or first run `judou remove %[3]s`",
		other, j.shown, j.source)
}

// hasChanged reports whether the file must be read. If it cannot tell, it sets j.err.
func (j *job) hasChanged(ctx context.Context) (bool, error) {
	old := j.old.file
	if old == nil {
		return true, nil
	}
	isCopy := j.old.root != j.root && j.old.root.pathOf(old.Name) != j.path
	if !isCopy && (old.Options != j.fingerprint || old.Stamp.Size != j.stamp.Size) {
		return true, nil
	}
	if !isCopy && old.Stamp.vouchesFor(j.stamp) {
		return false, nil
	}
	var hash index.Hash
	if hash, j.err = hashFile(ctx, j.path); j.err == nil && hash != old.Hash && isCopy {
		return false, j.clash(j.old.root.pathOf(old.Name))
	}
	return hash != old.Hash || old.Options != j.fingerprint, ctx.Err()
}

func (p *plan) skip(file, why string) {
	p.summary.Skipped++
	p.summary.Account.Skipped = append(p.summary.Account.Skipped, format.Problem{File: file, Message: why})
}

func (p *plan) keep(j *job) {
	old := j.old.file
	p.summary.Unchanged += old.Documents
	p.summary.Skipped += int64(len(old.Duplicates))
	if old.NotText != "" {
		p.skip(j.shown, old.NotText)
	}
	if j.old.root == j.root && old.Stamp != j.stamp && !j.input.isStream {
		old.Stamp, p.ledgerChanged = j.stamp, true
	}
}

// prune drops the files that are gone from the collections of this ingest.
func (p *plan) prune() {
	for c := range p.known {
		for _, r := range c.Roots {
			dir := r.Path
			if !r.IsDir {
				dir = filepath.Dir(dir)
			}
			if r.Path == "" || !holdsFiles(dir) {
				continue
			}
			for _, f := range r.Files {
				if source := c.Name + "/" + f.Name; !p.wasMet(source) && isGone(r.pathOf(f.Name)) {
					p.dropped[source] = true
				}
			}
		}
	}
}

// wasMet reports whether the source was found, or lies under a link that could not be followed.
func (p *plan) wasMet(source string) bool {
	for above := path.Dir(source); above != "."; above = path.Dir(above) {
		if j := p.met[above]; j != nil && j.err != nil {
			return true
		}
	}
	return p.met[source] != nil
}

// rereadOrphans reads again the files that were skipped as duplicates of a text
// that is no longer there, or is about to go. It returns the others.
func (p *plan) rereadOrphans(base *store.Snapshot, unchanged []*job) ([]*job, error) {
	if !slices.ContainsFunc(unchanged, func(j *job) bool { return len(j.old.file.Duplicates) > 0 }) {
		return unchanged, nil
	}
	documents, err := base.Documents()
	if err != nil {
		return nil, err
	}
	changing := map[string]bool{}
	for _, j := range p.jobs {
		changing[j.source] = true
	}
	staying := map[index.Hash]bool{}
	for _, d := range documents {
		if !changing[d.Source()] && !p.dropped[d.Source()] {
			staying[d.Hash] = true
		}
	}
	return slices.DeleteFunc(unchanged, func(j *job) bool {
		orphaned := slices.ContainsFunc(j.old.file.Duplicates, func(h index.Hash) bool { return !staying[h] })
		if orphaned {
			p.jobs = append(p.jobs, j)
		}
		return orphaned
	}), nil
}
