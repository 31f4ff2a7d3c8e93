package ingest

import (
	"path"
	"path/filepath"
	"slices"

	"judou/index"
	"judou/store"
)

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
