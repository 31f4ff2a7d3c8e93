// Package web is `judou serve`: one embedded page, and under it a read-only JSON API that binds to the table of operations.
package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"judou/cmd/judou/op"
	"judou/internal/message"
	"judou/store"
)

const defaultAddress = "127.0.0.1:8417"

// Serve is the operation serve.
var Serve = &op.Op{
	Name: "serve", Define: servePageAndAPI,
	Summary: "Explore the store in a web browser",
	Help: `The page shows recall curves, cut text, words, concordances and commas. serve prints
its address, which holds a secret token, and runs until Ctrl-C. The page and its JSON
API only read, answer only this machine, and follow the store as it changes.`,
	Example: "judou serve\njudou serve --db corpus.db --addr 127.0.0.1:0",
}

func servePageAndAPI(p *op.Params) op.Run {
	address, token := defaultAddress, ""
	p.Add(&address, "addr", "listen on this loopback `ADDRESS`, or on this port; port 0 takes a free one")
	p.Add(&token, "token", "the `SECRET` that every request needs (default $JUDOU_TOKEN, then one that is kept for you)")
	return func(c *op.Call) error {
		listener, err := listen(address)
		if err != nil {
			return err
		}
		defer listener.Close()
		path := c.Store().Path
		if err := c.View(func(*store.Snapshot) error { return nil }); errors.Is(err, store.ErrNoStore) {
			c.Note("%s does not exist yet; the page will show it once `{op ingest}` makes it", path)
		} else if err != nil {
			return err
		}
		token = cmp.Or(token, os.Getenv("JUDOU_TOKEN"))
		if token == "" {
			if token, err = keptToken(); err != nil {
				c.Note("this address holds for one run, since its token cannot be kept: %v", err)
			}
		}
		if _, err := fmt.Fprintf(c.Out, "http://%s/%s/\n", listener.Addr(), url.PathEscape(token)); err != nil {
			return err
		}
		c.Note("serving %s at that address; Ctrl-C stops", path)
		defer op.LimitMemory(jobMemory)() // once for all requests, so that none undoes another's
		return serve(c.Ctx, listener, newServer(path, token))
	}
}

func listen(address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if !strings.Contains(address, ":") {
		host, port, err = "", address, nil
	}
	if _, notNumber := strconv.ParseUint(port, 10, 16); err != nil || notNumber != nil {
		return nil, message.BadRequest("{param addr} %s: give a port from 0 to 65535, or an address such as %s", address, defaultAddress)
	}
	if host == "" || strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	if !isLoopback(host) {
		return nil, message.BadRequest("{param addr} %s: judou does not encrypt, so it serves only this machine; use 127.0.0.1, and `ssh -L` from another", address)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	const windowsAddressInUse = syscall.Errno(10048)
	if errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, windowsAddressInUse) {
		return nil, message.Errorf("port %s is taken, perhaps by another `{op serve}`; name another with {param addr}, or take any free one with {param addr} 0", port)
	}
	return listener, err
}

// serve returns the context's error once the requests, which share that context, have ended.
func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler:           handler,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: stallLimit,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    maxHeaderBytes,
	}
	// With a heap of a few megabytes, the collector would run several times in each
	// query. This raises its goal and, being untouched, takes no memory itself.
	defer runtime.KeepAlive(make([]byte, 32<<20))
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		_ = server.Close() // a browser keeps connections that it never used
	}
	return ctx.Err()
}
