package ingest

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"judou/comma"
	"judou/comma/models"
	"judou/comma/rawtext"
	"judou/index"
	"judou/internal/blob"
	"judou/internal/message"
	"judou/store"
)

// A CommaModel classifies the commas of raw text. It must be safe for concurrent use.
// Later ingests go on with it by themselves if it comes from package models,
// and only then are its probabilities stored.
type CommaModel interface {
	// Name must differ between models that could give different classes.
	Name() string
	// Classify calls found for each comma of one line, in order, with its byte offset.
	Classify(ctx context.Context, line string, found func(offset int, class comma.Class)) error
}

// An AnnotateRequest asks for the commas of the stored raw text to be classified.
type AnnotateRequest struct {
	// Model may be nil, for the store's own or else the built-in one of the store's method.
	Model CommaModel
	// In limits the work, now and at later ingests, to the documents that these patterns select.
	In []string
	// Progress, if set, is told about how many of the characters to classify
	// are done. It is called from several goroutines.
	Progress func(done, total int64)
}

// An Annotation says what [Annotate] did.
type Annotation struct {
	Commas, Chars int64 // that were classified
	Model         string
	// Replaced names the model whose classes were all removed, if there was another.
	Replaced string
}

// Annotate classifies and indexes the commas of every document but the treebanks, and later
// ingests do the same for new text. It passes over text that this model has done before.
// Its memory does not grow with the store.
func Annotate(ctx context.Context, s *store.Store, req AnnotateRequest) (result Annotation, err error) {
	err = s.Update(ctx, func(tx *store.Tx) error {
		old := tx.Base().Layer(index.CommaLayer)
		definition, err := readCommaDefinition(old)
		if err != nil {
			return err
		}
		if req.Model == nil {
			req.Model = usualCommaModel(old, definition)
		}
		result.Model = req.Model.Name()
		switch {
		case result.Model == "":
			return message.BadRequest("annotating needs a model with a name")
		case old != nil && old.Model != result.Model && len(req.In) > 0:
			return message.Errorf("the store's commas were classified by %s, and a store holds one model's classes; "+
				"leave out {param in} to replace them all with %s, or use another store", old.Model, result.Model)
		case old != nil && old.Model != result.Model:
			result.Replaced, err = old.Model, tx.RemoveLayer(index.CommaLayer)
		}
		if len(req.In) == 0 {
			definition.In = nil
		} else if old == nil || len(definition.In) > 0 {
			definition.In = slices.Compact(slices.Sorted(slices.Values(append(definition.In, req.In...))))
		}
		if err := cmp.Or(err, definition.put(tx, req.Model)); err != nil {
			return err
		}
		snapshot, err := tx.Snapshot()
		if err != nil {
			return err
		}
		chosen, err := selection(snapshot, req.In)
		if err != nil {
			return err
		}
		u := &layerUpdate{snapshot.Layer(index.CommaLayer), &textChange{progress: req.Progress}, tx, snapshot}
		a := &annotator{model: req.Model}
		if err := a.plan(u, func(_ *index.PartTable, segment, part int) bool { return chosen(segment, part) }); err != nil {
			return err
		}
		err = a.run(ctx, u)
		result.Commas, result.Chars = a.commas.Load(), a.chars
		return err
	})
	if err != nil {
		return Annotation{}, err
	}
	return result, nil
}

// selection returns a test of whether the patterns select a part. With none, they select all.
func selection(snapshot *store.Snapshot, patterns []string) (func(segment, part int) bool, error) {
	if len(patterns) == 0 {
		return func(int, int) bool { return true }, nil
	}
	chosen := map[[2]int]bool{}
	var errs []error
	for _, pattern := range patterns {
		spans, err := snapshot.Select([]string{pattern})
		for _, span := range spans {
			for part := span.From; part < span.To; part++ {
				chosen[[2]int{span.Segment, part}] = true
			}
		}
		errs = append(errs, err)
	}
	return func(segment, part int) bool { return chosen[[2]int{segment, part}] }, cmp.Or(errs...)
}

