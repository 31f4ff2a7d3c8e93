package web_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"judou/cmd/judou/web"
	"judou/ingest"
	"judou/internal/storetest"
	"judou/store"
)

// The corpus is full of what would be markup or a formula, if it were not kept as text.
const (
	script   = `<script>window.hacked=1</script>`
	image    = `<img src=x onerror="window.hacked=1">`
	oddWord  = `<b>"茶'&`
	oddGroup = `<i onclick='x'>"&`
)

var corpus = map[string]string{
	"a.txt": "他在北京的大学学习中文，我在上海的公司工作。\n" + script + "喝茶" + image + "的人是张三。\n" +
		"北京，上海，中文。张三的目的是学习，李四的茶是绿茶。\n=1+1茶，“他说：'好'。”\n",
	"b.txt": strings.Repeat("山上的茶树是老树，村里的人在采茶，新华社的记者来了。\n", 70) + "茶树，记者。\n",
}

// A site is a running server, and its store.
type site struct {
	*httptest.Server
	t          *testing.T
	store      *store.Store
	handler    http.Handler
	down       atomic.Bool  // whether it breaks every connection
	requests   atomic.Int64 // other than the wait for a new version
	unanswered atomic.Int64 // requests for a concordance
}

func newEmptySite(t *testing.T) *site {
	s := &site{t: t, store: &store.Store{Path: filepath.Join(t.TempDir(), "test.db")}}
	s.handler = web.NewHandler(s.store.Path)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.down.Load() {
			panic(http.ErrAbortHandler)
		}
		if !strings.HasSuffix(r.URL.Path, "/api/version") && !strings.HasSuffix(r.URL.Path, "/icon.svg") { // a browser fetches the tab's icon when it likes
			s.requests.Add(1)
		}
		if strings.HasSuffix(r.URL.Path, "/api/kwic") {
			s.unanswered.Add(1)
			defer s.unanswered.Add(-1)
		}
		s.handler.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		s.CloseClientConnections()
		s.Close()
	})
	return s
}

// address is what `judou serve` would print.
func (s *site) address() string { return s.URL + "/" + web.Token + "/" }

func newSite(t *testing.T) *site {
	s := newEmptySite(t)
	s.ingest("c", corpus)
	s.ingest(oddGroup, map[string]string{"c.txt": "红茶的味道，目的，学习。\n"})
	s.addLexicon()
	return s
}

func (s *site) ingest(collection string, files map[string]string) {
	dir := s.t.TempDir()
	storetest.WriteFiles(s.t, dir, files)
	_, err := ingest.Files(s.t.Context(), s.store, ingest.Request{Paths: []string{dir}, Collection: collection, Options: storetest.Raw})
	storetest.Must(s.t, err)
}

func (s *site) addLexicon() {
	words := map[string]storetest.Word{"北京": {Tag: "ns", Freq: 9}, "上海": {Tag: "ns"}, "张三": {Tag: "nr"}, "新华社": {Tag: "nt"}, oddWord: {Tag: "n", Freq: 99}}
	for word := range strings.FieldsSeq("大学 学习 中文 公司 目的 绿茶 红茶 茶树 老树 山上 村里 记者 味道 火星") {
		words[word] = storetest.Word{Tag: "n", Freq: 1}
	}
	storetest.PutLexicon(s.t, s.store, "words", words)
}

// fetch sends a request with pairs of header names and values. A body makes it a POST.
func (s *site) fetch(path, body string, header ...string) (*http.Response, string) {
	s.t.Helper()
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	r, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+path, strings.NewReader(body))
	storetest.Must(s.t, err)
	r.Header.Set("Authorization", "Bearer "+web.Token)
	for i := 0; i < len(header); i += 2 {
		r.Header.Set(header[i], header[i+1])
		if header[i] == "Host" {
			r.Host = header[i+1]
		}
	}
	response, err := s.Client().Do(r)
	storetest.Must(s.t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	storetest.Must(s.t, err)
	return response, string(data)
}

type answer struct {
	Version, Code, Error, SVG string
	More                      bool
	Notes                     []string
	Rows                      []map[string]any
	Won, Lost, Missed         int
}

func (s *site) ask(path, body string) (a answer, status int) {
	s.t.Helper()
	response, text := s.fetch("/api/"+path, body)
	storetest.Must(s.t, json.Unmarshal([]byte(text), &a))
	return a, response.StatusCode
}

func (s *site) get(path string) answer {
	s.t.Helper()
	a, status := s.ask(path, "")
	if status != http.StatusOK {
		s.t.Fatalf("%s: status %d: %s", path, status, a.Error)
	}
	return a
}
