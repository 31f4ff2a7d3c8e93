package op

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"judou/internal/source"
)

// expandWildcards replaces each name such as *.txt with the files that it matches, since
// no shell of Windows does. A file of that very name wins, and a name with no match stays.
func expandWildcards(names []string) (paths []string) {
	for _, name := range names {
		matches := glob(name)
		if len(matches) == 0 {
			matches = []string{name}
		}
		paths = append(paths, matches...)
	}
	return paths
}

func glob(name string) []string {
	if !strings.ContainsAny(name, "*?[") {
		return nil
	}
	if _, err := os.Lstat(name); err == nil {
		return nil
	}
	folder, base := filepath.Split(strings.ReplaceAll(name, "[", "[[]")) // a bracket is first taken as itself
	if runtime.GOOS == "windows" {
		base = anyCase(base)
	}
	matches, _ := filepath.Glob(folder + base) // a malformed pattern matches nothing
	if len(matches) == 0 {
		matches, _ = filepath.Glob(name)
	}
	return slices.DeleteFunc(matches, func(path string) bool {
		return source.IsHidden(filepath.Base(path)) && !source.IsHidden(filepath.Base(name))
	})
}

// anyCase returns a pattern whose letters match in either case.
func anyCase(pattern string) string {
	var either []rune
	for _, r := range pattern {
		if upper, lower := unicode.ToUpper(r), unicode.ToLower(r); upper != lower {
			either = append(either, '[', upper, lower, ']')
		} else {
			either = append(either, r)
		}
	}
	return string(either)
}
