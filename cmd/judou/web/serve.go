// Package web is `judou serve`: one embedded page, and under it a JSON API that binds to the table of operations.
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
	Summary: "Build and explore the store in a web browser",
	Help: `In the page you can add text and lexicons, search, and study words and commas. serve
prints its address, which holds a secret token, and runs until Ctrl-C. The page and its
JSON API answer only this machine, and follow the store as it changes.`,
	Example: "judou serve --open\njudou serve --db corpus.db --addr 127.0.0.1:0",
}

func servePageAndAPI(p *op.Params) op.Run {
	address, token, open := defaultAddress, "", false
	p.Add(&address, "addr", "listen on this loopback `ADDRESS`, or on this port; port 0 takes a free one")
	p.Add(&token, "token", "the `SECRET` that every request needs (default $JUDOU_TOKEN, then one that is kept for you)")
	p.Add(&open, "open", "open the page in a browser; with no store here, use judou/judou.db in your home folder")
	return func(c *op.Call) (err error) {
		if address, err = loopbackAddress(address); err != nil {
			return err
		}
		if open {
			if err := useHomeStore(c); err != nil {
				return err
			}
		}
		s := newServer(c.Store().Path, chooseToken(c, token))
		var listener net.Listener
		var running string
		if open {
			listener, running, err = s.listenOrFind(c.Ctx, address, !p.Given("addr"))
		} else {
			listener, err = listen(address)
		}
		switch {
		case err != nil:
			return err
		case running != "":
			err = s.printAddress(c, running)
			c.Note("judou is serving %s at that address already", s.store.Path)
			s.openBrowser(c, running)
			return err
		}
		defer listener.Close()
		return s.runUntilStopped(c, listener, open)
	}
}

func chooseToken(c *op.Call, given string) string {
	if token := cmp.Or(given, os.Getenv("JUDOU_TOKEN")); token != "" {
		return token
	}
	token, err := keptToken()
	if err != nil {
		c.Note("this address holds for one run, since its token cannot be kept: %v", err)
	}
	return token
}

func (s *server) printAddress(c *op.Call, address string) error {
	_, err := fmt.Fprintf(c.Out, "http://%s/%s/\n", address, url.PathEscape(s.token))
	return err
}

func (s *server) runUntilStopped(c *op.Call, listener net.Listener, open bool) error {
	s.store.ClearDraft() // of a server that was killed in its first upload
	if err := c.View(func(*store.Snapshot) error { return nil }); errors.Is(err, store.ErrNoStore) {
		c.Note("%s does not exist yet; adding text in the page makes it", s.store.Path)
	} else if err != nil {
		return err
	}
	if err := s.printAddress(c, listener.Addr().String()); err != nil {
		return err
	}
	ctx, quit := context.WithCancel(c.Ctx)
	defer quit()
	if open {
		c.Note("serving %s at that address; to stop, close this window or press Quit in the page", s.store.Path)
		fmt.Fprintln(c.Err, "judou 将在浏览器中打开。如需退出，请关闭此窗口，或点击页面中的“退出”。") // a double click chooses no language
		s.quit = quit
		go s.openBrowser(c, listener.Addr().String())
	} else {
		c.Note("serving %s at that address; Ctrl-C stops", s.store.Path)
	}
	defer op.LimitMemory(jobMemory)() // once for all requests, so that none undoes another's
	context.AfterFunc(ctx, s.jobs.stop)
	err := serve(ctx, listener, s)
	s.jobs.stop()
	if ctx.Err() != nil {
		return c.Ctx.Err() // which is nil after Quit
	}
	return err
}

// loopbackAddress completes an address, and refuses one that another machine could reach.
func loopbackAddress(address string) (string, error) {
	host, port, err := net.SplitHostPort(address)
	if !strings.Contains(address, ":") {
		host, port, err = "", address, nil
	}
	if _, notNumber := strconv.ParseUint(port, 10, 16); err != nil || notNumber != nil {
		return "", message.BadRequest("{param addr} %s: give a port from 0 to 65535, or an address such as %s", address, defaultAddress)
	}
	if host == "" || strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	if !isLoopback(host) {
		return "", message.BadRequest("{param addr} %s: judou does not encrypt, so it serves only this machine; use 127.0.0.1, and `ssh -L` from another", address)
	}
	return net.JoinHostPort(host, port), nil
}

func listen(address string) (net.Listener, error) {
	_, port, _ := net.SplitHostPort(address)
	listener, err := net.Listen("tcp", address)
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
