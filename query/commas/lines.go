package commas

import (
	"context"
	"iter"
	"math/rand/v2"

	"github.com/RoaringBitmap/roaring/v2"

	"judou/comma"
	"judou/query/search"
	"judou/store"
)

// A Line is a comma in its context.
type Line struct {
	search.Line
	Group  Group
	Source Source
	Class  comma.Class
}

// Lines yields the selected commas by group, document and place.
func (r *Result) Lines(ctx context.Context, around search.Context) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		concordancer, err := search.NewConcordancer(r.scope.Snapshot, around)
		if err == nil {
			l := lister{Result: r, concordancer: concordancer, yield: yield, chosen: map[*selection]*roaring.Bitmap{}}
			err = l.list(ctx)
		}
		if err != nil {
			yield(Line{}, err)
		}
	}
}

type lister struct {
	*Result
	concordancer *search.Concordancer
	chosen       map[*selection]*roaring.Bitmap // the union of the classes that were asked for
	sampler      *sampler                       // of the current group
	yield        func(Line, error) bool
}

func (l *lister) list(ctx context.Context) error {
	samplers, err := l.samplers()
	if err != nil {
		return err
	}
	for _, group := range l.groups {
		l.sampler = samplers[group.Value]
		documents, err := group.Documents()
		if err != nil {
			return err
		}
		for _, d := range documents {
			line := Line{Group: Group{group.Value, group.Size.Chars}, Source: Predicted}
			if d.IsTreebank() {
				line.Source = Treebank
			}
			for _, place := range d.Places {
				if err := ctx.Err(); err != nil {
					return err
				}
				if more, err := l.listPlace(place, line); !more {
					return err
				}
			}
		}
	}
	return nil
}

func (l *lister) listPlace(place store.Place, line Line) (more bool, err error) {
	s := l.selections[line.Source][place.Segment]
	if s == nil {
		return true, nil
	}
	if l.chosen[s] == nil {
		l.chosen[s] = roaring.New()
		for class, commas := range s.byClass {
			if allows(l.request.Classes, comma.Class(class)) {
				l.chosen[s].Or(commas)
			}
		}
	}
	first, end, err := s.table.Within(place.Start, place.End)
	if err != nil {
		return false, err
	}
	positions, err := s.table.Positions()
	if err != nil {
		return false, err
	}
	classes, err := s.table.Classes()
	if err != nil {
		return false, err
	}
	commas := l.chosen[s].Iterator()
	for commas.AdvanceIfNeeded(uint32(first)); commas.HasNext() && int(commas.PeekNext()) < end; {
		i := commas.Next()
		if !l.sampler.takes() {
			continue
		}
		hit := search.Hit{Segment: place.Segment, Start: int(positions[i]), End: int(positions[i]) + 1}
		line.Line, err = l.concordancer.Line(hit)
		if err != nil {
			return false, err
		}
		line.Class = comma.Class(classes[i])
		if !l.yield(line, nil) {
			return false, nil
		}
	}
	return true, nil
}

// A sampler picks some of a known number of commas as they pass, each with the same chance.
type sampler struct {
	random       *rand.Rand
	wanted, left int64
}

// samplers returns one for each group's value, or none if the request is for every comma.
func (r *Result) samplers() (map[string]*sampler, error) {
	if r.request.Sample == 0 {
		return nil, nil
	}
	counts, err := r.Counts()
	samplers, random := map[string]*sampler{}, rand.New(rand.NewPCG(r.request.Seed, 0))
	for _, row := range counts {
		if samplers[row.Group.Value] == nil {
			samplers[row.Group.Value] = &sampler{random: random, wanted: int64(r.request.Sample)}
		}
		samplers[row.Group.Value].left += row.N
	}
	return samplers, err
}

// takes reports whether to pick the next comma. A nil sampler takes them all.
func (d *sampler) takes() bool {
	if d == nil {
		return true
	}
	taken := d.random.Int64N(d.left) < d.wanted
	d.left--
	if taken {
		d.wanted--
	}
	return taken
}
