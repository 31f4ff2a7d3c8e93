package index

import (
	"reflect"
	"strings"
	"testing"

	"judou/internal/passage"
)

func TestPassageCommasAreThoseThatWereAdded(t *testing.T) {
	var passages []passage.Passage
	for _, text := range []string{"𠮷\uFE00来了，ＡＢ走了，天黑。\n", "没有逗号。\n", "雨停，\n"} {
		p := passage.Passage{Text: []byte(text), Tokens: []passage.Span{{End: len(text) - 1}}}
		for offset, r := range text {
			if n := len(p.Commas); r == '，' {
				features := []string{"before=" + strings.TrimSpace(text[:offset]), "all=alike"}
				p.Commas = append(p.Commas, passage.Comma{Offset: offset, Token: 2 + n, Column: 4 + n, Class: uint8(n), Features: features})
			}
		}
		passages = append(passages, p)
	}
	var b Builder
	for i, p := range passages {
		b.BeginPart(Document{Name: "trees/" + string(rune('a'+i)), Format: passage.TreebankFormat}, 0)
		b.Add(p)
		b.EndDocument(Hash{})
	}
	s, err := b.Finish()
	if err != nil {
		t.Fatal(err)
	}
	for part, p := range passages {
		if got, err := s.PassageCommas(part, p); err != nil || !reflect.DeepEqual(got, p.Commas) {
			t.Errorf("part %d: got %v and %v, want %v", part, got, err, p.Commas)
		}
	}
}
