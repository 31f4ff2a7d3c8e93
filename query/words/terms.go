package words

import (
	"math"
	"slices"
	"unicode/utf8"

	"judou/internal/nn"
	"judou/query/words/internal/rating"
	"judou/query/words/internal/repeats"
	"judou/word"
	"judou/word/class"
)

// leastTerm is the rating from which a string is listed as a term, whatever its score as a word.
const leastTerm = 0.1

// A termRater says how much a repeat is like a field's term: a long, frequent noun phrase with
// SIs around it, to which a text keeps returning once it has named it. It is for one goroutine.
type termRater struct {
	cutter *word.Cutter
	tags   []string
}

func newTermRater() *termRater { return &termRater{word.Builtin().NewCutter(), word.Builtin().Tags()} }

// rate returns a number from 0 to 1, given the [termOdds] of a text.
func (t *termRater) rate(text string, odds float32) float32 {
	return float32(nn.Logistic(odds + t.grammar(text)))
}

// couldBeTerm reports whether the best grammar would bring some [termOdds] to leastTerm. Most
// repeats fall short, and so need no tagging.
func couldBeTerm(odds float32) bool { return float32(nn.Logistic(odds+nounBonus)) >= leastTerm }

// termOdds returns the log-odds of a term, apart from its grammar. docs/words.md says how the weights were chosen.
func termOdds(r *repeats.Repeat, s *rating.Signals, wordOdds float32) float32 {
	const enough = 20   // occurrences, below which the shares are unreliable
	const plenty = 1000 // above which a count marks a general word as much as a term
	count := float64(r.Count)
	root := func(x float32) float64 { return math.Sqrt(float64(x)) }
	sum := -4.5 + 0.4*math.Log(min(count, plenty)) + 3*math.Log(min(1, count/enough)) +
		[...]float64{3: 0.5, 2.1, 2.3, 2.5, 2.7}[min(r.Length, 7)] +
		0.3*float64(min(wordOdds, 2)) +
		0.9*root(min(r.Left.IWP, r.Right.IWP)) - 0.4*float64(max(r.Left.Top, r.Right.Top)) +
		0.9*math.Sqrt(float64(r.Soon)/count) +
		0.5*(root(s.Binding)-root(s.Own)) + float64(s.InnerIWP)
	return float32(sum)
}

// modals, and the two light verbs, are tagged as verbs but make a clause of a string.
var modals = []string{"应当", "应该", "可以", "能够", "不得", "必须", "予以", "进行"}

// nounBonus is the most that grammar adds.
const nounBonus = 0.5

// grammar favours content words that end with a noun.
func (t *termRater) grammar(text string) (sum float32) {
	parts := t.cutter.CutAndTag(text)
	if utf8.RuneCountInString(text[:parts[0].End]) == 1 {
		sum -= 0.3
	}
	isNoun, isContent, hasFunctionWord := false, false, false
	for _, part := range parts {
		c := class.Of(t.tags[part.Tag])
		isNoun = c == class.NOUN || c == class.PROPN
		isContent = (isNoun || c == class.VERB || c == class.ADJ) && !slices.Contains(modals, text[part.Start:part.End])
		hasFunctionWord = hasFunctionWord || !isContent
	}
	if !isContent { // it breaks off, as 第二十 and 应当 do
		sum -= 0.9
	}
	if isNoun {
		sum += nounBonus
	}
	if hasFunctionWord {
		sum -= 0.9
	}
	return sum
}
