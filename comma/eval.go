package comma

import (
	"context"
	"iter"
	"math/rand/v2"
	"slices"

	"judou/comma/tree"
	"judou/internal/message"
	"judou/internal/parallel"
)

// GoldTrees stands among the methods of an evaluation for the tree classifier
// on the gold trees: the first column of the paper's Table 4.
const GoldTrees Method = "gold"

// An Evaluation scores several methods on the same commas.
type Evaluation struct {
	// Settings has the scores of each method. A method that uses the parser's
	// output has its gain over Rules.
	Settings []Scores
	Alpha    float64 // that Joint used
	// Trees are those that the last method chose, one for each sentence.
	Trees  []*tree.Node
	Parses ParseCounts
}

// ParseCounts say how much of a parser's output was unusable.
type ParseCounts struct {
	Sentences int
	Failed    int // sentences with no parse
	NonFinite int // trees whose score was not a finite number
}

// Add counts a sentence. Not promised.
func (c *ParseCounts) Add(parses tree.KBest) {
	c.Sentences++
	if len(parses) == 0 {
		c.Failed++
	}
	for _, parse := range parses {
		if !parse.Finite() {
			c.NonFinite++
		}
	}
}

// Methods lists all that the model can be scored by, from GoldTrees to its
// best. Without a parser's output, that is GoldTrees alone. Not promised.
func (m *Model) Methods(parsed bool) []Method {
	switch {
	case !parsed:
		return []Method{GoldTrees}
	case m == nil:
		return []Method{Rules}
	case m.CanBlend():
		return []Method{GoldTrees, Rules, TopTree, Joint, Blend}
	}
	return []Method{GoldTrees, Rules, TopTree, Joint}
}

// Evaluate scores the methods on the examples. With a nil model, GoldTrees
// scores the rules, which differ from the labels only where those were overridden. Not promised.
func (m *Model) Evaluate(ctx context.Context, examples iter.Seq2[Example, error], methods []Method) (*Evaluation, error) {
	for _, method := range methods {
		if err := m.Check(method); err != nil && method != GoldTrees {
			return nil, err
		}
	}
	type outcome struct {
		parses  tree.KBest
		chosen  *tree.Node
		guesses [][]Guess // for Rules, then for each method
	}
	classify := func(e Example) (outcome, error) {
		o, c := outcome{parses: e.Parses}, m.candidates(e.Parses)
		for _, method := range append([]Method{Rules}, methods...) {
			var d Decision
			if method != GoldTrees {
				d = c.decide(method)
			} else if e.Tree != nil {
				d = m.candidates(tree.KBest{{Tree: e.Tree}}).decide(Auto)
			}
			o.chosen, o.guesses = d.Tree, append(o.guesses, e.guesses(d))
		}
		return o, nil
	}

	result := &Evaluation{}
	parsed := slices.ContainsFunc(methods, func(method Method) bool { return method != GoldTrees })
	guesses := make([][][]Guess, len(methods)+1)
	for o, err := range parallel.InOrder(ctx, examples, classify) {
		if err != nil {
			return nil, err
		}
		result.Trees = append(result.Trees, o.chosen)
		if parsed {
			result.Parses.Add(o.parses)
		} else {
			result.Parses.Sentences++
		}
		for i := range guesses {
			guesses[i] = append(guesses[i], o.guesses[i])
		}
	}
	if !slices.ContainsFunc(guesses[0], func(sentence []Guess) bool { return len(sentence) > 0 }) {
		return nil, message.Errorf("the gold trees have no commas to score")
	}
	for i, method := range methods {
		baseline := guesses[0]
		if method == GoldTrees || method == Rules {
			baseline = nil
		}
		result.Settings = append(result.Settings, Score(string(method), guesses[i+1], baseline))
	}
	if m != nil {
		result.Alpha = m.alpha
	}
	return result, nil
}

// Missed is the class of a [Guess] for a comma that the system did not find,
// as when its parser failed. It counts as wrong. Not promised.
const Missed Class = NumClasses

// A Guess is a system's class for a gold comma. Not promised.
type Guess struct{ Gold, Class Class }

// An Estimate is a measured rate with its 95% confidence interval.
type Estimate struct{ Value, Low, High float64 }

// Scores say how well a system did.
type Scores struct {
	Setting   string
	Confusion [NumClasses][NumClasses + 1]int // by gold class, then by guess, with Missed last
	Accuracy  Estimate
	Gain      *Estimate // in accuracy over the baseline, if there is one
}

// ClassScores say how well a system did on one class. A rate with nothing to divide by is 0.
type ClassScores struct {
	Support               int // gold commas
	Precision, Recall, F1 float64
}

// Commas returns the number of gold commas.
func (s *Scores) Commas() (n int) {
	for class := range Class(NumClasses) {
		n += s.Of(class).Support
	}
	return n
}

// Of returns the scores for a class.
func (s *Scores) Of(class Class) ClassScores {
	support, guessed, right := 0, 0, s.Confusion[class][class]
	for _, n := range s.Confusion[class] {
		support += n
	}
	for _, row := range s.Confusion {
		guessed += row[class]
	}
	return ClassScores{support, ratio(right, guessed), ratio(right, support), ratio(2*right, guessed+support)}
}

func ratio(a, b int) float64 {
	if b == 0 {
		return 0
	}
	return float64(a) / float64(b)
}

// Score scores a system's guesses, which are grouped by sentence. baseline is
// nil, or another system's guesses for the same commas. Not promised.
func Score(setting string, guesses, baseline [][]Guess) Scores {
	s := Scores{Setting: setting}
	var right, gained []tally
	for i, sentence := range guesses {
		if len(sentence) == 0 {
			continue
		}
		for _, guess := range sentence {
			s.Confusion[guess.Gold][guess.Class]++
		}
		right = append(right, tally{countRight(sentence), len(sentence)})
		if baseline != nil {
			gained = append(gained, tally{countRight(sentence) - countRight(baseline[i]), len(sentence)})
		}
	}
	s.Accuracy = bootstrap(right)
	if baseline != nil {
		s.Gain = new(bootstrap(gained))
	}
	return s
}

func countRight(guesses []Guess) (n int) {
	for _, guess := range guesses {
		if guess.Class == guess.Gold {
			n++
		}
	}
	return n
}

// A tally is a count in one sentence, and the commas that it is out of.
type tally struct{ count, commas int }

const resamples = 2000

// bootstrap estimates count ÷ commas with a percentile interval. It resamples
// whole sentences, because the commas of one tree are right or wrong together.
func bootstrap(sentences []tally) Estimate {
	rate := func(pick func(i int) int) float64 {
		var sum tally
		for i := range sentences {
			t := sentences[pick(i)]
			sum = tally{sum.count + t.count, sum.commas + t.commas}
		}
		return ratio(sum.count, sum.commas)
	}
	random := rand.New(rand.NewPCG(1, 1))
	rates := make([]float64, resamples)
	for i := range rates {
		rates[i] = rate(func(int) int { return random.IntN(len(sentences)) })
	}
	slices.Sort(rates)
	const tail = resamples / 40
	return Estimate{rate(func(i int) int { return i }), rates[tail], rates[resamples-1-tail]}
}
