package fast

import (
	"sync/atomic"

	"judou/internal/nn"
)

// cachedWords bounds the cache at 25 MB. The dictionary lists the commonest words first.
const cachedWords = 1 << 14

type gateRow = [8 * stateSize]float32

// A gateCache holds what common words add to the gates of the word reader. That
// is half of the network's arithmetic, and depends on the word alone. It fills as words are met.
type gateCache [cachedWords]atomic.Pointer[gateRow]

// wordGates returns a row for each token, with the same bits whether or not it was cached.
func (p *pass) wordGates() nn.Matrix {
	gates := p.arena.Unset(len(p.tokens), len(gateRow{}))
	missing, rows := make([]token, 0, 16), make([]int, 0, 16)
	for i, t := range p.tokens {
		if t.word < cachedWords {
			if row := p.gates[t.word].Load(); row != nil {
				copy(gates.Row(i), row[:])
				continue
			}
		}
		missing, rows = append(missing, t), append(rows, i)
	}
	x := p.arena.Matrix(len(missing), inputSize)
	p.eachLookup(missing, x, addRow)
	computed := p.wordReader.Project(p.arena, x)
	for i, t := range missing {
		copy(gates.Row(rows[i]), computed.Row(i))
		if t.word < cachedWords {
			p.gates[t.word].Store(new(gateRow(computed.Row(i))))
		}
	}
	return gates
}
