package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync"
	"time"

	"judou/ingest/format"
	"judou/internal/message"
)

// A job is one change to the store. It outlives the request that started it, so a page that is loaded again finds it.
type job struct {
	id     int64
	name   string // of its endpoint
	cancel context.CancelFunc
	ended  chan struct{}

	mu          sync.Mutex
	stage       string
	done, total int64
	notes       []error

	// These are read only once it has ended.
	err     error
	rows    bytes.Buffer
	skipped []format.Problem
}

// jobs runs one job at a time, as the store has one writer, and remembers the last.
type jobs struct {
	mu   sync.Mutex
	last *job
}

// start returns a new job and its context, unless another is running.
func (js *jobs) start(ctx context.Context, name string) (context.Context, *job, error) {
	js.mu.Lock()
	defer js.mu.Unlock()
	id := time.Now().UnixMilli() // so a page that outlives its server takes no job for another
	if js.last != nil && !js.last.hasEnded() {
		return nil, nil, refuse(http.StatusConflict, "busy", "the corpus is being changed already; wait for that to end, or cancel it")
	} else if js.last != nil {
		id = max(id, js.last.id+1)
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	js.last = &job{id: id, name: name, cancel: cancel, ended: make(chan struct{})}
	return ctx, js.last, nil
}

func (js *jobs) latest() *job {
	js.mu.Lock()
	defer js.mu.Unlock()
	return js.last
}

// stop cancels the running job, if any, and waits until it has cleared up.
func (js *jobs) stop() {
	if j := js.latest(); j != nil {
		j.cancel()
		<-j.ended
	}
}

func (j *job) end(err error) {
	j.err = err
	j.cancel()
	close(j.ended)
}

func (j *job) hasEnded() bool {
	select {
	case <-j.ended:
		return true
	default:
		return false
	}
}

// Progress makes a job an output.Watcher.
func (j *job) Progress(stage string, done, total int64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.stage, j.done, j.total = stage, done, total
}

// Write lets a job stand for standard error, where nothing but progress goes.
func (*job) Write(p []byte) (int, error) { return len(p), nil }

func (j *job) note(note error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.notes = append(j.notes, note)
}

// A jobReport is a job as the API shows it.
type jobReport struct {
	ID      int64           `json:"id"`
	Name    string          `json:"name"`
	State   string          `json:"state"`
	Stage   string          `json:"stage"`
	Done    int64           `json:"done"`
	Total   int64           `json:"total"`
	Notes   []string        `json:"notes"`
	Rows    json.RawMessage `json:"rows,omitempty"`
	Skipped []skippedFile   `json:"skipped,omitempty"`
	Code    string          `json:"code,omitempty"`
	Error   string          `json:"error,omitempty"`
}

type skippedFile struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

// report words the job anew for each request, whose language may be another.
func (j *job) report(words message.Wording) *jobReport {
	if j == nil {
		return nil
	}
	hasEnded := j.hasEnded()
	j.mu.Lock()
	defer j.mu.Unlock()
	r := &jobReport{ID: j.id, Name: j.name, Stage: j.stage, Done: j.done, Total: j.total, Notes: []string{}}
	for _, note := range j.notes {
		r.Notes = append(r.Notes, words.Of(note))
	}
	switch {
	case !hasEnded:
		r.State = "running"
	case errors.Is(j.err, context.Canceled):
		r.State = "cancelled"
	case j.err != nil:
		f := failureOf(j.err)
		r.State, r.Code, r.Error = "failed", f.code, words.Of(f.cause)
	default:
		r.State, r.Rows = "done", j.rows.Bytes()
		for _, p := range j.skipped {
			r.Skipped = append(r.Skipped, skippedFile{p.Place(), words.Of(p.Err)})
		}
	}
	return r
}
