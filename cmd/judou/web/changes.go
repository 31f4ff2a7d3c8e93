package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"runtime/debug"
	"slices"
	"strconv"

	"judou/cmd/judou/op"
	"judou/cmd/judou/output"
	"judou/ingest"
	"judou/ingest/format"
	"judou/internal/message"
)

// changingCommands are the commands that run as jobs just as they are, since they need no file.
var changingCommands = []string{"compact", "tag", "comma annotate", "lexicon derive", "lexicon remove"}

// A filler puts a request's files into its upload.
type filler func(*ingest.Upload, *requestBody) error

// changeAt returns the operation of an endpoint that changes the store, or nil, and what fills the upload if it reads one.
func changeAt(name string, upload *ingest.Upload) (*op.Op, filler) {
	switch name {
	case "ingest":
		return op.IngestUpload(upload), receiveFiles
	case "ingest/sample":
		return op.IngestUpload(upload), addSample
	case "lexicon/add":
		return op.AddUploadedLexicon(upload), receiveFiles
	case "remove":
		return op.RemoveAndCompact, nil
	}
	for _, o := range op.All() {
		if o.Endpoint() == name && slices.Contains(changingCommands, o.Name) {
			return o, nil
		}
	}
	return nil, nil
}

// serveChange starts a job, and answers once its files have arrived.
func (s *server) serveChange(w http.ResponseWriter, r *http.Request, words message.Wording, name string) error {
	upload := new(ingest.Upload)
	o, fill := changeAt(name, upload)
	request := o.NewRequest()
	values, err := parseQuery(r.URL.RawQuery, name, parameters(request))
	if err := cmp.Or(checkMethod(w, r, http.MethodPost), err, setParameters(request, values)); err != nil {
		return err
	}
	ctx, j, err := s.jobs.start(r.Context(), name)
	if err != nil {
		return err
	}
	if fill != nil {
		body := s.openBody(ctx, w, r, j)
		err = fill(upload, body)
		body.close()
	}
	if err != nil {
		upload.Close()
		err = cmp.Or(ctx.Err(), err)
		j.end(err)
		if errors.Is(err, context.Canceled) {
			return refuse(http.StatusConflict, "cancelled", "the upload was cancelled, and nothing was changed")
		}
		return err
	}
	j.Progress("", 0, 0)
	go func() {
		c := op.NewCall(ctx, nil, &j.rows, j, words)
		c.DB, c.Format, c.Notify, c.Fields = s.store.Path, output.JSON, j.note, map[string]any{}
		err := request.Run(c)
		upload.Close()
		j.skipped, _ = c.Fields["skipped"].([]format.Problem)
		j.end(err)
		debug.FreeOSMemory() // an idle server never collects
	}()
	writeJSON(w, http.StatusAccepted, map[string]any{"job": j.report(words)})
	return nil
}

// serveJob answers with the latest job. With the parameter wait, it does so once that has ended.
func (s *server) serveJob(w http.ResponseWriter, r *http.Request, words message.Wording) error {
	values, err := parseQuery(r.URL.RawQuery, "job", []string{"wait"})
	if err := cmp.Or(checkMethod(w, r, http.MethodGet), err); err != nil {
		return err
	}
	j := s.jobs.latest()
	if j != nil && values.Has("wait") && values.Get("wait") != "false" {
		return answerAtEnd(w, r, words, j)
	}
	writeJSON(w, http.StatusOK, map[string]any{"job": j.report(words)})
	return nil
}

// serveCancel takes a job's id, so that a late click cannot cancel the next one.
func (s *server) serveCancel(w http.ResponseWriter, r *http.Request, words message.Wording) error {
	values, err := parseQuery(r.URL.RawQuery, "job/cancel", []string{"id"})
	if err := cmp.Or(checkMethod(w, r, http.MethodPost), err); err != nil {
		return err
	}
	j := s.jobs.latest()
	if j == nil || strconv.FormatInt(j.id, 10) != values.Get("id") {
		return refuse(http.StatusNotFound, "not_found", "the latest job does not have the id %q", values.Get("id"))
	}
	j.cancel()
	return answerAtEnd(w, r, words, j)
}

func answerAtEnd(w http.ResponseWriter, r *http.Request, words message.Wording, j *job) error {
	select {
	case <-j.ended:
		writeJSON(w, http.StatusOK, map[string]any{"job": j.report(words)})
		return nil
	case <-r.Context().Done():
		return r.Context().Err()
	}
}
