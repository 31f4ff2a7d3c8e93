package ingest

import (
	"context"
	"fmt"
	"slices"
	"strings"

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
