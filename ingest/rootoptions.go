package ingest

import (
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// applyOptions gives the roots and folders within an input the request's options. It drops the documents that the
// request excludes, and returns the globs of the files to pass over. prefix is the input's path under home.
func (p *plan) applyOptions(in input, home *root, prefix string) (excludes globs) {
	remembered, given := home.Options, globs(p.request.options(Options{}).Exclude).alsoUnder(in.given)
	switch {
	case in.isStream() && p.request.Collection == "":
		home.Options = p.request.options(Options{}) // one stream says nothing of the next
	case in.isStream():
		home.Options = p.request.options(remembered.forOtherFiles())
	case prefix == "":
		home.Options = p.request.options(remembered)
	case in.isDir:
		given = given.within(prefix)
		if _, hasOwn := home.Folders[prefix]; !hasOwn && p.request.options(remembered).fingerprint() != remembered.fingerprint() {
			if home.Folders == nil {
				home.Folders = map[string]Options{}
			}
			home.Folders[prefix] = remembered
		}
	}
	if !in.isDir {
		return nil
	}
	home.Options.Exclude = given.addTo(home.Options.Exclude)
	p.ledgerChanged = p.ledgerChanged || !slices.Equal(remembered.Exclude, home.Options.Exclude)
	for folder, options := range home.Folders {
		if isWithin(prefix, folder) {
			home.Folders[folder] = p.request.options(options)
		}
	}
	for _, r := range p.rootsInScope() {
		name, inside := under(home.Path, r.Path)
		if r == home || inside && name != "" {
			p.dropExcluded(r, home, given, remembered.Exclude)
		}
		if inside && name != "" && isWithin(prefix, name) && !globs(home.Options.Exclude).matches(name) {
			own := r.Options.Exclude
			r.Options = p.request.options(r.Options)
			r.Options.Exclude = own
		}
	}
	// What is named outright is wanted, though its root excludes it.
	return slices.DeleteFunc(slices.Clone(home.Options.Exclude), func(glob string) bool { return prefix != "" && (globs{glob}).matches(prefix) })
}

// isWithin reports whether a path under a root is a folder's, or lies in it. The folder "" is the root.
func isWithin(folder, name string) bool {
	return folder == "" || strings.HasPrefix(name+"/", folder+"/")
}

// dropExcluded drops the files of a root, which is home or lies in it, that the given globs exclude from home. One that
// was ingested by itself with options of its own stays: excluding it only keeps the folder's options off it.
func (p *plan) dropExcluded(r, home *root, given, earlier globs) {
	for _, glob := range given {
		for _, f := range r.Files {
			name, _ := under(home.Path, f.path())
			hasOwn := f.Own != nil && slices.Contains(earlier, glob) || !r.IsDir && r.Options.fingerprint() != (Options{}).fingerprint()
			if f.forgotten || hasOwn || !(globs{glob}).matches(name) {
				continue
			}
			p.drop(f)
			if original := p.originalsOf(r.collection)[f.label()]; f.IsCopy && original != nil && original.isGone() {
				p.drop(original)
			}
		}
	}
}

// A reading is options, ready for use. Most files share their root's.
type reading struct {
	options     Options
	fingerprint uint64
	pathPattern *regexp.Regexp
}

// readingFor applies the request to the options that a file was last read with or, for a new file, to its folder's or root's.
func (p *plan) readingFor(j *job, old *file) (_ *reading, err error) {
	r := j.root
	if old != nil && (old.Own != nil || old.root != r) {
		return p.readingOf(old.options())
	}
	for folder := path.Dir(j.Name); len(r.Folders) > 0 && folder != "."; folder = path.Dir(folder) {
		if options, found := r.Folders[folder]; found {
			return p.readingOf(options)
		}
	}
	if p.readings[r] == nil {
		p.readings[r], err = p.readingOf(r.Options)
	}
	return p.readings[r], err
}

// readingOf applies the request to some stored options. Many files share the few that differ.
func (p *plan) readingOf(stored Options) (*reading, error) {
	options := p.request.options(stored)
	if i := slices.IndexFunc(p.compiled, func(r *reading) bool { return reflect.DeepEqual(&r.options, &options) }); i >= 0 {
		return p.compiled[i], nil
	}
	r, err := newReading(options)
	if err == nil {
		p.compiled = append(p.compiled, r)
	}
	return r, err
}

func newReading(o Options) (*reading, error) {
	pattern, _ := o.pathPattern() // validate reports it
	return &reading{o, o.fingerprint(), pattern}, o.validate()
}
