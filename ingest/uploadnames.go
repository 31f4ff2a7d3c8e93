package ingest

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"judou/index"
	"judou/internal/message"
	"judou/store"
)

// looseFiles is the collection of files that are sent together, in no folder.
const looseFiles = "texts"

// uploadNames gives uploaded files their names in the store, as collection/label. What the store has
// already keeps its name, so that it counts once. With a collection named, only that one is searched.
type uploadNames struct {
	collection string // that the request names
	loose      int    // the files in no folder
	bySource   map[string]*file
	byLabel    map[string][]*file // those whose names end with a sent file's label
	alike      map[likeness][]*file

	recognised map[string]bool // the stored folders that sent ones were taken for
	notes      []error
	elsewhere  [][2]string // sent files that are stored outside their folder's place, with those names
}

// A likeness is a file's bytes, with its last name or with none.
type likeness struct {
	hash index.Hash
	name string
}

func newUploadNames(l *ledger, collection string, files []*sentFile) *uploadNames {
	n := &uploadNames{collection: collection, bySource: map[string]*file{}, byLabel: map[string][]*file{}, alike: map[likeness][]*file{}, recognised: map[string]bool{}}
	for _, f := range files {
		n.byLabel[f.label()] = nil
		if !f.inFolder() {
			n.loose++
		}
	}
	for _, f := range filesOf(l.Collections...) {
		source := f.source()
		if f.IsCopy || collection != "" && !strings.HasPrefix(source, collection+"/") {
			continue
		}
		n.bySource[source] = f
		if f.Stamp.Size == 0 || !f.hasText() {
			continue // it is no sign of its folder, and cannot count twice
		}
		for _, key := range []likeness{{f.Hash, path.Base(source)}, {f.Hash, ""}} {
			n.alike[key] = append(n.alike[key], f)
		}
		for _, tail, more := strings.Cut(source, "/"); more; _, tail, more = strings.Cut(tail, "/") {
			if found, isSent := n.byLabel[tail]; isSent {
				n.byLabel[tail] = append(found, f)
			}
		}
	}
	return n
}

// of names the files of one folder, or a file in none.
func (n *uploadNames) of(files []*sentFile) ([]string, error) {
	if !files[0].inFolder() {
		name, err := n.ofLoose(files[0])
		return slices.Repeat([]string{name}, len(files)), err
	}
	home, err := n.home(files)
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = home + "/" + f.label()
		if n.bySource[names[i]] != nil {
			continue
		}
		if stored := n.storedOutside(home, f); stored != "" {
			names[i], n.elsewhere = stored, append(n.elsewhere, [2]string{f.name, stored})
		}
	}
	return names, err
}

// ofLoose names a file in no folder. If it takes the name of a file with other bytes, the user will be asked.
func (n *uploadNames) ofLoose(f *sentFile) (string, error) {
	own, shared := cmp.Or(n.collection, store.CollectionOfFile(f.name))+"/"+f.name, cmp.Or(n.collection, looseFiles)+"/"+f.name
	same, renamed, namesakes := n.alike[likeness{f.hash, f.name}], n.alike[likeness{f.hash, ""}], n.byLabel[f.name]
	switch {
	case len(same) > 0 && !slices.Contains(same, n.bySource[own]) && !slices.Contains(same, n.bySource[shared]):
		n.elsewhere = append(n.elsewhere, [2]string{f.name, same[0].source()})
		return same[0].source(), nil
	case n.bySource[own] != nil && !slices.Contains(same, n.bySource[shared]):
		return own, nil
	case n.bySource[shared] != nil:
		return shared, nil
	case len(renamed) > 0:
		n.elsewhere = append(n.elsewhere, [2]string{f.name, renamed[0].source()})
		return renamed[0].source(), nil
	case len(namesakes) > 1:
		return "", errSeveralPlaces(f.name, namesakes[0].source(), namesakes[1].source())
	case len(namesakes) == 1:
		return namesakes[0].source(), nil
	case n.loose == 1:
		return own, nil
	}
	return shared, nil
}

func errSeveralPlaces(sent, a, b string) error {
	return message.Errorf("%s may be a new version of %s or of %s; if it is, add the whole folder that it lies in, and if not, give it a new {param collection}", sent, a, b)
}

