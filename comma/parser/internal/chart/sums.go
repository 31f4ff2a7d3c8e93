package chart

import (
	"math"
	"slices"

	"judou/internal/nn"
)

// A Chart holds, for each item, the summed weight of all ways to build it.
//
// Weights are exponentials of scores. To keep them within float32 without a
// logarithm for each term, a span's items share a power of two.
type Chart struct {
	grammar *Grammar
	arena   *nn.Arena
	words   int
	scores  Scores
	weights Scores
	sums    items
	power   []int32 // by Span
	total   float32 // of all trees, under the whole span's power
}

// New sums over all trees of a sentence. It shifts and bounds the scores in
// place, so that no product of weights overflows. The chart lives in the arena.
func New(a *nn.Arena, g *Grammar, s Scores) *Chart {
	n := s.Leaves.Rows
	c := &Chart{grammar: g, arena: a, words: n, scores: s, weights: s.Zeros(a), sums: newItems(a, n), power: make([]int32, Span(0, n+1))}
	for i := range n {
		row := s.Leaves.Row(i)
		top := slices.Max(row[:len(g.Leaves)])
		for l := range row {
			row[l] -= top
		}
	}
	for i, m := range s.Parts() {
		nn.Clamp(m.Data, -24, 14)
		nn.Exp(c.weights.Parts()[i].Data, m.Data)
	}
	steps := a.Matrix(states, states)
	for j := 1; j <= n; j++ {
		c.sumLeaf(j - 1)
		for i := j - 2; i >= 0; i-- {
			c.sumPhrase(i, j)
		}
		eachStep(func(from, to, score int) { steps.Data[from*states+to] = c.weights.Fences.Row(j)[score] })
		nn.AddProduct(c.sums.open.Slice(Span(0, j), j), c.sums.some.Slice(Span(0, j), j), steps)
	}
	for _, w := range c.sums.child.Row(Span(0, n))[:Children] {
		c.total += w
	}
	if n == 1 {
		c.total += c.sums.skip[0]
	}
	return c
}

// logTotal is the logarithm of the summed weight of all trees.
func (c *Chart) logTotal() float64 {
	return math.Log(float64(c.total)) + math.Ln2*float64(c.power[Span(0, c.words)])
}

// LogProb is the logarithm of a tree's probability.
func (c *Chart) LogProb(tree *Node) float64 {
	score := 0.0
	c.grammar.EachPart(c.scores, tree, func(s *float32) { score += float64(*s) })
	return min(0, score-c.logTotal())
}

// eachStep lists the steps to a child that is not Transparent.
func eachStep(f func(from, to, score int)) {
	for from := range states {
		for class := 1; class < Children; class++ {
			f(from, from-from%Children+class, from*Children+class)
		}
	}
}

// twoTo returns 2 to the power e, or 0 if that is too small.
func twoTo(e int32) float32 {
	return math.Float32frombits(uint32(min(max(e+127, 0), 254)) << 23)
}

func (c *Chart) sumLeaf(i int) {
	at := Span(i, i+1)
	child, some := c.sums.child.Row(at), c.sums.some.Row(at)
	weights := c.weights.Leaves.Row(i)
	for l, class := range c.grammar.Leaves {
		child[class] += weights[l]
	}
	c.startPhrases(i, child, some)
	c.sums.skip[i], child[Transparent] = child[Transparent], 0
	repeatForParents(child)
}

// startPhrases makes child the first child of every kind of parent.
func (c *Chart) startPhrases(i int, child, some []float32) {
	steps := c.weights.Fences.Row(i)
	for p := firstParent(i); p < Parents; p++ {
		nn.AddMul(some[p*Children:][:Children], steps[p*Children*Children:], child, 1)
	}
}

// finished sums, for each parent, the ways to end a phrase at fence j.
func (c *Chart) finished(many []float32, j int) (done [Parents]float32) {
	end := c.weights.Fences.Row(j)[ends:]
	for p := range done {
		m, e := (*[Children]float32)(many[p*Children:]), (*[Children]float32)(end[p*Children:])
		done[p] = (m[0]*e[0] + m[1]*e[1]) + (m[2]*e[2] + m[3]*e[3]) + (m[4]*e[4] + m[5]*e[5]) + (m[6]*e[6] + m[7]*e[7])
	}
	return done
}

func (c *Chart) sumPhrase(i, j int) {
	at, v := Span(i, j), &c.sums
	power := int32(math.MinInt32)
	for k := i + 1; k < j; k++ {
		power = max(power, c.power[Span(i, k)]+c.power[Span(k, j)])
	}
	child, many, some := v.child.Row(at), v.many.Row(at), v.some.Row(at)
	for k := i + 1; k < j; k++ {
		left, right := Span(i, k), Span(k, j)
		nn.AddMul(many, v.open.Row(left), v.child.Row(right), twoTo(c.power[left]+c.power[right]-power))
	}
	shorter, steps := Span(i, j-1), c.weights.Fences.Row(j-1)
	skip := v.skip[j-1] * twoTo(c.power[shorter]-power)
	for s, w := range v.some.Row(shorter) {
		many[s] += w * skip * steps[s*Children]
	}
	done, weights := c.finished(many, j), c.weights.Spans.Row(at)
	for l, label := range c.grammar.Phrases {
		child[label.Child] += weights[l] * done[label.parent(j-i == c.words)]
	}
	repeatForParents(child)
	copy(some, many)
	c.startPhrases(i, child, some)

	var largest uint32 // positive floats order as their bits do
	for s, w := range some {
		largest = max(largest, math.Float32bits(w), math.Float32bits(child[s]))
	}
	shift := int32(largest>>23) - 127
	c.power[at] = power + shift
	scale := twoTo(-shift)
	for s := range some {
		child[s] *= scale
		many[s] *= scale
		some[s] *= scale
	}
}

