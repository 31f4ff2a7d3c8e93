package words

import "judou/internal/char"

// shortestSeries is how many strings must differ only in an ordinal to be a numbering.
// 第三人 and 第三产业 have fewer fellows than that, and 第五十条 has hundreds.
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
