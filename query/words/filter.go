package words

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"judou/index"
	"judou/internal/char"
	"judou/internal/message"
	"judou/internal/parallel"
	"judou/internal/script"
	"judou/internal/units"
	"judou/query/words/internal/rating"
	"judou/query/words/internal/repeats"
	"judou/store"
)

// An outcome is the first test that a string fails, or kept. The latest
// outcome of any string explains an empty result.
type outcome int

const (
	tooRare outcome = iota
	fragment
	wrongShape
	unlikely
	known
	notParticular
	kept
)

func (r *Result) explain(furthest outcome) error {
	switch furthest {
	case tooRare:
		return message.Note("no string of %d to %d characters stands by itself %d times in these %d characters; words show only by recurring, so add more text",
			MinLength, MaxLength, r.MinCount, r.Chars)
	case fragment:
		return message.Note("every string that recurs is nearly always part of a longer one; add more varied text")
	case wrongShape:
		return message.Note("no candidate has the length or the script that was asked for")
	case unlikely:
		return message.Note("no candidate scores %v; {param min-score} 0 lists them all", cmp.Or(r.request.MinScore, DefaultMinScore))
	case kept:
		return message.Note("every string found is one of a numbered series, such as 第五条")
	case known:
		return message.Note("every word found is in %s", message.Join("%v or %v", r.request.Exclude))
	}
	return message.Note("no word is %d times commoner here than in %s", Particular, message.Join("%v and %v", r.request.Against))
}

// A filter turns repeats into the words that a request wants.
type filter struct {
	Request
	excluded []*index.Lexicon
	// simplified has the excluded words that are written in traditional characters.
	simplified map[string]bool
}

func newFilter(snapshot *store.Snapshot, req Request) (*filter, error) {
	f := &filter{Request: req, simplified: map[string]bool{}}
	for _, name := range req.Exclude {
		lexicon, err := snapshot.Lexicon(name)
		if err != nil {
			return nil, message.Errorf("{param exclude}: %w", err)
		}
		f.excluded = append(f.excluded, lexicon.Lexicon)
		for w := range lexicon.Len() {
			if word := lexicon.Word(w); script.Simplify(word) != word {
				f.simplified[script.Simplify(word)] = true
			}
		}
	}
	return f, nil
}

// excludes reports whether a lexicon has a word in either script.
func (f *filter) excludes(word string) bool {
	if len(f.excluded) > 0 {
		word = script.Simplify(word)
	}
	return f.simplified[word] || slices.ContainsFunc(f.excluded, func(l *index.Lexicon) bool {
		_, found := l.Find(units.Fold(word))
		return found
	})
}

// fits reports whether a string has the length and the characters of a wanted word.
func (f *filter) fits(word string) bool {
	if n := utf8.RuneCountInString(word); n < max(f.MinLen, MinLength) || n > cmp.Or(f.MaxLen, MaxLength) {
		return false
	}
	return !strings.ContainsFunc(word, func(r rune) bool {
		class := char.ClassOf(r)
		return class == char.Break || class == char.Punct || f.OnlyHan && !unicode.Is(unicode.Han, r)
	}) && strings.ContainsFunc(word, func(r rune) bool { return char.ClassOf(r) == char.Other })
}

// isIndependentTerm reports whether a repeat is a term, however unlike the words of
// the dictionary that the network learned from. Its contexts vary, no
// function word ends it, at each gap one part occurs mostly within it, and it is
// not a commoner term with a little added.
func isIndependentTerm(s *rating.Signals, w *Word) bool {
	const bits = 2
	return min(w.LeftEntropy, w.RightEntropy) >= bits && max(w.FirstIWP, w.LastIWP) < rating.FunctionWord && min(s.Binding, s.Own) >= 0.5
}

func (f *filter) assess(t *repeats.Table, r *repeats.Repeat, network *rating.Network, terms *termRater) (Word, outcome) {
	if rating.IsFragment(r) {
		return Word{}, fragment
	}
	var signals rating.Signals
	signals.Measure(t, r)
	if rating.IsChance(t, r, &signals) {
		return Word{}, fragment
	}
	var hidden [rating.Hidden]float32
	odds := network.Odds(&signals.Inputs, &hidden)
	w := Word{
		Text: t.Word(r), Count: int64(r.Count), Score: rating.Score(t, r, &signals, odds),
		Adjunction: int64(r.Adjunction), FirstIWP: t.Symbol(r.Key[0]).IWP, LastIWP: t.Symbol(r.Key[r.Length-1]).IWP,
		Cohesion: signals.Cohesion, LeftEntropy: r.Left.Entropy, RightEntropy: r.Right.Entropy, position: r.Position,
	}
	if !f.fits(w.Text) {
		return w, wrongShape
	}
	likely := float64(w.Score) >= cmp.Or(f.MinScore, DefaultMinScore) || f.MinScore == 0 && isIndependentTerm(&signals, &w)
	if terms != nil {
		if odds := termOdds(r, &signals, odds); likely || couldBeTerm(odds) {
			w.Term = terms.rate(w.Text, odds)
		}
	}
	switch {
	case !likely && (f.MinScore != 0 || w.Term < leastTerm):
		return w, unlikely
	case f.excludes(w.Text):
		return w, known
	}
	return w, kept
}

// rate returns the wanted words in no order, and the latest outcome of any repeat.
func (f *filter) rate(ctx context.Context, t *repeats.Table) ([]Word, outcome, error) {
	batches := slices.Collect(slices.Chunk(t.Repeats, 4096))
	words, furthest := make([][]Word, len(batches)), make([]outcome, len(batches)+1)
	frames := make([][]frame, len(batches))
	network := rating.Fitted()
	err := parallel.Each(ctx, len(batches), func(_, b int) error {
		var terms *termRater
		if f.ByTerm {
			terms = newTermRater()
		}
		for i := range batches[b] {
			w, v := f.assess(t, &batches[b][i], network, terms)
			furthest[b] = max(furthest[b], v)
			if v == kept {
				words[b] = append(words[b], w)
			}
			if around, numbered := frameOf(w.Text); numbered {
				frames[b] = append(frames[b], around)
			}
		}
		return nil
	})
	return slices.DeleteFunc(slices.Concat(words...), inSeries(slices.Concat(frames...))), slices.Max(furthest), err
}

// shortestSeries is how many strings must differ only in an ordinal to be a numbering.
// The series of 第三人 and 第三产业 are shorter, while that of 第五十条 has hundreds.
const shortestSeries = 5

// A frame is the text on each side of an ordinal.
type frame struct{ before, after string }

func frameOf(word string) (f frame, numbered bool) {
	f.before, f.after, _ = char.CutOrdinal(word)
	return f, f.before != word && f != frame{}
}

// inSeries returns a test for the words whose frame is common among these.
func inSeries(frames []frame) func(Word) bool {
	members := map[frame]int{}
	for _, f := range frames {
		members[f]++
	}
	return func(w Word) bool {
		f, numbered := frameOf(w.Text)
		return numbered && members[f] >= shortestSeries
	}
}
