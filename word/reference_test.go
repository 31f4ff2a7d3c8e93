package word

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"judou/internal/char"
	"judou/internal/units"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var pieces = strings.Split("中国|人民|发展|才|人才|的|了|我們|發現|研究生|生命|起源|中华人民共和国|布宜诺斯艾利斯|一心一意|韩|立|魑|𠮷|😀|，|。|,|“| |　|\n|\r\n|12|１９９８|年|3.5|7,480|.|%|AI|iPhone|\u200B|\uFE0F|\xe4", "|")

func randomText(rng *rand.Rand, most int) string {
	var text strings.Builder
	for range rng.IntN(most + 1) {
		text.WriteString(pieces[rng.IntN(len(pieces))])
	}
	return text.String()
}

// A reference scores one way to cut a line, straight from the definition. It finds
// entries in a map, and tries every string.
type reference struct {
	*Model
	byKey map[key]entry
}

func newReference(m *Model) reference {
	r := reference{m, map[key]entry{}}
	for _, e := range m.entries {
		r.byKey[e.key] = e
	}
	return r
}

func (r reference) entry(s []symbol) (entry, bool) {
	for n := 2; n < len(s); n++ {
		if !r.prefixes.has(keyOf(s[:n])) {
			return entry{}, false
		}
	}
	e, ok := r.byKey[keyOf(s)]
	return e, ok
}

func (r reference) gapScore(symbols []symbol, gap int) (sum int) {
	l := lattice{line: line{symbols: symbols}, places: make([]place, len(symbols))}
	for start := 1; start < len(symbols)-1; start++ {
		for end := start + 1; end <= min(len(symbols), start+maxWord); end++ {
			if end-start > 2 && (start < margin || end > l.end()) {
				continue
			}
			e, _ := r.entry(symbols[start:end])
			switch {
			case gap == start:
				sum += int(e.weights[cutBefore])
			case gap == end:
				sum += int(e.weights[cutAfter])
			case start < gap && gap < end:
				sum += int(e.weights[cutInside])
			}
			if start < l.end() && (end-start == 1 || e.traits.get(knownField) == 1) {
				shape := uint8(e.traits.get(lengthField)<<5 | e.traits.get(partField))
				l.places[start].starting, l.places[end].ending = max(l.places[start].starting, shape), max(l.places[end].ending, shape)
				for i := start + 1; i < end; i++ {
					l.places[i].across = max(l.places[i].across, uint8(min(end-start, 5)))
				}
			}
		}
	}
	var features gapFeatures
	l.gapFeatures(gap, &features)
	for _, f := range features {
		sum += int(r.cutWeights[f])
	}
	if standsAlone(symbols[gap-1]) || standsAlone(symbols[gap]) {
		sum += forced
	}
	for comma := max(1, gap-3); comma <= gap; comma++ {
		s := symbols[comma-1:]
		if s[0].kind == kindDigit && s[1].code == ',' && s[2].code == '3' && (gap <= comma+1 || s[3].code == '.' && s[4].kind == kindDigit) {
			return -forced
		}
	}
	return sum
}

func (r reference) wordScore(word []symbol) int {
	e, listed := r.entry(word)
	n := min(len(word), shortWord+1)
	unknown, own := int(r.cutWeights[lengthFeature(n)]), int(e.weights[asWord])
	if n > 1 {
		unknown += int(r.cutWeights[int(rowOf(word[0]))+firstOf+n]) + int(r.cutWeights[int(rowOf(word[len(word)-1]))+lastOf+n])
	}
	switch {
	case n > shortWord && listed:
		return max(unknown, own)
	case n > 1 && e.traits.get(knownField) == 1:
		return own
	}
	return unknown + own
}

