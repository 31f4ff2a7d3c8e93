package chart

import "judou/internal/nn"

// Marginals returns the probability of every part, which is also the gradient
// of logTotal. It retraces New backwards; d holds the gradient of each item,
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
			c.retracePhrase(&d, m, i, j)
		}
		dChild := c.retraceChild(&d, m, j-1, j)
		dChild[Transparent] += d.skip[j-1]
		for l, class := range c.grammar.Leaves {
			m.Leaves.Row(j - 1)[l] = dChild[class]
		}
	}
	return Scores{nn.Masked(a, m.Leaves, c.weights.Leaves), nn.Masked(a, m.Spans, c.weights.Spans), nn.Masked(a, m.Fences, c.weights.Fences)}
}

// retraceChild undoes startPhrases and repeatForParents.
func (c *Chart) retraceChild(d *items, m Scores, i, j int) (dChild [Children]float32) {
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

func (c *Chart) retracePhrase(d *items, m Scores, i, j int) {
	at, v := Span(i, j), &c.sums
	dChild, many := c.retraceChild(d, m, i, j), v.many.Row(at)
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
