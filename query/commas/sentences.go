package commas

import (
	"context"
	"iter"
	"slices"

	"judou/comma"
	"judou/index"
	"judou/internal/message"
	"judou/store"
)

// ErrNoTreebank is returned when none of the selected documents is a treebank.
var ErrNoTreebank = message.Errorf("no treebank is among the documents; add one with `{op ingest}`, or name its file")

// Sentences yields every sentence of the treebanks that the patterns select, as
// [comma.Treebank.Label] does for their files in order of name: the same numbers,
// classes and features, in the same order. Tree, Words, Tags and Line stay empty.
// Predicted classes are never among them.
func Sentences(ctx context.Context, snapshot *store.Snapshot, in []string, set comma.FeatureSet) iter.Seq2[comma.Labelled, error] {
	return func(yield func(comma.Labelled, error) bool) {
		r := sentenceReader{snapshot: snapshot, set: set, yield: yield}
		if err := r.read(ctx, in); err != nil {
			yield(comma.Labelled{}, err)
		}
	}
}

// heldTables bounds the tables whose features are kept spelled out. Documents
// that follow each other by name may take turns between a few segments.
const heldTables = 8

type sentenceReader struct {
	snapshot *store.Snapshot
	set      comma.FeatureSet
	yield    func(comma.Labelled, error) bool
	place    comma.Place // of the next sentence
	held     []*spelledTable
}

type spelledTable struct {
	*index.CommaTable
	segment  int
	features []string // empty where a feature is not in the set
}

func (r *sentenceReader) read(ctx context.Context, in []string) error {
	documents, err := r.snapshot.Match(in)
	if err != nil {
		return err
	}
	if documents = slices.DeleteFunc(documents, func(d *store.Document) bool { return !d.IsTreebank() }); len(documents) == 0 {
		return ErrNoTreebank
	}
	for _, d := range documents {
		r.place.File = d.Name
		for _, place := range d.Places {
			if more, err := r.readPlace(ctx, place); !more {
				return err
			}
		}
	}
	return nil
}

func (r *sentenceReader) table(segment int) (*spelledTable, error) {
	if i := slices.IndexFunc(r.held, func(t *spelledTable) bool { return t.segment == segment }); i >= 0 {
		return r.held[i], nil
	}
	t := &spelledTable{CommaTable: r.snapshot.Segments()[segment].Commas(), segment: segment}
	features, err := t.Features()
	if err != nil {
		return nil, err
	}
	t.features = make([]string, len(features))
	for i, feature := range features {
		if r.set.Has(feature) {
			t.features[i] = feature
		}
	}
	if len(r.held) == heldTables {
		r.held = slices.Delete(r.held, 0, 1)
	}
	r.held = append(r.held, t)
	return t, nil
}

// readPlace yields a sentence for each line, since every tree has one.
func (r *sentenceReader) readPlace(ctx context.Context, place store.Place) (more bool, err error) {
	t, err := r.table(place.Segment)
	if err != nil {
		return false, err
	}
	text, err := r.snapshot.Segments()[place.Segment].Text(place.Start, place.End)
	if err != nil {
		return false, err
	}
	for pos := place.Start; len(text) > 0; r.place.Number++ {
		length := slices.Index(text, '\n') + 1
		stored, err := t.Read(pos, pos+length, t.features)
		if err != nil {
			return false, err
		}
		sentence := comma.Labelled{Place: r.place}
		for _, c := range stored {
			sentence.Commas = append(sentence.Commas, comma.Comma{
				Position: comma.Position{Token: c.Token, Column: c.Column},
				Instance: comma.Instance{Class: comma.Class(c.Class), Features: c.Features},
			})
		}
		if err := ctx.Err(); err != nil || !r.yield(sentence, nil) {
			return false, err
		}
		text, pos = text[length:], pos+length
	}
	return true, nil
}