func TestCutsHaveTheBestScore(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	sample := units.Fold(randomText(rng, 20_000))
	for _, m := range []*Model{Builtin(), must(Builtin().Adapt(t.Context(), slices.Values([][]uint16{sample})))} {
		r, c := newReference(m), m.NewCutter()
		for range 400 {
			text := units.Fold(strings.NewReplacer("\n", "", "\r", "").Replace(randomText(rng, 12)))
			var l line
			l.read(m.alphabet, text, 0)
			// best[i] is the best score up to gap i, and got that of the Cutter's words.
			best, got, last := make([]int, l.end()+1), 0, margin
			gaps, spans := make([]int, l.end()+1), c.CutUnits(text)
			for end := margin + 1; end <= l.end(); end++ {
				gaps[end-1], best[end] = r.gapScore(l.symbols, end-1), -1<<50
				for start := margin; start < end; start++ {
					best[end] = max(best[end], best[start]+gaps[start]+r.wordScore(l.symbols[start:end]))
				}
				if slices.ContainsFunc(spans, func(s Span) bool { return s.Start == l.offsets[end] || s.End == l.offsets[end] }) || end == l.end() {
					got, last = got+gaps[last]+r.wordScore(l.symbols[last:end]), end
				}
			}
			if got != best[l.end()] {
				t.Fatalf("%q: %v scores %d, and the best is %d", units.String(text), spans, got, best[l.end()])
			}
		}
	}
}

func isBreak(r rune) bool { return char.ClassOf(r) == char.Break }

// checkTiling checks that the words are the text without its breaks, and that all ways to ask agree.
func checkTiling(t *testing.T, m *Model, text string) []Word {
	t.Helper()
	c, folded := m.NewCutter(), units.Fold(text)
	words, spans := m.Words(text), slices.Clone(c.CutAndTagUnits(folded))
	var joined strings.Builder
	for i, w := range words {
		joined.WriteString(char.FoldString(w.Text))
		if s := spans[i]; s.Start == s.End || !slices.Equal(units.Fold(w.Text), folded[s.Start:s.End]) || w.Tag != m.tagName(s.Tag) {
			t.Fatalf("%.99q: word %d is %v as written, and %v folded", text, i, w, s)
		}
	}
	if joined.String() != strings.Join(strings.FieldsFunc(units.String(folded), isBreak), "") {
		t.Fatalf("%.99q became %.99v", text, words)
	}
	plain := c.CutUnits(folded)
	if len(folded) < longLine {
		c.TagUnits(folded, plain)
		if !slices.Equal(plain, spans) {
			t.Fatalf("%q: cutting and then tagging gives %v, want %v", text, plain, spans)
		}
	}
	return words
}

func TestWordsTileAnyText(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		text := randomText(rng, 15)
		var byLine []Word
		for line := range strings.Lines(text) {
			byLine = append(byLine, Builtin().Words(line)...)
		}
		if words := checkTiling(t, Builtin(), text); !slices.Equal(words, byLine) {
			t.Fatalf("%q: %v, but line by line %v", text, words, byLine)
		}
	}
	for _, long := range []string{"魑", "，", "𠮷", "a ", "我们来了。", "7"} {
		checkTiling(t, Builtin(), strings.Repeat(long, 2*maxLine+3))
	}
}

func TestDictionaryWordsStayWhole(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	han := func(most int) (text string) {
		for range 1 + rng.IntN(most) {
			text += []string{"的", "人", "才", "，", "𠮷"}[rng.IntN(5)]
		}
		return text
	}
	for range 5 {
		var listed []Word
		for range 12 {
			listed = append(listed, Word{han(6), "FW"}, Word{han(3) + "的", "SP"})
		}
		listed = slices.DeleteFunc(listed, func(w Word) bool { return w.Tag == "FW" && strings.HasSuffix(w.Text, "的") })
		m := must(must(Builtin().WithDictionary(listed[:5])).WithDictionary(listed[5:]))
		for range 200 {
			text, at := han(20), 0
			got := map[int]Word{}
			for _, w := range checkTiling(t, m, text) {
				got[at], at = w, at+len(w.Text)
			}
			for at = 0; at < len(text); at++ {
				var want Word
				for _, w := range listed {
					if strings.HasPrefix(text[at:], w.Text) && len(w.Text) > len(want.Text) {
						want = w
					}
				}
				if want.Text != "" && (got[at].Text != want.Text || want.Tag == "SP" && got[at].Tag != "SP") {
					t.Fatalf("%q has %v at byte %d, want %v", text, got[at], at, want)
				}
				at += max(len(want.Text)-1, 0)
			}
		}
	}
}

