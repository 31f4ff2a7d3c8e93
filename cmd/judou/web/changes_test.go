package web_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"mime/multipart"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"judou/cmd/judou/cli"
	"judou/cmd/judou/web"
	"judou/internal/storetest"
)

type job struct {
	ID                              int64
	Name, State, Stage, Code, Error string
	Done                            int64
	Notes                           []string
	Rows                            []map[string]any
	Skipped                         []struct{ File, Reason string }
}

const (
	boundary = "BOUNDARY"
	formType = "multipart/form-data; boundary=" + boundary
	picture  = "\x89PNG\r\n\x1a\n\x00\x00\x00"
)

// form returns files as the page sends them.
func form(files map[string]string) string {
	var body strings.Builder
	w := multipart.NewWriter(&body)
	_ = w.SetBoundary(boundary)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		part, _ := w.CreateFormFile(url.PathEscape(name), "file") // a Builder does not fail
		_, _ = io.WriteString(part, files[name])
	}
	_ = w.Close()
	return body.String()
}

// longText takes a noticeable time to ingest and tag.
func longText() string {
	var text strings.Builder
	r := rand.New(rand.NewPCG(1, 2))
	for range 40_000 {
		text.WriteString(storetest.Text(r, 50) + "\n")
	}
	return text.String()
}

// jobAt returns the job of an answer or, for a refusal, one with only its code and error.
func (s *site) jobAt(path, body string) job {
	s.t.Helper()
	_, text := s.fetch("/api/"+path, body, "Content-Type", formType)
	var a struct {
		Job         job
		Code, Error string
	}
	storetest.Must(s.t, json.Unmarshal([]byte(text), &a))
	if a.Code != "" {
		return job{Code: a.Code, Error: a.Error}
	}
	return a.Job
}

// change runs a job to its end.
func (s *site) change(path string, files map[string]string) job {
	s.t.Helper()
	if j := s.jobAt(path, form(files)); j.ID == 0 {
		return j
	}
	return s.jobAt("job?wait", "")
}

func (s *site) cancel(j job) job { return s.jobAt(fmt.Sprint("job/cancel?id=", j.ID), " ") }

// beginUpload sends the start of an upload of some length, and leaves its connection open.
func beginUpload(t *testing.T, host, start string, length int) net.Conn {
	conn, err := net.Dial("tcp", host)
	storetest.Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	_, err = fmt.Fprintf(conn, "POST /%s/api/ingest HTTP/1.1\r\nHost: %s\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n%s", web.Token, host, formType, length, start)
	storetest.Must(t, err)
	return conn
}

func statusOn(t *testing.T, conn net.Conn) int {
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	storetest.Must(t, err)
	defer response.Body.Close()
	return response.StatusCode
}

// useTemp gives the test a temporary folder of its own.
func useTemp(t *testing.T) string {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Setenv("TMP", dir)
	return dir
}

func namesIn(t *testing.T, dirs ...string) (names []string) {
	for _, dir := range dirs {
		entries, err := os.ReadDir(dir)
		storetest.Must(t, err)
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
	}
	return names
}

func TestChangesDoWhatTheirCommandsDo(t *testing.T) {
	s, dir := newEmptySite(t), t.TempDir()
	files := map[string]string{"c/a.txt": corpus["a.txt"], `c/年/b "1" 100%.txt`: corpus["b.txt"], "c/photo.png": picture, "c/g.txt": "我/r 爱/v 北京/ns 。/w\n"}
	list := map[string]string{"words.txt": "北京\n茶树\n"}
	storetest.WriteFiles(t, dir, files)
	storetest.WriteFiles(t, dir, list)
	t.Chdir(dir)
	run := func(db, command string) string {
		var out bytes.Buffer
		if cli.Run(t.Context(), append([]string{"--db", db, "--format", "jsonl"}, strings.Fields(command)...), nil, &out, &bytes.Buffer{}) != 0 {
			t.Fatalf("%s failed", command)
		}
		return out.String()
	}
	for _, step := range []struct {
		path, command string
		files         map[string]string
	}{
		{"ingest", "ingest c", files},
		{"tag?adapt=false", "tag --adapt=false", nil},
		{"lexicon/add?name=w", "lexicon add w words.txt", list},
		{"lexicon/derive?name=gold", "lexicon derive gold", nil},
		{"lexicon/remove?name=w", "lexicon remove w", nil},
		{"comma/annotate?in=c/a.txt", "comma annotate --in c/a.txt", nil},
		{"remove?pattern=c/a.txt", "remove c/a.txt", nil},
	} {
		j, want := s.change(step.path, step.files), map[string]any{}
		if printed := run("other.db", step.command); printed != "" {
			storetest.Must(t, json.Unmarshal([]byte(printed), &want))
		}
		if j.State != "done" || len(want) > 0 && !maps.Equal(j.Rows[0], want) {
			t.Errorf("%s: got %+v, want %v", step.path, j, want)
		}
		if step.path == "ingest" && (len(j.Skipped) != 1 || j.Skipped[0].File != "c/photo.png" || !strings.Contains(j.Skipped[0].Reason, "not a text")) {
			t.Errorf("skipped %v", j.Skipped)
		}
	}
	for _, question := range []string{"docs", "lexicon list", "wordlist"} {
		if got, want := run(s.store.Path, question), run("other.db", question); got != want || got == "" {
			t.Errorf("%s gives %s, want %s", question, got, want)
		}
	}
}

