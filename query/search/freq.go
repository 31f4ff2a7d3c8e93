package search

import (
	"cmp"
	"context"
	"sync/atomic"

	"judou/index"
	"judou/internal/message"
	"judou/query/internal/counting"
	"judou/query/internal/wordscan"
	"judou/store"
)

// A FreqRequest asks what a pattern matches.
type FreqRequest struct {
	Options
	Pattern string
	// Group counts what the pair of parentheses with this number matched last, in the hits where it took a character.
	Group int
	// ByTag counts the tags of the words, with spaces between, in place of the text.
	ByTag    bool
	MinCount int64
	Limit    int // the most forms wanted; 0 is all
}

// A Form is folded text that a pattern matched.
type Form struct {
	Text  string
	Count int64
}

// Forms are what a pattern matched. They do not depend on the snapshot. Close them after use.
type Forms struct {
	Distinct int64   // how many reach MinCount, whatever the Limit
	Evidence string  // the word evidence behind the top N, if any
	Notes    []error // remarks, such as that the words are predicted

	counter *counting.Counter
}

// All yields the forms by falling count, and then by code point. An error ends the sequence.
func (f *Forms) All(yield func(Form, error) bool) {
	if err := f.counter.Each(func(text string, count int64) bool { return yield(Form{text, count}, nil) }); err != nil {
		yield(Form{}, err)
	}
}

// Close removes the temporary file, if there is one.
func (f *Forms) Close() { f.counter.Close() }

// A pattern such as .+ matches text that grows with the square of each line.
const (
	formUnitsPerUnit = 12 // that may be matched, for each unit that is searched
	spareFormUnits   = 256 << 20
)

// FreqMemory is the memory that [Freq] keeps to, in bytes. It puts the rest in a temporary file.
const FreqMemory = 2 << 30

// Freq counts the forms of a pattern's hits.
func Freq(ctx context.Context, snapshot *store.Snapshot, req FreqRequest) (*Forms, error) {
	s, err := New(snapshot, req.Options)
	if err != nil {
		return nil, err
	}
	p, err := s.compile(ctx, req.Pattern)
	if err != nil {
		return nil, err
	}
	var slot step
	if req.Group != 0 {
		if slot, err = p.compileSlot(req.Group); err != nil {
			return nil, err
		}
	}
	starts := s.freq
	var words *wordscan.Text
	if req.ByTag {
		if words, err = s.keepToWords(p, nil); err != nil {
			return nil, err
		}
		if starts, err = tagStarts(words); err != nil {
			return nil, err
		}
	}
	c := counting.New(counting.Options{
		Starts: starts, Size: p.mostHits(), Workers: s.Workers(), MinCount: req.MinCount, Limit: max(0, req.Limit), Memory: FreqMemory,
	})
	var excess atomic.Int64
	err = s.each(ctx, p, func(worker int, f *finder, hits *Hits) (err error) {
		if slot != nil {
			if hits, err = f.slotsOf(hits, slot); err != nil {
				return err
			}
		}
		if excess.Add(hits.units()-formUnitsPerUnit*int64(f.reader.Len())) > spareFormUnits {
			return message.BadRequest("pattern %s: it matches too much text to list; narrow it, or use {param in}", req.Pattern)
		}
		if words != nil {
			return cmp.Or(eachTags(words, hits, c.Writers[worker].Add), c.Writers[worker].Err())
		}
		return f.addForms(hits, c.Writers[worker])
	})
	if err == nil {
		err = c.Count(ctx)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return &Forms{c.Distinct, s.Evidence(), s.Notes(), c}, nil
}

// mostHits is a bound on a program's hits, as far as its plans tell.
func (p *program) mostHits() (n int64) {
	size := p.scope.Size.Chars
	for _, b := range p.branches {
		if b.driver == nil {
			return size
		}
		n += b.driver.freq
	}
	return min(n, size)
}

func (h *Hits) units() (n int64) {
	for i, start := range h.Starts {
		n += int64(h.End(i) - int(start))
	}
	return n
}

func (f *finder) addForms(hits *Hits, writer *counting.Writer) error {
	if err := f.expect(len(hits.Starts)); err != nil {
		return err
	}
	for i, start := range hits.Starts {
		text, err := f.reader.Text(int(start), hits.End(i))
		if err != nil {
			return err
		}
		writer.Add(text)
	}
	return writer.Err()
}

// tagStarts returns the characters that the tags of a text start with.
func tagStarts(text *wordscan.Text) (index.Counts, error) {
	var starts index.Counter
	for _, st := range text.Stretches {
		s, err := text.Segment(st.Segment)
		if err != nil {
			return nil, err
		}
		for _, tag := range s.Tags {
			starts.Add([]rune(tag.Name + wordscan.NoTag)[0], int64(tag.Count))
		}
	}
	return starts.Counts(), nil
}

// eachTags visits, for each hit, the tags of the words that it touches.
func eachTags(text *wordscan.Text, hits *Hits, visit func(tags []uint16)) error {
	s, err := text.Segment(hits.Segment)
	var p wordscan.Passage
	var tags []uint16
	for i := 0; i < len(hits.Starts) && err == nil; i++ {
		err = p.Read(s, s.PreviousEdge(int(hits.Starts[i])+1), hits.End(i), true)
		if tags = p.AppendTags(tags[:0], p.Marks); len(tags) > 0 {
			visit(tags)
		}
	}
	return err
}
