// Package parallel spreads work over the cores. Its workers read mapped files,
// so it turns a memory fault into an error.
package parallel

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// ErrFault reports that mapped bytes could not be read.
var ErrFault = errors.New("the store could not be read: its file is damaged, was cut short, or is on a failing disk")

// Guard runs work, and returns [ErrFault] if it touches a page that is gone.
// If it reads a damaged part of a blob.Lazy, Guard returns that error.
func Guard(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch p := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = ErrFault
		case interface{ Fault() error }:
			err = p.Fault()
		default:
			panic(p)
		}
	}()
	return work()
}

// Workers returns how many workers [Each] uses for n jobs.
func Workers(n int) int {
	return max(1, min(n, runtime.GOMAXPROCS(0)))
}

// Each calls do for jobs 0 to n-1, starting them in order. The worker number is
// below Workers(n), and lets a caller keep scratch space without a lock. After
// a failure no job starts, and the error of the earliest failed job is returned.
func Each(ctx context.Context, n int, do func(worker, job int) error) error {
	return EachOn(ctx, Workers(n), n, do)
}

// EachOn is like [Each], with a given number of workers.
func EachOn(ctx context.Context, workers, n int, do func(worker, job int) error) error {
	var next atomic.Int64
	errs := make([]error, n)
	work := func(worker int) {
		for job := int(next.Add(1)) - 1; job < n; job = int(next.Add(1)) - 1 {
			err := ctx.Err()
			if err == nil {
				err = Guard(func() error { return do(worker, job) })
			}
			if err != nil {
				next.Store(int64(n))
				errs[job] = err
			}
		}
	}
	var wg sync.WaitGroup
	for worker := 1; worker < workers; worker++ {
		wg.Go(func() { work(worker) })
	}
	work(0)
	wg.Wait()
	return cmp.Or(errs...)
}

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
			pending = append(pending, j)
			if err != nil {
				break
			}
			if len(pending) == ahead && !drainTo(ahead/2) {
				return
			}
		}
		drainTo(0)
	}
}
