package web_test

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"judou/cmd/judou/cli"
	"judou/cmd/judou/web"
	"judou/ingest"
	"judou/internal/storetest"
)

const pasted = "虽然天黑了，他还是出了门，慢慢地走。\r\n他说，好。"

func TestEndpointsPrintWhatTheirCommandsDo(t *testing.T) {
	s := newSite(t)
	if status := cli.Run(t.Context(), []string{"--db", s.store.Path, "comma", "annotate"}, nil, io.Discard, io.Discard); status != 0 {
		t.Fatal("comma annotate failed")
	}
	for path, command := range map[string]string{
		"stats?in=c":       "stats --in c",
		"docs?":            "docs",
		"lexicons?":        "lexicon list",
		"iws?iiw&power=1":  "iws --iiw --power 1",
		"split?top=2&text": "split --top 2 --text",
		"split?top=3&min-len=2&with=茶&with=树":        "split --top 3 --min-len 2 --with 茶 --with 树",
		"recall?top=0-3&without=的&growth=2":          "recall --top 0-3 --without 的 --growth 2",
		"recall?words=missed&si=none":                "recall --words missed --si none",
		"optimize?size=3":                            "optimize --size 3",
		"words?min-score=0":                          "words --min-score 0",
		"count?pattern=茶&pattern=--db&per=doc":       "count --per doc -- 茶 --db",
		"kwic?pattern=茶&sort=right&width=3":          "kwic 茶 --sort right --width 3",
		"freq?pattern=.茶":                            "freq .茶",
		"collocates?pattern=茶&left=0&score=mi":       "collocates 茶 --left 0 --score mi",
		"keywords?in=c/b.txt&lexicon=words":          "keywords --in c/b.txt --lexicon words",
		"comma/find?count=true&per=collection":       "comma find --count --per collection",
		"comma/classify?method=parse&encoding=utf-8": "comma classify --method parse",
		"sentences?level=clause":                     "sentences --level clause",
	} {
		var want bytes.Buffer
		status := cli.Run(t.Context(), append([]string{"--db", s.store.Path, "--format", "csv"}, strings.Fields(command)...), strings.NewReader(pasted), &want, io.Discard)
		var body string
		if strings.HasPrefix(path, "comma/classify") || strings.HasPrefix(path, "sentences") {
			body = pasted
		}
		if _, got := s.fetch("/api/"+path+"&format=csv", body); status != 0 || got != want.String() || strings.Count(got, "\n") < 2 {
			t.Errorf("%s gives\n%s\nbut the command has status %d, and gives\n%s", path, got, status, &want)
		}
		if a, _ := s.ask(path, body); len(a.Rows) != strings.Count(want.String(), "\n")-1 || (a.Version == "") != (body != "") {
			t.Errorf("%s has %d rows of JSON, and version %q", path, len(a.Rows), a.Version)
		}
	}
}

func TestAWorkbookIsADownload(t *testing.T) {
	s := newSite(t)
	var want bytes.Buffer
	cli.Run(t.Context(), []string{"--db", s.store.Path, "--format", "xlsx", "docs"}, nil, &want, io.Discard)
	response, got := s.fetch("/api/docs?format=xlsx&lang=en", "")
	if h := response.Header; got != want.String() || !strings.HasSuffix(h.Get("Content-Type"), "spreadsheetml.sheet") || !strings.Contains(h.Get("Content-Disposition"), "judou-docs.xlsx") {
		t.Errorf("got %d bytes with %v, want %d", len(got), h, want.Len())
	}
}

func TestPagesAddUpToTheWhole(t *testing.T) {
	s := newSite(t)
	for _, path := range []string{"kwic?pattern=茶&sort=left", "iws?by=iwp", "compare?top=5", "missed?top=1", "split?top=1"} {
		var rows []map[string]any
		for more := true; more; {
			page := s.get(fmt.Sprintf("%s&limit=3&offset=%d", path, len(rows)))
			rows, more = append(rows, page.Rows...), page.More
			if len(page.Rows) == 0 || more && len(page.Rows) != 3 {
				t.Fatalf("%s: a page has %d rows", path, len(page.Rows))
			}
		}
		if whole := s.get(path).Rows; len(whole) <= 3 || !reflect.DeepEqual(rows, whole) {
			t.Errorf("%s: the pages hold %v, the whole %v", path, rows, whole)
		}
	}
}

