package search

import (
	"math"
	"slices"
	"sort"

	"judou/index"
	"judou/internal/message"
	"judou/internal/script"
	"judou/internal/units"
	"judou/query/internal/wordscan"
)

// Sizes of a window, in words or characters on each side.
const (
	DefaultWindow = 5
	MaxWindow     = 1000
)

// A Window is the words or characters around a hit, within its line. If both sides are 0, each is DefaultWindow.
type Window struct{ Left, Right int }

// Settle checks a window, and fills in the default.
func (w *Window) Settle() error {
	if min(w.Left, w.Right) < 0 || max(w.Left, w.Right) > MaxWindow {
		return message.BadRequest("a window has 0 to %d words or characters on each side", MaxWindow)
	}
	if *w == (Window{}) {
		*w = Window{DefaultWindow, DefaultWindow}
	}
	return nil
}

// A Neighbourhood is a line that has hits.
type Neighbourhood struct {
	Marks []index.Mark // its words or characters
	// Nearest has, for each of the Marks, the nearest hit whose window holds it, or -1. Of two, it has the
	// earlier. What overlaps a hit is in no window. Distance is 1 beside that hit.
	Nearest, Distance []int
}

// EachLine visits the lines of some hits. cut appends the words or characters from one position up to another.
func (w Window) EachLine(hits *Hits, text []uint16, cut func(dst []index.Mark, from, to int) ([]index.Mark, error), visit func(*Neighbourhood)) (err error) {
	var n Neighbourhood
	for i := 0; i < len(hits.Starts); {
		from, to := wordscan.Line(text, int(hits.Starts[i]))
		n.Marks, err = cut(n.Marks[:0], from, to)
		if err != nil {
			return err
		}
		n.Nearest, n.Distance = n.Nearest[:0], n.Distance[:0]
		for range n.Marks {
			n.Nearest, n.Distance = append(n.Nearest, -1), append(n.Distance, math.MaxInt)
		}
		for ; i < len(hits.Starts) && int(hits.Starts[i]) < to; i++ {
			first := sort.Search(len(n.Marks), func(k int) bool { return n.Marks[k].End > hits.Starts[i] })
			end := first
			for ; end < len(n.Marks) && int(n.Marks[end].Start) < hits.End(i); end++ {
				n.Nearest[end], n.Distance[end] = -1, 0
			}
			for k := max(0, first-w.Left); k < min(len(n.Marks), end+w.Right); k++ {
				if distance := max(first-k, k+1-end); distance > 0 && distance < n.Distance[k] {
					n.Nearest[k], n.Distance[k] = i, distance
				}
			}
		}
		visit(&n)
	}
	return nil
}

// Near keeps a concordance to the hits that a collocate stands near. Each occurrence of it
// that collocates counts, with the same settings, gives one line, at its nearest hit.
type Near struct {
	Text string // "" keeps every hit
	Window
	Unit string   // "word" or "char"; by default words, if all the text has them
	Tags []string // that the word must have one of
}

// A nearFilter is a [Near] that is ready to use.
type nearFilter struct {
	Window
	word      []uint16
	anyScript bool
	words     *wordscan.Text // nil for characters
}

func (s *Searcher) newNearFilter(p *program, near Near) (*nearFilter, error) {
	f := &nearFilter{Window: near.Window, word: units.Fold(near.Text), anyScript: s.options.AnyScript}
	if len(f.word) == 0 {
		return nil, message.BadRequest("{param near} needs a word")
	}
	if err := f.Settle(); err != nil {
		return nil, err
	}
	byWords, _, err := wordscan.ByWords(near.Unit, near.Tags, p.scope)
	if err != nil || !byWords {
		return f, err
	}
	f.words, err = s.keepToWords(p, near.Tags)
	return f, err
}

// keepToWords narrows a program to the documents that have words, and returns those.
func (s *Searcher) keepToWords(p *program, tags []string) (*wordscan.Text, error) {
	words, err := wordscan.Open(p.scope, tags)
	if err == nil {
		p.regions, s.notes = regionsOf(words.Scope), wordscan.JoinNotes(s.notes, words.Notes)
	}
	return words, err
}

// OneScript returns a string in which each character is the first of those that share a form with it.
func OneScript(text []uint16) string {
	chars := []rune(units.String(text))
	for i, r := range chars {
		if family := script.Families()[r]; family != nil {
			chars[i] = family[0]
		}
	}
	return string(chars)
}

func (f *nearFilter) keep(segment *index.Segment, hits *Hits) (*Hits, error) {
	text, err := segment.AllLines()
	if err != nil {
		return nil, err
	}
	length, wanted := units.Count(f.word), []bool{true}
	cut := func(dst []index.Mark, from, to int) ([]index.Mark, error) {
		for ; from < to; from = int(dst[len(dst)-1].End) {
			dst = append(dst, index.Mark{Start: uint32(from), End: uint32(from + units.Width(units.At(text, from)))})
		}
		return dst, nil
	}
	if f.words != nil {
		s, err := f.words.Segment(hits.Segment)
		if err != nil {
			return nil, err
		}
		length, wanted, cut = 1, s.Wanted, f.words.Cutter(s, false)
	}
	var chosen []int
	err = f.EachLine(hits, text, cut, func(n *Neighbourhood) {
		for k := 0; k+length <= len(n.Marks); k++ {
			if slices.Contains(n.Nearest[k:k+length], -1) || !wanted[n.Marks[k].Tag] {
				continue
			}
			if found := text[n.Marks[k].Start:n.Marks[k+length-1].End]; slices.Equal(found, f.word) || f.anyScript && OneScript(found) == OneScript(f.word) {
				distances := n.Distance[k : k+length]
				chosen = append(chosen, n.Nearest[k+slices.Index(distances, slices.Min(distances))])
			}
		}
	})
	slices.Sort(chosen)
	kept := &Hits{Segment: hits.Segment, Searched: hits.Searched}
	for _, i := range chosen {
		kept.Starts, kept.ends = append(kept.Starts, hits.Starts[i]), append(kept.ends, uint32(hits.End(i)))
	}
	return kept, err
}

// findKept is like find, after the program's filter.
func (f *finder) findKept(r region) (*Hits, error) {
	hits, err := f.find(r)
	if err != nil || f.program.near == nil || len(hits.Starts) == 0 {
		return hits, err
	}
	return f.program.near.keep(f.segment, hits)
}
