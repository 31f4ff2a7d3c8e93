package ingest

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"judou/index"
	"judou/ingest/format"
	"judou/store"
)

// The ledger is the store's record of its source files. Its types are stored as msgpack
// arrays, so a new field goes at the end, and is zero in the ledger of an earlier format.
type ledger struct {
	Collections []*collection
	Ingests     int64 // how many have changed it: the clock of sightings
	UploadModel uploadModel
}

type collection struct {
	Name  string
	Roots []*root // in the order of their first ingest
}

// A root is a folder or a file that was named to ingest.
type root struct {
	Path    string // absolute; "" for standard input and uploads
	IsDir   bool
	Options Options
	Files   []*file
	IsDisk  bool // whether its folder is where a disk is mounted
	// Folders holds the options of the sub-folders that were ingested with options of their own.
	Folders map[string]Options

	collection *collection
	byName     map[string]*file
}

type file struct {
	Name       string // the path under its root, with slashes
	Stamp      stamp
	Hash       index.Hash // of its bytes
	Options    uint64     // the fingerprint of those it was read with; 0 to read it again
	Own        *Options   // if they are not its root's
	Documents  int64
	Duplicates []duplicate
	NotText    string // why it was skipped, if it was
	Label      string // its name in the collection, if that is not Name
	Target     string // where it leads, if it is a link
	// IsCopy is set if another root has the same file under the same name, and holds its documents.
	IsCopy bool
	Seen   sightings
	// OnOtherDisk is set if a disk is mounted between it and its root. TargetIngested is set for a link whose target was ingested too.
	OnOtherDisk, TargetIngested bool

	root                 *root
	met, gone, forgotten bool // in this ingest
}

// sightings are the ingests that first found a file, last found it gone, and then found it back.
type sightings struct{ Added, Lost, Back int64 }

func (s sightings) wasThere(ingest int64) bool {
	return s.Added <= ingest && (ingest < s.Lost || s.Back <= ingest)
}

// A duplicate is a document that was skipped, since the store had its text.
type duplicate struct {
	Hash      index.Hash
	Document  format.Document // zero in formats 1 and 2
	Order     int
	Line      int // where it starts in its file
	Annotated bool
}

