package format

import (
	"context"
	"io"
	"sync"

	"judou/internal/message"
	"judou/internal/textenc"
)

// A job is the state of one call to Read. Its buffers serve the next call too.
type job struct {
	meter   meter
	options Options
	given   *textFormat // nil if the format is to be recognised
	account Account
	out     writer
	buffer  []byte
}

var jobPool = sync.Pool{New: func() any { return new(job) }}

// Read delivers the documents of one file to sink, in bounded memory. The name
// is the file's path: it appears in messages, and its extension helps to
// recognise the format. After an error, the last document may lack its End.
func Read(ctx context.Context, r io.Reader, name string, opts Options, sink Sink) (Account, error) {
	if err := opts.Validate(); err != nil {
		return Account{}, err
	}
	j := jobPool.Get().(*job)
	defer j.release()
	j.meter.ctx, j.options, j.out.sink = ctx, opts, sink
	j.given, _ = lookupFormat(opts.Format)
	j.out.drop, _ = compileAll(opts.DropLines)

	err := j.readFile(file{name: name}, r, "", 0)
	j.account.DroppedLines = j.out.dropped
	return j.account, err
}

func (j *job) release() {
	if cap(j.buffer)+cap(j.out.Text) <= 4<<20 {
		*j = job{buffer: j.buffer, out: writer{Passage: j.out.Passage}}
		jobPool.Put(j)
	}
}

func (in *input) note(line int, format string, args ...any) {
	in.account.Note(Problem{File: in.name, Line: line, Err: message.Note(format, args...)})
}

// readText reads a file or member that is no container.
func (j *job) readText(f file, r io.Reader) error {
	in, err := j.open(f, r, j.options.Encoding)
	if err != nil {
		return err
	}
	format := j.given
	if format == nil {
		format = in.recognise()
	}
	return in.read(format.name, format.read)
}

func (j *job) open(f file, r io.Reader, encoding string) (*input, error) {
	text, err := textenc.NewReader(r, f.name, encoding, j.options.Strict)
	if err != nil {
		return nil, err
	}
	in := &input{job: j, file: f, text: text}
	in.fill(recordSampleSize)
	return in, in.failure()
}

func (in *input) read(format string, read func(*input) error) error {
	in.format = format
	err := read(in)
	if err != nil && in.failure() != nil {
		err = in.failure() // the cause, not a parser's view of it
	}
	lines, total := in.text.Repaired()
	for _, line := range lines {
		in.note(line, "bytes that are not valid %s became U+FFFD", in.text.Encoding())
	}
	in.account.ProblemCount += total - len(lines)
	return err
}
