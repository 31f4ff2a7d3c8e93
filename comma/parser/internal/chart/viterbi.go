package chart

import "judou/internal/nn"

// impossible is the score of an item that cannot be built. Sums of it stay finite.
const impossible = -1e30

// viterbi returns the score of the best way to build each item.
func (c *Chart) viterbi() *items {
	v := newItems(c.arena, c.words)
	for _, m := range []nn.Matrix{v.child, v.many, v.some, v.open} {
		nn.Clamp(m.Data, impossible, impossible)
	}
	for j := 1; j <= c.words; j++ {
		for i := j - 1; i >= 0; i-- {
			at := Span(i, j)
			child, some, open := v.child.Row(at), v.some.Row(at), v.open.Row(at)
			if j == i+1 {
				for l, class := range c.grammar.Leaves {
					child[class] = max(child[class], c.scores.Leaves.Row(i)[l])
				}
			} else {
				c.bestPhrase(&v, i, j)
			}
			for p := firstParent(i); p < Parents; p++ {
				nn.MaxSum(some[p*Children:][:Children], c.scores.Fences.Row(i)[p*Children*Children:], child)
			}
			if j == i+1 {
				v.skip[i], child[Transparent] = child[Transparent], impossible
			}
			repeatForParents(child)
			steps := c.scores.Fences.Row(j)
			for s, w := range some {
				nn.MaxSum(open[s-s%Children:][:Children], steps[s*Children:], []float32{w, w, w, w, w, w, w, w})
			}
		}
	}
	return &v
}

func (c *Chart) bestPhrase(v *items, i, j int) {
	at := Span(i, j)
	child, many := v.child.Row(at), v.many.Row(at)
	steps, end := c.scores.Fences.Row(j-1), c.scores.Fences.Row(j)[ends:]
	for s, w := range v.some.Row(Span(i, j-1)) {
		many[s] = max(impossible, w+steps[s*Children]+v.skip[j-1])
	}
	for k := i + 1; k < j; k++ {
		nn.MaxSum(many, v.open.Row(Span(i, k)), v.child.Row(Span(k, j)))
	}
	var done [Parents]float32
	for s, w := range many {
		if w += end[s]; s%Children == 0 || w > done[s/Children] {
			done[s/Children] = w
		}
	}
	scores := c.scores.Spans.Row(at)
	for l, label := range c.grammar.Phrases {
		if w := scores[l] + done[label.parent(j-i == c.words)]; w > child[label.Child] {
			child[label.Child] = w
		}
	}
	copy(v.some.Row(at), many)
}
