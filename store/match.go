package store

import (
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
	list := s.Documents
	if len(patterns) > 0 {
		spans, err := s.Select(patterns)
		if err != nil {
			return nil, err
		}
		list = func() ([]Document, error) { return s.DocumentsIn(spans, 0) }
	}
	documents, err := list()
	if err != nil {
		return nil, err
	}
	return Match(documents, nil)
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
				if !slices.ContainsFunc(s.conditions, func(c condition) bool { return !c.holdsOf(d) }) {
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

// A selection is some patterns, and the spans that they select.
type selection struct {
	patterns []string
	spans    []Span
}

// Knowing returns the same snapshot, in which [Snapshot.Select] answers these patterns with these
// spans, and does not search. A caller that has divided the documents can thus ask about each group.
func (s *Snapshot) Knowing(patterns []string, spans []Span) *Snapshot {
	knowing := *s
	knowing.known = selection{patterns, spans}
	return &knowing
}

// Select is like [Snapshot.Match], but decodes no document. It returns the spans of their parts.
func (s *Snapshot) Select(patterns []string) (spans []Span, err error) {
	if len(patterns) == 0 {
		return s.spansOfEach(func(_ *index.PartTable, all Span) ([]Span, error) { return []Span{all}, nil })
	}
	if slices.Equal(patterns, s.known.patterns) {
		return slices.Clone(s.known.spans), nil
	}
	err = eachPattern(patterns, filepath.Separator, func(one selector) (bool, error) {
		var found atomic.Bool
		kept, err := s.spansOfEach(func(t *index.PartTable, all Span) ([]Span, error) {
			kept := one.pick(t, all)
			if len(kept) > 0 {
				found.Store(true)
			}
			for _, c := range one.conditions {
				kept = keep(t, kept, c.key, func(part int) bool {
					meta, _ := t.Meta(part, c.key)
					return c.holds(nameFor(t, part, c.key), blob.String(meta), t.Date(part))
				})
			}
			return kept, nil
		})
		spans = append(kept, spans...) // which copies nothing for the first pattern
		return found.Load(), err
	})
	if err == nil && len(spans) == 0 {
		err = noneMeets(patterns[0])
	}
	return JoinSpans(spans), err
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

// pick returns the parts of a segment that the selector matches, whatever its conditions.
func (s *selector) pick(t *index.PartTable, all Span) []Span {
	if s.all {
		return []Span{all}
	}
	picked := keepByName(t, all, s.judge, func(part int) bool { return s.names(blob.String(t.Name(part)), len(t.Source(part))) })
	if !s.isMeta {
		return picked
	}
	return JoinSpans(append(picked, keep(t, []Span{all}, "", func(part int) bool {
		value, hasKey := t.Meta(part, s.key)
		return hasKey && s.hasValue(blob.String(value))
	})...))
}

// judge says which of the documents in some files the selector names.
func (s *selector) judge(r index.FileRange) verdict {
	start := s.name // of every path that it matches
	if s.isGlob && !strings.Contains(start, "/") {
		start = ""
	} else if s.isGlob {
		start = start[:strings.IndexAny(start, `*?[{\`)]
	}
	overlaps := func(path string) bool { return strings.HasPrefix(path, r.Prefix) || strings.HasPrefix(r.Prefix, path) }
	switch folder := strings.LastIndexByte(r.Prefix, '/'); {
	case !overlaps(start) && !overlaps(CollectionOfFile(s.name)+"/"+s.name):
		return noParts
	case r.OneFile && s.names(r.Prefix, len(r.Prefix)), folder >= 0 && s.namesPath(r.Prefix[:folder], folder):
		return allParts
	}
	return someParts
}

// names reports whether the selector matches a document's name, or that of something that holds it.
func (s *selector) names(name string, sourceLen int) bool {
	// A file that was ingested by itself goes by its own name too.
	collection, file, _ := strings.Cut(name[:sourceLen], "/")
	return s.namesPath(name, sourceLen) || s.name == file && collection == CollectionOfFile(file)
}

func (s *selector) namesPath(name string, sourceLen int) bool {
	if !s.isGlob && !strings.HasPrefix(name, s.name) {
		return false
	}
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
	return false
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
