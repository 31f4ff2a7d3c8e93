package web

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"judou/cmd/judou/output"
)

// An answer takes the rows that a command prints, and sends them.
type answer interface {
	io.Writer
	// finish is told how the command ended. It returns an error that is still to be reported.
	finish(*call, error) error
}

// send gives up on a client that stops reading, which would hold a snapshot and a lane.
func send(w http.ResponseWriter, data []byte) (int, error) {
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Now().Add(stallLimit)) // the write reports a closed connection
	return w.Write(data)
}

// A page gathers some lines of JSON Lines into one JSON object.
type page struct {
	w          http.ResponseWriter
	skip, left int
	rows       bytes.Buffer
	more       bool
}

// Write takes whole lines, which is how a table writes.
func (p *page) Write(lines []byte) (int, error) {
	for line := range bytes.Lines(lines) {
		switch {
		case p.skip > 0:
			p.skip--
		case p.left == 0:
			p.more = true
		case p.rows.Len() > maxPageBytes:
			return 0, tooCostly("the page is over %d MB; lower the limit", maxPageBytes>>20)
		default:
			p.left--
			p.rows.WriteByte(',')
			p.rows.Write(line[:len(line)-1])
		}
	}
	return len(lines), nil
}

func (p *page) finish(c *call, err error) error {
	if err != nil {
		return err
	}
	notes := []string{}
	for line := range strings.Lines(c.notes.String()) {
		notes = append(notes, strings.TrimSuffix(line, "\n"))
	}
	c.extra["notes"], c.extra["more"] = notes, p.more
	var head bytes.Buffer
	encoder := json.NewEncoder(&head)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(c.extra); err != nil {
		return err
	}
	head.Truncate(head.Len() - len("}\n"))
	head.WriteString(`,"rows":[`)
	p.rows.Next(len(","))
	p.rows.WriteString("]}\n")
	p.w.Header().Set("Content-Type", jsonType)
	p.w.Header().Set("Content-Length", strconv.Itoa(head.Len()+p.rows.Len()))
	if _, err := send(p.w, head.Bytes()); err == nil {
		_, _ = send(p.w, p.rows.Bytes()) // the client has left
	}
	return nil
}

// A file streams every row as a download.
type file struct {
	w       http.ResponseWriter
	name    string
	format  output.Format
	started bool
}

func (f *file) Write(rows []byte) (int, error) {
	if !f.started {
		types := map[output.Format]string{output.CSV: "text/csv", output.TSV: "text/tab-separated-values", output.JSONL: "application/jsonl"}
		f.w.Header().Set("Content-Type", types[f.format]+"; charset=utf-8")
		f.w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="judou-%s.%s"`, f.name, f.format))
		f.started = true
	}
	return send(f.w, rows)
}

func (f *file) finish(_ *call, err error) error {
	if err != nil && f.started {
		panic(http.ErrAbortHandler) // breaks the connection, so that a part never passes for the whole
	}
	if err == nil {
		_, _ = f.Write(nil) // JSON Lines with no row has had no write
	}
	return err
}
