package ingest

import (
	"context"
	"path"
	"path/filepath"
	"slices"

	"judou/index"
	"judou/internal/message"
	"judou/internal/parallel"
	"judou/internal/source"
)

// compare sorts the files that were found into those to read and those that are unchanged.
func (p *plan) compare(ctx context.Context) error {
	changed := make([]bool, len(p.found))
	err := parallel.Each(ctx, len(p.found), func(_, i int) (err error) {
		if p.found[i].Err == nil {
			changed[i], err = p.found[i].hasChanged(ctx)
		}
		return err
	})
	if err != nil {
		return err
	}
	for i, j := range p.found {
		switch {
		case j.Err != nil && !j.inFolder:
			return source.Problem{File: j.shown, Err: source.Reason(j.Err)}
		case j.Err != nil:
			p.skip(j.shown, j.Err)
		case changed[i]:
			p.jobs = append(p.jobs, j)
		default:
			p.keep(j)
		}
	}
	return nil
}

// hasChanged reports whether the file must be read. If it cannot tell, it sets j.Err.
func (j *job) hasChanged(ctx context.Context) (bool, error) {
	original := j.original
	if original == nil {
		return true, nil
	}
	same := original.Stamp.Size == j.stamp.Size
	if j.sent != nil {
		same = j.sent.hash == original.Hash
	} else if same && (j.known == nil || !j.known.Stamp.vouchesFor(j.stamp)) {
		var hash index.Hash
		hash, j.Err = hashFile(ctx, j.Path)
		if j.Err != nil {
			return false, ctx.Err()
		}
		same = hash == original.Hash
	}
	// Another root's file gives way only to what was its copy, once it is gone or changed alike.
	if !same && j.known != original && (j.known == nil || !original.isGone()) && !sameContent(ctx, original.path(), j.Path) {
		if original.root.Path == "" {
			return false, message.Errorf("%s would be named %s, which is the name of another text that was added in the web page; "+
				"give this one another {param collection}, or first run `{op remove} %[2]s`", j.shown, j.source)
		}
		if original.isGone() {
			return false, message.Errorf("%s would be named %s, which is the name of another text in the store, whose file is gone; "+
				"give this one another {param collection}, or first run `{op remove} %[2]s`", j.shown, j.source)
		}
		return false, j.clash(original.path())
	}
	return !same || original.Options != j.fingerprint, nil
}

func sameContent(ctx context.Context, a, b string) bool {
	hashA, errA := hashFile(ctx, a)
	hashB, errB := hashFile(ctx, b)
	return errA == nil && errB == nil && hashA == hashB
}

func (j *job) clash(other string) error {
	return message.Errorf("%s and %s are different files, but both would be named %s; give this one another {param collection}, or first run `{op remove} %[3]s`",
		other, j.shown, j.source)
}

// keep notes a file whose documents the store has, from here or from another root.
func (p *plan) keep(j *job) {
	original := j.original
	p.summary.Unchanged += original.Documents
	p.summary.Skipped += int64(len(original.Duplicates))
	if original.NotText != "" {
		p.skip(j.shown, message.Errorf("%v (as when it was last read)", original.NotText))
	}
	if j.known != original && (original.isGone() || original.root.Path == "") {
		moved := *original
		p.record(j, &moved)
		return
	}
	for _, at := range append([]*job{j}, j.copies...) {
		p.recordCopy(at, original.Hash)
	}
}

// record makes f the ledger's record of the job's file, and the holder of its documents.
func (p *plan) record(j *job, f *file) {
	f.Name, f.Stamp, f.Target, f.Own, f.Label = j.Name, j.stamp, j.target, nil, ""
	f.Seen, f.met = sightings{Added: p.ledger.Ingests}, true
	if j.Label != j.Name {
		f.Label = j.Label
	}
	if j.isUploaded() || !f.IsCopy && j.root.Path != "" && j.fingerprint != j.root.Options.fingerprint() {
		f.Own = &j.options
	}
	for _, old := range []*file{j.known, j.original, j.predecessor} {
		if old != nil && !f.IsCopy {
			old.forgotten, f.Seen.Added = true, min(f.Seen.Added, old.Seen.Added)
		}
	}
	if j.known != nil {
		f.Seen, f.TargetIngested = j.known.Seen, j.known.TargetIngested
	}
	j.root.add(f)
	f.OnOtherDisk = p.isOnOtherDisk(f)
	p.ledgerChanged = true
	for _, at := range j.copies {
		if at.known != nil {
			at.known.forgotten = true
		}
		at.known = nil
		p.recordCopy(at, f.Hash)
	}
}

// recordCopy refreshes the record of an unchanged file, or notes the file as a copy if it has none.
func (p *plan) recordCopy(j *job, hash index.Hash) {
	switch {
	case j.known == nil:
		p.record(j, &file{Hash: hash, IsCopy: true})
	case j.root.Path != "" && (j.known.Stamp != j.stamp || j.known.Target != j.target):
		j.known.Stamp, j.known.Target, j.known.OnOtherDisk, p.ledgerChanged = j.stamp, j.target, p.isOnOtherDisk(j.known), true
	}
}

// findPredecessors pairs each new or changed file with one that is gone and had the same bytes.
// That is a file that was renamed or moved, and its text must not count twice.
func (p *plan) findPredecessors(ctx context.Context) error {
	bySize := map[int64][]*job{}
	for _, j := range p.jobs {
		if j.predecessor == nil && j.root.Path != "" {
			bySize[j.stamp.Size] = append(bySize[j.stamp.Size], j)
		}
	}
	if len(bySize) == 0 {
		return nil
	}
	alike := slices.DeleteFunc(filesOf(p.scope()...), func(f *file) bool { return f.met || bySize[f.Stamp.Size] == nil })
	gone, err := goneOriginals(ctx, alike)
	if err != nil {
		return err
	}
	var candidates []*job
	byHash := map[index.Hash][]*file{}
	for _, f := range gone {
		if p.bySource[f.source()] == nil {
			byHash[f.Hash], candidates = append(byHash[f.Hash], f), append(candidates, bySize[f.Stamp.Size]...)
			delete(bySize, f.Stamp.Size)
		}
	}
	hashes := make([]index.Hash, len(candidates))
	err = parallel.Each(ctx, len(candidates), func(_, i int) error {
		hashes[i], _ = hashFile(ctx, candidates[i].Path) // reading it reports a failure
		return nil
	})
	for i, j := range candidates {
		alike := byHash[hashes[i]]
		at := slices.IndexFunc(alike, j.mayBe)
		if at < 0 || err != nil {
			continue
		}
		old := alike[at]
		j.predecessor, old.met, byHash[hashes[i]] = old, true, slices.Delete(alike, at, at+1)
		if j.original == nil && j.fingerprint == p.request.options(Options{}).fingerprint() { // it has no options but the old file's
			j.reading, err = p.readingFor(j, old)
		}
	}
	return err
}

// mayBe reports whether more than its bytes ties the job's file to one that is gone. A root that
// has vanished may be an unplugged disk, whose texts an unrelated folder must not take.
func (j *job) mayBe(old *file) bool {
	return old.root.collection == j.root.collection || path.Base(old.Name) == path.Base(j.Name) ||
		filepath.Dir(old.path()) == filepath.Dir(j.Path) || !old.root.hasVanished()
}
