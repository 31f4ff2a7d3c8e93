// Package commas answers questions about the commas in a store: those of its
// treebanks, labelled by rule, and those of its raw text, labelled by a model.
//
// [Find] counts and lists them from the stored bitmaps. [Sentences] gives a
// treebank's commas back for export and training. Neither parses a tree.
package commas

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"judou/comma"
	"judou/index"
	"judou/internal/message"
	"judou/internal/parallel"
	"judou/query/scope"
	"judou/store"
)

// A Source says where a comma's class came from.
type Source uint8

// The sources. No count ever adds one to the other.
const (
	Treebank  Source = iota // the rules, on the comma's tree
	Predicted               // a model, on raw text
	numSources
)

var sourceNames = [numSources]string{"treebank", "predicted"}

// String returns the name that [ParseSource] reads.
func (s Source) String() string { return sourceNames[s] }

// ParseSource returns the source with this name, in any letter case. Not promised.
func ParseSource(name string) (Source, error) {
	if i := slices.Index(sourceNames[:], strings.ToLower(strings.TrimSpace(name))); i >= 0 {
		return Source(i), nil
	}
	return 0, message.BadRequest("%.20q is not a source of classes; use treebank or predicted", name)
}

// A Request selects commas. The zero value selects them all.
type Request struct {
	In  []string // patterns that select documents
	Per string   // "collection", "doc" or a metadata key to group by
	// A comma must have one of the Classes and one of the Sources, unless there
	// are none, and all of the Features, each given as name=value.
	Classes  []comma.Class
	Sources  []Source
	Features []string
	// MinProbability leaves out predicted commas whose class is less probable. A treebank's are certain.
	MinProbability float64
	// Sample, unless it is 0, makes [Result.Lines] draw that many commas of each group, by the Seed.
	Sample int
	Seed   uint64
}

func allows[T comparable](chosen []T, item T) bool {
	return len(chosen) == 0 || slices.Contains(chosen, item)
}

// A Result is the selected commas. It lives as long as its snapshot.
type Result struct {
	request Request
	scope   *scope.Scope
	groups  []scope.Group
	// selections has one for each source and segment; nil where there is nothing to select from.
	selections [numSources][]*selection
}

// A selection is the commas of one table that have the features.
type selection struct {
	table       *index.CommaTable
	predictions *index.Predictions // nil for a treebank
	byClass     [comma.NumClasses]*roaring.Bitmap
}

type feature struct{ name, value string }

