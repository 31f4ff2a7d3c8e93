package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"judou/cmd/judou/op"
	"judou/cmd/judou/output"
	"judou/internal/message"
	"judou/store"
)

// endpoints returns the served operations of the table, and those that only the page needs.
func endpoints() map[string]*op.Op {
	served := map[string]*op.Op{}
	for _, o := range slices.Concat(op.All(), pageOps) {
		if o.HTTP != op.NotServed {
			served[o.Endpoint()] = o
		}
	}
	return served
}

func (s *server) serveEndpoint(w http.ResponseWriter, r *http.Request, words message.Wording, name string) error {
	o := s.endpoints[name]
	if o == nil {
		names := append(slices.Sorted(maps.Keys(s.endpoints)), "version")
		return refuse(http.StatusNotFound, "not_found", "there is no /api/%s; there are %s", name, strings.Join(names, ", "))
	}
	body, err := readBody(w, r, o)
	if err != nil {
		return err
	}
	request := o.NewRequest()
	values, err := parseQuery(r.URL.RawQuery, name, append(parameters(request), "format", "limit", "offset"))
	if err != nil {
		return err
	}
	c := op.NewCall(r.Context(), body, nil, io.Discard, words)
	if err := cmp.Or(choosePage(c, o, values), setParameters(request, values)); err != nil {
		return err
	}

	notes := []string{}
	c.DB, c.Memory, c.Fields = s.store.Path, jobMemory, map[string]any{"notes": &notes}
	c.Terse = values.Get("lang") != "" // the page asks
	if values.Get("lang") == "zh" && (c.Format == output.CSV || c.Format == output.XLSX) {
		c.Heading = chineseHeading
	}
	c.Notify = func(note error) { notes = append(notes, c.Word(note)) }
	var rows answer = &page{w: w}
	in, timeLimit := o.HTTP, s.pageTime
	if c.Page == nil {
		rows, timeLimit = &file{w: w, name: strings.ReplaceAll(name, "/", "-"), format: c.Format}, s.fileTime
		if in == op.Quick || in == op.Instant {
			in = download
		}
	}
	err = s.run(r.Context(), in, timeLimit, func(ctx context.Context) error {
		c.Ctx, c.Out = ctx, rows
		if in == op.OnText {
			return request.Run(c)
		}
		return s.store.View(ctx, func(snapshot *store.Snapshot) error {
			version := snapshot.Version()
			w.Header().Set("Judou-Version", version)
			c.Snapshot, c.Fields["version"] = snapshot, version
			return request.Run(c)
		})
	})
	return rows.finish(c, err)
}

func readBody(w http.ResponseWriter, r *http.Request, o *op.Op) (io.Reader, error) {
	if o.HTTP != op.OnText {
		if r.ContentLength != 0 && r.Method == http.MethodGet { // the server sees a client leave only after its body
			return nil, message.BadRequest("a GET has no body; put the parameters in the address")
		}
		return http.NoBody, checkMethod(w, r, http.MethodGet)
	}
	if err := checkMethod(w, r, http.MethodPost); err != nil {
		return nil, err
	}
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(stallLimit)) // only a closed connection refuses
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, refuse(http.StatusRequestEntityTooLarge, "too_large", "the text is over %d KB; use the command line for more", maxBodyBytes>>10)
	} else if err != nil {
		return nil, message.BadRequest("the text did not arrive whole: %v", err)
	}
	_ = control.SetReadDeadline(time.Time{})
	return bytes.NewReader(body), nil
}

// parameters returns the names that a request may set. None names a file.
func parameters(request *op.Request) (names []string) {
	for _, p := range request.List {
		if p.Served() {
			names = append(names, p.Name)
		}
	}
	return names
}

// parseQuery refuses a parameter that is neither lang nor among the known ones.
func parseQuery(raw, endpoint string, known []string) (url.Values, error) {
	values, err := url.ParseQuery(raw)
	if err != nil {
		return nil, message.BadRequest("%v", err)
	}
	known = slices.Compact(slices.Sorted(slices.Values(append(known, "lang"))))
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(known, name) {
			return nil, message.BadRequest("%s has no parameter %q; it has %s", endpoint, name, strings.Join(known, ", "))
		}
		if !utf8.ValidString(strings.Join(values[name], " ")) {
			return nil, message.BadRequest("%s is not UTF-8", name)
		}
	}
	return values, nil
}

func setParameters(request *op.Request, values url.Values) error {
	for _, p := range request.List {
		given := values[p.Name]
		switch {
		case !p.Served():
			continue
		case p.Positional && p.Required && len(given) == 0:
			return message.BadRequest("%s needs the parameter %s", request.Endpoint(), p.Name)
		case p.Positional && len(given) > 1 && !p.Repeats():
			return message.BadRequest("%s takes one %s", request.Endpoint(), p.Name)
		case p.Positional && len(given) > maxPatterns:
			return message.BadRequest("a request takes %s at most %d times", message.Param(p.Name), maxPatterns)
		}
		for _, value := range given {
			if err := p.Set(cmp.Or(value, p.Bare)); err != nil {
				return err
			}
		}
		if p.Name == "sample" && p.Value.Int() > maxRows {
			return message.BadRequest("a request takes a sample of at most %d", maxRows)
		}
	}
	return nil
}

// choosePage reads format, limit and offset. It leaves the call's Page nil for a download.
func choosePage(c *op.Call, o *op.Op, values url.Values) error {
	page := output.Page{}
	for name, number := range map[string]*int64{"limit": &page.Rows, "offset": &page.Offset} {
		n, err := strconv.ParseUint(values.Get(name), 10, 30)
		if values.Has(name) && err != nil {
			return message.BadRequest("%s=%s: use a whole number, from 0", name, values.Get(name))
		}
		*number = int64(n)
	}
	c.Format = cmp.Or(output.Format(strings.ToLower(values.Get("format"))), output.JSON)
	switch c.Format {
	case output.CSV, output.TSV, output.JSONL, output.XLSX:
		if page.Offset > 0 {
			return message.BadRequest("a file has no offset; it starts with the first row")
		}
		c.Limit = int(page.Rows)
	case output.JSON:
		if !values.Has("limit") && o.Whole {
			page.Rows = maxRows
		} else if !values.Has("limit") {
			page.Rows = defaultRows
		}
		if page.Rows == 0 || page.Offset+page.Rows > maxRows {
			return message.BadRequest("pages reach the first %d rows; format=jsonl, csv, tsv or xlsx gives them all", maxRows)
		}
		c.Page, c.Limit = &page, int(page.Offset+page.Rows+1) // one more shows whether there is another page
	default:
		return message.BadRequest("format=%s: use json, jsonl, csv, tsv or xlsx", c.Format)
	}
	return nil
}
