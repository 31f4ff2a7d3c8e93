package search

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"judou/index"
	"judou/internal/message"
	"judou/internal/parallel"
	"judou/internal/topk"
	"judou/query/tagged"
	"judou/store"
)

// A concordance searches twice. The first pass only counts the hits in each part, and
// puts the parts in document order. That numbers every hit, so a page or a sample
// knows which parts it needs, and the second pass searches only their segments.

// A KWICRequest asks for a concordance.
type KWICRequest struct {
	Options
	Context
	Pattern string
	// Words takes Pattern as a row of a word list: whole words, with a space between two. Each must have one of Near.Tags, if there are any.
	Words bool
	Near  Near
	Form  FormFilter
	// Select, if set, replaces the hits of each segment. It serves judou's own packages.
	Select func(*Hits) (*Hits, error)
	// Meta names keys of [store.Value], for [Concordance.Rows]. Some selected document must have each.
	Meta []string
	// Sort orders the lines by their text. Without it they are in document order.
	Sort Order
	// Sample keeps this many hits, drawn by Seed. The same text and seed give the same hits.
	Sample int
	Seed   uint64
	// Limit is the most lines wanted; 0 is all.
	Limit int
}

// A Concordance is the lines of a search. It lives as long as its snapshot.
type Concordance struct {
	Hits     int64   // of the pattern
	Lines    int64   // after sampling, whatever the Limit
	Evidence string  // the word evidence behind the top N, if any
	Notes    []error // remarks, such as that the words are predicted

	request      KWICRequest
	searcher     *Searcher
	program      *program
	byPart       []keyedHits // in document order
	concordancer *Concordancer
}

// KWIC counts a pattern's hits, and returns their concordance. The lines are made as they are asked for.
func KWIC(ctx context.Context, snapshot *store.Snapshot, req KWICRequest) (*Concordance, error) {
	if req.Sample < 0 || req.Limit < 0 {
		return nil, message.BadRequest("{param sample} and {param limit} cannot be negative")
	}
	if !slices.Contains([]Order{"", ByLeft, ByRight, ByMatch, ByGood}, req.Sort) {
		return nil, message.BadRequest("{param sort} %s: use left, right, match or good", req.Sort)
	}
	c := &Concordance{request: req}
	var err error
	if c.concordancer, err = NewConcordancer(snapshot, req.Context); err != nil {
		return nil, err
	}
	if c.searcher, err = New(snapshot, req.Options); err != nil {
		return nil, err
	}
	for _, key := range req.Meta {
		if found, err := c.searcher.Scope.HasValue(key); !found {
			return nil, cmp.Or[error](err, message.BadRequest("{param meta} %s: no document has that; use date, collection, or a key that `{op docs}` shows", key))
		}
	}
	if c.program, err = c.searcher.compileFiltered(ctx, req); err != nil {
		return nil, err
	}
	if req.Tags {
		withWords, err := tagged.Scope(c.program.scope, nil)
		if err != nil {
			return nil, err
		}
		note, err := tagged.Note(withWords)
		if err != nil {
			return nil, err
		}
		c.searcher.note(note)
	}
	if err := c.findParts(ctx); err != nil {
		return nil, err
	}
	c.Evidence, c.Notes = c.searcher.Evidence(), c.searcher.Notes()
	c.Lines = c.Hits
	if req.Sample > 0 {
		c.Lines = min(c.Hits, int64(req.Sample))
	}
	if req.Sort != "" && topk.Held(int(c.Lines), req.Limit) > MaxSorted {
		return nil, message.BadRequest("{param sort}: %d lines are more than the %d that can be sorted; use {param sample}, {param limit} or {param in}", c.Lines, MaxSorted)
	}
	return c, nil
}

// A keyedHits can be put in document order.
type keyedHits struct {
	partHits
	key index.PartKey
}

// findParts counts the hits, and keeps the parts that the wanted lines can lie in.
func (c *Concordance) findParts(ctx context.Context) error {
	wanted := math.MaxInt
	if c.request.Limit > 0 && c.request.Sort == "" && c.request.Sample == 0 {
		wanted = c.request.Limit // each has a hit
	}
	var kept []keyedHits
	var last *index.PartKey // parts after this are not wanted
	var names []byte
	err := c.searcher.eachSegment(ctx, c.program, false, func(parts *index.PartTable, byPart []partHits) {
		if wanted == math.MaxInt && len(kept)+len(byPart) > cap(kept) { // append grows by a quarter, and would touch five times the memory
			kept = slices.Grow(kept, len(kept)+len(byPart))
		}
		unwanted := 0 // the end of a run of parts that come after last
		for _, one := range byPart {
			c.Hits += int64(one.hits)
			if int(one.part) < unwanted {
				continue
			}
			key := parts.Key(int(one.part))
			if last != nil && key.Compare(*last) > 0 {
				unwanted = parts.RunEnd(int(one.part))
				continue
			}
			if len(names)+len(key.Name) > cap(names) { // earlier keys keep the old array
				names = make([]byte, 0, min(2*cap(names), 1<<20)+len(key.Name))
			}
			names = append(names, key.Name...)
			key.Name = names[len(names)-len(key.Name):]
			kept = append(kept, keyedHits{one, key})
			if len(kept)/2 > wanted {
				kept = inOrder(kept)[:wanted]
				key := kept[wanted-1].key
				last = &key
			}
		}
	})
	c.byPart = inOrder(kept)
	return err
}