func TestRepeatsAgainstCounting(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	var l line
	var text []symbol
	for range 300 {
		l.read(Builtin().alphabet, units.Fold(randomText(rng, 9)), 0)
		text = append(text, l.symbols[margin:]...)
	}
	got := map[key][statistics]uint8{}
	for _, r := range must(findRepeats(t.Context(), text)) {
		got[keyOf(r.symbols)] = r.values
	}
	want := 0
	for n := 2; n <= longestRepeat; n++ {
		places := map[key][]int{}
		for i := 0; i+n <= len(text); i++ {
			if !slices.ContainsFunc(text[i:i+n], func(s symbol) bool { return s.kind >= kindMark }) {
				places[keyOf(text[i:i+n])] = append(places[keyOf(text[i:i+n])], i)
			}
		}
		for k, list := range places {
			g := gram{count: int32(len(list))}
			for side, offset := range [2]int{-1, n} {
				for _, a := range list {
					for _, b := range list {
						if a != b && min(a, b)+offset >= 0 && text[a+offset] == text[b+offset] && text[a+offset].kind < kindMark {
							g.same[side]++
						}
					}
				}
			}
			if len(list) >= fewestRepeats && (n == 2 || min(g.variety(0), g.variety(1)) > 1) {
				want++
				if values, ok := got[k]; !ok || values[0]>>3 != g.variety(0) || values[1]>>3 != g.variety(1) {
					t.Fatalf("the %d symbols at %d have %v, want varieties %d and %d", n, list[0], values, g.variety(0), g.variety(1))
				}
			}
		}
	}
	if len(got) != want || want == 0 {
		t.Errorf("%d repeats, want %d", len(got), want)
	}
}

func TestTableFindsItsKeysAndNoOthers(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for _, n := range []int{0, 1, 2, 9, 100, 20_000} {
		entries, present := make([]entry, n), map[key]bool{}
		for i := range entries {
			entries[i].key = key(0).then(uint16(rng.IntN(300))).then(uint16(rng.IntN(300)))
			present[entries[i].key] = true
		}
		table := newTable(entries, nil)
		for i := range 300 * 300 {
			k := key(0).then(uint16(i / 300)).then(uint16(i % 300))
			if found := table.find(k); (found != 0) != present[k] || found != 0 && table.entries[found].key != k {
				t.Fatalf("%d entries: key %x is at %d", n, k, found)
			}
		}
	}
}

func TestBestTagAgainstAddingEachAlone(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	w := new(tagWeights)
	for i := range w {
		w[i] = [...]uint8{0, 255, 255, uint8(rng.Uint32())}[rng.IntN(4)]
	}
	for range 2000 {
		var f tagFeatures
		for i := range f {
			f[i] = tagHash(0, rng.Uint32(), 0)
		}
		tags := make([]uint8, 1+rng.IntN(20))
		for i := range tags {
			tags[i] = uint8(rng.IntN(maxTags) >> rng.IntN(5))
		}
		slices.Sort(tags)
		want := slices.MaxFunc(tags, func(a, b uint8) (difference int) {
			for _, feature := range f {
				difference += int(w[feature+uint32(a)]) - int(w[feature+uint32(b)])
			}
			return difference
		})
		if got := w.best(&f, tags); got != want {
			t.Fatalf("of %v, got %d, want %d", tags, got, want)
		}
	}
}
