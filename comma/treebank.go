package comma

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"
	"unicode"

	"judou/comma/internal/lexicon"
	"judou/comma/tree"
	"judou/internal/message"
	"judou/internal/parallel"
	"judou/internal/seq"
)

// A Treebank names files of gold trees.
type Treebank struct {
	Input
	// Labels, if not empty, is a file of classes that override the rules: a table
	// with the columns sentence, token and class, or JSON Lines with those fields.
	Labels string
}

// Labelled is a treebank's sentence with its labelled commas.
type Labelled struct {
	Place
	Tree *tree.Node // nil if it has no words
	Analysis
}

// Label reads the treebank and labels its commas.
func (t Treebank) Label(ctx context.Context, set FeatureSet) iter.Seq2[Labelled, error] {
	return t.Correct(parallel.InOrder(ctx, t.sentences(tree.Read), func(p Parsed) (Labelled, error) {
		return Labelled{p.Place, p.Parses.First(), Analyze(p.Parses.First(), set)}, nil
	}))
}

// Correct applies t.Labels to a treebank's sentences, wherever they were read. Not promised.
func (t Treebank) Correct(sentences iter.Seq2[Labelled, error]) iter.Seq2[Labelled, error] {
	return seq.Of(func(emit func(Labelled) error) error {
		corrections, err := t.readOverrides()
		if err != nil {
			return err
		}
		count := 0
		err = seq.Each(sentences, func(sentence Labelled) error {
			if err := corrections.apply(sentence.Number, sentence.Commas); err != nil {
				return err
			}
			count++
			return emit(sentence)
		})
		return cmp.Or(err, corrections.checkWithin(count))
	})
}

// Instances returns the commas of the sentences. Not promised.
func Instances(sentences iter.Seq2[Labelled, error]) iter.Seq2[Instance, error] {
	return seq.Of(func(emit func(Instance) error) error {
		return seq.Each(sentences, func(sentence Labelled) error {
			return seq.EachOf(sentence.Commas, func(c Comma) error { return emit(c.Instance) })
		})
	})
}

// An Example is a labelled sentence with a parser's trees for it. Not promised.
type Example struct {
	Labelled
	Parses tree.KBest
}

// Pair matches each sentence with the next list of a parser's output, and
// checks that the two have the same text. If parsed names no file, the
// examples have no parses. Not promised.
func Pair(sentences iter.Seq2[Labelled, error], parsed Input) iter.Seq2[Example, error] {
	return seq.Of(func(emit func(Example) error) error {
		next, stop := iter.Pull2(parsed.KBest())
		defer stop()
		err := seq.Each(sentences, func(sentence Labelled) error {
			list, err, ok := next()
			if !ok && len(parsed.Paths) > 0 {
				return message.Errorf("%s: the parser's output ends with no list for %s:%d; it needs one for each gold tree", strings.Join(parsed.Paths, ", "), sentence.File, sentence.Line)
			}
			e := Example{sentence, list.Parses}
			if err := cmp.Or(err, e.checkText(list.Place)); err != nil {
				return err
			}
			return emit(e)
		})
		if err != nil {
			return err
		}
		list, err, ok := next()
		if ok && err == nil {
			return message.Errorf("%s:%d: the parser's output goes on after the last gold tree; it needs one list for each", list.File, list.Line)
		}
		return err
	})
}

func (e Example) checkText(list Place) error {
	words, _ := e.Parses.First().Tagged()
	// Parsers rewrite brackets and quotation marks.
	alike := func(a, b rune) bool { return a == b || unicode.IsPunct(a) && unicode.IsPunct(b) }
	if len(words) == 0 || slices.EqualFunc([]rune(unspaced(words)), []rune(unspaced(e.Words)), alike) {
		return nil
	}
	return message.Errorf("%s:%d: this parse is of %.20q, but %s:%d has %.20q; the two need the same sentences in the same order",
		list.File, list.Line, Text(words), e.File, e.Line, Text(e.Words))
}

func unspaced(words []string) string {
	return strings.Join(strings.Fields(strings.Join(words, "")), "")
}

// match returns, for each gold comma, which of the decision's commas it is, or
// −1. It goes by characters, since a parser may cut the words its own way.
func (e Example) match(d Decision) []int {
	words, _ := d.Tree.Tagged()
	predicted, starts := map[int]int{}, wordStarts(words)
	for i, p := range d.Commas {
		predicted[starts[p.Token]] = i + 1
	}
	matches, starts := make([]int, len(e.Commas)), wordStarts(e.Words)
	for i, c := range e.Commas {
		matches[i] = predicted[starts[c.Token]] - 1
	}
	return matches
}

func wordStarts(words []string) []int {
	starts := make([]int, len(words)+1)
	for i := range words {
		starts[i+1] = starts[i] + lexicon.CountChars(words[i])
	}
	return starts
}

func (e Example) guesses(d Decision) []Guess {
	guesses := make([]Guess, len(e.Commas))
	for i, at := range e.match(d) {
		guesses[i] = Guess{Gold: e.Commas[i].Class, Class: Missed}
		if at >= 0 {
			guesses[i].Class = d.Commas[at].Class
		}
	}
	return guesses
}

// Each yields items that are already in memory, as the functions on files do. Not promised.
func Each[T any](items []T) iter.Seq2[T, error] {
	return seq.Of(func(emit func(T) error) error { return seq.EachOf(items, emit) })
}

// Collect gathers items until the first error. Not promised.
func Collect[T any](items iter.Seq2[T, error]) (all []T, err error) {
	for item, err := range items {
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, nil
}
