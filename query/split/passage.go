package split

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"judou/internal/char"
	"judou/internal/units"
	"judou/query/scope"
	"judou/query/si"
	"judou/store"
)

// PassageChars is about how many characters a passage has.
const PassageChars = 400

// A PassageRequest asks for a sample of running text.
type PassageRequest struct {
	si.Set
	In []string // patterns that select documents, for the ranking too
	// Document names the document to take it from. With "", Seed draws one.
	Document string
	// Seed decides where the passage starts.
	Seed uint64
}

// A Passage is some running text, cut for every top N up to that of its set at once.
type Passage struct {
	Document string
	Pieces   []GradedPiece
}

// A GradedPiece is a piece, as written, of the split at the set's Top. The split
// at a lower N joins it to the piece before it if N < CutFrom.
type GradedPiece struct {
	Text    string
	Line    int    // in the source
	CutFrom uint32 // the least N that cuts before it
	SIFrom  uint32 // the least N at which it is an SI, or [si.Never]
}

// SamplePassage cuts a passage that starts with a line. It has no pieces if the documents have no text.
func SamplePassage(ctx context.Context, snapshot *store.Snapshot, req PassageRequest) (Passage, error) {
	s, err := scope.New(snapshot, req.In)
	if err != nil {
		return Passage{}, err
	}
	finest, err := si.New(ctx, s, req.Set)
	if err != nil {
		return Passage{}, err
	}
	req.Top = 0
	coarsest, err := si.New(ctx, s, req.Set)
	if err != nil {
		return Passage{}, err
	}
	documents, err := s.Documents()
	if err != nil {
		return Passage{}, err
	}
	if req.Document != "" {
		i := slices.IndexFunc(documents, func(d *store.Document) bool { return d.Name == req.Document })
		if i < 0 {
			return Passage{}, fmt.Errorf("%w %q", store.ErrNoMatch, req.Document)
		}
		documents = documents[i : i+1]
	}
	documents = slices.DeleteFunc(slices.Clone(documents), func(d *store.Document) bool { return d.Size.Chars == 0 })
	if len(documents) == 0 {
		return Passage{}, nil
	}
	random := rand.New(rand.NewPCG(req.Seed, 0))
	d := documents[random.IntN(len(documents))]
	pieces, err := gradePieces(snapshot, d.Places[random.IntN(len(d.Places))], random, coarsest, finest)
	return Passage{d.Name, pieces}, err
}

func gradePieces(snapshot *store.Snapshot, place store.Place, random *rand.Rand, coarsest, finest *si.Cutter) ([]GradedPiece, error) {
	if place.Start == place.End {
		return nil, nil
	}
	segment := snapshot.Segments()[place.Segment]
	locator, err := segment.Locator()
	if err != nil {
		return nil, err
	}
	start, _ := locator.Line(place.Start + random.IntN(max(1, place.End-place.Start-PassageChars)))
	_, last := locator.Line(min(start+PassageChars, place.End-1))
	lines, err := segment.Lines(start, last+1)
	if err != nil {
		return nil, err
	}
	written, err := segment.AppendWritten(nil, start, last+1)
	if err != nil {
		return nil, err
	}
	always, edges := coarsest.Edges(nil, lines), finest.Edges(nil, lines)
	var graded []GradedPiece
	at := 1
	for text := range strings.FieldsSeq(string(cutLines(nil, written, edges))) {
		for char.ClassOf(units.At(lines, at)) == char.Break {
			at++
		}
		if at > PassageChars && always.Has(at) || at > 2*PassageChars {
			return graded, nil
		}
		first, folded := units.At(lines, at), char.FoldString(text)
		piece := GradedPiece{Text: text, SIFrom: finest.Level(first)}
		piece.Line, _ = locator.Locate(start + at - 1)
		if !always.Has(at) {
			piece.CutFrom = finest.Gap(units.Before(lines, at), first)
		}
		if utf8.RuneCountInString(folded) > 1 && slices.Contains(finest.Strings, folded) {
			piece.SIFrom = 0
		}
		graded = append(graded, piece)
		for _, r := range folded {
			at += units.Width(r)
		}
	}
	return graded, nil
}
