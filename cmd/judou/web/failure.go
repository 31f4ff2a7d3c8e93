package web

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"

	"judou/ingest"
	"judou/internal/message"
	"judou/store"
)

// A failure is an error with the status and the code that the API gives it.
type failure struct {
	status int
	code   string
	cause  error
}

func (f *failure) Error() string { return f.cause.Error() }
func (f *failure) Unwrap() error { return f.cause }

func refuse(status int, code, format string, args ...any) *failure {
	return &failure{status, code, message.Errorf(format, args...)}
}

func failureOf(err error) *failure {
	if f, ok := errors.AsType[*failure](err); ok {
		return f
	}
	status, code := http.StatusUnprocessableEntity, "unanswerable"
	switch _, ofFile := errors.AsType[*fs.PathError](err); {
	case errors.Is(err, store.ErrNoStore):
		status, code = http.StatusNotFound, "no_store"
	case errors.Is(err, store.ErrNoLexicon):
		status, code = http.StatusNotFound, "no_lexicon"
	case errors.Is(err, store.ErrNoMatch):
		status, code = http.StatusNotFound, "no_documents"
	case errors.Is(err, ingest.ErrNameTaken):
		status, code = http.StatusConflict, "name_taken"
	case errors.Is(err, context.Canceled): // only a server that stops has anyone left to tell
		return refuse(http.StatusServiceUnavailable, "stopped", "judou serve has stopped")
	case message.IsBadRequest(err):
		status, code = http.StatusBadRequest, "wrong_request"
	case ofFile, errors.Is(err, store.ErrDamaged), errors.Is(err, store.ErrNotAStore), errors.Is(err, store.ErrNewer):
		status, code = http.StatusInternalServerError, "store"
	}
	return &failure{status, code, err}
}

func writeFailure(w http.ResponseWriter, words message.Wording, err error) {
	f := failureOf(err)
	writeJSON(w, f.status, map[string]string{"code": f.code, "error": words.Of(f.cause)})
}

const jsonType = "application/json; charset=utf-8"

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", jsonType)
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // the client has left
}
