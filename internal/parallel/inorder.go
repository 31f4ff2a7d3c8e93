package parallel

import (
	"context"
	"iter"
	"runtime"
	"sync"
)

// InOrder applies f to the items on all cores, reading only a little ahead,
// and yields the results in order. The first error ends it.
func InOrder[T, U any](ctx context.Context, items iter.Seq2[T, error], f func(T) (U, error)) iter.Seq2[U, error] {
	type job struct {
		item   T
		result U
		err    error
		done   sync.WaitGroup
	}
	return func(yield func(U, error) bool) {
		cores := runtime.GOMAXPROCS(0)
		ahead := 16 * cores
		jobs := make(chan *job, ahead)
		var workers sync.WaitGroup
		for range cores {
			workers.Go(func() {
				for j := range jobs {
					if j.err == nil {
						j.err = Guard(func() (err error) {
							j.result, err = f(j.item)
							return err
						})
					}
					j.done.Done()
				}
			})
		}
		defer workers.Wait()
		defer close(jobs)

		var pending []*job
		drainTo := func(n int) bool {
			for ; len(pending) > n; pending = pending[1:] {
				j := pending[0]
				j.done.Wait()
				if !yield(j.result, j.err) || j.err != nil {
					return false
				}
			}
			return true
		}
		for item, err := range items {
			if err == nil {
				err = ctx.Err()
			}
			j := &job{item: item, err: err}
			j.done.Add(1)
			jobs <- j
			if pending = append(pending, j); err != nil {
				break
			}
			if len(pending) == ahead && !drainTo(ahead/2) {
				return
			}
		}
		drainTo(0)
	}
}