func TestRemovalTakesOneDocumentAndLeavesNoneOfItInTheFile(t *testing.T) {
	s := newEmptySite(t)
	s.change("ingest", map[string]string{"d/*.txt": strings.Repeat("SECRET。\n", 5000), "d/a.txt": "山。\n", "d/*.txt#1": "水。\n"})
	holdsSecret := func() bool {
		file, err := os.ReadFile(s.store.Path)
		storetest.Must(t, err)
		return bytes.Contains(file, []byte("S\x00E\x00C\x00R\x00")) || bytes.Contains(file, []byte("SECRET"))
	}
	if !holdsSecret() {
		t.Fatal("this test no longer finds the text")
	}
	path := "remove?where=" + url.QueryEscape("doc==d/*.txt")
	if j := s.change(path, nil); j.State != "done" || j.Rows[0]["removed"] != 1.0 || holdsSecret() {
		t.Errorf("got %+v; the text is left: %t", j, holdsSecret())
	}
	if j := s.change(path, nil); j.Code != "no_documents" {
		t.Errorf("from a second tab: %+v", j)
	}
	storetest.Must(t, os.Link(s.store.Path, s.store.Path+".link")) // which makes compacting fail
	if j := s.change("remove?where=collection==d", nil); j.State != "done" || j.Rows[0]["removed"] != 2.0 || len(j.Notes) != 1 {
		t.Errorf("got %+v", j)
	}
}

func TestSetupOffersToClassifyWhatIsPending(t *testing.T) {
	s := newEmptySite(t)
	s.change("ingest", map[string]string{"d/a.txt": "花开了，鱼多了。\n", "d/b.txt": "人来了，天黑了。\n", "d/empty.txt": ""})
	for _, step := range []struct {
		path               string
		tagged, classified bool
	}{
		{"comma/annotate?in=d/a.txt", true, false},
		{"comma/annotate", true, true},
		{"tag?remove", false, true},
		{"remove?pattern=d", false, true},
	} {
		j := s.change(step.path, nil)
		var setup struct{ Tagged, Classified bool }
		_, text := s.fetch("/api/setup", "")
		if json.Unmarshal([]byte(text), &setup) != nil || setup.Tagged != step.tagged || setup.Classified != step.classified {
			t.Errorf("after %+v: %s", j, text)
		}
	}
}

func TestAFailedUploadChangesNothingAndLeavesNoFile(t *testing.T) {
	good, long := form(map[string]string{"d/a.txt": "山上的花。\n", "d/b.txt": "河里的鱼。\n"}), longText()
	failed := func(s *site, j job, code string) {
		s.t.Helper()
		if j.Code != code || strings.Contains(j.Error, os.TempDir()) {
			s.t.Errorf("got %+v, want %s", j, code)
		}
	}
	halfSent := func(s *site) (conn net.Conn, j job) {
		conn = beginUpload(s.t, s.Listener.Addr().String(), good[:len(good)-20], len(good))
		eventually(s.t, "the upload begins", func() bool {
			j = s.jobAt("job", "")
			return j.Done > 0
		})
		return conn, j
	}
	for name, fail := range map[string]func(*site){
		"cancelled while it is sent": func(s *site) {
			conn, j := halfSent(s)
			failed(s, s.change("remove?pattern=c", nil), "busy")
			if j = s.cancel(j); j.State != "cancelled" || statusOn(s.t, conn) != http.StatusConflict {
				s.t.Errorf("got %+v", j)
			}
		},
		"cancelled while it is tagged": func(s *site) {
			j := s.jobAt("ingest", form(map[string]string{"long.txt": long}))
			eventually(s.t, "tagging begins", func() bool { return s.jobAt("job", "").Stage == "tagging" })
			failed(s, s.cancel(job{ID: j.ID - 1}), "not_found")
			if j = s.cancel(j); j.State != "cancelled" {
				s.t.Errorf("got %+v", j)
			}
		},
		"the server stops": func(s *site) {
			s.jobAt("ingest", form(map[string]string{"long.txt": long}))
			web.StopJobs(s.handler)
		},
		"the client leaves": func(s *site) {
			conn, _ := halfSent(s)
			_ = conn.Close()
			failed(s, s.jobAt("job?wait", ""), "broken_upload")
		},
		"the client stalls": func(s *site) {
			web.LimitUploads(s.handler, 1<<20, 10, 50*time.Millisecond)
			halfSent(s)
			failed(s, s.jobAt("job?wait", ""), "broken_upload")
		},
		"the form is cut short": func(s *site) {
			for n := 1; n < len(good)-len("\r\n"); n++ {
				if j := s.jobAt("ingest", good[:n]); j.Code != "broken_upload" && j.Code != "wrong_request" {
					s.t.Fatalf("%q gives %+v", good[:n], j)
				}
			}
		},
		"too large by its header": func(s *site) {
			if status := statusOn(s.t, beginUpload(s.t, s.Listener.Addr().String(), "", 1<<40)); status != http.StatusRequestEntityTooLarge {
				s.t.Errorf("status %d", status)
			}
		},
		"too large as it comes": func(s *site) {
			web.LimitUploads(s.handler, int64(len(good))-1, 10, time.Minute)
			response, err := s.Client().Post(s.address()+"api/ingest", formType, io.MultiReader(strings.NewReader(good))) // of no known length
			storetest.Must(s.t, err)
			_ = response.Body.Close()
			failed(s, s.jobAt("job", ""), "too_large")
		},
		"too many files": func(s *site) {
			web.LimitUploads(s.handler, 1<<20, 1, time.Minute)
			failed(s, s.jobAt("ingest", good), "too_large")
		},
		"a wrong name": func(s *site) {
			for _, name := range []string{"../a.txt", "/tmp/a.txt", ""} {
				failed(s, s.change("ingest", map[string]string{"-.txt": "好。", name: "好。"}), "wrong_request")
			}
		},
		"no text": func(s *site) {
			failed(s, s.change("ingest", nil), "wrong_request")
			failed(s, s.change("ingest", map[string]string{"d/photo.png": picture}), "unanswerable")
		},
		"a broken file": func(s *site) {
			failed(s, s.change("ingest?strict&encoding=utf-8", map[string]string{"d/a.txt": "好。\n", "d/b.txt": "好\xff。\n"}), "unanswerable")
		},
	} {
		for _, open := range []func(*testing.T) *site{newEmptySite, newSite} {
			t.Run(name, func(t *testing.T) {
				s := open(t)
				dirs := []string{filepath.Dir(s.store.Path), useTemp(t)}
				version, names := s.get("version").Version, namesIn(t, dirs...)
				fail(s)
				if now := namesIn(t, dirs...); s.get("version").Version != version || !slices.Equal(now, names) {
					t.Errorf("the store has changed, or the files %v became %v", names, now)
				}
				web.LimitUploads(s.handler, 1<<20, 10, time.Minute)
				if j := s.change("ingest/sample", nil); j.State != "done" || j.Rows[0]["added"] != 4.0 {
					t.Errorf("the next job: %+v", j)
				}
			})
		}
	}
}

