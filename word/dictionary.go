package word

import (
	"slices"
	"sort"
	"strings"

	"judou/internal/char"
	"judou/internal/message"
	"judou/internal/units"
)

// A dictionary holds a user's words, which are kept whole. Unlike the model's own
// entries they are matched exactly, so it keeps their text, sorted.
type dictionary struct {
	text   []uint16
	starts []uint32 // where each word starts in text, then where the last ends
	tags   []uint8  // each word's tag plus one, or 0
	// firsts holds, for each unit, the first word that starts with it or a later one.
	// It is made on loading.
	firsts []int32
}

func (d *dictionary) word(i int) []uint16 { return d.text[d.starts[i]:d.starts[i+1]] }

// index checks the dictionary, and makes it ready to search.
func (d *dictionary) index() bool {
	if len(d.tags) == 0 {
		return true
	}
	if len(d.starts) != len(d.tags)+1 {
		return false
	}
	d.firsts = make([]int32, 0, 1<<16+1)
	for i := range d.tags {
		if d.starts[i] >= d.starts[i+1] || int(d.starts[i+1]) > len(d.text) || i > 0 && slices.Compare(d.word(i-1), d.word(i)) >= 0 {
			return false
		}
		for len(d.firsts) <= int(d.word(i)[0]) {
			d.firsts = append(d.firsts, int32(i))
		}
	}
	for len(d.firsts) <= 1<<16 {
		d.firsts = append(d.firsts, int32(len(d.tags)))
	}
	return true
}

// longest returns the longest word that text starts with, among those whose
// length is allowed, or -1.
func (d *dictionary) longest(text []uint16, allowed func(length int) bool) int {
	found := -1
	from, to := int(d.firsts[text[0]]), int(d.firsts[int(text[0])+1])
	// The words from..to start with text[:n], and the shortest is first.
	for n := 1; from < to; n++ {
		if len(d.word(from)) == n {
			if allowed(n) {
				found = from
			}
			from++
		}
		if n == len(text) {
			break
		}
		from += sort.Search(to-from, func(i int) bool { return d.word(from + i)[n] >= text[n] })
		to = from + sort.Search(to-from, func(i int) bool { return d.word(from + i)[n] > text[n] })
	}
	return found
}

// WithDictionary returns a model that keeps these words whole, as well as any that
// m does. Where two overlap, the one that starts first wins, and then the longer.
// A word matches in its own script, after folding, and never inside a run of digits
// or Latin letters. It always gets its Tag if the model has that tag; otherwise the
// model chooses. A word that holds white space is left out.
func (m *Model) WithDictionary(words []Word) (*Model, error) {
	type listed struct {
		text []uint16
		tag  uint8
	}
	var all []listed
	size := len(m.dictionary.text)
	for _, w := range words {
		text := units.Fold(w.Text)
		if len(text) > 0 && !strings.ContainsFunc(w.Text, func(r rune) bool { return char.ClassOf(r) == char.Break }) {
			all = append(all, listed{text, uint8(slices.Index(m.tags, w.Tag) + 1)})
			size += len(text)
		}
	}
	if size > maxDictionary {
		return nil, message.BadRequest("the words to keep whole have %d characters in all, and the limit is %d", size, maxDictionary)
	}
	for i, tag := range m.dictionary.tags {
		all = append(all, listed{m.dictionary.word(i), tag})
	}
	slices.SortStableFunc(all, func(a, b listed) int { return slices.Compare(a.text, b.text) })
	d := dictionary{starts: []uint32{0}}
	for _, w := range slices.CompactFunc(all, func(a, b listed) bool { return slices.Equal(a.text, b.text) }) {
		d.text, d.tags = append(d.text, w.text...), append(d.tags, w.tag)
		d.starts = append(d.starts, uint32(len(d.text)))
	}
	parts := m.parts
	parts.dictionary = d
	return parts.model()
}

// maxDictionary is the most units in a model's dictionary.
const maxDictionary = 1 << 26

// keepWhole forces the cuts around and within the dictionary's words in the line.
func (c *Cutter) keepWhole(text []uint16) {
	d, end := &c.model.dictionary, c.end()
	for i := margin; i < end && len(d.tags) > 0; i++ {
		start, last := c.offsets[i], i
		d.longest(text[start:c.offsets[end]], func(length int) bool {
			n, ok := slices.BinarySearch(c.offsets[i:min(i+length, end)+1], start+int32(length))
			if ok {
				last = i + n
			}
			return ok
		})
		if last > i {
			c.scores[i].cut, c.scores[last].cut = forced, forced
			for j := i + 1; j < last; j++ {
				c.scores[j].cut = -forced
			}
			i = last - 1
		}
	}
}

// fixTags gives the dictionary's tags to the tokens of these words.
func (c *Cutter) fixTags(text []uint16, words []Span) {
	d := &c.model.dictionary
	if len(d.tags) == 0 {
		return
	}
	for i, w := range words {
		if w.Start == w.End {
			continue
		}
		found := d.longest(text[w.Start:w.End], func(length int) bool { return length == int(w.End-w.Start) })
		if found >= 0 && d.tags[found] != 0 {
			c.tokens[margin+i].tag, c.tokens[margin+i].fixed = d.tags[found]-1, true
		}
	}
}
