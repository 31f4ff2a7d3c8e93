package word

// A Score counts a model's words against gold ones. A word is right if it has
// exactly a gold word's span, after folding.
type Score struct {
	Gold, Predicted, Right int
	OOV, RightOOV          int // gold words that the model's gold training text lacks
	Tagged, RightTags      int // gold words with a tag; right words with the right tag
}

func ratio(a, b int) float64 { return float64(a) / float64(max(b, 1)) }

// Precision is the share of predicted words that are right.
func (s Score) Precision() float64 { return ratio(s.Right, s.Predicted) }

// Recall is the share of gold words that were predicted.
func (s Score) Recall() float64 { return ratio(s.Right, s.Gold) }

// F1 is the harmonic mean of precision and recall.
func (s Score) F1() float64 { return ratio(2*s.Right, s.Gold+s.Predicted) }

// OOVRecall is the recall of the words that the model's gold training text lacks.
func (s Score) OOVRecall() float64 { return ratio(s.RightOOV, s.OOV) }

// TagF1 is like F1, but a word must have the right tag too. It means nothing if
// Tagged is 0.
func (s Score) TagF1() float64 { return ratio(2*s.RightTags, s.Gold+s.Predicted) }

// Evaluate joins the words of each gold sentence, cuts it again, and scores the
// result. A space stays between two digits or two Latin letters, as in a store.
func (m *Model) Evaluate(gold [][]Word) (s Score) {
	c := m.NewCutter()
	var word line
	for _, words := range gold {
		words = splitAtBreaks(words)
		text, spans := join(nil, nil, words)
		predicted := c.CutAndTagUnits(text)
		s.Gold, s.Predicted = s.Gold+len(spans), s.Predicted+len(predicted)
		for i, want := range spans {
			for len(predicted) > 1 && predicted[0].Start < want.Start {
				predicted = predicted[1:]
			}
			right := predicted[0].Start == want.Start && predicted[0].End == want.End
			word.read(m.alphabet, text[want.Start:want.End], 0)
			oov := m.entries[m.find(keyOf(word.symbols[margin:word.end()]))].traits.get(trainedField) == 0
			tagged := words[i].Tag != ""
			s.Right += int(bit(right))
			s.OOV += int(bit(oov))
			s.RightOOV += int(bit(right && oov))
			s.Tagged += int(bit(tagged))
			s.RightTags += int(bit(right && tagged && words[i].Tag == m.tagName(predicted[0].Tag)))
		}
	}
	return s
}
