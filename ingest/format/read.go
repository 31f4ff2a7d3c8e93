package format

import (
	"context"
	"io"
	"slices"
	"strings"
	"sync"

	"judou/internal/message"
	"judou/internal/source"
)

// A job is the state of one call to Read. Its buffers serve the next call too.
type job struct {
	ctx     context.Context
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
	return run(ctx, opts, sink, func(files *source.Reader) error { return files.Read(ctx, r, name) })
}

// ReadPaths is like [Read] for files and folders. The path "-" is stdin.
func ReadPaths(ctx context.Context, paths []string, stdin io.Reader, opts Options, sink Sink) (Account, error) {
	return run(ctx, opts, sink, func(files *source.Reader) error { return files.ReadPaths(ctx, paths, stdin) })
}

func run(ctx context.Context, opts Options, sink Sink, read func(*source.Reader) error) (Account, error) {
	if err := opts.Validate(); err != nil {
		return Account{}, err
	}
	j := jobPool.Get().(*job)
	defer j.release()
	j.ctx, j.options, j.out.sink = ctx, opts, sink
	j.given, _ = lookupFormat(opts.Format)
	j.out.drop, _ = opts.LineFilter()
	files := &source.Reader{
		Encoding: opts.Encoding, Strict: opts.Strict,
		Text: j.readText, Package: j.readPackage, PDF: j.readPDF, Note: j.account.Note, Skip: j.account.Skip,
	}
	if live, ok := sink.(LiveSink); ok {
		files.Waiting = live.Waiting
	}
	err := read(files)
	j.account.DroppedLines = j.out.dropped
	return j.account, err
}

func (j *job) release() {
	if cap(j.buffer)+cap(j.out.Text) <= 4<<20 {
		*j = job{buffer: j.buffer, out: writer{Passage: j.out.Passage}}
		jobPool.Put(j)
	}
}

func (j *job) readText(text *source.Text) error {
	in := &input{job: j, Place: text.Place, text: text}
	format := in.liveFormat()
	if format == nil {
		in.fill(recordSampleSize)
		format = j.given
	}
	if format == nil {
		format = in.recognise()
		if err := in.refuseForeign(); err != nil && !slices.Contains([]string{"markdown", "json", "jsonl", "xml"}, format.name) {
			return err
		}
	}
	return in.read(format.name, format.read)
}

func (in *input) read(format string, read func(*input) error) error {
	if err := in.failure(); err != nil {
		return err
	}
	in.format = format
	err := read(in)
	if err != nil && in.failure() != nil {
		return in.failure() // the cause, not a parser's view of it
	}
	return err
}

// Validate returns an error that names the first option with a wrong value.
func (o Options) Validate() error {
	if _, err := lookupFormat(o.Format); err != nil {
		return err
	}
	if err := source.CheckEncoding(o.Encoding); err != nil {
		return err
	}
	if !slices.Contains([]string{"", "auto", "always", "never"}, o.Unwrap) {
		return message.BadRequest("unknown {param unwrap} %q; use auto, always or never", o.Unwrap)
	}
	_, err := o.LineFilter()
	return err
}

// lookupFormat returns nil for a format that is to be recognised.
func lookupFormat(name string) (*textFormat, error) {
	key := strings.ToLower(name)
	if key == "" || key == "auto" || slices.Contains(containers, key) {
		return nil, nil
	}
	if f := formatNamed(key); f != nil {
		return f, nil
	}
	return nil, message.BadRequest("unknown {param input-format} %q; use one of auto, %s", name, strings.Join(Names(), ", "))
}

// Names lists the values of [Options.Format].
func Names() []string {
	var names []string
	for _, f := range textFormats {
		if !slices.Contains(names, f.name) {
			names = append(names, f.name)
		}
	}
	return append(names, containers...)
}