func TestCompareAndParse(t *testing.T) {
	s := newSite(t)
	lost := s.get("compare?with=的&base-with-string=的是&words=lost")
	if len(lost.Rows) != 1 || lost.Lost != 1 || lost.Won == 0 || lost.Rows[0]["word"] != "目的" || lost.Rows[0]["cut_by"] != "的" {
		t.Errorf("got %+v, want 目的 lost to 的", lost)
	}
	if same := s.get("compare?top=4&without=在&base-top=4&base-without=在"); same.Won+same.Lost+len(same.Rows) != 0 {
		t.Errorf("a set differs from itself: %+v", same)
	}
	var want bytes.Buffer
	cli.Run(t.Context(), []string{"parse"}, strings.NewReader(pasted), &want, io.Discard)
	if a, _ := s.ask("parse", "\uFEFF"+pasted); len(a.Rows) != 2 || fmt.Sprint(a.Rows[0]["tree"], "\n", a.Rows[1]["tree"], "\n") != want.String() {
		t.Errorf("got %v, want %s", a.Rows, &want)
	}
}

func TestWrongRequestsGetTheirStatusAndCause(t *testing.T) {
	s := newSite(t)
	for _, c := range []struct {
		path, body string
		status     int
		cause      string
	}{
		{"nothing", "", 404, "there is no /api/nothing"},
		{"export", "x", 404, "there is no"},
		{"remove?pattern=c", "", 405, "takes POST"},
		{"recall", "x", 405, "takes GET"},
		{"parse", "", 405, "takes POST"},
		{"recall?tpo=1", "", 400, `no parameter "tpo"`},
		{"recall?top=x", "", 400, "use a number"},
		{"recall?with=%FF", "", 400, "not UTF-8"},
		{"recall?with=%", "", 400, "escape"},
		{"recall?lexicon=none", "", 404, "no such lexicon"},
		{"recall?in=none", "", 404, "no document matches"},
		{"iws?evidence=corpus", "", 422, "no segmented text"},
		{"iws?by=x", "", 400, "`by` x: use iws or iwp"},
		{"kwic", "", 400, "needs the parameter pattern"},
		{"kwic?pattern=(", "", 400, "column 2"},
		{"kwic?pattern=(&format=csv", "", 400, "column 2"},
		{"kwic?pattern=a&limit=-1", "", 400, "whole number"},
		{"kwic?pattern=a&limit=0", "", 400, "gives them all"},
		{"kwic?pattern=a&offset=100000", "", 400, "gives them all"},
		{"kwic?pattern=a&sample=999999999", "", 400, "at most"},
		{"kwic?pattern=a&sample=0x7FFFFFF", "", 400, "whole number"},
		{"kwic?pattern=a&format=xml", "", 400, "use json"},
		{"count?" + strings.Repeat("pattern=a&", 101), "", 400, "at most 100 times"},
		{"split?text&min-len=2", "", 400, "min-len"},
		{"chart/top?top=501", "", 400, "reach"},
		{"chart/size?measure=x", "", 400, "use recalled"},
		{"chart/count?pattern=a&pattern=b", "", 400, "one pattern"},
		{"compare?words=x", "", 400, "won or lost"},
		{"compare?base-power=3", "", 400, "base-power"},
		{"passage?doc=none", "", 404, "no document"},
		{"stats?lang=fr", "", 400, "use en or zh"},
		{"version?x=1", "", 400, "no parameter"},
		{"parse?encoding=x", "好", 400, "encoding"},
		{"sentences", strings.Repeat("好。", 50_000), 413, "over 256 KB"},
	} {
		if a, status := s.ask(c.path, c.body); status != c.status || !strings.Contains(a.Error, c.cause) || a.Code == "" {
			t.Errorf("%.60s: got %d, %s: %s; want %d, %s", c.path, status, a.Code, a.Error, c.status, c.cause)
		}
	}
	if a, status := newEmptySite(t).ask("stats", ""); status != 404 || a.Code != "no_store" {
		t.Errorf("with no store: got %d, %+v", status, a)
	}
}

