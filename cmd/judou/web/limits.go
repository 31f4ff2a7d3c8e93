package web

import (
	"context"
	"net/http"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"judou/cmd/judou/op"
)

const (
	maxHeaderBytes = 64 << 10
	maxBodyBytes   = 256 << 10
	maxPageBytes   = 32 << 20
	defaultRows    = 1000
	maxRows        = 100_000 // that a page may reach, counting those before it
	maxPatterns    = 100
	jobMemory      = 1 << 30          // for split and words, and the collector's aim
	stallLimit     = 30 * time.Second // for a client that neither sends nor reads
)

// A lane is a queue. Each service has its own, so that slow work holds up no quick work.
type lane = op.Service

// download is the lane of the files of quick operations.
const download lane = -1

type limits struct {
	slots              map[lane]chan struct{}
	pageTime, fileTime time.Duration
	heapBytes          uint64
	uploadBytes        int64
	uploadFiles        int
	stall              time.Duration // for an upload
}

func newLimits() *limits {
	l := &limits{slots: map[lane]chan struct{}{}, pageTime: 5 * time.Minute, fileTime: 30 * time.Minute, heapBytes: 2 << 30}
	l.uploadBytes, l.uploadFiles, l.stall = 8<<30, 100_000, 5*time.Minute // a cloud drive may first have to fetch a file
	// A query uses every core by itself. A few at once only keep a slow one from blocking the rest.
	for lane, n := range map[lane]int{op.Quick: max(4, runtime.GOMAXPROCS(0)/2), op.Heavy: 1, op.OnText: 2, download: 2, op.Instant: 4} {
		l.slots[lane] = make(chan struct{}, n)
	}
	return l
}

// run waits for a turn in a lane, and then stops the work if it takes too much time or memory.
func (l *limits) run(ctx context.Context, in lane, timeLimit time.Duration, work func(context.Context) error) error {
	select {
	case l.slots[in] <- struct{}{}:
		defer func() { <-l.slots[in] }()
	case <-ctx.Done():
		return ctx.Err()
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go l.watch(ctx, timeLimit, stop)
	start := time.Now()
	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	// An idle server never collects, and would keep a large job's memory for minutes.
	if in == op.Heavy || time.Since(start) > time.Second && liveHeap() > l.heapBytes/8 {
		go debug.FreeOSMemory()
	}
	return err
}

func (l *limits) watch(ctx context.Context, timeLimit time.Duration, stop func(error)) {
	start, ticks := time.Now(), time.NewTicker(100*time.Millisecond)
	defer ticks.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks.C:
		}
		if time.Since(start) > timeLimit {
			stop(tooCostly("this takes more than %v; narrow it with {param in}, or run it on the command line", timeLimit))
		} else if liveHeap() > l.heapBytes {
			stop(tooCostly("this takes more than %d MB of memory; narrow it with {param in}, or run it on the command line", l.heapBytes>>20))
		}
	}
}

func tooCostly(format string, args ...any) error {
	return refuse(http.StatusUnprocessableEntity, "too_costly", format, args...)
}

func liveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
