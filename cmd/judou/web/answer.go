package web

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"

	"judou/cmd/judou/op"
	"judou/cmd/judou/output"
)

// An answer takes the rows of an operation, and sends them.
type answer interface {
	io.Writer
	// finish is told how it ended. It returns an error that is still to be reported.
	finish(*op.Call, error) error
}

// send gives up on a client that stops reading, which would hold a snapshot and a lane.
func send(w http.ResponseWriter, data []byte) (int, error) {
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Now().Add(stallLimit)) // the write reports a closed connection
	return w.Write(data)
}

// A page keeps a table's JSON array, and sends it as the field rows of the answer.
type page struct {
	w    http.ResponseWriter
	rows bytes.Buffer
}

func (p *page) Write(rows []byte) (int, error) {
	if p.rows.Len() > maxPageBytes {
		return 0, tooCostly("the page is over %d MB; lower the limit", maxPageBytes>>20)
	}
	return p.rows.Write(rows)
}

func (p *page) finish(c *op.Call, err error) error {
	if err != nil {
		return err
	}
	// encoding/json would scan the rows once more, which can take as long as the query.
	c.Fields["more"] = c.Page.More
	head := bytes.NewBufferString("{")
	for _, name := range slices.Sorted(maps.Keys(c.Fields)) {
		value, err := json.Marshal(c.Fields[name])
		if err != nil {
			return err
		}
		fmt.Fprintf(head, "%q:%s,", name, value)
	}
	head.WriteString(`"rows":`)
	p.rows.WriteString("}\n")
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
		const utf8 = "; charset=utf-8"
		types := map[output.Format]string{
			output.CSV: "text/csv" + utf8, output.TSV: "text/tab-separated-values" + utf8, output.JSONL: "application/jsonl" + utf8, output.XLSX: output.XLSXType,
		}
		f.w.Header().Set("Content-Type", types[f.format])
		f.w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="judou-%s.%s"`, f.name, f.format))
		f.started = true
	}
	return send(f.w, rows)
}

func (f *file) finish(_ *op.Call, err error) error {
	if err != nil && f.started {
		panic(http.ErrAbortHandler) // breaks the connection, so that a part never passes for the whole
	}
	if err == nil {
		_, _ = f.Write(nil) // JSON Lines with no row has had no write
	}
	return err
}
