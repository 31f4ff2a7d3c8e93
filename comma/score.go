package comma

import (
	"math/rand/v2"
	"slices"
)

// Missed is the class of a [Guess] for a comma that the system did not find,
// as when its parser failed. It counts as wrong.
const Missed Class = NumClasses

// A Guess is a system's class for a gold comma.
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
// nil, or another system's guesses for the same commas.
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
