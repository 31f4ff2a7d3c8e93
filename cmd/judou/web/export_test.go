package web

import (
	"net/http"
	"strings"
	"time"

	"judou/cmd/judou/op"
)

// Token is that of every NewHandler.
const Token = "secret"

// NewHandler returns the server of a store.
func NewHandler(storePath string) http.Handler { return newServer(storePath, Token) }

// Limit lowers a server's limits; 0 leaves one as it is.
func Limit(h http.Handler, pageTime time.Duration, heapBytes uint64) {
	if pageTime > 0 {
		h.(*server).pageTime = pageTime
	}
	if heapBytes > 0 {
		h.(*server).heapBytes = heapBytes
	}
}

// Working returns how many requests hold a turn.
func Working(h http.Handler) (n int) {
	for _, slots := range h.(*server).slots {
		n += len(slots)
	}
	return n
}

// HoldTurns makes quick questions wait, until release is called.
func HoldTurns(h http.Handler) (release func()) {
	slots := h.(*server).slots[op.Quick]
	for range cap(slots) {
		slots <- struct{}{}
	}
	return func() {
		for range cap(slots) {
			<-slots
		}
	}
}

// Endpoints returns the parameters of each endpoint.
func Endpoints() map[string]string {
	names := map[string]string{}
	for name, o := range endpoints() {
		names[name] = strings.Join(parameters(o.NewRequest()), " ")
	}
	return names
}
