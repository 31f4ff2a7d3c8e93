package parser

import (
	"math/bits"
	"slices"

	"judou/comma/internal/lexicon"
	"judou/comma/parser/internal/chart"
	"judou/internal/nn"
)

const (
	stateSize  = 128 // of each direction of a BiLSTM
	hiddenSize = 128
	layers     = 2
	slotSize   = lexicon.Width
	inputSize  = 4 * slotSize // the word, its first and last characters, its traits
)

// A network scores the parts of a sentence's trees. BiLSTMs read the words. A
// word's states score its leaf labels. The states that meet at a gap between
// words, a fence, score the steps there; two fences score the span between them.
type network struct {
	grammar                           *grammar
	words, characters, traits, shapes *nn.Param
	lstms                             []nn.BiLSTM
	leaf                              nn.Linear // to leaf labels, then tags
	fence                             nn.Linear // to hidden values as a span's start, as its end, and for steps
	span, step                        nn.Linear
}

func newNetwork(t *tokenizer, g *grammar) *network {
	n := &network{
		grammar:    g,
		words:      nn.NewTable(t.words.Size(), slotSize, 0.1),
		characters: nn.NewTable(t.characters.Size(), slotSize, 0.1),
		traits:     nn.NewTable(traitRows, slotSize, 0.25),
		shapes:     nn.NewTable(shapeRows, hiddenSize, 0),
		leaf:       nn.NewLinear(2*stateSize, padded(len(g.Leaves))+padded(g.tagCount)),
		fence:      nn.NewLinear(2*stateSize, 3*hiddenSize),
		span:       nn.NewLinear(hiddenSize, maxPhraseLabels),
		step:       nn.NewLinear(hiddenSize, chart.FenceScores),
	}
	for size := inputSize; len(n.lstms) < layers; size = 2 * stateSize {
		n.lstms = append(n.lstms, nn.NewBiLSTM(size, stateSize))
	}
	return n
}

func (n *network) params() []*nn.Param {
	params := slices.Concat([]*nn.Param{n.words, n.characters, n.traits, n.shapes}, n.leaf.Params(), n.fence.Params(), n.span.Params(), n.step.Params())
	for _, r := range n.lstms {
		params = append(params, r.Params()...)
	}
	return params
}

// A pass holds what a network computed for one sentence.
type pass struct {
	*network
	arena              *nn.Arena
	tokens             []token
	spanShapes         []uint8
	states             []nn.States
	masks              []nn.Matrix // of each layer's input, then of the encoding
	encoding           nn.Matrix   // a row for each word, and one beyond each end
	hidden, spanHidden nn.Matrix
	scores             chart.Scores
}

// eachLookup lists the table rows that add up to each slot of the input x.
func (p *pass) eachLookup(x nn.Matrix, f func(table *nn.Param, row int, slot []float32)) {
	f(p.traits, edgeTrait, x.Row(0)[3*slotSize:])
	f(p.traits, edgeTrait+1, x.Row(x.Rows - 1)[3*slotSize:])
	for i, t := range p.tokens {
		row := x.Row(i + 1)
		for s, table := range []*nn.Param{p.words, p.characters, p.characters} {
			f(table, t.rows[s], row[s*slotSize:][:slotSize])
		}
		for _, trait := range t.traits {
			f(p.traits, trait, row[3*slotSize:])
		}
	}
}

// fences views an encoding by gap: the rightward state of the word before it
// lies next to the leftward state of the word after.
func fences(encoding nn.Matrix) nn.Matrix {
	return encoding.Columns(stateSize, 2*stateSize).Slice(0, encoding.Rows-1)
}

func (p *pass) eachSpan(hidden nn.Matrix, f func(span int, start, end []float32)) {
	starts, ends := hidden.Columns(0, hiddenSize), hidden.Columns(hiddenSize, hiddenSize)
	for j := 2; j <= len(p.tokens); j++ {
		for i := range j - 1 {
			f(chart.Span(i, j), starts.Row(i), ends.Row(j))
		}
	}
}

