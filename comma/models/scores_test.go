package models

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"

	"judou/comma"
	"judou/comma/fast"
	"judou/comma/labels"
	"judou/comma/rawtext"
	"judou/comma/tree"
	"judou/internal/realdata"
)

// The tests here log the model card's figures.

type outcome struct {
	comma.Guess
	probability float64
}

func classify(t *testing.T, c *rawtext.Classifier, sentences []labels.Sentence) (guesses [][]comma.Guess, outcomes []outcome) {
	for _, s := range sentences {
		found := must(c.Commas(t.Context(), s.Text))
		var own []comma.Guess
		for _, right := range s.Commas {
			o := outcome{Guess: comma.Guess{Gold: right.Class, Class: comma.Missed}}
			if i := slices.IndexFunc(found, func(c rawtext.Comma) bool { return c.Offset == right.Offset }); i >= 0 {
				o.Class, o.probability = found[i].Class, found[i].Probability
			}
			own, outcomes = append(own, o.Guess), append(outcomes, o)
		}
		guesses = append(guesses, own)
	}
	return guesses, outcomes
}

// calibrationError is the mean gap between probability and accuracy, over ten bins of equal width.
func calibrationError(outcomes []outcome) (mean float64) {
	var gaps [10]float64
	for _, o := range outcomes {
		bin := min(9, int(10*o.probability))
		gaps[bin] += o.probability
		if o.Class == o.Gold {
			gaps[bin]--
		}
	}
	for _, gap := range gaps {
		mean += math.Abs(gap) / float64(len(outcomes))
	}
	return mean
}

// checkScores compares both methods with the fast model of 0.1.0.
func checkScores(t *testing.T, name string, sentences []labels.Sentence, leastAccuracy float64) {
	t.Helper()
	var baseline [][]comma.Guess
	for i, c := range []*rawtext.Classifier{rawtext.New("0.1.0", nil, version1Network(), nil), Classifier(rawtext.Fast), Classifier(rawtext.Parse)} {
		guesses, outcomes := classify(t, c, sentences)
		s := comma.Score("", guesses, baseline)
		sure := slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool { return o.probability < 0.8 })
		right := slices.DeleteFunc(slices.Clone(sure), func(o outcome) bool { return o.Class != o.Gold })
		t.Logf("%s, %d commas, %s: accuracy %.3f, gain %.3f, SB F1 %.3f, calibration error %.3f; %d of the %d at 0.8 or more are right",
			name, len(outcomes), c.Name(), s.Accuracy, *cmp.Or(s.Gain, &comma.Estimate{}), s.Of(comma.SB).F1, calibrationError(outcomes), len(right), len(sure))
		if i == 0 {
			baseline = guesses
		} else if s.Accuracy.Value < leastAccuracy {
			t.Errorf("%s: %s is below %v", name, c.Name(), leastAccuracy)
		}
	}
}

func TestScoresOnTrees(t *testing.T) {
	for _, name := range []string{"trees/dev.mrg", "trees/test.mrg"} {
		var sentences []labels.Sentence
		for gold, err := range (comma.Treebank{Input: comma.Input{Paths: []string{realdata.Path(t, name)}}}).Label(t.Context(), comma.NoFeatures) {
			e := fast.NewExample(comma.Text(must(gold, err).Words), tree.KBest{{Tree: gold.Tree}})
			s := labels.Sentence{Text: e.Text}
			for _, c := range e.Commas {
				s.Commas = append(s.Commas, labels.Comma{Offset: c.Offset, Class: c.Classes.Best()})
			}
			sentences = append(sentences, s)
		}
		checkScores(t, name, sentences, 0.65)
	}
}

func TestScoresOnModelLabelledText(t *testing.T) {
	if testing.Short() {
		t.Skip("it unpacks the laws and the novels")
	}
	data := realdata.Path(t, ".")
	for _, set := range []labels.Set{labels.TestA, labels.TestB} {
		checkScores(t, string(set), must(labels.Read(t.Context(), data, set)), 0.84)
	}
	dev := must(labels.Read(t.Context(), data, labels.Dev))
	for _, source := range []string{"traditional", "novels", "laws"} {
		checkScores(t, source, slices.DeleteFunc(slices.Clone(dev), func(s labels.Sentence) bool { return !strings.Contains(s.File, source) }), 0.6)
	}
}
