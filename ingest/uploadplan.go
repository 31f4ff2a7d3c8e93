package ingest

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"judou/internal/message"
	"judou/store"
)

// An uploaded file is recorded under its collection's root that has no path, as standard input is.
// So it is never pruned. An ingest that meets it on disk takes the record over.

// An UploadRequest (not promised) says how to ingest an [Upload].
type UploadRequest struct {
	// Collection overrules the name that each folder gives its collection.
	Collection string
	// Options may change the reader options. It gets those remembered for a file.
	Options func(*Options)
	// Replace lets a file replace any other of its name. See [ErrNameTaken].
	Replace bool
	// Reading is told how many of the bytes have been read, and Tagging how many of the characters
	// have been cut into words. They may be nil, and are called from several goroutines.
	Reading, Tagging func(done, total int64)
}

// ErrNameTaken is wrapped by the error for uploaded files that have the names of stored ones, with other
// bytes. With no path, only a folder that has kept its name and is mostly unchanged shows that they are new versions of those.
var ErrNameTaken = errors.New("the corpus has other files of the same names")

// Ingest is like [Files], and in the same change cuts the text into words and tags them.
func (u *Upload) Ingest(ctx context.Context, s *store.Store, req UploadRequest) (summary Summary, err error) {
	if len(u.files) == 0 {
		return Summary{}, noFiles()
	}
	slices.SortStableFunc(u.files, compareSent)
	request := Request{Paths: []string{u.files[0].top()}, Collection: req.Collection, Options: req.Options, Progress: req.Reading}
	if err := request.validate(); err != nil {
		return Summary{}, err
	}
	err = s.CreateOrUpdate(ctx, func(tx *store.Tx) error {
		l, err := readLedger(tx.Base())
		if err != nil {
			return err
		}
		p := newPlan(l, request, &summary)
		p.change.progress = req.Tagging
		if err := p.makeForUpload(u.files, req.Replace); err != nil {
			return err
		}
		if err := p.carryOutAndTag(ctx, tx); err != nil {
			return err
		}
		if summary.Added > 0 && summary.Replaced+summary.Removed == 0 {
			tx.Tidy()
		}
		return summary.check(request.Paths)
	})
	if err != nil {
		return Summary{}, err
	}
	return summary, nil
}

// makeForUpload is [plan.make] for files in the order of [compareSent].
func (p *plan) makeForUpload(files []*sentFile, replace bool) error {
	p.ledger.Ingests++
	names := newUploadNames(p.ledger, p.request.Collection, files)
	var changed, doubtful []string
	for rest := files; len(rest) > 0; {
		n := 1 // of the files in one folder
		for n < len(rest) && rest[n].top() == rest[0].top() {
			n++
		}
		sources, err := names.of(rest[:n])
		if err != nil {
			return err
		}
		comparisons, err := p.addUploadedFolder(rest[:n], sources, len(files) > 1)
		if err != nil {
			return err
		}
		for _, collection := range slices.Sorted(maps.Keys(comparisons)) {
			c := comparisons[collection]
			if changed = append(changed, c.differing...); !c.showsNewVersions() {
				doubtful = append(doubtful, c.differing...)
			}
		}
		rest = rest[n:]
	}
	if len(doubtful) > 0 && !replace {
		return message.Errorf("%w: %d, such as %s; if these are their new versions, use {param replace}, and if not, another {param collection}",
			ErrNameTaken, len(doubtful), doubtful[0])
	}
	p.summary.Notes = append(p.summary.Notes, names.allNotes()...)
	if len(changed) > 0 {
		p.note("files that differ from those stored under their names: %d, such as %s", len(changed), changed[0])
	}
	slices.SortFunc(p.jobs, func(a, b *job) int { return strings.Compare(a.source, b.source) })
	return p.followAbsentFiles(files, names.recognised)
}

// A comparison sets the files of a sent folder beside those of the same names in one collection.
type comparison struct {
	differing             []string
	isOtherFolder         bool // a file that differs came in a folder of another name, as another edition would
	sameFiles             int
	sameBytes, otherBytes int64
}