func TestAKilledServerLeavesNoFileOnceItStartsAgain(t *testing.T) {
	if db := os.Getenv("JUDOU_TEST_SERVE"); db != "" {
		os.Exit(cli.Run(t.Context(), []string{"serve", "--db", db, "--addr", "0", "--token", web.Token}, nil, os.Stdout, io.Discard))
	}
	dir, temp := t.TempDir(), useTemp(t)
	db := filepath.Join(dir, "test.db")
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(child.Environ(), "JUDOU_TEST_SERVE="+db)
	printed, err := child.StdoutPipe()
	storetest.Must(t, err)
	storetest.Must(t, child.Start())
	address, err := bufio.NewReader(printed).ReadString('\n')
	storetest.Must(t, err)
	body := form(map[string]string{"long.txt": longText()})
	beginUpload(t, strings.Split(address, "/")[2], body, len(body))
	eventually(t, "the store is begun", func() bool { return len(namesIn(t, dir)) > 0 })
	storetest.Must(t, child.Process.Kill())
	_ = child.Wait() // it was killed

	_, stop := startCommand(t, "--db", db, "--token", web.Token)
	defer stop()
	if names := namesIn(t, dir, temp); len(names) > 0 {
		t.Errorf("%v are left", names)
	}
}

func TestChangesAreGuardedLikeQuestions(t *testing.T) {
	s := newSite(t)
	version, body := s.get("version").Version, form(map[string]string{"a.txt": "好。"})
	for _, path := range strings.Fields("ingest ingest/sample remove?pattern=c compact tag comma/annotate lexicon/add?name=x lexicon/derive?name=x lexicon/remove?name=words job/cancel quit") {
		for status, header := range map[int][]string{401: {"Authorization", ""}, 403: {"Origin", "http://other.test"}} {
			if response, _ := s.fetch("/api/"+path, body, append(header, "Content-Type", formType)...); response.StatusCode != status {
				t.Errorf("%s with %v: status %d", path, header, response.StatusCode)
			}
		}
		if _, status := s.ask(path, ""); status != http.StatusMethodNotAllowed {
			t.Errorf("GET %s: status %d", path, status)
		}
		name, _, _ := strings.Cut(path, "?")
		for flag := range strings.FieldsSeq("db output path file model save-model parser prune") {
			if a, status := s.ask(name+"?"+flag+"=x", body); status != http.StatusBadRequest || name != "quit" && !strings.Contains(a.Error, "no parameter") {
				t.Errorf("%s takes %s: %d %s", name, flag, status, a.Error)
			}
		}
	}
	if s.get("version").Version != version || s.jobAt("job", "").ID != 0 {
		t.Error("a job ran")
	}
}