func TestAStoreWithNoTextBreaksNoEndpoint(t *testing.T) {
	s := newSite(t)
	_, err := ingest.Remove(t.Context(), s.store, []string{"**"})
	storetest.Must(t, err)
	for name, parameters := range web.Endpoints() {
		if strings.Contains(parameters, "pattern") {
			name += "?pattern=茶"
		}
		if a, status := s.ask(name, ""); status >= 500 {
			t.Errorf("%s: status %d: %s", name, status, a.Error)
		}
	}
}

func TestNoRequestNamesAFileOrChangesTheStore(t *testing.T) {
	s := newSite(t)
	storetest.WriteFiles(t, s.store.Path+".d", map[string]string{"words": "北京\n"})
	file := s.store.Path + ".d/words"
	for name := range web.Endpoints() {
		var body string
		if name == "parse" || name == "fold" || name == "sentences" || name == "segment" || name == "comma/classify" || name == "comma/text" {
			body = pasted
		}
		for _, flag := range strings.Fields("db output file model parser trees labels save memory") {
			if a, status := s.ask(name+"?"+flag+"="+file, body); status != 400 || !strings.Contains(a.Error, "no parameter") {
				t.Errorf("%s takes %s: %d %s", name, flag, status, a.Error)
			}
		}
	}
	for _, path := range []string{"recall?lexicon=", "iws?evidence=", "words?exclude=", "collocates?pattern=茶&lexicon="} {
		if a, _ := s.ask(path+file, ""); a.Code != "no_lexicon" {
			t.Errorf("%s takes a file: %+v", path, a)
		}
	}
	for _, path := range []string{"/../serve.go", "/%2e%2e/serve.go", "/css", "/" + file} {
		if response, _ := s.fetch(path, ""); response.StatusCode != 404 {
			t.Errorf("%s: status %d", path, response.StatusCode)
		}
	}
}

func TestOnlyThePageItselfAndLocalProgramsAreAnswered(t *testing.T) {
	s := newSite(t)
	for _, c := range []struct {
		status int
		path   string
		header []string
	}{
		{200, "/api/stats", nil},
		{200, "/api/stats", []string{"Host", "LOCALHOST:9", "Origin", "http://localhost:9"}},
		{200, "/api/stats", []string{"Host", "[::1]:9"}},
		{200, "/api/stats", []string{"Origin", s.URL, "Sec-Fetch-Site", "same-origin"}},
		{200, "/", []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}},
		{403, "/", []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "iframe"}},
		{403, "/", []string{"Host", "other.test"}},
		{403, "/api/stats", []string{"Host", "127.0.0.1.other.test", "Origin", "http://127.0.0.1.other.test"}},
		{403, "/api/stats", []string{"Origin", "http://other.test"}},
		{403, "/api/stats", []string{"Origin", "http://127.0.0.1:9"}},
		{403, "/api/stats", []string{"Origin", "null"}},
		{403, "/api/stats", []string{"Sec-Fetch-Site", "same-site"}},
		{403, "/api/stats", []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}},
	} {
		response, _ := s.fetch(c.path, "", c.header...)
		if h := response.Header; response.StatusCode != c.status || h.Get("X-Content-Type-Options") != "nosniff" || !strings.HasPrefix(h.Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s with %q: got %d, want %d; %v", c.path, c.header, response.StatusCode, c.status, h)
		}
	}
}

func TestTheManualNamesEveryEndpointAndParameter(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/http-api.md")
	storetest.Must(t, err)
	for name, parameters := range web.Endpoints() {
		for word := range strings.FieldsSeq(name + " " + parameters) {
			word = strings.TrimPrefix(word, "base-")
			if !bytes.Contains(manual, []byte("`"+word+"`")) {
				t.Errorf("the manual lacks `%s`", word)
			}
		}
	}
}

