// Package export writes documents back out as text: all of them, or as much as
// can be read of a damaged store.
package export

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"judou/index"
	"judou/internal/blob"
	"judou/internal/message"
	"judou/internal/parallel"
	"judou/internal/passage"
	"judou/internal/units"
	"judou/query/tagged"
	"judou/store"
)

// A Request asks for documents as UTF-8 text, as they were written.
type Request struct {
	In []string // patterns that select documents
	// Tokens writes segmented documents as word/tag, with their compounds in brackets.
	Tokens bool
	// Predicted is like Tokens, and also writes the words and tags that a model predicted.
	Predicted bool
	// Lost, if set, is told of each loss as it is met.
	Lost func(error)
}

// An Export goes on past damage. Ask [Export.Losses] at the end. It is not safe for concurrent use.
type Export struct {
	Documents []*store.Document

	snapshot *store.Snapshot
	request  Request
	losses   int
	buf      []byte

	words   *tagged.Words // of the segment that was read last
	segment int
}

// New selects the documents. The snapshot may come from [store.Store.Salvage].
func New(snapshot *store.Snapshot, req Request) (*Export, error) {
	if req.Predicted && snapshot.Layer(index.WordLayer) == nil {
		return nil, message.Errorf("{param predicted}: the store has no predicted words; run `{op tag}` first")
	}
	e := &Export{snapshot: snapshot, request: req}
	for _, flaw := range snapshot.Flaws() {
		e.lose(flaw)
	}
	all, err := snapshot.Documents()
	if err != nil {
		e.lose(fmt.Errorf("some documents, with their names: %w", err))
	}
	e.Documents, err = store.Match(all, req.In)
	return e, err
}

func (e *Export) lose(err error) {
	e.losses++
	if e.request.Lost != nil {
		e.request.Lost(err)
	}
}

// Losses returns an error if anything was found damaged so far.
func (e *Export) Losses() error {
	if e.losses == 0 {
		return nil
	}
	return errors.New("the store is damaged; what could still be read was written")
}

func isDamage(err error) bool {
	return errors.Is(err, blob.ErrDamaged) || errors.Is(err, parallel.ErrFault)
}

// Write writes one document. A damaged stretch becomes one line with U+FFFD.
func (e *Export) Write(ctx context.Context, w io.Writer, d *store.Document) error {
	if !d.Whole {
		e.lose(fmt.Errorf("parts of %s", d.Name))
	}
	for _, place := range d.Places {
		if err := ctx.Err(); err != nil {
			return err
		}
		err := parallel.Guard(func() error { return e.read(place) })
		if isDamage(err) {
			e.lose(fmt.Errorf("some of %s: %w", d.Name, err))
			e.rescue(place)
		} else if err != nil {
			return err
		}
		if _, err := w.Write(e.buf); err != nil {
			return err
		}
	}
	return nil
}

func (e *Export) read(place store.Place) (err error) {
	segment := e.snapshot.Segments()[place.Segment]
	var p passage.Passage
	switch {
	case e.request.Predicted:
		if err := e.openWords(place.Segment); err != nil {
			return err
		}
		p, err = segment.PassageOfWords(place.Part, e.words.Words)
	case e.request.Tokens:
		p, err = segment.Passage(place.Part)
	default:
		e.buf, err = segment.AppendWritten(e.buf[:0], place.Start, place.End)
		return err
	}
	e.buf = appendTokens(e.buf[:0], p)
	return err
}

func (e *Export) openWords(segment int) (err error) {
	if e.words == nil || e.segment != segment {
		e.segment = segment
		e.words, err = tagged.Open(e.snapshot, segment)
	}
	return err
}

// rescue reads a place in small steps, so that a bad block loses only itself.
// Where only the written forms are lost, it gives the folded text.
func (e *Export) rescue(place store.Place) {
	const step, gap = 256, "\n\uFFFD\n"
	segment := e.snapshot.Segments()[place.Segment]
	e.buf = e.buf[:0]
	for from, to := place.Start, 0; from < place.End; from = to {
		to = min(place.End, from+step)
		err := parallel.Guard(func() error {
			text, err := segment.Text(from, to)
			if err != nil {
				return err
			}
			if units.IsTrail(text[0]) { // its first half was lost
				text, from = text[1:], from+1
			}
			if last := len(text) - 1; last >= 0 && units.IsSurrogate(text[last]) && !units.IsTrail(text[last]) {
				text, to = text[:last], to-1
			}
			if written, err := segment.AppendWritten(e.buf, from, to); err == nil {
				e.buf = written
			} else {
				e.buf = units.AppendUTF8(e.buf, text)
			}
			return nil
		})
		if err != nil && !bytes.HasSuffix(e.buf, []byte(gap)) {
			e.buf = append(e.buf, gap...)
		}
	}
}

func appendTokens(dst []byte, p passage.Passage) []byte {
	done, open := 0, passage.Span{}
	for _, token := range p.Tokens {
		between := bytes.Trim(p.Text[done:token.Start], " ")
		if done > 0 && len(between) > 0 && between[0] != '\n' {
			dst = append(dst, "  "...)
		}
		dst = append(dst, between...)
		if len(dst) > 0 && dst[len(dst)-1] != '\n' {
			dst = append(dst, "  "...)
		}
		for ; len(p.Entities) > 0 && p.Entities[0].Start <= token.Start; p.Entities = p.Entities[1:] {
			if open.End == 0 && p.Entities[0].Start == token.Start { // brackets do not nest
				dst, open = append(dst, '['), p.Entities[0]
			}
		}
		dst, done = append(dst, p.Text[token.Start:token.End]...), token.End
		if token.Tag != "" {
			dst = append(append(dst, '/'), token.Tag...)
		}
		if open.End > 0 && token.End >= open.End {
			dst, open = append(append(dst, ']'), open.Tag...), passage.Span{}
		}
	}
	return append(dst, p.Text[done:]...)
}
