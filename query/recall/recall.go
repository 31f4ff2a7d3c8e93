// Package recall measures how much of a lexicon falls out of a split.
//
// The level of a gap between two characters is the least top N that cuts there. A
// word becomes a piece at the N that first cuts on both sides of some occurrence, and
// stops being one at the N that first cuts inside it. So two numbers for each word
// give the recall at every N. They come from the stored witnesses, which are the pairs
// of characters that stand around the word, and from a scan where those do not decide.
//
// Other programs can rely on [Measure], [Prepare] and [Words], with their requests and
// results. The rest serves judou's own packages, and may change in any release.
package recall

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"judou/index"
	"judou/internal/message"
	"judou/internal/parallel"
	"judou/internal/seq"
	"judou/query/scope"
	finding "judou/query/search"
	"judou/query/si"
	"judou/store"
)

// Limits of a request.
const (
	MaxTops   = 100_001
	MaxGrowth = 1000
	MaxRows   = 10_000_000
)

// A Request asks for the recall of a lexicon.
type Request struct {
	si.Set
	// Tops lists the values of N to report. If it is empty, Set.Top is the only one.
	Tops []int
	// Lexicon may be "" if the store has only one.
	Lexicon string
	In      []string // patterns that select documents
	// Per gives a group of rows for each "collection", "doc" or value of a metadata key.
	Per string
	// EqualSize cuts each group to the size of the smallest that has a value.
	EqualSize bool
	// Growth gives rows for this many equal steps of corpus size.
	Growth int
	// AnyScript counts a word when it, or a spelling of it in the other script,
	// counts.
	AnyScript bool
}

// A Row is the recall of one category of words. Recalled, Cumulative and
// OneSide count words, out of Size.
type Row struct {
	Group    string
	Chars    int64 // of the text behind the row
	Top      int
	Category string // "total", "name", "place" or "org"

	Size, Recalled, Cumulative, OneSide int
}

// Rate returns a count of words as a share of the category.
func (r Row) Rate(words int) float64 { return float64(words) / float64(r.Size) }

// A Result has its rows by group, then size, then N, then category. A category
// with no words has no rows.
type Result struct {
	Rows     []Row
	Lexicon  string
	Evidence string // the word evidence behind the top N, if any
}

// Measure answers a request. It reads text only around the matches of SI strings, in the
// segments that it takes in part, and for the words that the witnesses leave in doubt.
func Measure(ctx context.Context, snapshot *store.Snapshot, req Request) (Result, error) {
	s, lexicon, err := req.open(snapshot)
	if err != nil {
		return Result{}, err
	}
	return MeasureIn(ctx, s, lexicon, req)
}

func (req *Request) open(snapshot *store.Snapshot) (*scope.Scope, *store.Lexicon, error) {
	lexicon, err := Lexicon(snapshot, req.Lexicon)
	if err != nil {
		return nil, nil, err
	}
	s, err := scope.New(snapshot, req.In)
	return s, lexicon, err
}

// Lexicon opens the named lexicon or, for "", the store's only one.
func Lexicon(snapshot *store.Snapshot, name string) (*store.Lexicon, error) {
	switch names := snapshot.LexiconNames(); {
	case name != "":
	case len(names) == 0:
		return nil, message.Errorf("the store has no lexicon; add one with `{op lexicon add}` or `{op lexicon derive}`")
	case len(names) > 1:
		return nil, message.BadRequest("choose a lexicon with {param lexicon}: %s", strings.Join(names, ", "))
	default:
		name = names[0]
	}
	return snapshot.Lexicon(name)
}

// MeasureIn is like [Measure], with the scope and the lexicon given outright.
func MeasureIn(ctx context.Context, s *scope.Scope, lexicon *store.Lexicon, req Request) (Result, error) {
	m, err := prepare(ctx, s, lexicon, req)
	if err != nil {
		return Result{}, err
	}
	rows := make([]Row, 0, m.Len)
	for row, err := range m.All(ctx) {
		if err != nil {
			return Result{}, err
		}
		rows = append(rows, row)
	}
	return Result{rows, m.Lexicon, m.Evidence}, nil
}

// A Measurement is a [Result] whose rows are made as they are asked for, so
// its memory does not grow with their number. It lives as long as its snapshot.
type Measurement struct {
	Lexicon, Evidence string
	Len               int // the number of rows

	// Mismatch says that the lexicon is in the other script than the text, and so is missed. It may be nil.
	Mismatch *finding.Mismatch

	question *question
	groups   []scope.Group
	maxChars int64 // that are taken of each group
	steps    int
}

