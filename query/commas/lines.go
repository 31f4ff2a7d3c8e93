package commas

import (
	"context"
	"iter"
	"math/rand/v2"

	"github.com/RoaringBitmap/roaring/v2"

	"judou/comma"
	"judou/index"
	"judou/internal/seq"
	"judou/query/scope"
	"judou/query/search"
	"judou/store"
)

// A Line is a comma in its context.
type Line struct {
	search.Line
	Group  Group
	Source Source
	Class  comma.Class
	// Probability is that of the class. It is 0 for a treebank, and where none was stored.
	Probability float64
}

// Lines yields the selected commas by group, document and place.
func (r *Result) Lines(ctx context.Context, around search.Context) iter.Seq2[Line, error] {
	return seq.Of(func(emit func(Line) error) error {
		concordancer, err := search.NewConcordancer(r.scope.Snapshot, around)
		if err != nil {
			return err
		}
		l := lister{Result: r, concordancer: concordancer, emit: emit, chosen: map[*selection]*roaring.Bitmap{}}
		l.sampler = sampler{random: rand.New(rand.NewPCG(r.request.Seed, 0))}
		return seq.EachOf(r.groups, func(group scope.Group) error { return l.listGroup(ctx, group) })
	})
}

type lister struct {
	*Result
	concordancer *search.Concordancer
	chosen       map[*selection]*roaring.Bitmap // the union of the classes that were asked for
	sampler      sampler                        // of the current group
	emit         func(Line) error
}

func (l *lister) listGroup(ctx context.Context, group scope.Group) error {
	documents, err := group.Documents()
	if err != nil {
		return err
	}
	if l.request.Sample > 0 {
		counts, err := l.appendCounts(nil, group)
		if err != nil {
			return err
		}
		l.sampler.wanted, l.sampler.left = int64(l.request.Sample), 0
		for _, row := range counts {
			l.sampler.left += row.N
		}
	}
	for _, d := range documents {
		line := Line{Group: Group{group.Value, group.Size.Chars}, Source: Predicted}
		if d.IsTreebank() {
			line.Source = Treebank
		}
		for _, place := range d.Places {
			if err := l.listPlace(ctx, place, line); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *lister) listPlace(ctx context.Context, place store.Place, line Line) error {
	s := l.selections[line.Source][place.Segment]
	if s == nil || ctx.Err() != nil {
		return ctx.Err()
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
		return err
	}
	positions, err := s.table.Positions()
	if err != nil {
		return err
	}
	classes, err := s.table.Classes()
	if err != nil {
		return err
	}
	var probabilities []index.Probability
	if s.predictions != nil {
		if probabilities, err = s.predictions.Probabilities(); err != nil {
			return err
		}
	}
	commas := l.chosen[s].Iterator()
	for commas.AdvanceIfNeeded(uint32(first)); commas.HasNext() && int(commas.PeekNext()) < end; {
		i := commas.Next()
		if l.request.Sample > 0 && !l.sampler.takes() {
			continue
		}
		hit := search.Hit{Segment: place.Segment, Start: int(positions[i]), End: int(positions[i]) + 1}
		line.Line, err = l.concordancer.Line(hit)
		if err != nil {
			return err
		}
		line.Class = comma.Class(classes[i])
		if len(probabilities) > 0 {
			line.Probability = probabilities[i].Float()
		}
		if err := l.emit(line); err != nil {
			return err
		}
	}
	return nil
}

// A sampler picks some of a known number of commas as they pass, each with the same chance.
type sampler struct {
	random       *rand.Rand
	wanted, left int64
}

// takes reports whether to pick the next comma.
func (d *sampler) takes() bool {
	taken := d.random.Int64N(d.left) < d.wanted
	d.left--
	if taken {
		d.wanted--
	}
	return taken
}