// inOrder uses the stable sort, which is quick on long runs that are in order.
func inOrder(byPart []keyedHits) []keyedHits {
	slices.SortStableFunc(byPart, func(a, b keyedHits) int { return a.key.Compare(b.key) })
	return byPart
}

// All yields the lines, which it makes on all cores. An error ends the sequence.
func (c *Concordance) All(ctx context.Context) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		c.Rows(ctx)(func(row Row, err error) bool { return yield(row.Line, err) })
	}
}

// A Row is a line, and what its document has for each key of [KWICRequest.Meta].
type Row struct {
	Line
	Meta []string
}

// Rows is [Concordance.All] with the metadata.
func (c *Concordance) Rows(ctx context.Context) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		idle := make(chan *Concordancer, runtime.GOMAXPROCS(0))
		rowsOf := func(hits []Hit) (rows []Row, err error) {
			var concordancer *Concordancer
			select {
			case concordancer = <-idle:
			default:
				concordancer = c.concordancer.clone()
			}
			rows = make([]Row, len(hits))
			for i := 0; i < len(hits) && err == nil; i++ {
				rows[i], err = concordancer.row(hits[i], c.request.Meta)
			}
			select {
			case idle <- concordancer:
			default:
			}
			return rows, err
		}
		for rows, err := range parallel.InOrder(ctx, c.batches(ctx), rowsOf) {
			if err != nil {
				yield(Row{}, err)
				return
			}
			for _, row := range rows {
				if !yield(row, nil) {
					return
				}
			}
		}
	}
}

// batches yields the wanted hits, so few at a time that their lines take little memory.
func (c *Concordance) batches(ctx context.Context) iter.Seq2[[]Hit, error] {
	const batchUnits = 16 << 10
	around := 2*c.concordancer.context.Width + 16
	if c.request.Sentence {
		around = batchUnits / 8 // a sentence can be of any length
	}
	each := c.eachHit
	if c.request.Sort == ByGood {
		each = c.eachGood
	} else if c.request.Sort != "" {
		each = c.eachSorted
	}
	return func(yield func([]Hit, error) bool) {
		var batch []Hit
		left, room, wanted := c.request.Limit, batchUnits, true
		err := each(ctx, func(hit Hit) bool {
			batch, room = append(batch, hit), room-(hit.End-hit.Start)-around
			if room <= 0 {
				wanted, batch, room = yield(batch, nil), nil, batchUnits
			}
			left--
			return wanted && left != 0
		})
		if wanted {
			yield(batch, err)
		}
	}
}

// eachHit visits the hits, or their sample, in document order. It searches a
// segment again when it first needs it, and forgets it after its last part.
func (c *Concordance) eachHit(ctx context.Context, visit func(Hit) bool) error {
	f := c.searcher.newFinder(ctx, c.program)
	defer f.release()
	segments := make([]struct {
		region   region
		lastPart int
		hits     *Hits
	}, len(c.concordancer.segments))
	for _, r := range c.program.regions {
		segments[r[0].Segment].region = r
	}
	for i, one := range c.byPart {
		segments[one.segment].lastPart = i
	}
	nextRank, passed := c.ranks(), int64(0)
	rank := nextRank()
	for i, one := range c.byPart {
		segment := &segments[one.segment]
		for ; rank < passed+int64(one.hits); rank = nextRank() {
			if segment.hits == nil {
				hits, err := f.findKept(segment.region)
				if err := cmp.Or(err, ctx.Err()); err != nil {
					return err
				}
				segment.hits = hits.clone()
			}
			if !visit(segment.hits.hit(int(one.first) + int(rank-passed))) {
				return nil
			}
		}
		passed += int64(one.hits)
		if i == segment.lastPart {
			segment.hits = nil
		}
	}
	return nil
}

// ranks returns a source of the wanted hits' numbers, ascending, and then of Hits.
func (c *Concordance) ranks() func() int64 {
	next := int64(-1)
	if c.Lines == c.Hits {
		return func() int64 { next++; return next }
	}
	// Floyd's algorithm gives every subset the same chance.
	random, chosen := rand.New(rand.NewPCG(c.request.Seed, 0)), make(map[int64]bool, c.Lines)
	for n := c.Hits - c.Lines; n < c.Hits; n++ {
		pick := random.Int64N(n + 1)
		if chosen[pick] {
			pick = n
		}
		chosen[pick] = true
	}
	sample := append(slices.Sorted(maps.Keys(chosen)), c.Hits)
	return func() int64 { next++; return sample[next] }
}
