package ingest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"judou/index"
	"judou/internal/blob"
	"judou/internal/tuning"
	"judou/internal/units"
	"judou/store"
)

// storedWords lists the store's words as text/tag/origin, by document.
func storedWords(t *testing.T, s *store.Store) map[string]string {
	t.Helper()
	found := map[string]string{}
	must(t, errorOf(Verify(t.Context(), s)), s.View(t.Context(), func(snapshot *store.Snapshot) error {
		documents, err := snapshot.Documents()
		for _, d := range documents {
			for _, p := range d.Places {
				segment := snapshot.Segments()[p.Segment]
				words, err := segment.Words(snapshot.Layer(index.WordLayer).Table(p.Segment))
				must(t, err)
				marks, err := words.AppendMarks(nil, p.Start, p.End)
				must(t, err)
				for _, m := range marks {
					text, _ := segment.Text(int(m.Start), int(m.End))
					found[d.Name] += fmt.Sprintf("%s/%s/%d ", units.String(text), words.Tags[m.Tag].Name, words.Tags[m.Tag].Origin)
				}
			}
		}
		return err
	}))
	return found
}

func TestTagKeepsGoldAndPredictsTheRest(t *testing.T) {
	s, put := newFolder(t)
	put("raw.txt", "我们学习历史。")
	put("words.txt", "我们 学习 历史 。\n")
	put("tagged.txt", "我们学习\n"+strings.Repeat("他/r 学习历史/l 了/y 。/w\n", 2))
	result, err := Tag(t.Context(), s, TagRequest{NoAdapt: true})
	must(t, err)
	got := storedWords(t, s)
	for name, want := range map[string]string{
		"c/raw.txt":    "我们/PN/3 学习/VV/3 历史/NN/3 。/PU/3 ",
		"c/words.txt":  "我们/PN/2 学习/VV/2 历史/NN/2 。/PU/2 ",
		"c/tagged.txt": "我们/PN/3 学习/VV/3 " + strings.Repeat("他/r/1 学习历史/l/1 了/y/1 。/w/1 ", 2),
	} {
		if got[name] != want {
			t.Errorf("%s: got %s, want %s", name, got[name], want)
		}
	}
	if result.Words != 18 || result.Chars != 32 {
		t.Errorf("got %d words and %d characters", result.Words, result.Chars)
	}
}

func TestAModelThatIsNotToBeHadLeavesNewTextPending(t *testing.T) {
	s, put := newFolder(t)
	put("a.txt", "我们学习历史。")
	must(t, errorOf(Tag(t.Context(), s, TagRequest{NoAdapt: true})))
	before := storedWords(t, s)["c/a.txt"]
	must(t, s.Update(t.Context(), func(tx *store.Tx) error { return tx.PutLayer(index.WordLayer, "000000000000", nil) }))

	notes := put("b.txt", "他们喜欢文化。").Notes // it is merged with the first
	put("c.txt", "我们 喜欢 历史 。\n")
	if got := storedWords(t, s); len(notes) != 1 || got["c/a.txt"] != before || got["c/b.txt"] != "" || !strings.HasPrefix(got["c/c.txt"], "我们//1 ") {
		t.Errorf("notes %v, words %v", notes, got)
	}
	result, err := Tag(t.Context(), s, TagRequest{NoAdapt: true})
	if got := storedWords(t, s); err != nil || result.Replaced != "000000000000" || !strings.HasPrefix(got["c/b.txt"], "他们/PN/3 ") {
		t.Errorf("got %+v, %v, and the words %v", result, err, got)
	}
}

func TestVerifyRefusesWordsThatTheModelDoesNotGive(t *testing.T) {
	s, put := newFolder(t)
	put("a.txt", "我们学习历史。")
	must(t, errorOf(Tag(t.Context(), s, TagRequest{})), s.Update(t.Context(), func(tx *store.Tx) error {
		segment, wrong := tx.Base().Segments()[0], new(tagger)
		must(t, errorOf(wrong.builder.Begin(segment)))
		wrong.builder.Add(index.Mark{Start: 1, End: 8, Tag: wrong.builder.Tag("NN", index.Predicted)})
		table, err := wrong.finish()
		return errors.Join(err, tx.PutTable(index.WordLayer, segment, table))
	}))
	if _, err := Verify(t.Context(), s); !errors.Is(err, blob.ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestTheSampleIsSpreadOverTheTextAndIgnoresSegments(t *testing.T) {
	defer func(size int) { tuning.SegmentUnits = size }(tuning.SegmentUnits)
	const size = 40_000
	var samples [2]string
	for i, segmentUnits := range []int{7000, 1 << 20} {
		tuning.SegmentUnits = segmentUnits
		s, put := newFolder(t)
		for _, name := range []string{"山", "水", "火", "𠮷"} {
			put(name+".txt", strings.Repeat("一"+strings.Repeat(name, 97/units.Width([]rune(name)[0]))+"。\n", 1000))
		}
		must(t, s.View(t.Context(), func(snapshot *store.Snapshot) error {
			sample, err := sampleText(snapshot, size)
			samples[i] = units.String(slices.Concat(slices.Collect(sample)...))
			return err
		}))
	}
	for _, r := range "山水火𠮷" {
		if n := strings.Count(samples[0], string(r)) * units.Width(r); n < size/6 || n > size/3 {
			t.Errorf("%c takes %d units", r, n)
		}
	}
	if samples[0] != samples[1] {
		t.Error("the sample depends on the segments")
	}
}

func TestAHugeLineIsCutInPiecesOfWholeCharacters(t *testing.T) {
	for line, want := range map[string]int{
		"山。水。" + strings.Repeat("火", 1<<20): 4,
		"山" + strings.Repeat("𠮷", 1<<19):    1<<20 - 1,
		strings.Repeat("火", 1<<20):          1 << 20,
		"山。水":                               4,
	} {
		text := append(units.Fold(line), '\n')
		if got := pieceEnd(text, 0, len(text)); got != want {
			t.Errorf("%.9s: got %d, want %d", line, got, want)
		}
	}
}
