// Package tagged gives queries the words of a store, gold or predicted, with their
// tags and classes. It serves judou's own packages, and may change in any release.
package tagged

import (
	"cmp"
	"math"
	"slices"

	"judou/index"
	"judou/internal/blob"
	"judou/internal/message"
	"judou/query/scope"
	"judou/store"
	"judou/word/class"
)

// ErrNoWords is returned for a question about words, in text that has none.
var ErrNoWords = message.Errorf("these documents are not cut into words; run `{op tag}` first")

// LeftOut returns the note that some of all the selected documents have no words.
func LeftOut(documents, all int) *message.Message {
	return message.Note("documents that are not cut into words are left out (%d of %d); `{op tag}` cuts them", documents, all)
}

// Words are those of one segment. They are safe for concurrent use.
type Words struct {
	*index.Words
	Classes []class.Class // of each of the Tags
}

// Open returns the words of a snapshot's segment. It checks a bit for each position, so a
// caller keeps them while it is in that segment.
func Open(snapshot *store.Snapshot, segment int) (*Words, error) {
	words, err := snapshot.Segments()[segment].Words(snapshot.Layer(index.WordLayer).Table(segment))
	if err != nil {
		return nil, err
	}
	return WithClasses(words), nil
}

// WithClasses finds the classes of a segment's tags.
func WithClasses(words *index.Words) *Words {
	// Gold and predicted tags may be of two sets, which spell some tags alike.
	w := &Words{words, make([]class.Class, len(words.Tags))}
	names, numbers := make([]string, 0, 64), make([]int, 0, 64)
	for _, gold := range []bool{true, false} {
		names, numbers = names[:0], numbers[:0]
		for i, tag := range w.Tags {
			if tag.Origin != index.NoWord && (tag.Origin == index.Gold) == gold {
				names, numbers = append(names, tag.Name), append(numbers, i)
			}
		}
		for i, c := range class.OfSet(names) {
			w.Classes[numbers[i]] = c
		}
	}
	return w
}

// Scope returns the documents that have words, which rates of words must refer to. If all
// have, that is s itself, and if none has, the error is [ErrNoWords]. If entities is not nil, the
// documents of a format that marks only entities count too, if some of its entities are in that set.
func Scope(s *scope.Scope, entities *TagSet) (*scope.Scope, error) {
	unseen, err := unseenParts(s)
	if err != nil {
		return nil, err
	}
	lacking, err := partsWithoutGold(s.Snapshot, unseen, entities)
	kept := s
	if err == nil && len(lacking) > 0 {
		kept, err = s.WithoutSpans(lacking)
	}
	switch {
	case err != nil:
		return nil, err
	case kept.Count == 0:
		return nil, ErrNoWords
	case kept.Count == s.Count:
		return s, nil
	}
	return kept, nil
}

// unseenParts returns the parts of the scope that no model has seen.
func unseenParts(s *scope.Scope) (unseen []store.Span, err error) {
	layer := s.Snapshot.Layer(index.WordLayer)
	var copier blob.Copier // cheaper than a page fault in each table
	for _, stretches := range s.BySegment() {
		i := stretches[0].Segment
		table := layer.Table(i)
		if table == nil {
			unseen = append(unseen, store.Span{Segment: i, To: math.MaxInt32})
			continue
		}
		if !table.IsTouched() {
			table = copier.Of(table)
		}
		pending, err := index.PendingWords(table)
		if err != nil {
			return nil, err
		}
		for _, part := range pending {
			unseen = store.AppendSpan(unseen, store.Span{Segment: i, From: int(part), To: int(part) + 1})
		}
	}
	if len(unseen) == 0 {
		return nil, nil
	}
	spans, err := s.Spans()
	return store.SubtractSpans(spans, store.SubtractSpans(spans, unseen)), err
}

// partsWithoutGold returns those of some parts whose documents have no gold words, nor a format that marks the entities.
func partsWithoutGold(snapshot *store.Snapshot, spans []store.Span, entities *TagSet) (lacking []store.Span, err error) {
	if len(spans) == 0 || entities == nil && snapshot.Total().Size.Tokens == 0 {
		return spans, nil
	}
	formats := map[string]bool{}
	segmented := map[string]bool{} // of the documents that have several parts
	var failure error
	err = snapshot.EachPart(spans, func(t *index.PartTable, p store.Place) {
		if t.Size(p.Part).Tokens > 0 {
			if !t.Whole(p.Part) {
				segmented[string(t.Name(p.Part))] = true
			}
			return
		}
		lacking = store.AppendSpan(lacking, p.Span())
		if entities != nil && !formats[string(t.Format(p.Part))] {
			names, err := entityTags(snapshot.Segments()[p.Segment], p.Start, p.End)
			failure = cmp.Or(failure, err)
			if slices.ContainsFunc(names, entities.HasName) {
				formats[string(t.Format(p.Part))] = true
			}
		}
	})
	if err := cmp.Or(err, failure); err != nil || len(formats)+len(segmented) == 0 {
		return lacking, err
	}
	spans, lacking = lacking, nil
	err = snapshot.EachPart(spans, func(t *index.PartTable, p store.Place) {
		if !segmented[string(t.Name(p.Part))] && !formats[string(t.Format(p.Part))] {
			lacking = store.AppendSpan(lacking, p.Span())
		}
	})
	return lacking, err
}

// entityTags returns the distinct tags of the entities that start from one position up to another.
func entityTags(segment *index.Segment, from, to int) (found []string, err error) {
	entities, err := segment.Entities(from, to)
	if len(entities) == 0 {
		return nil, err
	}
	names, err := segment.Tags()
	seen := make([]bool, len(names))
	for i := 0; i < len(entities) && err == nil; i++ {
		if tag := entities[i].Tag; !seen[tag] {
			seen[tag], found = true, append(found, names[tag])
		}
	}
	return found, err
}

// Note returns the remark that an answer from a scope's words needs if some of them, or of
// their tags, are predicted. Otherwise it returns nil.
func Note(s *scope.Scope) (note *message.Message, err error) {
	layer := s.Snapshot.Layer(index.WordLayer)
	if layer == nil {
		return nil, nil
	}
	err = eachTag(s, func(tag foundTag) bool {
		switch tag.origin {
		case index.Predicted:
			note = message.Note("words and tags are predicted, by the model %s, where the source gave none", layer.Model)
		case index.PredictedTag:
			note = message.Note("tags are predicted, by the model %s, where the source gave none", layer.Model)
		}
		return tag.origin != index.Predicted
	})
	return note, err
}
