package split

import (
	"context"
	"encoding/binary"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"judou/internal/char"
	"judou/internal/parallel"
	"judou/internal/seq"
	"judou/internal/units"
	"judou/query/scope"
	"judou/query/si"
	"judou/store"
)

// A Line is one line of running text, cut.
type Line struct {
	Document string
	// Text is the pieces as written, with one space between each two. No piece holds a space.
	Text string
}

// Text yields the lines of the selected documents, in order. An error ends the sequence.
func Text(ctx context.Context, snapshot *store.Snapshot, set si.Set, in []string) iter.Seq2[Line, error] {
	return seq.Of(func(emit func(Line) error) error {
		s, err := scope.New(snapshot, in)
		if err != nil {
			return err
		}
		cutter, err := si.New(ctx, s, set)
		if err != nil {
			return err
		}
		cut := func(batch []excerpt) ([]Line, error) { return cutBatch(s, cutter, batch) }
		return seq.Each(parallel.InOrder(ctx, batches(s), cut), func(lines []Line) error { return seq.EachOf(lines, emit) })
	})
}

// An excerpt is whole lines of one document.
type excerpt struct {
	scope.Stretch
	document string
}

// batches divides documents into jobs that are worth a worker's while, yet small enough to hold many.
func batches(s *scope.Scope) iter.Seq2[[]excerpt, error] {
	const batchUnits = 32 << 10
	return seq.Of(func(emit func([]excerpt) error) error {
		documents, err := s.Documents()
		if err != nil {
			return err
		}
		var batch []excerpt
		room := batchUnits
		for _, d := range documents {
			for _, place := range d.Places {
				for start, end := place.Start, place.End; start < place.End; start, end = end, place.End {
					if end-start > room {
						lineEnds, err := s.Snapshot.Segments()[place.Segment].Postings('\n')
						if err != nil {
							return err
						}
						end = lineEnds.Next(start+room) + 1
					}
					batch = append(batch, excerpt{scope.Stretch{Segment: place.Segment, Start: start, End: end}, d.Name})
					room -= end - start
					if room <= 0 {
						if err := emit(batch); err != nil {
							return err
						}
						batch, room = nil, batchUnits
					}
				}
			}
		}
		return emit(batch)
	})
}

func cutBatch(s *scope.Scope, cutter *si.Cutter, batch []excerpt) (all []Line, err error) {
	var edges si.Edges
	var written, cut []byte
	for _, e := range batch {
		lines, err := s.Lines(e.Stretch)
		if err != nil {
			return nil, err
		}
		if written, err = s.Snapshot.Segments()[e.Segment].AppendWritten(slices.Grow(written[:0], 3*len(lines)), e.Start, e.End); err != nil {
			return nil, err
		}
		edges = cutter.Edges(edges, lines)
		cut = cutLines(cut, written, edges)
		for line := range strings.Lines(string(cut)) {
			all = append(all, Line{e.document, line[:len(line)-1]})
		}
	}
	return all, nil
}

// cutLines returns written lines as [Line.Text] has them, each with its "\n", in the memory of out.
func cutLines(out, written []byte, edges si.Edges) []byte {
	out = slices.Grow(out[:0], 2*len(written)+4)[:2*len(written)+4]
	n, pos, inPiece := 0, 1, false
	var inLine uint64 // 1 once the line has a piece
	for len(written) > 0 {
		// Nearly all characters take three bytes, and need no branch on their edge.
		for len(written) >= 4 {
			x := binary.LittleEndian.Uint32(written)
			if u := uint16(x&0x0F)<<12 | uint16(x>>2)&0xFC0 | uint16(x>>16)&0x3F; x&0xF0 != 0xE0 || !char.FoldsToItself(u) || char.ClassOf(rune(u)) == char.Break {
				break
			}
			out[n] = ' '
			n += int(edges[pos>>6] >> (pos & 63) & inLine)
			binary.LittleEndian.PutUint32(out[n:], x)
			n, pos, inPiece, inLine, written = n+3, pos+1, true, 1, written[3:]
		}
		r, size := utf8.DecodeRune(written)
		r = char.Fold(r)
		if r != char.Ignored {
			inPiece = char.ClassOf(r) != char.Break
			if inPiece && inLine == 1 && edges.Has(pos) {
				out[n] = ' '
				n++
			}
			pos += units.Width(r)
		}
		if inPiece || r == '\n' {
			n, inLine = n+copy(out[n:], written[:size]), 1
		}
		written = written[size:]
		if r == '\n' {
			inLine = 0
		}
	}
	return out[:n]
}
