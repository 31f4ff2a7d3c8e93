package association

import (
	"context"
	"errors"
	"slices"

	"judou/internal/message"
	"judou/query/scope"
	"judou/store"
)

// A KeywordsRequest asks what is typical of some documents.
type KeywordsRequest struct {
	Scoring
	// In selects the documents of interest, and Against those to compare them with:
	// by default, all the others. A document that both select counts only for In.
	In, Against []string
	AnyScript   bool
}

// Keywords answers a request. Sizes are in characters, also when words are counted.
func Keywords(ctx context.Context, snapshot *store.Snapshot, req KeywordsRequest) (Result, error) {
	if len(req.In) == 0 {
		return Result{}, message.BadRequest("keywords needs --in, to say whose keywords")
	}
	it, err := openItems(snapshot, req.Scoring, req.AnyScript)
	if err != nil {
		return Result{}, err
	}
	if it.Measure == LogDice {
		return Result{}, message.BadRequest("--score logdice is for collocates; use ll, logratio, mi or t")
	}
	focus, other, err := twoScopes(snapshot, req.In, req.Against)
	if err != nil {
		return Result{}, err
	}
	found, err := it.count(ctx, focus)
	if err != nil {
		return Result{}, err
	}
	elsewhere, err := it.count(ctx, other)
	if err != nil {
		return Result{}, err
	}
	return it.rank(ctx, focus, found, func(item, _ int) Table {
		return Table{Count: found[item], Size: focus.Size.Chars, OtherCount: elsewhere.of(item), OtherSize: other.Size.Chars}
	})
}

func twoScopes(snapshot *store.Snapshot, in, against []string) (focus, other *scope.Scope, err error) {
	chosen, err := snapshot.Match(in)
	if err != nil {
		return nil, nil, err
	}
	others, err := snapshot.Match(against)
	if err != nil {
		return nil, nil, err
	}
	isChosen := make(map[*store.Document]bool, len(chosen))
	for _, d := range chosen {
		isChosen[d] = true
	}
	other = scope.Of(snapshot, slices.DeleteFunc(others, func(d *store.Document) bool { return isChosen[d] }))
	if other.Size.Chars == 0 {
		return nil, nil, errors.New("no text is left to compare with; --against must select text that --in does not")
	}
	return scope.Of(snapshot, chosen), other, nil
}
