package association

import (
	"cmp"
	"context"

	"judou/internal/message"
	"judou/query/internal/wordscan"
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
	Totals      *Totals // optional
}

// Keywords answers a request. Sizes are in the unit, also with a lexicon.
func Keywords(ctx context.Context, snapshot *store.Snapshot, req KeywordsRequest) (Result, error) {
	if len(req.In) == 0 {
		return Result{}, message.BadRequest("keywords needs {param in}, to say whose keywords")
	}
	totals := cmp.Or(req.Totals, new(Totals))
	it, err := totals.begin(snapshot, req)
	if err != nil {
		return Result{}, err
	}
	if it.Measure == LogDice {
		return Result{}, message.BadRequest("{param score} logdice is for collocates; use ll, logratio, mi or t")
	}
	texts, err := newContrast(snapshot, req.In, req.Against)
	if err != nil {
		return Result{}, err
	}
	byWords, notes, err := wordscan.ByWords(req.Unit, req.Tags, texts.focus, texts.other)
	if err != nil {
		return Result{}, err
	}
	if byWords {
		return it.wordKeywords(ctx, texts, totals)
	}
	result, err := it.stringKeywords(ctx, texts, totals)
	result.Notes = notes
	return result, err
}

// A contrast is the texts that keywords compare.
type contrast struct {
	focus     *scope.Scope // of In
	reference *scope.Scope // of Against
	other     *scope.Scope // the reference outside the focus
}

func newContrast(snapshot *store.Snapshot, in, against []string) (c contrast, err error) {
	if c.focus, err = scope.New(snapshot, in); err != nil {
		return c, err
	}
	if c.reference, err = scope.New(snapshot, against); err != nil {
		return c, err
	}
	c.other, err = c.reference.Without(c.focus)
	if err == nil && c.other.Size.Chars == 0 {
		err = message.Errorf("no text is left to compare with; {param against} must select text that {param in} does not")
	}
	return c, err
}

func (it *items) stringKeywords(ctx context.Context, texts contrast, totals *Totals) (Result, error) {
	found, err := it.count(ctx, texts.focus)
	if err != nil {
		return Result{}, err
	}
	elsewhere, err := totals.stringsElsewhere(ctx, texts, found)
	if err != nil {
		return Result{}, err
	}
	return it.rank(ctx, texts.focus, found, func(item, _ int) Table {
		return Table{Count: found[item], Size: texts.focus.Size.Chars, OtherCount: elsewhere(item), OtherSize: texts.other.Size.Chars}
	})
}

func (it *items) wordKeywords(ctx context.Context, texts contrast, totals *Totals) (Result, error) {
	focus, err := wordscan.Open(texts.focus, it.Tags)
	if err != nil {
		return Result{}, err
	}
	other, err := wordscan.Open(texts.other, it.Tags)
	if err != nil {
		return Result{}, err
	}
	found, size, err := it.frequentWords(ctx, focus)
	if err != nil {
		return Result{}, err
	}
	elsewhere, err := totals.wordsElsewhere(ctx, texts, other, size)
	if err != nil {
		return Result{}, err
	}
	result, err := it.rankWords(found, elsewhere, func(count, otherCount, otherSize int64) Table {
		return Table{Count: count, Size: size, OtherCount: otherCount, OtherSize: otherSize}
	})
	result.Notes = wordscan.JoinNotes(focus.Notes, other.Notes)
	return result, err
}
