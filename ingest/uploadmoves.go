package ingest

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"judou/index"
)

// This file follows a text from one name to another when an upload brought either. It must not count twice.

// followAbsentFiles handles the stored files that an uploaded folder now lacks. One whose
// bytes came under another name was renamed. The others are kept.
func (p *plan) followAbsentFiles(files []*sentFile, homes map[string]bool) (err error) {
	type content struct {
		collection *collection
		hash       index.Hash
	}
	unread := map[content][]*job{}
	for _, j := range p.jobs {
		key := content{j.root.collection, j.sent.hash}
		unread[key] = append(unread[key], j)
	}
	var missing []*file
	for _, f := range p.absentFiles(files, homes) {
		if key := (content{f.root.collection, f.Hash}); len(unread[key]) > 0 {
			j := unread[key][0]
			j.predecessor, unread[key] = f, unread[key][1:]
			if j.reading, err = p.uploadReading(f); err != nil {
				return err
			}
		} else if f.Documents > 0 {
			missing, p.summary.Missing = append(missing, f), p.summary.Missing+f.Documents
		}
	}
	if len(missing) > 0 {
		p.note("documents that came earlier in a folder of this name, and are kept though it now lacks their files: %d, such as %s; `{op remove}` takes them out",
			p.summary.Missing, missing[0].source())
	}
	return nil
}

// absentFiles returns the stored files that belong to one of the uploaded folders, and are neither in it nor on disk.
// They belong to it if they lie in one of the homes, or in a stored folder of its name that its files go to, or were sent in it to the same collection.
func (p *plan) absentFiles(files []*sentFile, homes map[string]bool) []*file {
	type folder struct {
		collection *collection
		name       string
	}
	sent, sentTo := map[string]bool{}, map[folder]bool{}
	for _, f := range files {
		sent[f.name] = true
	}
	for _, j := range p.bySource {
		if j.sent.inFolder() {
			sentTo[folder{j.root.collection, j.sent.top()}] = true
			if strings.HasSuffix("/"+j.source, "/"+j.sent.name) {
				homes[strings.TrimSuffix(j.source, "/"+j.sent.label())] = true
			}
		}
	}
	return slices.DeleteFunc(filesOf(p.ledger.Collections...), func(f *file) bool {
		if f.IsCopy || p.bySource[f.source()] != nil {
			return true
		}
		top, _, _ := strings.Cut(f.Name, "/")
		belongs := f.isUploaded() && sentTo[folder{f.root.collection, top}]
		for dir := path.Dir(f.source()); !belongs && dir != path.Dir(dir); dir = path.Dir(dir) {
			belongs = homes[dir]
		}
		isAbsent := belongs && (f.isUploaded() && !sent[f.Name] || f.isGone())
		return !isAbsent
	})
}

// isUploaded tells an uploaded file from standard input, which has no options of its own.
func (f *file) isUploaded() bool { return f.root.Path == "" && f.Own != nil }

// takeOverUploads lets each new file on disk take the place of an uploaded one that has its bytes, and may be the same file.
func (p *plan) takeOverUploads(ctx context.Context) {
	uploaded, sizes := map[index.Hash][]*file{}, map[int64]bool{}
	for _, c := range p.scope() {
		for _, r := range c.Roots {
			for i := 0; r.Path == "" && i < len(r.Files); i++ {
				if f := r.Files[i]; f.isUploaded() && !f.forgotten && !f.met && p.bySource[f.source()] == nil {
					uploaded[f.Hash], sizes[f.Stamp.Size] = append(uploaded[f.Hash], f), true
				}
			}
		}
	}
	var taken []*job
	for _, j := range p.jobs {
		if !sizes[j.stamp.Size] || j.root.Path == "" || j.original != nil || j.predecessor != nil {
			continue
		}
		hash, _ := hashFile(ctx, j.Path) // reading it reports a failure
		at := slices.IndexFunc(uploaded[hash], j.mayBeUploaded)
		if at < 0 {
			continue
		}
		old := uploaded[hash][at]
		j.predecessor, old.met, taken, uploaded[hash] = old, true, append(taken, j), slices.Delete(uploaded[hash], at, at+1)
		if reading, err := p.readingFor(j, old); err == nil {
			j.reading = reading
		}
	}
	if len(taken) > 0 {
		p.note("files that were added in the web page, and now go by their place on disk: %d, such as %s, which was %s",
			len(taken), taken[0].source, taken[0].predecessor.source())
	}
}

// mayBeUploaded reports whether the name that a file was sent under is the end of the job's
// path, or whether it came in a folder of the job's collection that now lacks it.
func (j *job) mayBeUploaded(old *file) bool {
	return strings.HasSuffix(filepath.ToSlash(j.Path), "/"+old.Name) || old.root.collection == j.root.collection &&
		j.root.IsDir && strings.Contains(old.Name, "/") && !exists(filepath.Join(j.root.Path, filepath.FromSlash(old.label())))
}
