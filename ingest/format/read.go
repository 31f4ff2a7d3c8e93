package format

import (
	"context"
	"fmt"
	"io"
	"sync"

	"judou/internal/textenc"
)

// maxProblems bounds each list of an Account.
const maxProblems = 1000

// A job is the state of one call to Read. Its buffers serve the next call too.
type job struct {
	ctx     context.Context
	options Options
	given   *textFormat // nil if the format is to be recognised
	account Account
	unnoted int // problems past maxProblems
	out     writer
	buffer  []byte
}

var jobPool = sync.Pool{New: func() any { return &job{out: writer{tags: map[string]string{}}} }}

// Read delivers the documents of one file to sink, in bounded memory. The name
// is the file's path: it appears in messages, and its extension helps to
// recognise the format. After an error, the last document may lack its End.
func Read(ctx context.Context, r io.Reader, name string, opts Options, sink Sink) (Account, error) {
	if err := opts.Validate(); err != nil {
		return Account{}, err
	}
	j := jobPool.Get().(*job)
	defer j.release()
	j.ctx, j.options, j.out.sink = ctx, opts, sink
	j.given, _ = lookupFormat(opts.Format)
	j.out.drop, _ = compileAll(opts.DropLines)

	err := j.readText(r, name, "")
	j.account.DroppedLines = j.out.dropped
	if j.unnoted > 0 {
		j.account.Problems = append(j.account.Problems, Problem{name, 0, fmt.Sprintf("%d more lines have problems", j.unnoted)})
	}
	return j.account, err
}

func (j *job) release() {
	if cap(j.buffer)+cap(j.out.Text) <= 16*passageSize {
		*j = job{buffer: j.buffer, out: writer{Passage: j.out.Passage, tags: j.out.tags}}
		jobPool.Put(j)
	}
}

func (j *job) note(p Problem) {
	if len(j.account.Problems) < maxProblems {
		j.account.Problems = append(j.account.Problems, p)
	} else {
		j.unnoted++
	}
}

// readText reads a file or member that is no container.
func (j *job) readText(r io.Reader, name, suffix string) error {
	text, err := textenc.NewReader(r, name, j.options.Encoding, j.options.Strict)
	if err != nil {
		return err
	}
	in := &input{job: j, name: name, suffix: suffix, text: text}
	in.fill(max(passageSize, sampleSize+1))
	if err := in.failure(); err != nil {
		return err
	}
	f := j.given
	if f == nil {
		f = in.recognise()
	}
	in.format = f.name
	err = f.read(in)

	lines, total := text.Repaired()
	for _, line := range lines {
		j.note(Problem{name, line, "bytes that are not valid " + text.Encoding() + " became U+FFFD"})
	}
	j.unnoted += total - len(lines)
	return err
}
