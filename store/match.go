package store

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/bmatcuk/doublestar/v4"

	"judou/index"
	"judou/internal/blob"
	"judou/internal/message"
)

// ErrNoMatch is wrapped by the error for a pattern that selects no document.
var ErrNoMatch = errors.New("no document matches")

// Match returns the documents that any of the patterns selects, in the order of
// [Snapshot.Documents]; with none, it returns them all. Every pattern must select some.
// A pattern is one of:
//
//   - a collection, or the name of a folder, file, member or record in one;
//   - a glob over such names, where ** crosses folders. One without a "/" is
//     also tried on each folder and file name by itself;
//   - key=value, where the value may be a glob;
//   - one of these with conditions, from [Where].
//
// A name may be written as Windows writes a path: .\sample\raw\.
func (s *Snapshot) Match(patterns []string) ([]*Document, error) {
	documents, err := s.Documents()
	if err != nil {
		return nil, err
	}
	return Match(documents, patterns)
}

// Match is [Snapshot.Match] on any list of documents.
func Match(documents []Document, patterns []string) ([]*Document, error) {
	var all []*Document
	for i := range documents {
		all = append(all, &documents[i])
	}
	if len(patterns) == 0 {
		return all, nil
	}
	chosen := map[*Document]bool{}
	err := eachPattern(patterns, filepath.Separator, func(s selector) (found bool, _ error) {
		for _, d := range all {
			value, hasKey := d.Meta[s.key]
			if s.all || hasKey && s.hasValue(value) || s.names(d.Name, d.SourceLen) {
				found = true
				if !slices.ContainsFunc(s.conditions, func(c condition) bool { return !c.holds(d.Name, d.Meta[c.key], d.Date()) }) {
					chosen[d] = true
				}
			}
		}
		return found, nil
	})
	if err == nil && len(chosen) == 0 {
		err = noneMeets(patterns[0])
	}
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(all, func(d *Document) bool { return !chosen[d] }), nil
}

// Select is like [Snapshot.Match], but decodes no document. It returns their parts, by segment and position.
func (s *Snapshot) Select(patterns []string) (places []Place, err error) {
	if len(patterns) == 0 {
		return s.Filter(func(*index.PartTable, int) bool { return true })
	}
	err = eachPattern(patterns, filepath.Separator, func(one selector) (bool, error) {
		var found atomic.Bool
		kept, err := s.Filter(func(t *index.PartTable, i int) bool {
			name := blob.String(t.Name(i))
			value, hasKey := t.Meta(i, one.key)
			if selected := one.all || hasKey && one.hasValue(blob.String(value)) || one.names(name, len(t.Source(i))); !selected {
				return false
			}
			if !found.Load() {
				found.Store(true)
			}
			return !slices.ContainsFunc(one.conditions, func(c condition) bool {
				meta, _ := t.Meta(i, c.key)
				return !c.holds(name, blob.String(meta), t.Date(i))
			})
		})
		places = append(places, kept...)
		return found.Load(), err
	})
	if err == nil && len(places) == 0 {
		err = noneMeets(patterns[0])
	}
	slices.SortFunc(places, func(a, b Place) int { return cmp.Or(a.Segment-b.Segment, a.Part-b.Part) })
	return slices.Compact(places), err
}

// A selector is one way to read a pattern.
type selector struct {
	name, key, value string
	isMeta, isGlob   bool
	all              bool // there are only conditions
	conditions       []condition
}

// eachPattern tries the readings of each pattern in turn, until one selects something.
// So a name that holds [, * or \ is first taken as it stands.
func eachPattern(patterns []string, separator rune, try func(selector) (found bool, err error)) error {
	for _, narrowed := range patterns {
		pattern, conditions, err := cutConditions(narrowed)
		if err != nil {
			return err
		}
		key, value, isMeta := strings.Cut(pattern, "=")
		tidy := func(separator rune) string {
			return strings.TrimPrefix(strings.TrimSuffix(strings.ReplaceAll(pattern, string(separator), "/"), "/"), "./")
		}
		var readings []selector
		for _, name := range slices.Compact([]string{tidy('/'), tidy('\\')}) {
			readings = append(readings, selector{name, key, value, isMeta, false, pattern == "" && conditions != nil, conditions})
		}
		// In a glob, \ escapes the next character, unless the system separates folders with it.
		if glob := tidy(separator); strings.ContainsAny(glob, "*?[{") && doublestar.ValidatePattern(glob) {
			readings = append(readings, selector{glob, key, value, isMeta && doublestar.ValidatePattern(value), true, false, conditions})
		}
		for found := false; !found; readings = readings[1:] {
			if len(readings) == 0 {
				return message.Errorf("%w %q; `{op docs}` lists their names, collections and metadata", ErrNoMatch, pattern)
			}
			if found, err = try(readings[0]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *selector) matches(pattern, text string) bool {
	if s.isGlob {
		return doublestar.MatchUnvalidated(pattern, text)
	}
	return pattern == text
}

func (s *selector) hasValue(value string) bool { return s.isMeta && s.matches(s.value, value) }

// names reports whether the selector matches a document's name, or that of something that holds it.
func (s *selector) names(name string, sourceLen int) bool {
	anyLevel, level := s.isGlob && !strings.Contains(s.name, "/"), 0
	for end := range len(name) + 1 {
		if end < len(name) && name[end] != '/' && (end < sourceLen || name[end] != '!' && name[end] != '#') {
			continue
		}
		if s.matches(s.name, name[:end]) || anyLevel && level > 0 && s.matches(s.name, name[level:end]) {
			return true
		}
		if end < len(name) && name[end] != '#' {
			level = end + 1
		}
	}
	// A file that was ingested by itself goes by its own name too.
	collection, file, _ := strings.Cut(name[:sourceLen], "/")
	return s.name == file && collection == CollectionOfFile(file)
}

// CollectionOfFile returns the collection of a file that is ingested by itself:
// its name without the extension, or without both of "tar.gz" and the like.
func CollectionOfFile(name string) string {
	stem := name
	switch strings.ToLower(path.Ext(stem)) {
	case ".gz", ".zst", ".xz", ".bz2":
		stem = strings.TrimSuffix(stem, path.Ext(stem))
	}
	stem = strings.TrimSuffix(stem, path.Ext(stem))
	if strings.Trim(stem, ".") == "" {
		return name
	}
	return stem
}
