package web

import (
	"net/http"
	"testing"
	"time"
)

// LimitUploads lowers a server's limits on uploads.
func LimitUploads(h http.Handler, bytes int64, files int, stall time.Duration) {
	s := h.(*server)
	s.uploadBytes, s.uploadFiles, s.stall = bytes, files, stall
}

// StopJobs ends a server's job, as its command does at its end.
func StopJobs(h http.Handler) { h.(*server).jobs.stop() }

// CatchBrowser returns the addresses that a browser is asked to open during a test.
func CatchBrowser(t *testing.T) <-chan string {
	opened, before := make(chan string, 10), openURL
	openURL = func(address string) error {
		opened <- address
		return nil
	}
	t.Cleanup(func() { openURL = before })
	return opened
}
