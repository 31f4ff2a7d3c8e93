package ingest

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/zeebo/xxh3"

	"judou/ingest/format"
	"judou/internal/message"
)

// Options say how files become documents. Each root of a collection remembers its
// own, and its files are read again when they change.
type Options struct {
	// Reader holds the options of the format readers.
	Reader format.Options
	// MetaFromPath is a regular expression. Each named group that it matches in
	// a document's name becomes metadata.
	MetaFromPath string
	// Dedupe skips a document whose text is already in the store.
	Dedupe bool
	// Exclude lists globs of the files and folders in a folder to leave out. One
	// without a slash is tried on each name, and others on the path under the root.
	Exclude []string
}

func (o Options) validate() error {
	if err := o.Reader.Validate(); err != nil {
		return message.BadRequest("%w", err)
	}
	for _, glob := range o.Exclude {
		if !doublestar.ValidatePattern(glob) {
			return message.BadRequest("{param exclude} %s: not a valid glob", glob)
		}
	}
	_, err := o.pathPattern()
	return err
}

// forOtherFiles returns the options without those that are facts about
// particular files. Forced on others, they would garble them.
func (o Options) forOtherFiles() Options {
	o.Reader.Format, o.Reader.Encoding = "", ""
	return o
}

func (o Options) pathPattern() (*regexp.Regexp, error) {
	if o.MetaFromPath == "" {
		return nil, nil
	}
	pattern, err := regexp.Compile(o.MetaFromPath)
	if err != nil {
		return nil, message.BadRequest("{param meta-from-path}: %w", err)
	}
	if strings.Join(pattern.SubexpNames(), "") == "" {
		return nil, message.BadRequest(`{param meta-from-path} needs a named group, such as (?P<year>\d{4})`)
	}
	return pattern, nil
}

// addPathMeta returns meta with the named groups that the pattern finds. It is
// tried on the path under the root first, so that ^ can mean either start.
func addPathMeta(meta map[string]string, pattern *regexp.Regexp, name string) (merged map[string]string, found bool) {
	if pattern == nil {
		return meta, false
	}
	_, underRoot, _ := strings.Cut(name, "/")
	groups := pattern.FindStringSubmatch(underRoot)
	if groups == nil {
		groups = pattern.FindStringSubmatch(name)
	}
	merged = map[string]string{}
	maps.Copy(merged, meta)
	for i, value := range groups {
		if key := pattern.SubexpNames()[i]; key != "" && value != "" {
			merged[key], found = value, true
		}
	}
	return merged, found
}

// readersRevision must be raised with any change to what the readers make of a file.
// Each store then reads its files once more, at their next ingest.
var readersRevision = 2

// fingerprint differs for options, and for readers, that could read a file differently.
func (o Options) fingerprint() uint64 {
	r := o.Reader
	choice := func(s string) string { return strings.TrimPrefix(strings.ToLower(s), "auto") }
	return xxh3.HashString(fmt.Sprintf("%d %q %q %q %q %q %q %q %t %q %t", readersRevision, choice(r.Format), choice(r.Encoding), r.Field, r.ID,
		slices.Sorted(slices.Values(r.Meta)), r.DropLines, choice(r.Unwrap), r.Strict, o.MetaFromPath, o.Dedupe))
}
