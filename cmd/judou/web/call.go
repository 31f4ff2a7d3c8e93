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

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/internal/message"
	"judou/store"
)

// A call is one request to an endpoint, and the console that its command prints to.
type call struct {
	console.Console
	cmd   *cobra.Command
	args  []string
	notes bytes.Buffer
	extra map[string]any // the answer's fields beside its rows

	file          output.Format // if the rows are to be downloaded
	offset, limit int
}

func (s *server) serveEndpoint(w http.ResponseWriter, r *http.Request, name string) error {
	e, known := s.endpoints[name]
	if !known {
		names := append(slices.Sorted(maps.Keys(s.endpoints)), "version")
		return refuse(http.StatusNotFound, "not_found", "there is no /api/%s; there are %s", name, strings.Join(names, ", "))
	}
	c := &call{extra: map[string]any{}}
	if err := c.readBody(w, r, e); err != nil {
		return err
	}
	if err := c.parse(r.URL.RawQuery, name, e); err != nil {
		return err
	}

	var rows answer = &page{w: w, skip: c.offset, left: c.limit}
	in, timeLimit := e.lane, s.pageTime
	if c.file != "" {
		rows, timeLimit = &file{w: w, name: strings.ReplaceAll(name, "/", "-"), format: c.file}, s.fileTime
		if in == quick || in == instant {
			in = download
		}
	}
	c.DB, c.Out, c.Err = s.store.Path, rows, &c.notes
	err := s.run(r.Context(), in, timeLimit, func(ctx context.Context) error {
		if in == onText {
			return c.run(ctx)
		}
		return s.store.View(ctx, func(snapshot *store.Snapshot) error {
			version := snapshot.Version()
			c.extra["version"] = version
			w.Header().Set("Judou-Version", version)
			c.Snapshot = snapshot
			return c.run(ctx)
		})
	})
	return rows.finish(c, err)
}

func (c *call) run(ctx context.Context) error {
	c.cmd.SetContext(ctx)
	if c.cmd.PreRunE != nil {
		if err := c.cmd.PreRunE(c.cmd, c.args); err != nil {
			return err
		}
	}
	return c.cmd.RunE(c.cmd, c.args)
}

func (c *call) readBody(w http.ResponseWriter, r *http.Request, e endpoint) error {
	if e.lane != onText {
		if r.ContentLength != 0 && r.Method == http.MethodGet { // the server sees a client leave only after its body
			return message.BadRequest("a GET has no body; put the parameters in the address")
		}
		return checkMethod(w, r, http.MethodGet)
	}
	if err := checkMethod(w, r, http.MethodPost); err != nil {
		return err
	}
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(stallLimit)) // only a closed connection refuses
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return refuse(http.StatusRequestEntityTooLarge, "too_large", "the text is over %d KB; use the command line for more", maxBodyBytes>>10)
	} else if err != nil {
		return message.BadRequest("the text did not arrive whole: %v", err)
	}
	_ = control.SetReadDeadline(time.Time{})
	c.In = bytes.NewReader(body)
	return nil
}

// parseQuery refuses a parameter that is not among the known ones.
func parseQuery(raw, endpoint string, known []string) (url.Values, error) {
	values, err := url.ParseQuery(raw)
	if err != nil {
		return nil, message.BadRequest("%v", err)
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(known, name) {
			return nil, message.BadRequest("%s has no parameter %q; it has %s", endpoint, name, strings.Join(slices.Sorted(slices.Values(known)), ", "))
		}
		if !utf8.ValidString(strings.Join(values[name], " ")) {
			return nil, message.BadRequest("%s is not UTF-8", name)
		}
	}
	return values, nil
}

// parse makes the command, and sets its flags.
func (c *call) parse(rawQuery, name string, e endpoint) error {
	values, err := parseQuery(rawQuery, name, strings.Fields(e.parameters+" format limit offset"))
	if err != nil {
		return err
	}
	c.cmd, c.args = e.command(c), values["pattern"]
	flags := c.cmd.Flags()
	c.AddFlags(flags)
	if err := c.choosePage(values); err != nil {
		return err
	}
	if flags.Lookup("memory") != nil {
		values.Set("memory", strconv.Itoa(jobMemory))
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		flag := flags.Lookup(name)
		for i := 0; flag != nil && i < len(values[name]); i++ {
			if err := flags.Set(name, cmp.Or(values[name][i], flag.NoOptDefVal)); err != nil {
				return message.BadRequest("%v", err)
			}
		}
	}
	if sample, _ := flags.GetInt("sample"); sample > maxRows || len(c.args) > maxPatterns { // 0 if there is no such flag
		return message.BadRequest("a request takes at most %d patterns, and a sample of at most %d", maxPatterns, maxRows)
	}
	if len(c.args) == 0 && strings.Contains(e.parameters, "pattern") {
		return message.BadRequest("%s needs the parameter pattern", name)
	}
	if err := cmp.Or(c.cmd.ValidateFlagGroups(), c.cmd.ValidateArgs(c.args)); err != nil {
		return message.BadRequest("%v", err)
	}
	return nil
}

// choosePage reads format, limit and offset, and leaves those that the command needs in their place.
func (c *call) choosePage(values url.Values) error {
	c.limit = defaultRows
	if c.cmd.Annotations[wholeAnswer] != "" {
		c.limit = maxRows
	}
	for name, number := range map[string]*int{"limit": &c.limit, "offset": &c.offset} {
		if !values.Has(name) {
			continue
		}
		n, err := strconv.ParseUint(values.Get(name), 10, 30)
		if *number = int(n); err != nil {
			return message.BadRequest("%s=%s: use a whole number, from 0", name, values.Get(name))
		}
	}
	switch format := output.Format(strings.ToLower(values.Get("format"))); format {
	case output.CSV, output.TSV, output.JSONL:
		if c.file = format; c.offset > 0 {
			return message.BadRequest("a file has no offset; it starts with the first row")
		}
		values.Set("format", string(format))
	case "", "json":
		if c.limit == 0 || c.offset+c.limit > maxRows {
			return message.BadRequest("pages reach the first %d rows; format=jsonl, csv or tsv gives them all", maxRows)
		}
		values.Set("format", string(output.JSONL))
		values.Set("limit", strconv.Itoa(c.offset+c.limit+1)) // one more shows whether there is another page
	default:
		return message.BadRequest("format=%s: use json, jsonl, csv or tsv", format)
	}
	return nil
}
