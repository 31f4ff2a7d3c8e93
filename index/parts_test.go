package index

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"judou/internal/blob"
	"judou/internal/passage"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestDates(t *testing.T) {
	for _, c := range []struct {
		name, meta string
		want       Date
	}{
		{"c/20240301.txt", "", 20240301},
		{"c/news_20240301120000.txt", "", 20240301},
		{"c/2024-3-1 茶.txt", "", 20240301},
		{"c/2024/03/01/a.txt", "", 20240301},
		{"c/2024年3月1日.txt", "", 20240301},
		{"c/2024年报告.txt", "", 20240000},
		{"c/2024/a.txt", "", 20240000},
		{"2024/a.txt", "", 20240000},
		{"c/2024/1.txt", "", 20240000},
		{"c/2024/3/a.txt", "", 20240300},
		{"c/2024-03.txt", "", 20240300},
		{"c/2020-01-02/2024/a.txt", "", 20200102},
		{"c/2020-01-02/2021-05-06.txt", "", 20210506},
		{"c/2023-02-29.txt", "", 20230200},
		{"c/2024-02-29.txt", "", 20240229},
		{"c/1984.txt", "", 0},
		{"c/2019-2020.txt", "", 0},
		{"c/20241399.txt", "", 0},
		{"c/20240399.txt", "", 0},
		{"c/120240301.txt", "", 0},
		{"c/200112.txt", "", 0},
		{"c/a.zip|!2024/a.txt", "", 20240000},
		{"c/a.jsonl|#20240301", "", 0},
		{"c/2020-01-02.txt", "2024", 20240000},
		{"c/a.txt", "202403", 20240300},
		{"c/a.txt", "2024-03-01T08:00:00Z", 20240301},
		{"c/2020-01-02.txt", "unknown", 20200102},
	} {
		file, _, _ := strings.Cut(c.name, "|")
		var b Builder
		b.BeginPart(Document{Name: strings.Replace(c.name, "|", "", 1), SourceLen: len(file), Meta: map[string]string{"date": c.meta}}, 0)
		if got := must(must(b.Finish()).PartTable()).Date(0); got != c.want {
			t.Errorf("%s with %q: got %d, want %d", c.name, c.meta, got, c.want)
		}
	}
	for want, date := range []Date{0, 20240000, 20240300, 20240301} {
		if date.Precision() != want {
			t.Errorf("%d has precision %d", date, date.Precision())
		}
	}
}

func TestPartsComeBackFromEitherLayout(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, isOld := range []bool{false, true} {
		var b Builder
		var want []Part
		var old []oldPart
		for i := range 300 {
			d := Document{Name: fmt.Sprintf("c/茶%d.csv#%d", i/7, i), SourceLen: 5, Format: []string{"csv", "", "utf-8"}[r.IntN(3)], Encoding: "utf-8"}
			if r.IntN(3) > 0 {
				d.Meta = map[string]string{"": "", fmt.Sprint("key", r.IntN(2)): strings.Repeat("\x00水", r.IntN(3)*100)}
			}
			if !isOld {
				d.Order = r.IntN(1 << 40)
			}
			p := Part{Document: d, Seq: r.IntN(3), Last: r.IntN(2) == 0, Size: Size{Chars: 4, N: 3}}
			b.BeginPart(d, p.Seq)
			b.Add(passage.Passage{Text: []byte("第12天\n")})
			if p.Last {
				p.Hash = Hash{byte(i), 15: 1}
				b.EndDocument(p.Hash)
			}
			o := oldPart{Seq: p.Seq, Last: p.Last, Hash: p.Hash, Size: p.Size}
			o.Document.Name, o.Document.SourceLen, o.Document.Format, o.Document.Encoding, o.Document.Meta = d.Name, d.SourceLen, d.Format, d.Encoding, d.Meta
			want, old = append(want, p), append(old, o)
		}
		segment := must(b.Finish())
		if isOld {
			segment = withParts(segment, must(blob.Encode(old)))
		}
		if got := must(segment.Parts()); !reflect.DeepEqual(got, want) || must(segment.HasOldLayout()) != isOld {
			t.Fatalf("old %v:\n got %v\nwant %v", isOld, got, want)
		}
		table := must(segment.PartTable())
		for i, p := range want {
			value, found := table.Meta(i, "key1")
			wantValue, wantFound := p.Document.Meta["key1"]
			if string(value) != wantValue || found != wantFound || string(table.Source(i)) != p.Document.Source() || table.Whole(i) != (p.Last && p.Seq == 0) {
				t.Fatalf("old %v: part %d differs in place", isOld, i)
			}
		}
		if err := segment.Verify(new(Builder)); err != nil {
			t.Error(err)
		}
		old[9].Size.N++
		if withParts(segment, must(blob.Encode(old))).Verify(new(Builder)) == nil {
			t.Error("a wrong size passed")
		}
	}
}

func withParts(s *Segment, parts []byte) *Segment {
	sections := make([][]byte, segmentSections)
	for i := range sections {
		sections[i] = bytes.Clone(must(blob.All[byte](s.blob, i)))
	}
	sections[sectionParts] = parts
	return OpenSegment(must(blob.Pack(blob.Segment, sections...)))
}