func (n *network) forward(a *nn.Arena, tokens []token, dropout *nn.Dropout) *pass {
	p := &pass{network: n, arena: a, tokens: tokens, spanShapes: shapes(tokens)}
	x := a.Matrix(len(tokens)+2, inputSize)
	for i, t := range tokens {
		for s, vector := range t.fixed {
			copy(x.Row(i + 1)[s*slotSize:], vector)
		}
	}
	p.eachLookup(x, func(table *nn.Param, row int, slot []float32) { nn.Add(slot, table.Row(row), 1) })
	drop := func(x nn.Matrix) nn.Matrix {
		y, mask := dropout.Apply(a, x)
		p.masks = append(p.masks, mask)
		return y
	}
	sum := a.Matrix(x.Rows, 2*stateSize) // each layer adds its output to the sum of those below
	for _, r := range n.lstms {
		s := r.Forward(a, drop(x))
		nn.Add(sum.Data, s.Output.Data, 1)
		p.states, x = append(p.states, s), sum
	}
	p.encoding = drop(sum)

	leaf, labels := n.leaf.Forward(a, p.encoding.Slice(1, len(tokens))), padded(len(n.grammar.tags))
	p.scores.Leaves = a.Matrix(len(tokens), labels)
	for i := range tokens {
		in, out := leaf.Row(i), p.scores.Leaves.Row(i)
		for l, tag := range n.grammar.tags {
			out[l] = in[l] + in[labels+tag]
		}
	}

	p.hidden = n.fence.Forward(a, fences(p.encoding))
	steps := p.hidden.Columns(2*hiddenSize, hiddenSize)
	for i := range steps.Rows {
		nn.Gate(steps.Row(i), steps.Row(i))
	}
	p.scores.Fences = n.step.Forward(a, steps)

	p.spanHidden = a.Matrix(len(p.spanShapes), hiddenSize)
	p.eachSpan(p.hidden, func(span int, start, end []float32) {
		h := p.spanHidden.Row(span)
		copy(h, n.shapes.Row(int(p.spanShapes[span])))
		nn.Add(h, start, 1)
		nn.Add(h, end, 1)
		nn.Gate(h, h)
	})
	p.scores.Spans = n.span.Forward(a, p.spanHidden)
	return p
}

// backward adds the weights' gradients, given those of the scores.
func (p *pass) backward(d chart.Scores) {
	a, words := p.arena, len(p.tokens)
	dHidden, dSpan := a.Matrix(p.hidden.Rows, p.hidden.Cols), a.Matrix(p.spanHidden.Rows, hiddenSize)
	for i := 0; i < dSpan.Rows; i += 128 { // in blocks that stay in the cache
		n := min(128, dSpan.Rows-i)
		p.span.Backward(p.spanHidden.Slice(i, n), dSpan.Slice(i, n), d.Spans.Slice(i, n))
	}
	p.eachSpan(dHidden, func(span int, start, end []float32) {
		g := dSpan.Row(span)
		nn.Gate(g, p.spanHidden.Row(span))
		nn.Add(start, g, 1)
		nn.Add(end, g, 1)
		p.shapes.Learn(int(p.spanShapes[span]), g)
	})

	steps, dSteps := p.hidden.Columns(2*hiddenSize, hiddenSize), dHidden.Columns(2*hiddenSize, hiddenSize)
	p.step.Backward(steps, dSteps, d.Fences)
	for i := range steps.Rows {
		nn.Gate(dSteps.Row(i), steps.Row(i))
	}
	dEncoding := a.Matrix(words+2, 2*stateSize)
	p.fence.Backward(fences(p.encoding), fences(dEncoding), dHidden)

	dLeaf := a.Matrix(words, d.Leaves.Cols+padded(p.grammar.tagCount))
	for i := range words {
		row := dLeaf.Row(i)
		copy(row, d.Leaves.Row(i))
		for l, tag := range p.grammar.tags {
			row[d.Leaves.Cols+tag] += row[l]
		}
	}
	p.leaf.Backward(p.encoding.Slice(1, words), dEncoding.Slice(1, words), dLeaf)

	dSum := nn.Masked(a, dEncoding, p.masks[layers])
	for i, r := range slices.Backward(p.lstms) {
		copy(dEncoding.Data, dSum.Data)
		dx := nn.Masked(a, r.Backward(a, p.states[i], dEncoding), p.masks[i])
		if i > 0 {
			nn.Add(dSum.Data, dx.Data, 1)
		} else {
			p.eachLookup(dx, (*nn.Param).Learn)
		}
	}
}

// A span's shape is its length, how many commas it holds, whether it holds a
// stronger mark, and whether its brackets pair up. A network that sees only the
// two ends of a span learns these slowly.
const (
	lengthShapes = 12
	shapeRows    = lengthShapes * 3 * 2 * 2
)

// shapes returns each span's shape, by chart.Span.
func shapes(tokens []token) []uint8 {
	all := make([]uint8, chart.Span(0, len(tokens)+1))
	for i := range tokens {
		commas, strong, depth, closedFirst := 0, 0, 0, false
		for j := i; j < len(tokens); j++ {
			switch tokens[j].key {
			case "，":
				commas++
			case "（", "“", "《", "[", "【", "‘", "『":
				depth++
			case "）", "”", "》", "]", "】", "’", "』":
				depth--
				closedFirst = closedFirst || depth < 0
			default:
				if tokens[j].isPause {
					strong = 1
				}
			}
			unpaired := 0
			if closedFirst || depth != 0 {
				unpaired = 1
			}
			length := min(bits.Len(uint((j-i)*(j-i))), lengthShapes-1)
			all[chart.Span(i, j+1)] = uint8(((length*3+min(commas, 2))*2+strong)*2 + unpaired)
		}
	}
	return all
}
