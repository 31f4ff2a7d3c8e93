package ingest

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"judou/index"
	"judou/internal/blob"
	"judou/internal/message"
	"judou/internal/units"
	"judou/store"
	"judou/word"
)

// A TagRequest asks for the store's raw text to be cut into words and tagged.
type TagRequest struct {
	// Model may be nil, for the built-in one.
	Model *word.Model
	// NoAdapt uses the model as it is. Otherwise it first learns from the store's text, unless that is tiny.
	NoAdapt bool
	// Lexicons name those of the store whose words are kept whole.
	Lexicons []string
	// Progress, if set, is told about how many of the characters are done. It is called from several goroutines.
	Progress func(done, total int64)
}

// A Tagging says what the store holds after [Tag].
type Tagging struct {
	Words, Chars int64 // gold or predicted
	// Model cut the text. With NoAdapt, it gives another store the same words.
	Model *word.Model
	// Replaced names the model whose words were all removed, if there was another.
	Replaced string
}

// Tag predicts the words and tags that the sources did not give. The store keeps the model,
// and later ingests apply it to new text. Its memory does not grow with the store.
func Tag(ctx context.Context, s *store.Store, req TagRequest) (result Tagging, err error) {
	err = s.Update(ctx, func(tx *store.Tx) error {
		if result.Model, err = req.model(ctx, tx.Base()); err != nil {
			return err
		}
		if result.Replaced, err = putWordModel(tx, result.Model); err != nil {
			return err
		}
		if err := leaveModelToUser(tx); err != nil {
			return err
		}
		snapshot, err := tx.Snapshot()
		if err != nil {
			return err
		}
		u := &layerUpdate{snapshot.Layer(index.WordLayer), &textChange{progress: req.Progress}, tx, snapshot}
		pending, err := segmentsToTag(u)
		if err := cmp.Or(err, tagSegments(ctx, u, result.Model, pending)); err != nil {
			return err
		}
		result.Chars = snapshot.Total().Size.Chars
		result.Words, err = countWords(tx)
		return err
	})
	if err != nil {
		return Tagging{}, err
	}
	return result, nil
}

// Untag removes what [Tag] stored, and reports whether there was any. Gold words stay.
func Untag(ctx context.Context, s *store.Store) (removed bool, err error) {
	err = s.Update(ctx, func(tx *store.Tx) error {
		removed = tx.Base().Layer(index.WordLayer) != nil
		if !removed {
			return nil
		}
		return cmp.Or(leaveModelToUser(tx), tx.RemoveLayer(index.WordLayer))
	})
	return removed, err
}

// leastToLearnFrom is the characters below which adapting changes only a few dozen words,
// which is not worth the megabytes of a model that the store must then keep.
const leastToLearnFrom = 5000

func (req TagRequest) model(ctx context.Context, snapshot *store.Snapshot) (*word.Model, error) {
	model := req.Model
	if model == nil {
		model = word.Builtin()
	}
	var whole []word.Word
	for _, name := range req.Lexicons {
		lexicon, err := snapshot.Lexicon(name)
		if err != nil {
			return nil, err
		}
		for w := range lexicon.Len() {
			whole = append(whole, DictionaryWord(lexicon.Word(w), lexicon.TagSets()[lexicon.TagSetOf(w)]))
		}
	}
	mustKeepModel := model.Name() != word.Builtin().Name() || len(whole) > 0
	if !req.NoAdapt && (mustKeepModel || snapshot.Total().Size.Chars >= leastToLearnFrom) {
		sample, err := sampleText(snapshot, word.AdaptSample)
		if err != nil {
			return nil, err
		}
		if model, err = model.Adapt(ctx, sample); err != nil {
			return nil, err
		}
	}
	if len(whole) == 0 {
		return model, nil
	}
	return model.WithDictionary(whole)
}

// DictionaryWord returns a word list's entry as a model takes it. Only a word with one tag
// keeps it, since the model chooses among several. It is not promised to outside programs.
func DictionaryWord(text string, tags []string) word.Word {
	if len(tags) == 1 {
		return word.Word{Text: text, Tag: tags[0]}
	}
	return word.Word{Text: text}
}

