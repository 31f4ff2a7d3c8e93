package format

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

type discard struct{}

func (discard) Begin(Document) error { return nil }
func (discard) Text(Passage) error   { return nil }
func (discard) End() error           { return nil }

// BenchmarkRead times each format and encoding on 100 MB of made-up text, without a store.
func BenchmarkRead(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	words := strings.Fields("我們 在 的 河邊 孩子 看見 一座 古老 了 和 往事 ， 。")
	each := func(format string) string {
		var line strings.Builder
		for i := range 30 + rng.IntN(30) {
			fmt.Fprintf(&line, format, words[rng.IntN(len(words))], i+1)
		}
		return line.String()
	}
	raw := func() string { return each("%.9[1]s") + "。" }
	for _, c := range []struct {
		name, format, encoding, start string
		unit                          func() string
	}{
		{"utf-8", "text", "", "", func() string { return raw() + "\n" }},
		{"crlf", "text", "", "", func() string { return raw() + "\r\n" }},
		{"gb18030", "text", "gb18030", "", func() string { return raw() + "\n" }},
		{"big5", "text", "big5", "", func() string { return raw() + "\n" }},
		{"utf-16", "text", "utf-16le", "", func() string { return raw() + "\n" }},
		{"wrapped", "text", "", "", func() string { return string([]rune(raw())[:30]) + "\n" }},
		{"segmented", "segmented", "", "", func() string { return each("%.9[1]s ") + "\n" }},
		{"pku", "pku", "", "", func() string { return "19980101-01-001-001/m  " + each("%.9[1]s/n  ") + "\n" }},
		{"conllu", "conllu", "", "", func() string { return each("%[2]d\t%[1]s\t%[1]s\tNOUN\tNN\t_\t0\tdep\t_\t_\n") + "\n" }},
		{"bmes", "bmes", "", "", func() string { return each("%.1[1]s B\n%.1[1]s E\n") + "\n" }},
		{"bio", "bio", "", "", func() string { return each("%.1[1]s O\n%.1[1]s O\n%.1[1]s O\n%.1[1]s B-PER\n") + "\n" }},
		{"csv", "csv", "", "id,text\n", func() string { return "1," + raw() + "\n" }},
		{"jsonl", "jsonl", "", "", func() string { return `{"id":1,"text":"` + raw() + "\"}\n" }},
		{"xml", "xml", "", "", func() string { return "<doc>\n<id>1</id>\n<text>" + raw() + "</text>\n</doc>\n" }},
		{"html", "html", "", "", func() string { return `<p class="a">` + raw() + "<b>好</b></p>\n" }},
	} {
		b.Run(c.name, func(b *testing.B) {
			var block strings.Builder
			for block.Len() < 1<<20 {
				block.WriteString(c.unit())
			}
			unit := block.String()
			if c.encoding != "" {
				unit = encode(b, unit, c.encoding)
			}
			content := append([]byte(c.start), bytes.Repeat([]byte(unit), 1+100_000_000/len(unit))...)
			b.SetBytes(int64(len(content)))
			for b.Loop() {
				check(Read(b.Context(), bytes.NewReader(content), c.name, Options{Format: c.format}, discard{}))
			}
		})
	}
}
