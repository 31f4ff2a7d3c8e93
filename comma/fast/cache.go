package fast

import (
	"sync/atomic"

	"judou/internal/nn"
)

// cachedWords bounds the cache, which takes 1 KB a word in the built-in model. The dictionary lists the commonest words first.
const cachedWords = 24_000

// A gateCache holds what common words add to the gates of the word reader. That is
// half of the network's arithmetic, and depends on the word alone. It fills as words are met.
type gateCache struct {
	rows   nn.Matrix
	states []atomic.Uint32
}

// The states of a row.
const (
	empty = iota
	filling
	ready
)

func newGateCache(words, stateSize int) gateCache {
	words = min(words, cachedWords)
	return gateCache{nn.NewMatrix(words, 8*stateSize), make([]atomic.Uint32, words)}
}

func (c *gateCache) get(word int, dst []float32) bool {
	if word >= len(c.states) || c.states[word].Load() != ready {
		return false
	}
	copy(dst, c.rows.Row(word))
	return true
}

func (c *gateCache) put(word int, row []float32) {
	if word < len(c.states) && c.states[word].CompareAndSwap(empty, filling) {
		copy(c.rows.Row(word), row)
		c.states[word].Store(ready)
	}
}

// wordGates returns a row for each token, with the same bits whether or not it was cached.
func (p *pass) wordGates() nn.Matrix {
	gates := p.arena.Unset(len(p.tokens), 8*p.stateSize)
	missing, rows := make([]token, 0, 16), make([]int, 0, 16)
	for i, t := range p.tokens {
		if !p.gates.get(int(t.word), gates.Row(i)) {
			missing, rows = append(missing, t), append(rows, i)
		}
	}
	x := p.arena.Matrix(len(missing), inputSize)
	p.eachLookup(missing, x, addRow)
	computed := p.wordReader.Project(p.arena, x)
	for i, t := range missing {
		copy(gates.Row(rows[i]), computed.Row(i))
		p.gates.put(int(t.word), computed.Row(i))
	}
	return gates
}