// Marginals returns the probability of every part, which is also the gradient
// of logTotal. It runs the steps of New in reverse; d holds the gradient of each item,
// and m that of each weight until the last lines.
func (c *Chart) Marginals() Scores {
	n, a := c.words, c.arena
	d, m := newItems(a, n), c.scores.Zeros(a)
	for class := range Children {
		d.child.Row(Span(0, n))[class] = 1 / c.total
	}
	if n == 1 {
		d.skip[0] = 1 / c.total
	}
	stepsBack, dSteps := a.Matrix(states, states), a.Matrix(states, states)
	for j := n; j >= 1; j-- {
		dOpen, steps, dFence := d.open.Slice(Span(0, j), j), c.weights.Fences.Row(j), m.Fences.Row(j)
		clear(dSteps.Data)
		nn.AddTransposedProduct(dSteps, c.sums.some.Slice(Span(0, j), j), dOpen)
		eachStep(func(from, to, score int) {
			stepsBack.Data[to*states+from] = steps[score]
			dFence[score] += dSteps.Data[from*states+to]
		})
		nn.AddProduct(d.some.Slice(Span(0, j), j), dOpen, stepsBack)
		for i := range j - 1 {
			c.backPhrase(&d, m, i, j)
		}
		dChild := c.backChild(&d, m, j-1, j)
		dChild[Transparent] += d.skip[j-1]
		for l, class := range c.grammar.Leaves {
			m.Leaves.Row(j - 1)[l] = dChild[class]
		}
	}
	return Scores{nn.Masked(a, m.Leaves, c.weights.Leaves), nn.Masked(a, m.Spans, c.weights.Spans), nn.Masked(a, m.Fences, c.weights.Fences)}
}

// backChild passes gradients back through startPhrases and repeatForParents.
func (c *Chart) backChild(d *items, m Scores, i, j int) (dChild [Children]float32) {
	at := Span(i, j)
	child := [Children]float32(c.sums.child.Row(at))
	for p := range Parents {
		nn.Add(dChild[:], d.child.Row(at)[p*Children:], 1)
	}
	dChild[Transparent] = 0
	if j == i+1 {
		child[Transparent] = c.sums.skip[i]
	}
	steps, dSteps := c.weights.Fences.Row(i), m.Fences.Row(i)
	for p := firstParent(i); p < Parents; p++ {
		dSome := d.some.Row(at)[p*Children:]
		nn.AddMul(dChild[:], dSome, steps[p*Children*Children:], 1)
		nn.AddMul(dSteps[p*Children*Children:][:Children], dSome, child[:], 1)
	}
	return dChild
}

func (c *Chart) backPhrase(d *items, m Scores, i, j int) {
	at, v := Span(i, j), &c.sums
	dChild, many := c.backChild(d, m, i, j), v.many.Row(at)
	done, weights, dWeights := c.finished(many, j), c.weights.Spans.Row(at), m.Spans.Row(at)
	var dDone [Parents]float32
	for l, label := range c.grammar.Phrases {
		p := label.parent(j-i == c.words)
		dWeights[l] = dChild[label.Child] * done[p]
		dDone[p] += dChild[label.Child] * weights[l]
	}
	dMany, end, dEnd := d.some.Row(at), c.weights.Fences.Row(j)[ends:], m.Fences.Row(j)[ends:]
	for p, g := range dDone {
		nn.Add(dMany[p*Children:][:Children], end[p*Children:], g)
		nn.Add(dEnd[p*Children:][:Children], many[p*Children:], g)
	}

	shorter, steps, dSteps := Span(i, j-1), c.weights.Fences.Row(j-1), m.Fences.Row(j-1)
	scale, dSome := twoTo(c.power[shorter]-c.power[at]), d.some.Row(shorter)
	skip, dSkip := v.skip[j-1], float32(0)
	for s, w := range v.some.Row(shorter) {
		g := dMany[s] * scale
		dSome[s] += g * skip * steps[s*Children]
		dSteps[s*Children] += g * skip * w
		dSkip += g * w * steps[s*Children]
	}
	d.skip[j-1] += dSkip
	for k := i + 1; k < j; k++ {
		left, right := Span(i, k), Span(k, j)
		scale := twoTo(c.power[left] + c.power[right] - c.power[at])
		nn.AddMul(d.open.Row(left), dMany, v.child.Row(right), scale)
		nn.AddMul(d.child.Row(right), dMany, v.open.Row(left), scale)
	}
}