// sampleText returns up to size units, in runs that are spread evenly over the documents in
// their order. So the sample depends on the text, and not on how it lies in segments.
func sampleText(snapshot *store.Snapshot, size int) (iter.Seq[[]uint16], error) {
	const run = 4 << 10
	documents, err := snapshot.Documents()
	total := int64(0)
	for _, d := range documents {
		for _, p := range d.Places {
			total += int64(p.End - p.Start)
		}
	}
	period := max(run, run*total/int64(size)+1)
	var sample []uint16
	passed := int64(0)
	for _, d := range documents {
		for _, p := range d.Places {
			for from := p.Start; from < p.End && err == nil; {
				phase := passed % period
				n := min(int64(p.End-from), period-phase)
				if phase < run {
					var text []uint16
					text, err = snapshot.Segments()[p.Segment].Text(from, from+int(min(n, run-phase)))
					sample = appendWholeChars(sample, text)
				}
				from, passed = from+int(n), passed+n
				if passed%period == 0 && period > run {
					sample = append(sample, '\n')
				}
			}
		}
	}
	return slices.Values([][]uint16{sample}), err
}

// appendWholeChars leaves out half a character at either end of text.
func appendWholeChars(dst, text []uint16) []uint16 {
	if len(text) > 0 && units.IsTrail(text[0]) {
		text = text[1:]
	}
	if last := len(text) - 1; last >= 0 && units.IsSurrogate(text[last]) && !units.IsTrail(text[last]) {
		text = text[:last]
	}
	return append(dst, text...)
}

// putWordModel turns the layer on, and drops the tables of any other model, whose name it returns.
func putWordModel(tx *store.Tx, model *word.Model) (replaced string, err error) {
	if old := tx.Base().Layer(index.WordLayer); old != nil {
		if old.Model == model.Name() {
			return "", nil
		}
		replaced, err = old.Model, tx.RemoveLayer(index.WordLayer)
	}
	return replaced, cmp.Or(err, addWordLayer(tx, model))
}

func addWordLayer(tx *store.Tx, model *word.Model) (err error) {
	var definition *blob.Blob
	if model.Name() != word.Builtin().Name() {
		if definition, err = blob.Pack(blob.Layer, model.Bytes()); err != nil {
			return err
		}
	}
	return tx.PutLayer(index.WordLayer, model.Name(), definition)
}

// storedWordModel returns the layer's model, or nil if this judou lacks it or cannot read its file.
func storedWordModel(layer *store.Layer) (*word.Model, error) {
	if layer.Definition == nil {
		if word.Builtin().Name() != layer.Model {
			return nil, nil
		}
		return word.Builtin(), nil
	}
	file, err := blob.All[byte](layer.Definition, 0)
	if err != nil {
		return nil, err
	}
	model, _ := word.ModelFromBytes(file) // the checksums held, so only a later judou's file fails
	return model, nil
}

func countWords(tx *store.Tx) (n int64, err error) {
	snapshot, err := tx.Snapshot()
	for i := 0; err == nil && i < len(snapshot.Segments()); i++ {
		var tags []index.Tag
		tags, err = index.WordTags(snapshot.Layer(index.WordLayer).Table(i))
		for _, tag := range tags {
			if tag.Origin != index.NoWord {
				n += int64(tag.Count)
			}
		}
	}
	return n, err
}

// A wordLayer holds all the words of each segment: the gold ones, and those that a model predicted.
type wordLayer struct{}

func (wordLayer) build(ctx context.Context, u *layerUpdate) error {
	pending, err := segmentsToTag(u)
	if err != nil || len(pending) == 0 {
		return err
	}
	model, err := storedWordModel(u.Layer)
	if err != nil {
		return err
	}
	if model == nil {
		u.notes = append(u.notes, message.Note("the words of the new text are pending: this judou lacks their model, %s; `{op tag}` cuts all with one that it has", u.Model))
		return nil
	}
	return tagSegments(ctx, u, model, pending)
}

// carry keeps the words of the parts, so that no model has to see their text again.
func (wordLayer) carry(segment *index.Segment, parts []movedPart) (*blob.Blob, error) {
	if !slices.ContainsFunc(parts, func(p movedPart) bool { return p.table != nil }) {
		return nil, nil
	}
	t := new(tagger)
	if err := t.gather(context.Background(), segment, parts); err != nil {
		return nil, err
	}
	return t.finish()
}

// verifier cuts the text again. Without the model, it can check only that a table is well formed.
func (wordLayer) verifier(layer *store.Layer) (func(*index.Segment, *blob.Blob) error, error) {
	model, err := storedWordModel(layer)
	return func(segment *index.Segment, table *blob.Blob) error {
		if table == nil {
			return nil
		}
		words, err := segment.Words(table)
		if err != nil {
			return err
		}
		pending, err := index.PendingWords(table)
		source, t := table, new(tagger)
		if model != nil && len(pending) == 0 {
			source, t = nil, newTagger(model)
		}
		if err := cmp.Or(err, t.complete(context.Background(), segment, source)); err != nil {
			return err
		}
		return t.builder.Verify(words)
	}, err
}
