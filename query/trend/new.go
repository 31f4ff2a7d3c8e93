package trend

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"judou/internal/seq"
	"judou/query/association"
	"judou/query/scope"
	"judou/query/words"
	"judou/store"
)

// LeastNew is how often a word must occur in a period to be new in it, by default.
const LeastNew = 3

// A NewRequest asks for the words that are new in each period.
type NewRequest struct {
	In       []string
	Per      string
	Exclude  []string // names of lexicons whose words are left out
	MinCount int64    // in a period; 0 is LeastNew
	Memory   int64    // as in [words.Request]
}

// A NewWord is at least [words.Particular] times commoner in a period than in all those before it.
type NewWord struct {
	Text          string
	Count, Before int64
	// Score is the log-likelihood ratio of the two counts, times how much the string is like a term.
	Score   float64
	Example string // its first occurrence in the order of the documents
}

// A Period has its new words by falling score.
type Period struct {
	Name  string
	Words []NewWord
}

// New yields each period but the first, which has nothing to be compared with. It needs
// no dictionary and no word layer. An error ends the sequence.
func New(ctx context.Context, snapshot *store.Snapshot, req NewRequest) iter.Seq2[Period, error] {
	return seq.Of(func(emit func(Period) error) error {
		per := cmp.Or(req.Per, DefaultPer)
		found, err := req.find(ctx, snapshot, per)
		if err != nil {
			return err
		}
		before, charsBefore := map[string]int64{}, int64(0)
		return seq.Each(found.Per(ctx, snapshot, per), func(group words.Group) error {
			if group.Value == "" {
				return nil
			}
			var fresh []NewWord
			for _, w := range group.Words {
				t := association.Table{Count: w.Count, Size: group.Chars, OtherCount: before[w.Text], OtherSize: charsBefore}
				if w.Count >= cmp.Or(req.MinCount, LeastNew) && float64(t.Count)*float64(t.OtherSize) >= words.Particular*float64(t.OtherCount)*float64(t.Size) {
					fresh = append(fresh, NewWord{w.Text, t.Count, t.OtherCount, t.Score(association.LogLikelihood) * float64(w.Term), w.Example})
				}
				before[w.Text] += w.Count
			}
			isFirst := charsBefore == 0
			charsBefore += group.Chars
			if isFirst {
				return nil
			}
			return emit(Period{group.Value, distinct(fresh)})
		})
	})
}

func (req *NewRequest) find(ctx context.Context, snapshot *store.Snapshot, per string) (*words.Result, error) {
	text, err := scope.New(snapshot, req.In)
	if err == nil {
		_, err = text.Groups(per) // a mistyped key is refused before the search
	}
	if err != nil {
		return nil, err
	}
	return words.Find(ctx, snapshot, words.Request{In: req.In, Exclude: req.Exclude, Memory: req.Memory, ByTerm: true})
}

// distinct ranks words, and keeps one of those that are parts of the same phrase. It drops a word that
// mostly occurs inside a longer one, and then any that holds a better word of more than twice its count.
func distinct(fresh []NewWord) (kept []NewWord) {
	inLonger := map[string]int64{}
	for _, w := range fresh {
		for part := range parts(w.Text) {
			inLonger[part] = max(inLonger[part], w.Count)
		}
	}
	slices.SortFunc(fresh, func(a, b NewWord) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Text, b.Text)) })
	better := map[string]int64{}
	for _, w := range fresh {
		if 10*inLonger[w.Text] < 9*w.Count && !slices.ContainsFunc(slices.Collect(parts(w.Text)), func(part string) bool { return better[part] > 2*w.Count }) {
			kept, better[w.Text] = append(kept, w), w.Count
		}
	}
	return kept
}

// parts yields the shorter strings in a word.
func parts(word string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start := range word {
			for length := range word[start:] + " " {
				if 0 < length && length < len(word) && !yield(word[start:start+length]) {
					return
				}
			}
		}
	}
}
