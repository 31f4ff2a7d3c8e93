package ingest

import (
	"sync"
	"sync/atomic"

	"judou/index"
	"judou/internal/parallel"
	"judou/internal/tuning"
	"judou/store"
)

// partWeight is what a part counts for in a segment's size, so that tiny
// documents cannot make a segment that is slow to rewrite.
const partWeight = 32

func weight(units, parts int) int { return units + partWeight*parts }

func isFull(b *index.Builder) bool {
	return weight(b.Len(), b.Parts()) >= tuning.SegmentUnits && !b.LineIsOpen()
}

// These bound the memory on a machine with many cores.
const (
	mostReaders   = 8
	mostFinishers = 3
)

// An assembly finishes full builders in the background, so that even one huge
// file uses every core. Its fixed stock of builders bounds the memory.
type assembly struct {
	tx        *store.Tx
	idle      chan *index.Builder
	finishing chan struct{}
	running   sync.WaitGroup
	err       atomic.Pointer[error]
}

func newAssembly(tx *store.Tx, readers int) *assembly {
	finishers := parallel.Workers(mostFinishers)
	a := &assembly{tx: tx, idle: make(chan *index.Builder, max(readers, finishers)+1), finishing: make(chan struct{}, finishers)}
	for range cap(a.idle) {
		a.idle <- new(index.Builder)
	}
	return a
}

func (a *assembly) builder() *index.Builder { return <-a.idle }

func (a *assembly) finish(b *index.Builder) {
	a.running.Go(func() {
		a.finishing <- struct{}{}
		if err := addSegment(a.tx, b); err != nil {
			a.err.CompareAndSwap(nil, &err)
		}
		<-a.finishing
		a.idle <- b
	})
}

func (a *assembly) failure() error {
	if err := a.err.Load(); err != nil {
		return *err
	}
	return nil
}

func (a *assembly) wait() error {
	a.running.Wait()
	return a.failure()
}

func addSegment(tx *store.Tx, b *index.Builder) error {
	segment, err := b.Finish()
	if err != nil {
		return err
	}
	return tx.AddSegment(segment)
}
