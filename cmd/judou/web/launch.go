package web

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/cli/browser"

	"judou/cmd/judou/op"
	"judou/internal/message"
)

// This file is `serve --open`, which a double click runs. A browser's command line is seen by every
// user of the machine, and anyone may be listening on the usual port. So neither gets the token:
// the browser gets a ticket, and a running server has to prove that it knows the token.

const (
	ticketPath = "/open/"
	proofPath  = "/proof/"
	ticketLife = 2 * time.Minute
	sparePorts = 10
)

// openURL is replaced by tests, which have no desktop.
var openURL = browser.OpenURL

// useHomeStore names the store in the user's home, unless another is named or lies in the working folder.
// That of a double click is wherever the archive was unpacked, and the next release has another.
func useHomeStore(c *op.Call) error {
	if _, err := os.Stat(c.Store().Path); c.DB != "" || os.Getenv("JUDOU_DB") != "" || !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return err
	}
	c.DB = filepath.Join(home, "judou", "judou.db")
	return os.MkdirAll(filepath.Dir(c.DB), 0o700)
}

func absolute(path string) string {
	path, _ = filepath.Abs(path) // it fails only if the working folder is gone, and then so does the store
	return path
}

// listenOrFind listens at the address or, if it may, on one of the next ports. If it
// first meets a server of the same store, it returns that one's address and no listener.
func (s *server) listenOrFind(ctx context.Context, address string, mayMove bool) (_ net.Listener, running string, err error) {
	host, port, _ := net.SplitHostPort(address)
	first, _ := strconv.Atoi(port)
	for i := range sparePorts {
		address = net.JoinHostPort(host, strconv.Itoa(first+i))
		listener, err := listen(address)
		if err == nil {
			return listener, "", nil
		} else if s.isRunningAt(ctx, address) {
			return nil, address, nil
		} else if !mayMove {
			return nil, "", err
		}
	}
	listener, err := listen(net.JoinHostPort(host, "0"))
	return listener, "", err
}

// sign vouches for a text, to whoever has the same token. The address keeps another listener from passing it on.
func (s *server) sign(purpose, address, text string) string {
	mac := hmac.New(sha256.New, []byte(s.token))
	fmt.Fprintf(mac, "%q %q %q %q", purpose, address, absolute(s.store.Path), text)
	return hex.EncodeToString(mac.Sum(nil))
}

func (s *server) isRunningAt(ctx context.Context, address string) bool {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	challenge := rand.Text()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+proofPath+challenge, nil)
	if err != nil {
		return false
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request) // with no proxy, and no redirect
	if err != nil {
		return false
	}
	defer response.Body.Close()
	proof, _ := io.ReadAll(io.LimitReader(response.Body, 100)) // a part is no proof
	return hmac.Equal(proof, []byte(s.sign(proofPath, address, challenge)))
}

// openBrowser opens the page of the server at an address. It may return only when the browser is closed.
func (s *server) openBrowser(c *op.Call, address string) {
	ticket := strconv.FormatInt(time.Now().Add(ticketLife).UnixNano(), 10)
	if err := openURL("http://" + address + ticketPath + ticket + "/" + s.sign(ticketPath, address, ticket)); err != nil {
		c.Note("no browser could be opened (%v); open that address in one yourself", err)
	}
}

// serveLaunch answers the two requests that have no token. It reports false for any other.
func (s *server) serveLaunch(w http.ResponseWriter, r *http.Request) bool {
	if r.Method != http.MethodGet || checkSource(r) != nil {
		return false
	}
	address := fmt.Sprint(r.Context().Value(http.LocalAddrContextKey))
	if challenge, ok := strings.CutPrefix(r.URL.Path, proofPath); ok {
		_, _ = io.WriteString(w, s.sign(proofPath, address, challenge)) // the client has left
		return true
	}
	rest, ok := strings.CutPrefix(r.URL.Path, ticketPath)
	ticket, signature, _ := strings.Cut(rest, "/")
	expiry, _ := strconv.ParseInt(ticket, 10, 64)
	if !ok || !hmac.Equal([]byte(signature), []byte(s.sign(ticketPath, address, ticket))) || time.Now().UnixNano() > expiry {
		return false
	}
	if _, used := s.usedTickets.LoadOrStore(ticket, true); used {
		return false
	}
	http.Redirect(w, r, "/"+url.PathEscape(s.token)+"/", http.StatusSeeOther)
	return true
}

// serveQuit ends a server that may have no window to close.
func (s *server) serveQuit(w http.ResponseWriter, r *http.Request) error {
	if err := checkMethod(w, r, http.MethodPost); err != nil {
		return err
	}
	if s.quit == nil {
		return message.BadRequest("this judou was started in a terminal; press Ctrl-C there to end it")
	}
	writeJSON(w, http.StatusOK, struct{}{})
	s.quit()
	return nil
}