// A commaDefinition is what the layer needs to classify new text.
type commaDefinition struct {
	In        []string // the patterns of the documents that it covers; none for all
	ModelFile []byte   // if the model is not built in
}

func readCommaDefinition(layer *store.Layer) (d commaDefinition, err error) {
	if layer != nil && layer.Definition != nil { // formats 1 and 2 had none
		err = blob.Decode(layer.Definition, 0, &d)
	}
	return d, err
}

func (d commaDefinition) put(tx *store.Tx, model CommaModel) error {
	d.ModelFile = nil
	if own, ok := model.(*rawtext.Classifier); ok {
		d.ModelFile = own.ModelFile()
	}
	data, err := blob.Encode(d)
	if err != nil {
		return err
	}
	definition, err := blob.Pack(blob.Layer, data)
	if err != nil {
		return err
	}
	return tx.PutLayer(index.CommaLayer, model.Name(), definition)
}

// usualCommaModel keeps to the store's model, or at least its method, so that the work of a slower one is not thrown away.
func usualCommaModel(layer *store.Layer, definition commaDefinition) CommaModel {
	if layer == nil {
		return models.Classifier(rawtext.Fast)
	}
	if model, err := models.Restore(layer.Model, definition.ModelFile); err == nil {
		return model
	}
	method, _, _ := strings.Cut(layer.Model, "-")
	return models.Classifier(rawtext.Method(method))
}

// A commaLayer holds the classes that a model gave to the commas of raw text.
type commaLayer struct{}

// build classifies the new documents that the layer covers. If its model is not to be had, they stay pending.
func (commaLayer) build(ctx context.Context, u *layerUpdate) error {
	definition, err := readCommaDefinition(u.Layer)
	if err != nil || len(u.added) == 0 {
		return err
	}
	covers, err := selection(u.snapshot, definition.In)
	if err != nil && !errors.Is(err, store.ErrNoMatch) { // what a pattern once selected may have been removed
		return err
	}
	a := new(annotator)
	err = a.plan(u, func(parts *index.PartTable, segment, part int) bool {
		return u.added[string(parts.Name(part))] && covers(segment, part)
	})
	if err != nil || len(a.tasks) == 0 {
		return err
	}
	a.model, err = models.Restore(u.Model, definition.ModelFile)
	if errors.Is(err, models.ErrUnavailable) {
		u.notes = append(u.notes, message.Note("the commas of the new text are pending: this judou lacks their model, %s; `{op comma annotate}` classifies all with one that it has", u.Model))
		return nil
	}
	if err != nil {
		return err
	}
	return a.run(ctx, u)
}

// carry keeps the classes of the parts, so that no model has to see their text again.
func (commaLayer) carry(segment *index.Segment, parts []movedPart) (*blob.Blob, error) {
	if !slices.ContainsFunc(parts, func(p movedPart) bool { return p.table != nil }) {
		return nil, nil
	}
	newStarts, err := segment.PartStarts()
	if err != nil {
		return nil, err
	}
	var predictions []index.Prediction
	var pending, wasPending, starts []uint32
	var old *index.Predictions
	for i, p := range parts {
		if i == 0 || p.segment != parts[i-1].segment {
			old = index.OpenPredictions(p.table)
			if starts, err = p.segment.PartStarts(); err != nil {
				return nil, err
			}
			if wasPending, err = old.Pending(p.segment); err != nil {
				return nil, err
			}
		}
		from, to := int(starts[p.part]), int(starts[p.part+1])
		if predictions, err = old.Append(predictions, from, to, int(newStarts[i])-from); err != nil {
			return nil, err
		}
		if _, found := slices.BinarySearch(wasPending, uint32(p.part)); found {
			pending = append(pending, uint32(i))
		}
	}
	table, err := index.NewPredictions(segment, predictions, pending)
	if err != nil {
		return nil, err
	}
	return table.Blob(), nil
}

func (commaLayer) verifier(layer *store.Layer) (func(*index.Segment, *blob.Blob) error, error) {
	_, err := readCommaDefinition(layer)
	return func(segment *index.Segment, table *blob.Blob) error {
		if table == nil {
			return nil
		}
		return index.OpenPredictions(table).Verify(segment)
	}, err
}
