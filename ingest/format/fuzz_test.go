package format

import (
	"strings"
	"testing"
)

// FuzzRead leaves the checking to the gatherer, which refuses any malformed passage.
func FuzzRead(f *testing.F) {
	for i, e := range examples {
		f.Add(e.content, uint8(0), uint8(0), e.opts.Field)
		f.Add(e.content, uint8(i), uint8(i), "")
	}
	for _, content := range []string{wrapped, gzipped(sentence), tarred("a.csv", "text\n好"), zipped("word/document.xml", wordDocument)} {
		f.Add(content, uint8(0), uint8(0), "")
	}
	lower(f, &passageSize, 64)
	formats := append([]string{"auto"}, Names()...)
	f.Fuzz(func(t *testing.T, content string, format, flags uint8, field string) {
		opts := Options{
			Format:   formats[int(format)%len(formats)],
			Unwrap:   []string{"auto", "always"}[flags&1],
			Encoding: []string{"auto", "utf-8", "gb18030", "utf-16le"}[flags>>1&3],
			ID:       []string{"", "id"}[flags>>3&1],
			Field:    field,
		}
		if flags&16 != 0 {
			opts.DropLines = []string{"好|a"}
		}
		if flags&32 != 0 {
			opts.Meta = []string{"id"}
		}
		if _, _, err := tryRead(t, "name", content, opts); err != nil && !strings.HasPrefix(err.Error(), "name") {
			t.Errorf("the error names no file: %v", err)
		}
	})
}