// Find selects commas. In each segment it costs a binary search for each feature,
// and an intersection for each feature and class. MinProbability costs a pass over the commas.
func Find(ctx context.Context, snapshot *store.Snapshot, req Request) (*Result, error) {
	if req.Sample < 0 {
		return nil, message.BadRequest("{param sample} cannot be negative")
	}
	if err := comma.CheckMinProbability(req.MinProbability); err != nil {
		return nil, err
	}
	features, err := parseFeatures(req.Features)
	if err != nil {
		return nil, err
	}
	r := &Result{request: req}
	r.scope, err = scope.New(snapshot, req.In)
	if err != nil {
		return nil, err
	}
	r.groups, err = r.scope.Groups(req.Per)
	if err != nil {
		return nil, err
	}
	tables, err := tablesWith(snapshot, req.Sources, features)
	if err != nil {
		return nil, err
	}
	inScope := make([]bool, len(snapshot.Segments()))
	for _, st := range r.scope.Stretches {
		inScope[st.Segment] = true
	}
	for source := range numSources {
		r.selections[source] = make([]*selection, len(inScope))
		err := parallel.Each(ctx, len(tables[source]), func(_, i int) (err error) {
			if table := tables[source][i]; table != nil && inScope[i] {
				s := &selection{table: table}
				if source == Predicted {
					s.predictions = predictionsOf(snapshot, i)
				}
				r.selections[source][i], err = s, s.choose(features, req.MinProbability)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return r, nil
}

func parseFeatures(given []string) ([]feature, error) {
	var features []feature
	for _, text := range given {
		at := strings.IndexAny(text, "=＝")
		if at <= 0 {
			return nil, message.BadRequest("{param feature} %q: give it as name=value, such as next_word=但是", text)
		}
		value := strings.Join(strings.Fields(string([]rune(text[at:])[1:])), "_") // as white space is stored
		features = append(features, feature{strings.ToLower(strings.TrimSpace(text[:at])), value})
	}
	return features, nil
}

// tablesWith returns each segment's table, or nil, for the sources that have
// all these features. A name that none has is a mistake, and not a count of zero.
func tablesWith(snapshot *store.Snapshot, sources []Source, features []feature) (tables [numSources][]*index.CommaTable, err error) {
	var refusals []*message.Message
	found := false
	for source := range numSources {
		if !allows(sources, source) {
			continue
		}
		all, names, err := tablesOf(snapshot, source)
		if err != nil {
			return tables, err
		}
		unknown := slices.IndexFunc(features, func(f feature) bool { return !names[f.name] })
		if len(names) > 0 && unknown >= 0 {
			refusals = append(refusals, message.Note("%s commas have no feature %q, but %s",
				source, features[unknown].name, strings.Join(slices.Sorted(maps.Keys(names)), ", ")))
		} else if len(names) > 0 {
			tables[source], found = all, true
		}
	}
	if !found && len(refusals) > 0 {
		return tables, message.BadRequest("{param feature}: %s", message.Join("%v; %v", refusals))
	}
	return tables, nil
}

func tablesOf(snapshot *store.Snapshot, source Source) (tables []*index.CommaTable, names map[string]bool, err error) {
	tables, names = make([]*index.CommaTable, len(snapshot.Segments())), map[string]bool{}
	for i, segment := range snapshot.Segments() {
		table := segment.Commas()
		if source == Predicted {
			predictions := predictionsOf(snapshot, i)
			if predictions == nil {
				continue
			}
			table = predictions.CommaTable
		}
		own, err := table.Names()
		if err != nil {
			return nil, nil, err
		}
		for _, name := range own {
			names[name], tables[i] = true, table
		}
	}
	return tables, names, nil
}

func predictionsOf(snapshot *store.Snapshot, segment int) *index.Predictions {
	return index.OpenPredictions(snapshot.Layer(index.CommaLayer).Table(segment))
}

func (s *selection) choose(features []feature, minProbability float64) error {
	having, err := s.probable(minProbability)
	if err != nil {
		return err
	}
	for _, f := range features {
		commas, err := s.table.With(f.name, f.value)
		if err != nil {
			return err
		}
		having = intersect(commas, having)
	}
	for class := range s.byClass {
		commas, err := s.table.OfClass(uint8(class))
		if err != nil {
			return err
		}
		s.byClass[class] = intersect(commas, having)
	}
	return nil
}

// probable returns the commas whose class has at least this probability, or nil for all.
func (s *selection) probable(least float64) (*roaring.Bitmap, error) {
	if least == 0 || s.predictions == nil {
		return nil, nil
	}
	probabilities, err := s.predictions.Probabilities()
	if err == nil && len(probabilities) == 0 {
		err = message.Errorf("{param min-probability}: these commas were classified by a model that stored no probabilities; `{op comma annotate}` classifies them again")
	}
	var commas []uint32
	for i, p := range probabilities {
		if p.Float() >= least {
			commas = append(commas, uint32(i))
		}
	}
	return roaring.BitmapOf(commas...), err
}

// intersect takes a nil limit for none.
func intersect(commas, limit *roaring.Bitmap) *roaring.Bitmap {
	if limit == nil {
		return commas
	}
	return roaring.And(commas, limit)
}

// Unannotated reports whether predictions were asked for, and some of the
// selected raw text has none yet.
func (r *Result) Unannotated() (bool, error) {
	if !allows(r.request.Sources, Predicted) {
		return false, nil
	}
	snapshot := r.scope.Snapshot
	var pending, starts []uint32
	for i, st := range r.scope.Stretches {
		if i == 0 || st.Segment != r.scope.Stretches[i-1].Segment {
			segment := snapshot.Segments()[st.Segment]
			var err error
			pending, err = predictionsOf(snapshot, st.Segment).Pending(segment)
			if err != nil {
				return false, err
			}
			starts, err = segment.PartStarts()
			if err != nil {
				return false, err
			}
		}
		next, _ := slices.BinarySearchFunc(pending, st.Start, func(part uint32, pos int) int { return int(starts[part]) - pos })
		if next < len(pending) && int(starts[pending[next]]) < st.End {
			return true, nil
		}
	}
	return false, nil
}
