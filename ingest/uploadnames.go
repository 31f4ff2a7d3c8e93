package ingest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"judou/index"
	"judou/store"
)

// looseFiles is the collection of files that are sent together, in no folder.
const looseFiles = "texts"

// uploadNames gives uploaded files their names in the store, as collection/label.
type uploadNames struct {
	collection string // that the request names
	loose      int    // the files in no folder
	bySource   map[string]*file
	alike      map[likeness][]*file
}

// A likeness is a file's bytes and last name. By bytes alone, each of many empty files would be tried against all.
type likeness struct {
	hash index.Hash
	name string
}

func newUploadNames(l *ledger, collection string, files []*sentFile) *uploadNames {
	n := &uploadNames{collection: collection, bySource: map[string]*file{}, alike: map[likeness][]*file{}}
	for _, f := range files {
		if !f.inFolder() {
			n.loose++
		}
	}
	for _, f := range filesOf(l.Collections...) {
		if !f.IsCopy {
			key := likeness{f.Hash, path.Base(f.label())}
			n.bySource[f.source()], n.alike[key] = f, append(n.alike[key], f)
		}
	}
	return n
}

// of names the files of one folder, or a file in none, as an ingest from disk would. So what the
// store has already, as a part of another folder or by itself, counts once unless a collection is named.
func (n *uploadNames) of(files []*sentFile) []string {
	home := cmp.Or(n.collection, n.knownHome(files))
	names := make([]string, len(files))
	for i, f := range files {
		own, shared := store.CollectionOfFile(f.name)+"/"+f.name, looseFiles+"/"+f.name
		switch {
		case home != "":
			names[i] = home + "/" + f.label()
		case f.inFolder():
			names[i] = cmp.Or(n.storedTail(f), f.name)
		case n.bySource[own] != nil || n.loose == 1 && n.bySource[shared] == nil:
			names[i] = own
		default:
			names[i] = shared
		}
	}
	return names
}

// knownHome returns the stored folder or collection that holds at least half of the files unchanged,
// if it has the name of their folder or they were sent to it before.
func (n *uploadNames) knownHome(files []*sentFile) string {
	if slices.ContainsFunc(files, func(f *sentFile) bool { return n.bySource[f.name] != nil }) {
		return ""
	}
	votes := map[string]int{}
	for _, f := range files {
		for _, stored := range n.alike[likeness{f.hash, path.Base(f.name)}] {
			home, found := strings.CutSuffix(stored.source(), "/"+f.label())
			if found && (strings.HasSuffix(stored.source(), "/"+f.name) || stored.root.Path == "" && stored.Name == f.name) {
				if votes[home]++; 2*votes[home] >= len(files) {
					return home
				}
			}
		}
	}
	return ""
}

// storedTail returns the end of the file's name, or else all of it, that the store has with the same bytes.
func (n *uploadNames) storedTail(f *sentFile) string {
	for tail, more := f.name, true; more; _, tail, more = strings.Cut(tail, "/") {
		if stored := n.bySource[tail]; stored != nil && (tail == f.name || stored.Hash == f.hash) {
			return tail
		}
	}
	return ""
}
