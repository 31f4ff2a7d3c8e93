package store

import (
	"slices"
	"testing"

	"judou/index"
)

func TestPatternsMayBeWindowsPaths(t *testing.T) {
	names := []string{"sample/raw/a.txt", "sample/raw/b.md", "sample/tagged/a.txt", `odd/x\y.txt`, "odd/x/y.txt", "samplex/a.txt"}
	var documents []Document
	for _, name := range names {
		documents = append(documents, Document{Document: &index.Document{Name: name, SourceLen: len(name)}})
	}
	for pattern, want := range map[string][]string{`sample\raw`: names[:2], `.\sample\raw\`: names[:2], `sample\raw\b.md`: names[1:2], `odd/x\y.txt`: names[3:4]} {
		matched, err := Match(documents, []string{pattern})
		if err != nil || !slices.EqualFunc(matched, want, func(d *Document, name string) bool { return d.Name == name }) {
			t.Errorf("%s: got %d documents, %v; want %v", pattern, len(matched), err, want)
		}
	}
	for _, c := range []struct {
		separator rune
		pattern   string
		want      []string
	}{
		{'\\', `sample\*\a.txt`, []string{names[0], names[2]}},
		{'\\', `sample\r*`, names[:2]},
		{'/', `sample\x*`, names[5:]},
	} {
		var got []string
		err := eachPattern([]string{c.pattern}, c.separator, func(s selector) (bool, error) {
			got = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !s.names(name, len(name)) })
			return len(got) > 0, nil
		})
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s with %c: got %v, %v", c.pattern, c.separator, got, err)
		}
	}
}
