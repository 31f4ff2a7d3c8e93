package format

import (
	"runtime"
	"strings"
	"testing"
)

// longLines are a long line in each format that has tokens, when repeated.
var longLines = map[string]string{
	"segmented": "我们 在 19 98 年 a b 。 ",
	"tagged":    "我们/r [[中央/n [人民/n 广播/n]nz]nz 电台/n]nt 19/m 98/m ",
	"conllu":    "2\t我们\t_\tPRON\tPN\t_\t_\t_\t_\t_\n3\t19\t_\tNUM\tCD\t_\t_\t_\t_\t_\n4\t98\t_\tNUM\tCD\t_\t_\t_\t_\t_\n",
	"bmes":      "我/B 们/E 1/S 9/B 8/I ",
	"bio":       "李 B-PER\n明 I-PER\n来 O\n",
}

// A joiner puts the pieces of a line together again.
type joiner struct {
	*gatherer
	line   Passage
	pieces int
}

func (*joiner) WantsPieces() {}

func (j *joiner) Text(p Passage) error {
	shifted := func(all, spans []Span) []Span {
		for _, s := range spans {
			all = append(all, Span{Start: s.Start + len(j.line.Text), End: s.End + len(j.line.Text), Tag: s.Tag})
		}
		return all
	}
	j.line.Tokens, j.line.Entities = shifted(j.line.Tokens, p.Tokens), shifted(j.line.Entities, p.Entities)
	j.line.Text, j.line.Anchors = append(j.line.Text, p.Text...), append(j.line.Anchors, p.Anchors...)
	if p.Open {
		j.pieces++
		return nil
	}
	defer func() { j.line = Passage{} }()
	return j.gatherer.Text(j.line)
}

func TestPiecesMakeUpTheWholeLine(t *testing.T) {
	for format, unit := range longLines {
		content := strings.Repeat(unit, 3) + "\n" + strings.Repeat(strings.Repeat(unit, 60)+"\n", 2) + unit
		want, _ := read(t, "a", content, Options{Format: format})
		for size := 25; size < 60; size++ {
			lower(t, &pieceSize, size)
			got := &joiner{gatherer: &gatherer{suffixes: map[string]bool{}}}
			check(Read(t.Context(), strings.NewReader(content), "a", Options{Format: format}, got))
			same(t, format, *got.docs[0], *want.docs[0])
			if got.pieces == 0 {
				t.Fatalf("%s came whole", format)
			}
		}
	}
}

type pieceDiscard struct{ discard }

func (pieceDiscard) WantsPieces() {}

func TestLongLineOfTokensAllocatesLittle(t *testing.T) {
	lower(t, &pieceSize, 16<<10)
	for format, unit := range longLines {
		content := strings.Repeat(unit, 7<<20/len(unit))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		check(Read(t.Context(), strings.NewReader(content), "a", Options{Format: format}, pieceDiscard{}))
		runtime.ReadMemStats(&after)
		if times := float64(after.TotalAlloc-before.TotalAlloc) / float64(len(content)); times > 4 {
			t.Errorf("%s: allocated %.1f times the line", format, times)
		}
	}
}

func TestLabelsOnOneLongLineAreRead(t *testing.T) {
	g, _ := read(t, "a", strings.Repeat("我/B 们/E ", 10_000), Options{})
	same(t, "tokens", []any{g.docs[0].Format, len(g.docs[0].tokens)}, []any{"bmes", 10_000})
}