// Prepare checks a request and ranks the characters. [Measurement.All] does the rest of [Measure].
func Prepare(ctx context.Context, snapshot *store.Snapshot, req Request) (*Measurement, error) {
	s, lexicon, err := req.open(snapshot)
	if err != nil {
		return nil, err
	}
	var m *Measurement
	var mismatch *finding.Mismatch
	err = parallel.Each(ctx, 2, func(_, job int) (err error) {
		if job == 0 {
			m, err = prepare(ctx, s, lexicon, req)
		} else if !req.AnyScript {
			mismatch, err = finding.CompareScripts(ctx, s, lexicon.Lexicon)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	m.Mismatch = mismatch
	return m, nil
}

func prepare(ctx context.Context, s *scope.Scope, lexicon *store.Lexicon, req Request) (*Measurement, error) {
	switch {
	case req.Growth < 0 || req.Growth > MaxGrowth:
		return nil, message.BadRequest("{param growth} %d: use 1 to %d steps", req.Growth, MaxGrowth)
	case req.EqualSize && req.Per == "":
		return nil, message.BadRequest("{param equal-size} needs {param per}")
	}
	q, err := newQuestion(ctx, s, lexicon, req)
	if err != nil {
		return nil, err
	}
	m := &Measurement{Lexicon: lexicon.Name, Evidence: q.cutter.Evidence, question: q, maxChars: s.Size.Chars, steps: max(1, req.Growth)}
	if m.groups, err = s.Groups(req.Per); err != nil {
		return nil, err
	}
	m.Len = len(m.groups) * m.steps * len(q.tops) * len(q.reported)
	if m.Len > MaxRows {
		return nil, message.BadRequest("the groups, steps and values of N make more than %d rows; ask for fewer", MaxRows)
	}
	for _, g := range m.groups {
		if req.EqualSize && g.Size.Chars > 0 && g.Value != "" {
			m.maxChars = min(m.maxChars, g.Size.Chars)
		}
	}
	return m, nil
}

// All yields the rows, in the order of a [Result]. An error ends the sequence.
func (m *Measurement) All(ctx context.Context) iter.Seq2[Row, error] {
	return seq.Of(func(emit func(Row) error) error {
		// Groups are measured side by side, in batches whose rows take little memory.
		const batchRows = 1 << 17
		for batch := range slices.Chunk(m.groups, max(1, batchRows*len(m.groups)/max(1, m.Len))) {
			if err := m.emitBatch(ctx, batch, emit); err != nil {
				return err
			}
		}
		return nil
	})
}

func (m *Measurement) emitBatch(ctx context.Context, batch []scope.Group, emit func(Row) error) error {
	if len(batch) == 1 {
		return m.emitGroup(ctx, batch[0], emit)
	}
	rows := make([][]Row, len(batch))
	err := parallel.Each(ctx, len(batch), func(_, i int) error {
		return m.emitGroup(ctx, batch[i], func(row Row) error {
			rows[i] = append(rows[i], row)
			return nil
		})
	})
	if err != nil {
		return err
	}
	return seq.EachOf(slices.Concat(rows...), emit)
}

func (m *Measurement) emitGroup(ctx context.Context, group scope.Group, emit func(Row) error) error {
	steps, err := stepsOf(group.Scope, min(group.Size.Chars, m.maxChars), m.steps)
	if err != nil {
		return err
	}
	search := m.question.newSearch()
	var rows []Row
	return seq.EachOf(steps, func(step scope.Step) error {
		if err := search.add(ctx, step.Stretches); err != nil {
			return err
		}
		rows = search.appendRows(rows[:0], Row{Group: group.Value, Chars: step.Chars})
		return seq.EachOf(rows, emit)
	})
}

func stepsOf(s *scope.Scope, size int64, growth int) ([]scope.Step, error) {
	if growth == 1 && size == s.Size.Chars {
		return []scope.Step{{Stretches: s.Stretches, Chars: size}}, nil
	}
	sizes := make([]int64, growth)
	n := int64(len(sizes))
	for i := range n {
		sizes[i] = (size*(i+1) + n - 1) / n
	}
	return s.Steps(sizes)
}

// categories gives the start of the tags of each.
var categories = [...]struct{ name, tag string }{{"total", ""}, {"name", "nr"}, {"place", "ns"}, {"org", "nt"}}

// categoryNamed returns the place of a category, or -1. "" is "total".
func categoryNamed(name string) int {
	return slices.IndexFunc(categories[:], func(c struct{ name, tag string }) bool { return c.name == cmp.Or(name, "total") })
}

// categoryMasks returns, for each tag set, a bit for each of its categories.
func categoryMasks(lexicon *index.Lexicon) []uint8 {
	masks := make([]uint8, len(lexicon.TagSets()))
	for i, tags := range lexicon.TagSets() {
		for c, category := range categories {
			if c == 0 || slices.ContainsFunc(tags, func(tag string) bool { return strings.HasPrefix(tag, category.tag) }) {
				masks[i] |= 1 << c
			}
		}
	}
	return masks
}

// Sizes returns the number of words that are names, places and organisations.
func Sizes(lexicon *index.Lexicon) (names, places, orgs int) {
	masks := categoryMasks(lexicon)
	for w := range lexicon.Len() {
		mask := int(masks[lexicon.TagSetOf(w)])
		names, places, orgs = names+mask>>1&1, places+mask>>2&1, orgs+mask>>3&1
	}
	return names, places, orgs
}

// WordsOf returns the words of a category; "" is "total". It fails if there are none.
func WordsOf(lexicon *index.Lexicon, category string) (index.WordSet, error) {
	category = strings.ToLower(category)
	c := categoryNamed(category)
	if c < 0 {
		return nil, message.BadRequest("{param category} %s: use total, name, place or org", category)
	}
	words, masks := index.NewWordSet(lexicon), categoryMasks(lexicon)
	for w := range lexicon.Len() {
		if masks[lexicon.TagSetOf(w)]>>c&1 != 0 {
			words.Add(w)
		}
	}
	if words.Empty() {
		return nil, message.Errorf("{param category} %s: no word of the lexicon has a tag that starts with %s", category, categories[c].tag)
	}
	return words, nil
}
