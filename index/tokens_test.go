package index

import (
	"reflect"
	"strings"
	"testing"

	"judou/internal/passage"
)

func TestLineInPiecesWithPackedTokensEqualsTheWholeLine(t *testing.T) {
	const unit, copies = "我们𠮷a b", 50
	tokensOf := func(n int) (spans []passage.Span) {
		for at := 0; at < n*len(unit); at += len(unit) {
			spans = append(spans, passage.Span{Start: at, End: at + 6, Tag: "r"}, passage.Span{Start: at + 6, End: at + 10}, passage.Span{Start: at + 12, End: at + 13})
		}
		return spans
	}
	build := func(passages ...passage.Passage) (content []any, size int) {
		var b Builder
		b.BeginPart(Document{Name: "a"}, 0)
		for _, p := range passages {
			b.Add(p)
		}
		b.EndDocument(Hash{})
		s, err := b.Finish()
		if err != nil {
			t.Fatal(err)
		}
		p, err := s.Passage(0)
		some, _ := s.Tokens(30, 60)
		tally, _ := s.Tally()
		if err != nil || len(some) == 0 || s.Verify(&b) != nil {
			t.Fatal(err, some)
		}
		return []any{p, some, tally}, s.Blob().Size()
	}
	want, plainSize := build(passage.Passage{Text: []byte(strings.Repeat(unit, 2*copies) + "\n"), Tokens: tokensOf(2 * copies)})

	defer func(old int) { maxPlainTokens = old }(maxPlainTokens)
	maxPlainTokens = 4 * copies
	piece := passage.Passage{Text: []byte(strings.Repeat(unit, copies)), Tokens: tokensOf(copies), Open: true}
	got, packedSize := build(piece, piece, passage.Passage{Text: []byte("\n")})
	if !reflect.DeepEqual(got, want) || packedSize >= plainSize {
		t.Errorf("got %v in %d bytes, want %v in under %d", got, packedSize, want, plainSize)
	}
}
