package textsource

// A format is recognised from a large sample, but a program that writes one
// line and waits for the answer never gives one. So when standard input pauses
// after a whole line, and what has come is plainly prose or JSON Lines, that much
// is read as if it were a file, and so is each burst after it.

import (
	"bytes"
	"context"
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"judou/ingest/format"
)

const (
	firstPause = 100 * time.Millisecond
	maxSample  = 256 << 10
)

func (s *Source) readLive(ctx context.Context, out *splitter) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	in := &bursts{ctx: ctx, chunks: readAhead(ctx, s.Console.In), options: s.Options, waiting: out.drain}
	for {
		if err := s.readStream(ctx, in, "standard input", in.options, out); err != nil || !in.paused {
			return err
		}
		if err := out.drain(); err != nil {
			return err
		}
		out.linesBefore, out.recordsBefore, in.paused, in.atLineEnd = in.lines, out.records, false, false
		if in.receive(nil); len(in.chunk.data) == 0 && in.chunk.err == io.EOF { //nolint:errorlint // readers return it unwrapped
			return nil
		}
	}
}

type chunk struct {
	data []byte
	err  error
}

func readAhead(ctx context.Context, r io.Reader) <-chan chunk {
	chunks := make(chan chunk, 4)
	go func() {
		buffer := make([]byte, 64<<10)
		for err := error(nil); err == nil; {
			var n int
			n, err = r.Read(buffer)
			select {
			case chunks <- chunk{bytes.Clone(buffer[:n]), err}:
			case <-ctx.Done():
				return
			}
		}
	}()
	return chunks
}

// bursts is a reader that reports an end at each pause.
type bursts struct {
	ctx     context.Context
	chunks  <-chan chunk
	chunk   chunk
	options format.Options
	waiting func() error

	sample                  []byte
	lines                   int
	live, paused, atLineEnd bool
}

func (b *bursts) Read(p []byte) (int, error) {
	for len(b.chunk.data) == 0 && b.chunk.err == nil && !b.paused {
		pause := firstPause
		if b.live {
			pause = time.Millisecond
		}
		if b.receive(time.After(pause)) {
			continue
		}
		if b.paused = b.atLineEnd && (b.live || b.goLive()); !b.paused {
			if b.chunk.err = b.waiting(); b.chunk.err == nil {
				b.receive(nil)
			}
		}
	}
	if b.paused {
		return 0, io.EOF
	}
	n := copy(p, b.chunk.data)
	if b.chunk.data = b.chunk.data[n:]; n == 0 {
		return 0, b.chunk.err
	}
	if b.lines, b.atLineEnd = b.lines+bytes.Count(p[:n], []byte("\n")), p[n-1] == '\n'; len(b.sample) < maxSample {
		b.sample = append(b.sample, p[:n]...)
	}
	return n, nil
}

// receive reports false if the timeout came first.
func (b *bursts) receive(timeout <-chan time.Time) bool {
	select {
	case b.chunk = <-b.chunks:
	case <-b.ctx.Done():
		b.chunk.err = b.ctx.Err()
	case <-timeout:
		return false
	}
	return true
}

// goLive fixes the format, if the sample shows one whose lines stand alone.
func (b *bursts) goLive() bool {
	if len(b.sample) >= maxSample {
		return false
	}
	var seen probe
	account, err := format.Read(b.ctx, bytes.NewReader(b.sample), "", b.options, &seen)
	// A line with no Chinese punctuation may be a table's header, or the start of markup.
	prose := seen.Format == "text" && b.options.Field == "" && (b.options.Format != "" || bytes.ContainsAny(b.sample, "。！？，"))
	// Nor may any line look hard-wrapped, since only more text could tell.
	for line := range bytes.Lines(b.sample) {
		last, size := utf8.DecodeLastRune(bytes.TrimSpace(line))
		prose = prose && (size == 0 || b.options.Unwrap == "never" || strings.ContainsRune("。！？!?…”」』", last))
	}
	records := (seen.Format == "jsonl" || seen.Format == "json") && bytes.HasSuffix(bytes.TrimSpace(b.sample), []byte("}"))
	if b.live = err == nil && account.Unwrapped == 0 && seen.Encoding == "utf-8" && (prose || records); b.live {
		b.options.Format, b.options.Encoding, b.options.Unwrap = "text", "utf-8", "never"
		if records {
			b.options.Format = "jsonl"
		}
	}
	return b.live
}

type probe struct{ format.Document }

func (p *probe) Begin(d format.Document) error { p.Document = d; return nil }
func (*probe) Text(format.Passage) error       { return nil }
func (*probe) End() error                      { return nil }