func TestEveryRouteNeedsTheToken(t *testing.T) {
	s := newSite(t)
	paths := []string{"/", "/main.js", "/api/version", "/api/docs?format=csv", "/wrong/api/docs", "/" + web.Token + "x/api/docs"}
	for name := range web.Endpoints() {
		paths = append(paths, "/api/"+name)
	}
	for _, path := range paths {
		for _, given := range []string{"", "Bearer", "Bearer wrong", "Bearer " + web.Token + "x", "Basic " + web.Token} {
			if response, text := s.fetch(path, "", "Authorization", given); response.StatusCode != 401 || !strings.Contains(text, "no_token") {
				t.Errorf("%s with %q: status %d", path, given, response.StatusCode)
			}
		}
	}
	if response, _ := s.fetch("/"+web.Token+"/api/docs?format=csv", "", "Authorization", ""); response.StatusCode != 200 || len(response.Cookies()) > 0 {
		t.Errorf("with the token in the address: status %d, cookies %v", response.StatusCode, response.Cookies())
	}
}

// startCommand runs `judou serve`, and returns the address that it prints, and a function that interrupts it.
func startCommand(t *testing.T, args ...string) (address string, stop func() (status int)) {
	ctx, interrupt := context.WithCancel(t.Context())
	printed, out := io.Pipe()
	ended := make(chan int, 1)
	go func() {
		ended <- cli.Run(ctx, append([]string{"serve", "--addr", "0"}, args...), nil, out, io.Discard)
		_ = out.Close()
	}()
	address, err := bufio.NewReader(printed).ReadString('\n')
	storetest.Must(t, err)
	return strings.TrimSpace(address), func() int {
		interrupt()
		return <-ended
	}
}

func TestTheTokenSurvivesARestartAndStaysPrivate(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv("JUDOU_TOKEN", "")
	token := func(args ...string) string {
		address, stop := startCommand(t, args...)
		stop()
		return strings.Split(address, "/")[3]
	}
	first := token()
	if again := token(); len(first) < 26 || again != first {
		t.Errorf("the tokens are %q and %q", first, again)
	}
	if runtime.GOOS != "windows" {
		folder, _ := os.UserConfigDir() // it was set above
		file := filepath.Join(folder, "judou", "token")
		storetest.Must(t, os.Chmod(file, 0o644))
		next := token()
		if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 || next == first {
			t.Errorf("a token that others could read: %v, %v", info, err)
		}
	}
	t.Setenv("JUDOU_TOKEN", "mine")
	if fromEnv, fromFlag := token(), token("--token", "a/b"); fromEnv != "mine" || fromFlag != "a%2Fb" {
		t.Errorf("got %q and %q", fromEnv, fromFlag)
	}
}

func TestTheCommand(t *testing.T) {
	db, ctx := newSite(t).store.Path, t.Context()
	address, stop := startCommand(t, "--db", db, "--token", "a/b 密")
	response, err := http.Get(address)
	storetest.Must(t, err)
	_ = response.Body.Close()
	if response.StatusCode != 200 || !strings.HasPrefix(address, "http://127.0.0.1:") {
		t.Errorf("%s: status %d", address, response.StatusCode)
	}

	for _, c := range []struct {
		address string
		status  int
		cause   string
	}{{response.Request.URL.Host, 1, "is taken"}, {"0.0.0.0:0", 2, "only this machine"}, {"127.0.0.1", 2, "give a port"}, {":70000", 2, "give a port"}} {
		var notes bytes.Buffer
		if status := cli.Run(ctx, []string{"serve", "--db", db, "--addr", c.address}, nil, io.Discard, &notes); status != c.status || !strings.Contains(notes.String(), c.cause) {
			t.Errorf("--addr %s: status %d: %s", c.address, status, &notes)
		}
	}
	if stop() != cli.StatusInterrupted {
		t.Error("an interruption did not end it")
	}
}
