package search

import (
	"cmp"
	"context"

	"judou/internal/topk"
	"judou/internal/units"
)

// An Order sorts a concordance by folded text, by code point. Ties keep document order.
type Order string

// The orders. Each looks at the nearest 32 characters of the line.
const (
	ByLeft  Order = "left"  // the characters before the match, nearest first
	ByRight Order = "right" // those after it
	ByMatch Order = "match" // the match, and then those after it
)

// ByGood puts first the sentences that would make good examples: short, whole, unlike one another, and with nothing rare in them.
const ByGood Order = "good"

const sortChars = 32

// MaxSorted is the most lines that a concordance sorts. They take 1 GB.
const MaxSorted = 30_000_000

// A sortedHit carries the start of its key, so that most comparisons read no text.
type sortedHit struct {
	head                uint64
	rank                int64
	segment, start, end int32
}

func (c *Concordance) eachSorted(ctx context.Context, visit func(Hit) bool) error {
	var failure error
	var keys [2][]uint16
	keyOf := func(slot int, h sortedHit) []uint16 {
		key, err := c.appendKey(keys[slot][:0], Hit{int(h.segment), int(h.start), int(h.end)})
		keys[slot], failure = key, cmp.Or(failure, err)
		return key
	}
	var comparisons uint16
	compare := func(a, b sortedHit) int {
		comparisons++
		if comparisons == 0 {
			failure = cmp.Or(failure, ctx.Err())
		}
		if failure != nil { // a sort cannot be left, but it soon ends if all is equal
			return 0
		}
		if a.head != b.head {
			return cmp.Compare(a.head, b.head)
		}
		if uint16(a.head) == 0 { // both keys end within their heads
			return cmp.Compare(a.rank, b.rank)
		}
		return cmp.Or(units.Compare(keyOf(0, a), keyOf(1, b)), cmp.Compare(a.rank, b.rank))
	}

	best, rank := topk.New(int(c.Lines), c.request.Limit, compare), int64(0)
	err := c.eachHit(ctx, func(hit Hit) bool {
		rank++
		h := sortedHit{rank: rank, segment: int32(hit.Segment), start: int32(hit.Start), end: int32(hit.End)}
		key := keyOf(0, h)
		for i, u := range key[:min(4, len(key))] {
			h.head |= uint64(units.Order(u)) << (48 - 16*i)
		}
		best.Add(h)
		return failure == nil
	})
	failure = cmp.Or(err, failure)
	hits := best.Sorted()
	for i := 0; failure == nil && i < len(hits) && visit(Hit{int(hits[i].segment), int(hits[i].start), int(hits[i].end)}); i++ {
	}
	return failure
}

// appendKey appends what a hit sorts by. No unit of a key is 0.
func (c *Concordance) appendKey(key []uint16, hit Hit) ([]uint16, error) {
	snapshot := c.searcher.Scope.Snapshot
	segment, length := snapshot.Segments()[hit.Segment], snapshot.Info(hit.Segment).Len
	if c.request.Sort == ByLeft {
		text, err := segment.Text(max(0, hit.Start-2*sortChars), hit.Start)
		from, _ := Widen(text, len(text), len(text), sortChars, 0)
		for at := len(text); at > from; {
			next := at - units.Width(units.Before(text, at))
			key, at = appendSortable(key, text[next:at]), next
		}
		return key, err
	}
	after := func(start, end int) error {
		text, err := segment.Text(start, min(end, start+2*sortChars))
		_, to := Widen(text, 0, 0, 0, sortChars)
		key = appendSortable(key, text[:to])
		return err
	}
	if c.request.Sort == ByMatch {
		if err := after(hit.Start, hit.End); err != nil {
			return nil, err
		}
		key = append(key, 1) // a match sorts before those that it starts
	}
	err := after(hit.End, length)
	return key, err
}

func appendSortable(key, text []uint16) []uint16 {
	for _, u := range text {
		key = append(key, max(1, u))
	}
	return key
}
