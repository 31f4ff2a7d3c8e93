package store

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// ErrNoMatch is wrapped by the error for a pattern that selects no document.
var ErrNoMatch = errors.New("no document matches")

// Match returns the documents that any of the patterns selects, ordered by
// name; with none, it returns them all. Every pattern must select some.
// A pattern is one of:
//
//   - a collection, or the name of a folder, file, member or record in one;
//   - a glob over such names, where ** crosses folders. One without a "/" is
//     also tried on each folder and file name by itself;
//   - key=value, where the value may be a glob.
func (s *Snapshot) Match(patterns []string) ([]*Document, error) {
	documents, err := s.Documents()
	if err != nil {
		return nil, err
	}
	return Match(documents, patterns)
}

// Match is [Snapshot.Match] on any list of documents.
func Match(documents []Document, patterns []string) ([]*Document, error) {
	chosen := make([]bool, len(documents))
	for _, pattern := range patterns {
		// A name that holds [ or * is first taken as it stands.
		if !mark(documents, chosen, strings.TrimSuffix(pattern, "/"), false) && !mark(documents, chosen, pattern, true) {
			return nil, fmt.Errorf("%w %q; `judou docs` lists their names, collections and metadata", ErrNoMatch, pattern)
		}
	}
	var matched []*Document
	for i := range documents {
		if chosen[i] || len(patterns) == 0 {
			matched = append(matched, &documents[i])
		}
	}
	return matched, nil
}

func mark(documents []Document, chosen []bool, pattern string, glob bool) (found bool) {
	matches := func(pattern, name string) bool { return pattern == name }
	if glob {
		if !strings.ContainsAny(pattern, "*?[{") || !doublestar.ValidatePattern(pattern) {
			return false
		}
		matches = doublestar.MatchUnvalidated
	}
	key, value, isMeta := strings.Cut(pattern, "=")
	anyLevel := glob && !strings.Contains(pattern, "/")
	for i := range documents {
		d := &documents[i]
		have, hasKey := d.Meta[key]
		if isMeta && hasKey && matches(value, have) || d.named(pattern, anyLevel, matches) {
			chosen[i], found = true, true
		}
	}
	return found
}

// named reports whether the pattern matches the document or something that holds it.
func (d *Document) named(pattern string, anyLevel bool, matches func(pattern, name string) bool) bool {
	level := 0
	for end := range len(d.Name) + 1 {
		if end < len(d.Name) && d.Name[end] != '/' && (end < d.SourceLen || d.Name[end] != '!' && d.Name[end] != '#') {
			continue
		}
		if matches(pattern, d.Name[:end]) || anyLevel && level > 0 && matches(pattern, d.Name[level:end]) {
			return true
		}
		if end < len(d.Name) && d.Name[end] != '#' {
			level = end + 1
		}
	}
	// A file that was ingested by itself goes by its own name too.
	collection, file, _ := strings.Cut(d.Source(), "/")
	return pattern == file && collection == CollectionOfFile(file)
}

// CollectionOfFile returns the collection of a file that is ingested by itself:
// its name without the extension, or without both of "tar.gz" and the like.
func CollectionOfFile(name string) string {
	stem := name
	switch strings.ToLower(path.Ext(stem)) {
	case ".gz", ".zst", ".xz", ".bz2":
		stem = strings.TrimSuffix(stem, path.Ext(stem))
	}
	if stem = strings.TrimSuffix(stem, path.Ext(stem)); strings.Trim(stem, ".") == "" {
		return name
	}
	return stem
}
