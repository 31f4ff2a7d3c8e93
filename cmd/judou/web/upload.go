package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"time"

	"judou/ingest"
	"judou/internal/message"
	"judou/testdata"
)

// A requestBody is that of an upload. Its reads count as progress, and fail
// once the job is cancelled, the client stalls or the size is passed.
type requestBody struct {
	ctx     context.Context
	request *http.Request
	control *http.ResponseController
	job     *job
	*limits
	read  int64
	close func() bool
}

func (s *server) openBody(ctx context.Context, w http.ResponseWriter, r *http.Request, j *job) *requestBody {
	b := &requestBody{ctx: ctx, request: r, control: http.NewResponseController(w), job: j, limits: s.limits}
	b.close = context.AfterFunc(ctx, func() { _ = b.control.SetReadDeadline(time.Now()) }) // only a closed connection refuses
	return b
}

func (b *requestBody) Read(p []byte) (int, error) {
	_ = b.control.SetReadDeadline(time.Now().Add(b.stall)) // the read reports a closed connection
	if err := b.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := b.request.Body.Read(p)
	b.read += int64(n)
	b.job.Progress("receiving", b.read, max(0, b.request.ContentLength))
	switch {
	case b.read > b.uploadBytes:
		return 0, b.tooLarge()
	case err == nil || err == io.EOF:
		return n, err
	}
	return n, brokenUpload()
}

func (b *requestBody) tooLarge() error {
	return refuse(http.StatusRequestEntityTooLarge, "too_large", "one upload takes at most %d MB and %d files; add them in several parts", b.uploadBytes>>20, b.uploadFiles)
}

func brokenUpload() error {
	return refuse(http.StatusBadRequest, "broken_upload", "the files did not arrive whole, and nothing was changed")
}

// receiveFiles reads multipart/form-data. Each part's name is its file's, percent-encoded,
// since browsers change the quotes in a part's filename and Go drops its folders.
func receiveFiles(upload *ingest.Upload, body *requestBody) error {
	kind, options, _ := mime.ParseMediaType(body.request.Header.Get("Content-Type"))
	if kind != "multipart/form-data" || options["boundary"] == "" {
		return message.BadRequest("send the files as multipart/form-data, each in a part that has its name")
	}
	if body.request.ContentLength > body.uploadBytes {
		return body.tooLarge()
	}
	// The reader would take an end within a part's header for the end of the form. So there is no end but the last boundary.
	parts := multipart.NewReader(io.MultiReader(body, strings.NewReader("\r\n"), failingReader{brokenUpload()}), options["boundary"])
	for files := 0; ; files++ {
		part, err := parts.NextRawPart()
		if err == io.EOF { //nolint:errorlint // a wrapped one is no end
			return nil
		} else if refusal, ok := errors.AsType[*failure](err); ok {
			return refusal
		} else if err != nil {
			return brokenUpload()
		} else if files == body.uploadFiles {
			return body.tooLarge()
		}
		name, err := url.PathUnescape(part.FormName())
		if err != nil {
			return message.BadRequest("%q: in a part's name, write a percent sign as %%25", part.FormName())
		}
		if err := upload.Add(name, part); err != nil {
			return err
		}
	}
}

type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }

func addSample(upload *ingest.Upload, _ *requestBody) error {
	return fs.WalkDir(testdata.Sample, "sample", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := testdata.Sample.ReadFile(name)
		return cmp.Or(err, upload.Add(name, bytes.NewReader(text)))
	})
}
