package search

import (
	"context"
	"sync/atomic"

	"judou/internal/message"
	"judou/query/internal/census"
	"judou/store"
)

// A FreqRequest asks what a pattern matches.
type FreqRequest struct {
	Options
	Pattern  string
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
	Distinct int64  // how many reach MinCount, whatever the Limit
	Evidence string // the word evidence behind the top N, if any

	census *census.Census
}

// All yields the forms by falling count, and then by code point. An error ends the sequence.
func (f *Forms) All(yield func(Form, error) bool) {
	if err := f.census.Each(func(text string, count int64) bool { return yield(Form{text, count}, nil) }); err != nil {
		yield(Form{}, err)
	}
}

// Close removes the temporary file, if there is one.
func (f *Forms) Close() { f.census.Close() }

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
	c := census.New(census.Options{
		Starts: s.freq, Size: p.mostHits(), Workers: s.Workers(), MinCount: req.MinCount, Limit: max(0, req.Limit), Memory: FreqMemory,
	})
	var excess atomic.Int64
	err = s.each(ctx, p, func(worker int, f *finder, hits *Hits) error {
		if excess.Add(hits.units()-formUnitsPerUnit*int64(f.reader.Len())) > spareFormUnits {
			return message.BadRequest("pattern %s: it matches too much text to list; narrow it, or use --in", req.Pattern)
		}
		return f.deal(hits, c.Dealers[worker])
	})
	if err == nil {
		err = c.Count(ctx)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return &Forms{c.Distinct, s.Evidence(), c}, nil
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

func (f *finder) deal(hits *Hits, dealer *census.Dealer) error {
	if err := f.expect(len(hits.Starts)); err != nil {
		return err
	}
	for i, start := range hits.Starts {
		text, err := f.reader.Text(int(start), hits.End(i))
		if err != nil {
			return err
		}
		dealer.Add(text)
	}
	return dealer.Err()
}
