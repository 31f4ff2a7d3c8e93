package commas

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"judou/comma"
	"judou/internal/message"
	"judou/internal/seq"
	"judou/store"
)

// ErrNoTreebank is returned when none of the selected documents is a treebank.
var ErrNoTreebank = message.Errorf("no treebank is among the documents; add one with `{op ingest}`, or name its file")

// Sentences yields every sentence of the treebanks that the patterns select, as
// [comma.Treebank.Label] does for their files in order of name: the same numbers,
// classes and features, in the same order. Tree, Words, Tags and Line stay empty.
// Predicted classes are never among them.
func Sentences(ctx context.Context, snapshot *store.Snapshot, in []string, set comma.FeatureSet) iter.Seq2[comma.Labelled, error] {
	return seq.Of(func(emit func(comma.Labelled) error) error {
		documents, err := snapshot.Match(in)
		if err != nil {
			return err
		}
		documents = slices.DeleteFunc(documents, func(d *store.Document) bool { return !d.IsTreebank() })
		if len(documents) == 0 {
			return ErrNoTreebank
		}
		r := sentenceReader{snapshot: snapshot, set: set, emit: emit, features: map[int][]string{}}
		return seq.EachOf(documents, func(d *store.Document) error {
			r.place.File = d.Name
			return seq.EachOf(d.Places, func(place store.Place) error { return r.readPlace(ctx, place) })
		})
	})
}

type sentenceReader struct {
	snapshot *store.Snapshot
	set      comma.FeatureSet
	emit     func(comma.Labelled) error
	place    comma.Place      // of the next sentence
	features map[int][]string // by segment; "" for those that are not in the set
}

func (r *sentenceReader) featuresOf(segment int) ([]string, error) {
	if r.features[segment] != nil {
		return r.features[segment], nil
	}
	all, err := r.snapshot.Segments()[segment].Commas().Features()
	wanted := make([]string, len(all))
	for i, feature := range all {
		if r.set.Has(feature) {
			wanted[i] = feature
		}
	}
	r.features[segment] = wanted
	return wanted, err
}

// readPlace emits a sentence for each line, since every tree has one.
func (r *sentenceReader) readPlace(ctx context.Context, place store.Place) error {
	segment := r.snapshot.Segments()[place.Segment]
	features, err := r.featuresOf(place.Segment)
	if err != nil {
		return err
	}
	text, err := segment.Text(place.Start, place.End)
	if err != nil {
		return err
	}
	for pos := place.Start; len(text) > 0; r.place.Number++ {
		length := slices.Index(text, '\n') + 1
		stored, err := segment.Commas().Read(pos, pos+length, features)
		if err != nil {
			return err
		}
		sentence := comma.Labelled{Place: r.place}
		for _, c := range stored {
			sentence.Commas = append(sentence.Commas, comma.Comma{
				Position: comma.Position{Token: c.Token, Column: c.Column},
				Instance: comma.Instance{Class: comma.Class(c.Class), Features: c.Features},
			})
		}
		if err := cmp.Or(r.emit(sentence), ctx.Err()); err != nil {
			return err
		}
		text, pos = text[length:], pos+length
	}
	return nil
}
