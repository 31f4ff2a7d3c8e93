package fast

import (
	"slices"

	"judou/comma"
	"judou/comma/internal/lexicon"
	"judou/internal/nn"
)

const (
	slotSize  = lexicon.Width
	inputSize = 2 * slotSize
	// The values in each direction of a BiLSTM: in files of version 1, and at most.
	firstStateSize, maxStateSize = 48, 128
	hiddenSize                   = 64
	outputSize                   = nn.Block // the classes, the clause, the marks that training hides, and padding
	clause                       = comma.NumClasses

	lengthTrait = lexicon.Tags
	traitRows   = lengthTrait + lexicon.MaxLength + 1
)

// A network reads a sentence twice: word by word, and then stretch by stretch,
// where a stretch is the words up to a pause. The states on the two sides of a
// comma score its classes.
type network struct {
	stateSize                    int
	words, lasts, firsts, traits *nn.Param
	wordReader, stretchReader    nn.BiLSTM
	local, wide, output          nn.Linear
}

func newNetwork(words, characters, stateSize int) *network {
	stretchSize := 4 * stateSize // both states at its start, and both at its pause
	return &network{
		stateSize,
		nn.NewTable(words, slotSize, 0.02), nn.NewTable(characters, slotSize, 0.02), nn.NewTable(characters, slotSize, 0.05), nn.NewTable(traitRows, slotSize, 0.25),
		nn.NewBiLSTM(inputSize, stateSize), nn.NewBiLSTM(stretchSize, stateSize),
		nn.NewLinear(stretchSize, hiddenSize), nn.NewLinear(4*stateSize, hiddenSize), nn.NewLinear(hiddenSize, outputSize),
	}
}

func (n *network) tables() []*nn.Param { return []*nn.Param{n.words, n.lasts, n.firsts, n.traits} }

func (n *network) params() []*nn.Param {
	return slices.Concat(n.tables(), n.wordReader.Params(), n.stretchReader.Params(), n.local.Params(), n.wide.Params(), n.output.Params())
}

// A pass holds what the network computed for one sentence.
type pass struct {
	*Model
	arena                    *nn.Arena
	tokens                   []token
	ends                     []int // each stretch's last token
	wordStates, stretchState nn.States
	wordMask, stretchMask    nn.Matrix
	stretches, hidden        nn.Matrix
	scores                   nn.Matrix // a row for each stretch
}

// eachLookup lists the table rows that add up to each slot of the input x.
func (m *Model) eachLookup(tokens []token, x nn.Matrix, f func(table *nn.Param, row int, slot []float32)) {
	rowOf := func(table *nn.Param, word int32) int {
		if int(word) >= table.Rows {
			return 0
		}
		return int(word)
	}
	for i, t := range tokens {
		word, parts := x.Row(i)[:slotSize], x.Row(i)[slotSize:]
		f(m.words, rowOf(m.words, t.word), word)
		f(m.traits, int(m.dictionary.Tags[t.word]), word)
		f(m.lasts, rowOf(m.lasts, m.dictionary.Find(t.last)), parts)
		f(m.firsts, rowOf(m.firsts, m.dictionary.Find(t.first)), parts)
		f(m.traits, lengthTrait+int(t.length), parts)
	}
}

func addRow(table *nn.Param, row int, slot []float32) { nn.Add(slot, table.Row(row), 1) }

// eachEdge pairs the halves of each stretch's row with the states at its ends.
func (p *pass) eachEdge(stretches, states nn.Matrix, f func(half, state []float32)) {
	start := 0
	for i, end := range p.ends {
		f(stretches.Row(i)[:states.Cols], states.Row(start))
		f(stretches.Row(i)[states.Cols:], states.Row(end))
		start = end + 1
	}
}

// neighbours views each row but the last together with the next.
func neighbours(m nn.Matrix) nn.Matrix {
	return nn.Matrix{Data: m.Data, Rows: m.Rows - 1, Cols: 2 * m.Cols, Stride: m.Stride}
}

func (m *Model) newPass(a *nn.Arena, tokens []token) *pass {
	p := &pass{Model: m, arena: a, tokens: tokens, ends: make([]int, 0, 8)}
	for i, t := range tokens {
		if t.pause || i == len(tokens)-1 {
			p.ends = append(p.ends, i)
		}
	}
	return p
}

// forward is the pass of training. It adds the tokens' rows of the tables to x.
func (m *Model) forward(a *nn.Arena, tokens []token, x nn.Matrix, dropout *nn.Dropout) *pass {
	p := m.newPass(a, tokens)
	m.eachLookup(tokens, x, addRow)
	x, p.wordMask = dropout.Apply(a, x)
	p.wordStates = m.wordReader.Forward(a, x)
	p.readStretches(dropout)
	return p
}

// readStretches goes from the words' states to the scores.
func (p *pass) readStretches(dropout *nn.Dropout) {
	m, a := p.Model, p.arena
	// An empty stretch at the end gives the last pause a neighbour.
	x := a.Matrix(len(p.ends)+1, 4*m.stateSize)
	p.eachEdge(x, p.wordStates.Output, func(half, state []float32) { copy(half, state) })
	p.stretches, p.stretchMask = dropout.Apply(a, x)
	p.stretchState = m.stretchReader.Forward(a, p.stretches)

	p.hidden = m.local.Forward(a, p.stretches.Slice(0, len(p.ends)))
	nn.Add(p.hidden.Data, m.wide.Forward(a, neighbours(p.stretchState.Output)).Data, 1)
	nn.Gate(p.hidden.Data, p.hidden.Data)
	p.scores = m.output.Forward(a, p.hidden)
}

// backward adds the weights' gradients, given those of the scores and of the words' states.
// It returns the input's.
func (p *pass) backward(dScores, dWords nn.Matrix) nn.Matrix {
	a, n := p.arena, len(p.ends)
	dHidden, dStates := a.Matrix(n, hiddenSize), a.Matrix(n+1, 2*p.stateSize)
	p.output.Backward(p.hidden, dHidden, dScores)
	nn.Gate(dHidden.Data, p.hidden.Data)
	// Rows of neighbours overlap, so their gradients are added one at a time.
	dPairs := a.Matrix(n, 4*p.stateSize)
	p.wide.Backward(neighbours(p.stretchState.Output), dPairs, dHidden)
	for i := range n {
		nn.Add(neighbours(dStates).Row(i), dPairs.Row(i), 1)
	}
	dStretches := p.stretchReader.Backward(a, p.stretchState, dStates)
	p.local.Backward(p.stretches.Slice(0, n), dStretches.Slice(0, n), dHidden)
	p.eachEdge(nn.Masked(a, dStretches, p.stretchMask), dWords, func(half, state []float32) { nn.Add(state, half, 1) })
	dx := nn.Masked(a, p.wordReader.Backward(a, p.wordStates, dWords), p.wordMask)
	p.eachLookup(p.tokens, dx, (*nn.Param).Learn)
	return dx
}
