package ingest

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"judou/internal/parallel"
)

// findMissing counts the documents whose files are gone, in the collections of this
// ingest, and drops those that pruning may.
func (p *plan) findMissing(ctx context.Context) error {
	var missing []*file
	for _, c := range p.ledger.Collections {
		if p.originals[c] == nil {
			// What was ingested may be a vanished root, renamed and edited past knowing.
			for _, r := range c.Roots {
				if (p.hasNewRoot || slices.ContainsFunc(r.Files, p.hasNamesake)) && r.hasVanished() {
					missing = append(missing, slices.DeleteFunc(slices.Clone(r.Files), func(f *file) bool { return f.met })...)
				}
			}
			continue
		}
		files := slices.DeleteFunc(filesOf(c), func(f *file) bool { return f.root.Path == "" })
		gone, err := goneOriginals(ctx, files)
		if err != nil {
			return err
		}
		for _, f := range files {
			switch wasGone := f.Seen.Lost > f.Seen.Back; {
			case f.gone && !wasGone:
				f.Seen.Lost, p.ledgerChanged = p.ledger.Ingests, true
			case !f.gone && wasGone:
				f.Seen.Back, p.ledgerChanged = p.ledger.Ingests, true
			}
		}
		gone = slices.DeleteFunc(gone, func(f *file) bool { return p.bySource[f.source()] != nil })
		p.doubtMarker(files, gone)
		if p.request.Prune && len(gone) > 0 {
			p.prune(files, gone)
		}
		missing = append(missing, gone...)
	}
	missing = slices.DeleteFunc(missing, func(f *file) bool { return f.forgotten || f.Documents == 0 })
	for _, f := range missing {
		p.summary.Missing += f.Documents
	}
	switch {
	case len(missing) > 0 && (p.request.Prune || missing[0].root.hasVanished()):
		p.note("documents that are kept though their files are gone, perhaps with an unplugged disk: %d, such as %s; `{op remove}` takes them out", p.summary.Missing, missing[0].source())
	case len(missing) > 0:
		p.note("documents that are kept though their files are gone: %d, such as %s; {param prune} or `{op remove}` takes them out", p.summary.Missing, missing[0].source())
	}
	return nil
}

// hasNamesake reports whether a collection of this ingest has a file under the same path.
func (p *plan) hasNamesake(f *file) bool {
	for _, originals := range p.originals {
		if originals[f.label()] != nil {
			return true
		}
	}
	return false
}

// goneOriginals sets file.gone, and returns the originals that are gone with all their copies.
func goneOriginals(ctx context.Context, files []*file) ([]*file, error) {
	unmet := slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.met })
	err := parallel.Each(ctx, len(unmet), func(_, i int) error {
		unmet[i].gone = unmet[i].isGone()
		return nil
	})
	hasCopy := map[string]bool{}
	for _, f := range files {
		if f.IsCopy && !f.gone {
			hasCopy[f.source()] = true
		}
	}
	return slices.DeleteFunc(unmet, func(f *file) bool { return !f.gone || f.IsCopy || hasCopy[f.source()] }), err
}

// isGone reports whether the path no longer leads to a file. One that only cannot be read is not gone.
func (f *file) isGone() bool {
	if f.root.Path == "" {
		return false
	}
	info, err := os.Stat(f.path())
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || err == nil && info.IsDir()
}

// hasVanished reports whether a root holds none of its known files.
func (r *root) hasVanished() bool {
	return !slices.ContainsFunc(r.Files, func(f *file) bool { return !f.isGone() })
}

// prune drops the gone files that were surely deleted, and are not just on a disk that is
// unplugged. The proof is a file in the nearest folder that is left, or below it, which was
// also there when the gone one was last seen. Any other may be the marker of an empty mount point.
func (p *plan) prune(files, gone []*file) {
	holds := map[string][]sightings{} // for each folder, those of the files that it still holds
	for _, f := range files {
		for dir := filepath.Dir(f.path()); !f.gone && !slices.Contains(holds[dir], f.Seen); dir = filepath.Dir(dir) {
			holds[dir] = append(holds[dir], f.Seen)
		}
	}
	isDeleted := map[string]bool{}
	for _, f := range files {
		if !f.gone || f.TargetIngested && exists(f.Target) {
			continue
		}
		folder := f.nearestFolder()
		hasProof := slices.ContainsFunc(holds[folder], func(s sightings) bool { return s.wasThere(f.Seen.Lost - 1) })
		if hasProof && (!f.OnOtherDisk || p.diskOf(folder) != p.diskOf(f.root.folder())) {
			isDeleted[f.source()] = true
		}
	}
	for _, f := range gone {
		if isDeleted[f.source()] {
			p.drop(f)
		}
	}
}

// doubtMarker treats a changed file as a new one if it is all that is left in a folder that has just
// lost several. It may be the marker of an empty mount point, with a name such as README.
func (p *plan) doubtMarker(files, gone []*file) {
	lost := map[string]int{}
	for _, f := range gone {
		if f.Seen.Lost == p.ledger.Ingests {
			lost[f.nearestFolder()]++
		}
	}
	for _, j := range p.jobs {
		folder := filepath.Dir(j.Path)
		if j.known != nil && lost[folder] > 1 && !slices.ContainsFunc(files, func(f *file) bool {
			_, inside := under(folder, f.path())
			return inside && !f.gone && f != j.known
		}) {
			j.known.Seen = sightings{Added: p.ledger.Ingests}
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (p *plan) diskOf(folder string) uint64 {
	if _, known := p.disks[folder]; !known {
		p.disks[folder] = deviceOf(folder)
	}
	return p.disks[folder]
}

func (p *plan) isOnOtherDisk(f *file) bool {
	return f.root.IsDir && p.diskOf(filepath.Dir(f.path())) != p.diskOf(f.root.Path)
}

// nearestFolder returns the nearest folder that is left around a gone file, or "" if none can vouch for
// it: if a link that leads nowhere is in the way, or if more than its root is gone, or its root was a disk.
func (f *file) nearestFolder() string {
	if info, err := os.Lstat(f.path()); err == nil && !info.IsDir() {
		return ""
	}
	outermost := f.root.folder()
	if !f.root.IsDisk {
		outermost = filepath.Dir(outermost)
	}
	for dir := filepath.Dir(f.path()); ; dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err == nil && !info.Mode().IsRegular() {
			return dir
		}
		if dir == outermost {
			return ""
		}
	}
}
