package web

import (
	"embed"
	"io/fs"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"strings"
	"sync"

	"judou/cmd/judou/op"
	"judou/internal/message"
	"judou/store"
)

//go:embed page
var pageFiles embed.FS

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

type server struct {
	store     *store.Store
	token     string
	endpoints map[string]*op.Op
	*limits
	jobs        jobs
	usedTickets sync.Map
	quit        func() // nil unless the page may end the server
}

func newServer(storePath, token string) *server {
	return &server{store: &store.Store{Path: storePath}, token: token, endpoints: endpoints(), limits: newLimits()}
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")

	if s.serveLaunch(w, r) {
		return
	}
	words, wrongLanguage := wordingFor(r.URL.Query().Get("lang"))
	path, err := authorize(w, r, s.token)
	if err == nil {
		r = r.Clone(r.Context())
		r.URL.Path = path
		err = checkSource(r)
	}
	if err == nil {
		switch name, isAPI := strings.CutPrefix(r.URL.Path, "/api/"); {
		case !isAPI:
			err = servePage(w, r)
		case wrongLanguage != nil:
			err = wrongLanguage
		default:
			err = s.serveAPI(w, r, words, name)
		}
	}
	if err != nil {
		writeFailure(w, words, err)
	}
}

func (s *server) serveAPI(w http.ResponseWriter, r *http.Request, words message.Wording, name string) error {
	switch name {
	case "version":
		return s.serveVersion(w, r)
	case "setup":
		return s.serveSetup(w, r)
	case "job":
		return s.serveJob(w, r, words)
	case "job/cancel":
		return s.serveCancel(w, r, words)
	case "quit":
		return s.serveQuit(w, r)
	}
	if s.endpoints[name] == nil {
		if change, _ := changeAt(name, nil); change != nil {
			return s.serveChange(w, r, words, name)
		}
	}
	return s.serveEndpoint(w, r, words, name)
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}

// checkSource keeps other sites from using the browser to reach the corpus. The
// port is free, since a tunnel may change it.
func checkSource(r *http.Request) error {
	site, origin := r.Header.Get("Sec-Fetch-Site"), r.Header.Get("Origin")
	followsLink := r.URL.Path == "/" && r.Header.Get("Sec-Fetch-Dest") == "document"
	switch {
	case !isLoopback((&url.URL{Host: r.Host}).Hostname()):
		return refuse(http.StatusForbidden, "foreign", "the Host must be 127.0.0.1, [::1] or localhost")
	case origin != "" && !strings.EqualFold(origin, "http://"+r.Host),
		site != "" && site != "same-origin" && site != "none" && !followsLink:
		return refuse(http.StatusForbidden, "foreign", "pages of other sites cannot use judou")
	}
	return nil
}

func checkMethod(w http.ResponseWriter, r *http.Request, method string) error {
	if r.Method == method || r.Method == http.MethodHead && method == http.MethodGet {
		return nil
	}
	w.Header().Set("Allow", method)
	return refuse(http.StatusMethodNotAllowed, "method", "%s takes %s", r.URL.Path, method)
}

func servePage(w http.ResponseWriter, r *http.Request) error {
	name := r.URL.Path
	if name == "/" {
		name = "/index.html"
	}
	data, err := fs.ReadFile(pageFiles, "page"+name)
	if err != nil {
		return refuse(http.StatusNotFound, "not_found", "there is no %s", r.URL.Path)
	}
	if err := checkMethod(w, r, http.MethodGet); err != nil {
		return err
	}
	// The system's own table may call a script text/plain, which a browser then refuses to run.
	types := map[string]string{".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
	w.Header().Set("Content-Type", types[path.Ext(name)]+"; charset=utf-8")
	_, _ = w.Write(data) // the client has left
	return nil
}
