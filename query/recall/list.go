package recall

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"judou/internal/char"
	"judou/internal/message"
	"judou/internal/parallel"
	"judou/internal/script"
	"judou/query/si"
	"judou/store"
)

// Lists names the lists of [List]. Words are won and lost in going from the base to the request's set.
var Lists = [...]string{"all", "recalled", "missed", "won", "lost"}

// A ListRequest asks for the words behind a count, for one value of N.
type ListRequest struct {
	Request
	Base     si.Set
	List     string // one of [Lists]
	Measure  string // by which a word counts: "recalled", "cumulative" or "one_side"
	Category string // "" is "total"
	// Find keeps the words that hold this string, in either script.
	Find   string
	Reason Reason // "" is any
	Limit  int    // 0 is all
}

// A Listing has the words of one list. A reason is that under the request's set or, for a word won, under the base.
// A word that is exactly the string to find comes first.
type Listing struct {
	Changes
	Sizes   [len(Lists)]int // of every list, whatever the reason
	Reasons map[Reason]int  // in the list that was asked for
}

// List answers a request, at the cost of [Compare].
func List(ctx context.Context, snapshot *store.Snapshot, req ListRequest) (Listing, error) {
	list := slices.Index(Lists[:], req.List)
	category := categoryNamed(req.Category)
	if !req.isSingle() || req.Limit < 0 || list < 0 || category < 0 {
		return Listing{}, message.BadRequest("a list of words takes one value of {param top}, a known {param list} and {param category}, and no negative limit")
	}
	requests, searches := [2]Request{req.Request, req.Request}, [2]*search{}
	requests[1].Set, requests[1].Tops = req.Base, nil
	err := parallel.Each(ctx, len(requests), func(_, i int) (err error) {
		searches[i], err = searchAll(ctx, snapshot, requests[i])
		return err
	})
	if err != nil {
		return Listing{}, err
	}
	now, base, explaining := searches[0], searches[1], searches[0]
	if req.List == "won" {
		explaining = base
	}
	freqs, err := now.words.Freqs()
	if err != nil {
		return Listing{}, err
	}

	listing, listed := Listing{Reasons: map[Reason]int{}}, make([]bool, now.words.Len())
	find := script.Simplify(char.FoldString(strings.TrimSpace(req.Find)))
	var exact []int
	for w := range listed {
		if now.masks[now.words.TagSetOf(w)]>>category&1 == 0 {
			continue
		}
		if find != "" {
			word := script.Simplify(now.words.Word(w))
			if !strings.Contains(word, find) {
				continue
			} else if word == find {
				exact = append(exact, w)
			}
		}
		is, was := now.counts(w, req.Measure), base.counts(w, req.Measure)
		member := [len(Lists)]bool{true, is, !is, is && !was, was && !is}
		for i := range member {
			if member[i] {
				listing.Sizes[i]++
			}
		}
		if member[list] {
			reason := explaining.reason(explaining.bestSpelling(w))
			listing.Reasons[reason]++
			listed[w] = reason == cmp.Or(req.Reason, reason)
		}
	}
	first := explaining.changes(func(w int) bool { return listed[w] && slices.Contains(exact, w) }, freqs, req.Limit)
	rest := explaining.changes(func(w int) bool { return listed[w] && !slices.Contains(exact, w) }, freqs, req.Limit)
	listing.Changes = Changes{first.Count + rest.Count, append(first.Words, rest.Words...)}
	if req.Limit > 0 {
		listing.Words = listing.Words[:min(len(listing.Words), req.Limit)]
	}
	return listing, nil
}

// counts reports whether a word counts by a measure.
func (s *search) counts(w int, measure string) bool {
	countsAs := func(spelling int) bool {
		if measure == "cumulative" {
			both, _, bothEnd, _ := s.spans(spelling)
			return both <= s.lowest && both < bothEnd
		}
		reason := s.reason(spelling)
		return reason == Piece || reason == OneSide && measure == "one_side"
	}
	if s.spellingsOf == nil {
		return countsAs(w)
	}
	return slices.ContainsFunc(s.spellingsOf(w), countsAs)
}
