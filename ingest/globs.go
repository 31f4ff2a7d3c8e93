package ingest

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// globs are the patterns of [Options.Exclude].
type globs []string

// atAnyDepth returns a glob over whole paths.
func atAnyDepth(glob string) string {
	glob = strings.TrimSuffix(filepath.ToSlash(glob), "/")
	if strings.Contains(glob, "/") {
		return strings.TrimPrefix(glob, "./")
	}
	return "**/" + glob
}

// matches reports whether a path under the root, or a folder on it, is excluded.
func (g globs) matches(name string) bool {
	return slices.ContainsFunc(g, func(glob string) bool {
		return doublestar.MatchUnvalidated(atAnyDepth(glob), name) || doublestar.MatchUnvalidated(atAnyDepth(glob)+"/**", name)
	})
}

// within returns globs that were given for a folder as they read from its root.
func (g globs) within(folder string) (rooted globs) {
	literal := strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]", "{", "[{]", "}", "[}]").Replace(folder)
	for _, glob := range g {
		rooted = append(rooted, literal+"/"+atAnyDepth(glob))
	}
	return rooted
}

// alsoUnder adds, for each glob that starts with a folder as the user typed it, the rest of that glob.
func (g globs) alsoUnder(folder string) globs {
	for _, glob := range g {
		if rest, ok := strings.CutPrefix(path.Clean(filepath.ToSlash(glob)), path.Clean(filepath.ToSlash(folder))+"/"); ok {
			g = append(slices.Clip(g), "./"+rest)
		}
	}
	return g
}

func (g globs) addTo(list []string) []string {
	return append(slices.Clone(list), slices.DeleteFunc(slices.Clone(g), func(glob string) bool { return slices.Contains(list, glob) })...)
}
