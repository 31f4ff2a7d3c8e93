// Package words finds the words of a corpus without a dictionary.
//
// A candidate is a string of 2 to 12 characters that recurs, crosses no
// punctuation, and is not always part of a longer string. A small network weighs
// its signals into the chance that it is a word. The chief signals are its SI
// adjunction frequency, the IWP of its end characters, its cohesion, and the
// entropy of its neighbours.
package words

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"judou/index"
	"judou/internal/message"
	"judou/internal/parallel"
	"judou/internal/units"
	"judou/query/iws"
	"judou/query/scope"
	"judou/query/words/internal/rating"
	"judou/query/words/internal/repeats"
	"judou/store"
)

//go:generate go run ./gen -data ../../../shared/data

// Defaults and limits of a request.
const (
	MinLength       = 2
	MaxLength       = repeats.MaxLength
	DefaultMinScore = 0.4
	DefaultMemory   = 2 << 30
	LeastMemory     = 64 << 20
)

// fixedMemory is what the tables of symbols and pairs take, whatever the budget.
const fixedMemory = 16 << 20

// exampleWidth is how many characters an example has on each side of its word.
const exampleWidth = 8

// A Request asks for the words of a corpus. The zero value has the defaults.
type Request struct {
	In []string // patterns that select documents
	// Against selects the documents to compare with. Only words that are at
	// least [Particular] times commoner in the rest are kept.
	Against []string
	// Exclude names lexicons whose words are left out.
	Exclude []string
	// Evidence is the source of IWP, as in [iws.Options].
	Evidence string
	// ByTerm ranks by [Word.Term], and by default keeps likely terms whatever their score.
	ByTerm bool

	// MinCount is the least count. With 0 it grows with the corpus, from 3.
	MinCount int64
	// MinScore is the least score. With 0 it is DefaultMinScore, and terms
	// that stand free are kept whatever their score. Below 0, every candidate is kept.
	MinScore       float64
	MinLen, MaxLen int  // in characters; 0 is no bound
	OnlyHan        bool // leave out words with any other character
	Limit          int  // the most words wanted; 0 is all
	Memory         int64
}

// A Word is folded text with its signals.
type Word struct {
	Text  string
	Count int64
	// Score lies in 0 to 1, and is roughly the chance that it is a word.
	Score float32
	// Term lies in 0 to 1, and is how much it is like a term of the corpus's field. Only [Request.ByTerm] sets it.
	Term float32
	// Adjunction counts its occurrences between two SIs: the default classes and the top 20 IIWs.
	Adjunction        int64
	FirstIWP, LastIWP float32
	// Cohesion is the mutual information across its weakest gap, in bits.
	Cohesion float32
	// The entropies of its neighbours are in bits. Each break, mark or number is a neighbour unlike any other.
	LeftEntropy, RightEntropy float32

	position uint32
	// Against is its count in the documents of [Request.Against].
	Against int64
	// Example is its first occurrence, as written, with some of its line.
	Example string
}

// A Result lists words by falling Term, Score and Count, and then by code point.
type Result struct {
	Words []Word
	// Total is the number of words found, whatever the Limit.
	Total int
	// Note says why there are no words, if there are none.
	Note error

	Chars    int64  // of the text that was searched
	MinCount int64  // the one that was used
	Evidence string // likewise

	request Request
}

// Find discovers words. It takes time in proportion to the text.
func Find(ctx context.Context, snapshot *store.Snapshot, req Request) (*Result, error) {
	if err := req.validate(); err != nil {
		return nil, err
	}
	in, against, err := req.scopes(snapshot)
	if err != nil {
		return nil, err
	}
	f, err := newFilter(snapshot, req)
	if err != nil {
		return nil, err
	}
	evidence, err := iws.EvidenceOf(snapshot, req.Evidence)
	if err != nil {
		return nil, err
	}
	result := &Result{Chars: in.Size.Chars, Evidence: evidence.Name, request: req}
	if in.Size.Chars == 0 {
		result.Note = message.Note("there is no text")
		return result, nil
	}
	text, table, err := rating.Count(ctx, in, evidence, req.MinCount, cmp.Or(req.Memory, DefaultMemory)-fixedMemory)
	if err != nil {
		return nil, err
	}
	result.MinCount = table.MinCount()
	words, furthest, err := f.rate(ctx, table)
	if err == nil && against != nil && len(words) > 0 {
		furthest = notParticular
		words, err = keepParticular(ctx, words, in, against)
	}
	if err != nil {
		return nil, err
	}
	slices.SortFunc(words, func(a, b Word) int {
		if a.Term != b.Term || a.Score != b.Score {
			return cmp.Or(cmp.Compare(b.Term, a.Term), cmp.Compare(b.Score, a.Score))
		}
		return cmp.Or(cmp.Compare(b.Count, a.Count), strings.Compare(a.Text, b.Text))
	})
	result.Words, result.Total = words, len(words)
	if len(words) == 0 {
		result.Note = result.explain(furthest)
	} else if req.Limit > 0 {
		result.Words = words[:min(len(words), req.Limit)]
	}
	return result, addExamples(ctx, text, result.Words)
}

func (req *Request) validate() error {
	switch {
	case req.MinCount < 0 || req.MinCount == 1:
		return message.BadRequest("{param min-count} %d: a word must occur at least twice to be found", req.MinCount)
	case !(req.MinScore <= 1):
		return message.BadRequest("{param min-score} %v: scores lie in 0 to 1", req.MinScore)
	case req.MinLen < 0 || req.MinLen > MaxLength || req.MaxLen != 0 && (req.MaxLen < MinLength || req.MaxLen > MaxLength):
		return message.BadRequest("{param min-len} and {param max-len}: words have %d to %d characters", MinLength, MaxLength)
	case req.MaxLen > 0 && req.MinLen > req.MaxLen:
		return message.BadRequest("{param min-len} %d is more than {param max-len} %d", req.MinLen, req.MaxLen)
	case req.Limit < 0:
		return message.BadRequest("{param limit} cannot be negative")
	case req.Memory != 0 && req.Memory < LeastMemory:
		return message.BadRequest("{param memory}: finding words needs at least %d MB", LeastMemory>>20)
	}
	return nil
}

// scopes returns the text to search, and that to compare it with, if any. A
// document that both select is compared with, unless that leaves nothing to search.
func (req *Request) scopes(snapshot *store.Snapshot) (in, against *scope.Scope, err error) {
	if in, err = scope.New(snapshot, req.In); err != nil || len(req.Against) == 0 {
		return in, nil, err
	}
	if against, err = scope.New(snapshot, req.Against); err != nil {
		return nil, nil, message.Errorf("{param against}: %w", err)
	}
	if rest, err := in.Without(against); err != nil || rest.Count > 0 {
		return rest, against, err
	}
	against, err = against.Without(in)
	if err == nil && against.Count == 0 {
		err = message.BadRequest("{param against} selects the same documents as are searched; name another part")
	}
	return in, against, err
}

func addExamples(ctx context.Context, text *repeats.Text, words []Word) error {
	return parallel.Each(ctx, len(words), func(_, i int) (err error) {
		words[i].Example, err = text.Example(units.Fold(words[i].Text), words[i].position, exampleWidth)
		return err
	})
}

// Lexicon returns words as a lexicon, with their counts. Not promised.
func Lexicon(words []Word) (*index.Lexicon, error) {
	var builder index.LexiconBuilder
	for i := range words {
		builder.Add(words[i].Text, words[i].Count)
	}
	return builder.Finish()
}
