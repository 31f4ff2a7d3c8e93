package word_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"judou/internal/realdata"
	"judou/word"
	"judou/word/internal/corpus"
)

func BenchmarkNews(b *testing.B) {
	f := corpus.Folder{Path: realdata.Path(b, "modern")}
	text := f.Text("voa.txt.xz")
	if f.Err != nil {
		b.Fatal(f.Err)
	}
	c := word.Builtin().NewCutter()
	for name, cut := range map[string]func(string) []word.Span{"cut": c.Cut, "tag": c.CutAndTag} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for line := range strings.Lines(text) {
					cut(line)
				}
			}
			b.ReportMetric(float64(b.N*utf8.RuneCountInString(text))/b.Elapsed().Seconds(), "chars/s")
		})
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		if _, err := word.ModelFromBytes(word.Builtin().Bytes()); err != nil {
			b.Fatal(err)
		}
	}
}
