package index_test

import (
	"bytes"
	"encoding/hex"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"

	"judou/index"
	"judou/internal/blob"
	"judou/internal/char"
	"judou/internal/passage"
	"judou/internal/storetest"
	"judou/internal/units"
)

func build(t *testing.T, texts ...string) *index.Segment {
	t.Helper()
	var b index.Builder
	for _, text := range texts {
		b.BeginPart(index.Document{Name: "c/a"}, 0)
		b.Add(passage.Passage{Text: []byte(text)})
	}
	segment, err := b.Finish()
	storetest.Must(t, err)
	return segment
}

// This is the example of the package comment and of docs/store-format.md.
func TestATinySegmentByteByByte(t *testing.T) {
	segment := build(t, "他说Ａ\n")
	const oneArray = "3a300000 01000000 0000" // roaring's cookie, one container, key 0
	for section, want := range map[int]string{
		0:  "0a000000 41000000 d64e0000 f48b0000",
		1:  "02000000 01000000 01000000 01000000",
		2:  "00000000 14000000 26000000 38000000 4a000000",
		3:  "01000000 05000000",
		13: oneArray + "0100 10000000 0000 0400" + oneArray + "0000 10000000 0300" + oneArray + "0000 10000000 0100" + oneArray + "0000 10000000 0200",
		5:  "0a00 d64e f48b 4100 0a00",
		6:  "03000000 21ff0000",
		7:  "01000000 01000000 0100000000000000",
	} {
		got, err := blob.All[byte](segment.Blob(), section)
		if want = strings.ReplaceAll(want, " ", ""); err != nil || hex.EncodeToString(got) != want {
			t.Errorf("section %d is %x, want %s (%v)", section, got, want, err)
		}
	}
}

func TestBitmapsAreWhatRoaringWouldWrite(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	// Containers on both sides of the step from an array to a bit set, and empty ones between.
	edge := strings.Repeat("甲", 4096) + strings.Repeat("乙", 4097) + "\n"
	segment := build(t, edge, storetest.Text(r, 200_000)+"\n", edge)
	text, err := segment.AllLines()
	storetest.Must(t, err)
	want := map[rune]*roaring.Bitmap{'無': roaring.New()}
	for i := 0; i < len(text); i += units.Width(units.At(text, i)) {
		c := units.At(text, i)
		if want[c] == nil {
			want[c] = roaring.New()
		}
		want[c].Add(uint32(i))
	}
	stored, err := blob.All[byte](segment.Blob(), 13)
	storetest.Must(t, err)
	freq, err := segment.Freq()
	storetest.Must(t, err)
	for c, positions := range want {
		got, err := segment.Postings(c)
		storetest.Must(t, err)
		written, err := positions.ToBytes()
		storetest.Must(t, err)
		if !slices.Equal(got.AppendTo(nil), positions.ToArray()) || freq.Of(c) != int64(positions.GetCardinality()) || c != '無' && !bytes.Contains(stored, written) {
			t.Errorf("the bitmap of %q differs", c)
		}
	}
}

func TestTextComesBackAsWritten(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	texts := []string{"", "\uFEFF\n\u200B海邊\U000E0100的船\uFE00\n", "⼭上的⻓城，共有３６５天\n"}
	for range 300 {
		texts = append(texts, storetest.Document(r))
	}
	segment := build(t, texts...)
	for i, want := range texts {
		if got, err := segment.Passage(i); err != nil || string(got.Text) != want {
			t.Fatalf("got %q, want %q (%v)", got.Text, want, err)
		}
	}
	if folded, err := segment.AllLines(); err != nil || units.String(folded) != "\n"+char.FoldString(strings.Join(texts, "")) {
		t.Errorf("the folded text differs (%v)", err)
	}
	storetest.Must(t, segment.Verify(new(index.Builder)))
}

func TestVerifyNoticesAnIndexThatDoesNotMatchItsText(t *testing.T) {
	segment, other := build(t, "山水，山。\n"), build(t, "水山，山。\n")
	var sections [][]byte
	for i := range int(segment.Blob().Bytes()[8]) { // the number of sections follows one padded checksum
		from := segment
		if i == 13 {
			from = other
		}
		section, err := blob.All[byte](from.Blob(), i)
		storetest.Must(t, err)
		sections = append(sections, section)
	}
	mixed, err := blob.Pack(blob.Segment, sections...)
	storetest.Must(t, err)
	if index.OpenSegment(mixed).Verify(new(index.Builder)) == nil {
		t.Error("another text's bitmaps passed")
	}

	var words index.LexiconBuilder
	words.Add("山水", 0)
	lexicon, err := words.Finish()
	storetest.Must(t, err)
	spellings, err := lexicon.Spellings()
	storetest.Must(t, err)
	finder := index.NewWitnessFinder(spellings)
	enclosed, err := finder.Enclosed(segment)
	storetest.Must(t, err)
	table, err := finder.Find(segment, enclosed, []index.Tier{index.Unsettled}, nil)
	storetest.Must(t, err)
	verify, err := index.WitnessVerifier(spellings)
	storetest.Must(t, err)
	if verify(segment, table) != nil || verify(other, table) == nil {
		t.Error("witnesses must pass for their own text, and for no other")
	}
}

func TestTheSieveFindsEveryOccurrence(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 3))
		text := storetest.Document(r) + storetest.Document(r)
		var b index.LexiconBuilder
		for word := range storetest.Lexicon(r, 100, text) {
			b.Add(word, 0)
		}
		lexicon, err := b.Finish()
		storetest.Must(t, err)
		wanted := index.NewWordSet(lexicon)
		for w := range lexicon.Len() {
			if r.IntN(3) > 0 {
				wanted.Add(w)
			}
		}
		lines := units.Fold("\n" + text)
		var got, want [][3]int
		lexicon.Sieve(wanted).Scan(lines, func(w, start, end int) { got = append(got, [3]int{w, start, end}) })
		for start := range lines {
			for w := range wanted.All() {
				if word := lexicon.Units(w); slices.Equal(word, lines[start:min(len(lines), start+len(word))]) {
					want = append(want, [3]int{w, start, start + len(word)})
				}
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d:\n got %v\nwant %v", seed, got, want)
		}
	}
}