// An overlap is what a stored folder shares with a sent one: the files that have the same names under both.
type overlap struct {
	folder           string
	isNamesake       bool // it has the sent folder's name, or was once sent under it
	files, unchanged int
	unchangedBytes   int64
}

// overlaps returns those of all the stored folders, the largest first.
func (n *uploadNames) overlaps(files []*sentFile) []*overlap {
	byFolder := map[string]*overlap{}
	for _, f := range files {
		for _, stored := range n.byLabel[f.label()] {
			folder := strings.TrimSuffix(stored.source(), "/"+f.label())
			if folder == looseFiles || folder == store.CollectionOfFile(f.label()) {
				continue // it came in no folder
			}
			if byFolder[folder] == nil {
				byFolder[folder] = &overlap{folder: folder}
			}
			o := byFolder[folder]
			o.isNamesake = o.isNamesake || path.Base(folder) == f.top() || stored.isUploaded() && stored.Name == f.name
			o.files++
			if stored.Hash == f.hash {
				o.unchanged, o.unchangedBytes = o.unchanged+1, o.unchangedBytes+f.size
			}
		}
	}
	return slices.SortedFunc(maps.Values(byFolder), func(a, b *overlap) int {
		return cmp.Or(b.unchanged-a.unchanged, b.files-a.files, cmp.Compare(a.folder, b.folder))
	})
}

// home returns the place of a sent folder. It is a stored folder of its name that shares a file's
// name with it, or else one of any name that has most of its files unchanged, or else a new one.
func (n *uploadNames) home(files []*sentFile) (string, error) {
	top, bytes := files[0].top(), int64(0)
	own := cmp.Or(n.collection, top)
	for _, f := range files {
		if n.bySource[own+"/"+f.label()] != nil {
			return own, nil
		}
		bytes += f.size
	}
	overlaps := n.overlaps(files)
	fitting := slices.DeleteFunc(slices.Clone(overlaps), func(o *overlap) bool {
		return !o.isNamesake && (2*o.unchanged <= len(files) || 2*o.unchangedBytes < bytes)
	})
	switch {
	case len(fitting) > 1 && fitting[0].unchanged == 0:
		return "", errSeveralPlaces(top, fitting[0].folder, fitting[1].folder)
	case len(fitting) > 0:
		n.recognised[fitting[0].folder] = true
		n.notes = append(n.notes, message.Note("%s was taken for the folder %s, which the store has already; to keep it apart, give it a new {param collection}", top, fitting[0].folder))
		return fitting[0].folder, nil
	case len(overlaps) > 0:
		if o := overlaps[0]; o.files > o.unchanged && (o.unchanged > 0 || 2*o.files > len(files)) {
			n.notes = append(n.notes, message.Note("%s was added as a new folder, though %s has other files of the same names: %d; if those are older versions, both now count, and `{op remove}` takes them out",
				top, o.folder, o.files-o.unchanged))
		}
	}
	return own, nil
}

// storedOutside returns the name that a folder's file has outside that folder's home, or "". There it
// has the same last name and bytes, or it lies in a collection that is one of the sent sub-folders.
func (n *uploadNames) storedOutside(home string, f *sentFile) string {
	isOutside := func(stored *file) bool { return stored != nil && !strings.HasPrefix(stored.source(), home+"/") }
	for tail, more := f.label(), true; more; _, tail, more = strings.Cut(tail, "/") {
		if isOutside(n.bySource[tail]) {
			return tail
		}
	}
	same := n.alike[likeness{f.hash, path.Base(f.name)}]
	if i := slices.IndexFunc(same, isOutside); i >= 0 {
		return same[i].source()
	}
	return ""
}

// allNotes says where files went, if not where their names would put them.
func (n *uploadNames) allNotes() []error {
	if len(n.elsewhere) == 0 {
		return n.notes
	}
	return append(n.notes, message.Note("files that the store has in another place, where they stay and count once: %d, such as %s, which is %s; to keep them twice, give them a new {param collection}",
		len(n.elsewhere), n.elsewhere[0][0], n.elsewhere[0][1]))
}