// showsNewVersions reports whether the files that differ can replace the stored ones unasked.
func (c comparison) showsNewVersions() bool {
	return !c.isOtherFolder && c.sameFiles >= len(c.differing) && c.sameBytes >= c.otherBytes
}

// addUploadedFolder plans the files of one folder, or a file in none, and compares them with each collection that has some.
func (p *plan) addUploadedFolder(files []*sentFile, names []string, amongOthers bool) (map[string]comparison, error) {
	excludes := globs(p.request.options(Options{}).Exclude)
	comparisons := map[string]comparison{}
	for i, f := range files {
		if excludes.matches(f.label()) || excludes.matches(f.name) {
			p.dropExcludedUpload(f, names[i])
			continue
		}
		collection, _, _ := strings.Cut(names[i], "/")
		c := comparisons[collection]
		switch j, err := p.addUploaded(f, names[i], amongOthers); {
		case err != nil:
			return nil, err
		case j == nil || j.original == nil || !j.original.hasText():
		case j.original.Hash == f.hash:
			c.sameFiles, c.sameBytes = c.sameFiles+1, c.sameBytes+f.size
		default:
			c.differing, c.otherBytes = append(c.differing, names[i]), c.otherBytes+j.original.Stamp.Size
			c.isOtherFolder = c.isOtherFolder || !j.original.isKnownAs(f.name)
		}
		comparisons[collection] = c
	}
	return comparisons, nil
}

// addUploaded plans to read a file or to keep what the store has. It returns nil for one that was sent twice.
func (p *plan) addUploaded(f *sentFile, source string, amongOthers bool) (_ *job, err error) {
	if first := p.bySource[source]; first != nil && first.sent.hash == f.hash {
		return nil, nil
	} else if first != nil {
		return nil, message.Errorf("%s and %s are different files, but both would be named %s; add each to a {param collection} of its own", first.shown, f.name, source)
	}
	name, label, _ := strings.Cut(source, "/")
	c := p.ledger.collection(name)
	j := &job{source: source, root: p.pathlessRoot(c), original: p.originalsOf(c)[label], inFolder: amongOthers || f.inFolder()}
	j.sent, j.Name, j.Label, j.shown, j.stamp = f, f.name, label, f.name, stamp{Size: f.size}
	if j.reading, err = p.uploadReading(j.original); err != nil {
		return nil, err
	}
	p.bySource[source] = j
	if j.original == nil || j.original.Hash != f.hash || j.original.Options != j.fingerprint {
		p.jobs = append(p.jobs, j)
		return j, nil
	}
	if !j.original.isGone() {
		j.known = j.original // so a file on disk goes on standing for it
	}
	p.keep(j)
	return j, nil
}

// dropExcludedUpload takes a file that is to be left out from the store, if an upload put the same bytes there.
// A copy in another folder stays.
func (p *plan) dropExcludedUpload(f *sentFile, source string) {
	name, label, _ := strings.Cut(source, "/")
	old := p.originalsOf(p.ledger.collection(name))[label]
	if old != nil && old.root.Path == "" && old.Hash == f.hash && old.isKnownAs(f.name) {
		p.drop(old)
	}
}

// isKnownAs reports whether a stored file was sent under a name, or has it as the end of its name or its path.
func (f *file) isKnownAs(sent string) bool {
	return f.Name == sent || strings.HasSuffix("/"+f.source(), "/"+sent) || strings.HasSuffix(filepath.ToSlash(f.path()), "/"+sent)
}

// uploadReading applies the request to the options of a file's earlier record, which may be nil.
func (p *plan) uploadReading(old *file) (*reading, error) {
	var remembered Options
	if old != nil {
		remembered = old.options()
	}
	options := p.request.options(remembered)
	options.Exclude = nil
	return newReading(options)
}

func (p *plan) pathlessRoot(c *collection) *root {
	if i := slices.IndexFunc(c.Roots, func(r *root) bool { return r.Path == "" }); i >= 0 {
		return c.Roots[i]
	}
	return p.addRoot(c, &root{})
}
