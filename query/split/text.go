package split

import (
	"cmp"
	"context"
	"iter"
	"strings"

	"judou/internal/char"
	"judou/internal/units"
	"judou/query/scope"
	"judou/query/si"
	"judou/store"
)

// A Line is one line of running text, cut. Its pieces are as written.
type Line struct {
	Document string
	Pieces   []string // reused for the next line
}

// Text yields the lines of the selected documents, in order. An error ends the sequence.
func Text(ctx context.Context, snapshot *store.Snapshot, set si.Set, in []string) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		if err := text(ctx, snapshot, set, in, func(line Line) bool { return yield(line, nil) }); err != nil {
			yield(Line{}, err)
		}
	}
}

func text(ctx context.Context, snapshot *store.Snapshot, set si.Set, in []string, yield func(Line) bool) error {
	s, err := scope.New(snapshot, in)
	if err != nil {
		return err
	}
	cutter, err := si.New(ctx, s, set)
	if err != nil {
		return err
	}
	documents, err := s.Documents()
	if err != nil {
		return err
	}
	var edges si.Edges
	var written []byte
	var pieces []string
	for _, d := range documents {
		for _, place := range d.Places {
			segment := snapshot.Segments()[place.Segment]
			lines, err := segment.Lines(place.Start, place.End)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			if written, err = segment.AppendWritten(written[:0], place.Start, place.End); err != nil {
				return err
			}
			edges = cutter.Edges(edges, lines)
			pos := 1
			for line := range strings.Lines(string(written)) {
				if pieces, pos = cutLine(pieces[:0], line, edges, pos); !yield(Line{d.Name, pieces}) {
					return nil
				}
			}
		}
	}
	return nil
}

// cutLine appends the pieces of a written line that starts at pos, and returns where it ends.
func cutLine(pieces []string, line string, edges si.Edges, pos int) ([]string, int) {
	start := -1
	for offset, r := range line {
		if r = char.Fold(r); r == char.Ignored {
			continue
		}
		if edges.Has(pos) {
			if start >= 0 {
				pieces = append(pieces, line[start:offset])
			}
			if start = offset; char.ClassOf(r) == char.Break {
				start = -1
			}
		}
		pos += units.Width(r)
	}
	return pieces, pos
}