// decodeFields reads an array into as many of the fields as it has elements.
func decodeFields(d *msgpack.Decoder, fields ...any) error {
	n, err := d.DecodeArrayLen()
	if err != nil {
		return err
	}
	for _, field := range fields[:min(n, len(fields))] {
		switch field := field.(type) {
		case msgpack.CustomDecoder:
			err = field.DecodeMsgpack(d)
		default:
			err = d.Decode(field)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *ledger) DecodeMsgpack(d *msgpack.Decoder) error {
	return decodeFields(d, &l.Collections, &l.Ingests, &l.UploadModel)
}

func (r *root) DecodeMsgpack(d *msgpack.Decoder) error {
	return decodeFields(d, &r.Path, &r.IsDir, &r.Options, &r.Files, &r.IsDisk, &r.Folders)
}

func (f *file) DecodeMsgpack(d *msgpack.Decoder) error {
	return decodeFields(d, &f.Name, &f.Stamp, &f.Hash, &f.Options, &f.Own, &f.Documents, &f.Duplicates, &f.NotText,
		&f.Label, &f.Target, &f.IsCopy, &f.Seen, &f.OnOtherDisk, &f.TargetIngested)
}

// Every file has a stamp and sightings, and decoding them by reflection would slow each update.

func (s *stamp) DecodeMsgpack(d *msgpack.Decoder) error {
	return decodeFields(d, &s.Size, &s.Modified, &s.Changed, &s.Settled)
}

func (s *sightings) DecodeMsgpack(d *msgpack.Decoder) error {
	return decodeFields(d, &s.Added, &s.Lost, &s.Back)
}

func (u *duplicate) DecodeMsgpack(d *msgpack.Decoder) error {
	if code, _ := d.PeekCode(); msgpcode.IsBin(code) { // formats 1 and 2 kept only the hash
		return d.Decode(&u.Hash)
	}
	return decodeFields(d, &u.Hash, &u.Document, &u.Order, &u.Line, &u.Annotated)
}

func readLedger(snapshot *store.Snapshot) (*ledger, error) {
	l := new(ledger)
	if err := snapshot.Ledger(l); err != nil {
		return nil, err
	}
	for _, c := range l.Collections {
		for _, r := range c.Roots {
			r.collection = c
			for _, f := range r.Files {
				f.root = r
			}
		}
	}
	return l, nil
}

// collection returns the collection of that name, which it adds if there is none.
func (l *ledger) collection(name string) *collection {
	for _, c := range l.Collections {
		if c.Name == name {
			return c
		}
	}
	l.Collections = append(l.Collections, &collection{Name: name})
	return l.Collections[len(l.Collections)-1]
}

// filesOf returns the files of some collections, less those that were forgotten.
func filesOf(collections ...*collection) (files []*file) {
	for _, c := range collections {
		for _, r := range c.Roots {
			files = append(files, r.Files...)
		}
	}
	return slices.DeleteFunc(files, func(f *file) bool { return f.forgotten })
}

// sweep deletes the files that were forgotten, the copies that no longer have the
// bytes of their original, and the roots and collections that have nothing left to remember.
func (l *ledger) sweep() {
	l.Collections = slices.DeleteFunc(l.Collections, func(c *collection) bool {
		var originals map[string]*file
		c.Roots = slices.DeleteFunc(slices.Clone(c.Roots), func(r *root) bool {
			r.Files = slices.DeleteFunc(slices.Clone(r.Files), func(f *file) bool {
				if !f.IsCopy || f.forgotten {
					return f.forgotten
				}
				if originals == nil {
					originals = c.originals()
				}
				return originals[f.label()] == nil || originals[f.label()].Hash != f.Hash
			})
			return len(r.Files)+len(r.Options.Exclude) == 0
		})
		return len(c.Roots) == 0
	})
}

// originals returns the files that hold the collection's documents, by label.
func (c *collection) originals() map[string]*file {
	files := filesOf(c)
	originals := make(map[string]*file, len(files))
	for _, f := range files {
		if !f.IsCopy {
			originals[f.label()] = f
		}
	}
	return originals
}

// file returns the root's record of a path under it, or nil.
func (r *root) file(name string) *file {
	if r.byName == nil {
		r.byName = make(map[string]*file, len(r.Files))
		for _, f := range r.Files {
			r.byName[f.Name] = f
		}
	}
	if f := r.byName[name]; f != nil && !f.forgotten {
		return f
	}
	return nil
}

func (r *root) add(f *file) {
	f.root, r.Files = r, append(r.Files, f)
	if r.byName != nil {
		r.byName[f.Name] = f
	}
}

// folder returns the root if it is a folder, and otherwise the folder that holds it.
func (r *root) folder() string {
	if r.IsDir {
		return r.Path
	}
	return filepath.Dir(r.Path)
}

func (f *file) label() string { return cmp.Or(f.Label, f.Name) }

// source returns what the names of the file's documents start with.
func (f *file) source() string { return f.root.collection.Name + "/" + f.label() }

// path returns where the file should be on disk.
func (f *file) path() string {
	if !f.root.IsDir {
		return f.root.Path
	}
	return filepath.Join(f.root.Path, filepath.FromSlash(f.Name))
}

func (f *file) options() Options {
	if f.Own != nil {
		return *f.Own
	}
	return f.root.Options
}

// under returns path relative to dir, with slashes, if it lies there. That of dir itself is "".
func under(dir, path string) (string, bool) {
	const separator = string(filepath.Separator)
	rest, ok := strings.CutPrefix(path+separator, strings.TrimSuffix(dir, separator)+separator)
	return filepath.ToSlash(strings.TrimSuffix(rest, separator)), ok
}
