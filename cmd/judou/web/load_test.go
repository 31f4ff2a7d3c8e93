package web_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"judou/cmd/judou/web"
	"judou/internal/storetest"
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

func (s *site) try(ctx context.Context, path string) (a answer, err error) {
	r, _ := http.NewRequestWithContext(ctx, http.MethodGet, s.address()+"api/"+path, nil) // the address is sound
	response, err := s.Client().Do(r)
	if err != nil {
		return a, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(response.Body).Decode(&a)
	if err == nil && a.Error != "" {
		err = fmt.Errorf("%s: %s", path, a.Error)
	}
	return a, err
}

// Each ingest adds two documents with one 鼎 each. So every answer tells how many
// ingests it has seen, and all the answers of a version must tell the same.
func TestManyClientsDuringIngestsSeeWholeVersions(t *testing.T) {
	s := newSite(t)
	base := s.get("stats").Rows[0]
	const added = "鼎的山。\n"
	halves := map[string]func(answer) float64{
		"stats":           func(a answer) float64 { return a.Rows[0]["documents"].(float64) - base["documents"].(float64) },
		"count?pattern=鼎": func(a answer) float64 { return a.Rows[0]["count"].(float64) },
		"kwic?pattern=鼎":  func(a answer) float64 { return float64(len(a.Rows)) },
		"recall?top=5":    func(a answer) float64 { return (a.Rows[0]["chars"].(float64) - base["chars"].(float64)) / 4 },
	}
	ctx, stop := context.WithCancel(t.Context())
	clients, ctx := errgroup.WithContext(ctx)
	var seen sync.Map
	for range 32 / len(halves) {
		for path, halvesOf := range halves {
			clients.Go(func() error {
				for ctx.Err() == nil {
					a, err := s.try(t.Context(), path)
					if err != nil {
						return err
					}
					n := halvesOf(a)
					if first, _ := seen.LoadOrStore(a.Version, n); first != n || int(n)%2 != 0 {
						return fmt.Errorf("%s saw %v new documents in version %s, where another answer saw %v", path, n, a.Version, first)
					}
				}
				return nil
			})
		}
	}
	for i := range 8 {
		s.ingest(fmt.Sprint("new", i), map[string]string{"a": added, "b": added})
		version := s.get("version").Version
		eventually(t, "a client sees the ingest", func() bool { _, ok := seen.Load(version); return ok || ctx.Err() != nil })
		if n, _ := seen.Load(version); n != float64(2*i+2) {
			t.Errorf("after ingest %d, the clients saw %v new documents", i+1, n)
		}
	}
	stop()
	storetest.Must(t, clients.Wait())
}

func TestVersionWaitsForAChange(t *testing.T) {
	s := newEmptySite(t)
	versions := map[string]bool{}
	for _, change := range []func(){func() { s.ingest("c", corpus) }, s.addLexicon, func() {
		storetest.PutLexicon(t, s.store, "words", map[string]storetest.Word{"山": {}})
	}} {
		before := s.get("version").Version
		versions[before] = true
		after := make(chan answer)
		go func() {
			a, _ := s.try(t.Context(), "version?after="+before) // a failure has no version
			after <- a
		}()
		change()
		if got := (<-after).Version; versions[got] || got != s.get("stats").Version {
			t.Errorf("after %q came %q", before, got)
		}
	}
}

func TestWorkStopsAtALimitOrWhenItsClientLeaves(t *testing.T) {
	long := strings.Repeat("虽然天黑了他还是出了门，", 20) + "走。\n"
	long = strings.Repeat(long, (250<<10)/len(long))
	runtime.GC() // so that the heap has been measured
	for cause, limit := range map[string]func(http.Handler){
		"more than 1ns": func(h http.Handler) { web.Limit(h, 1, 0) },
		"MB of memory":  func(h http.Handler) { web.Limit(h, 0, 1) },
	} {
		s := newEmptySite(t)
		limit(s.handler)
		if a, status := s.ask("parse", long); status != 422 || a.Code != "too_costly" || !strings.Contains(a.Error, cause) {
			t.Errorf("got %d, %q; want %s", status, a.Error, cause)
		}
	}

	handler, ended := web.NewHandler(""), make(chan int, 1)
	s := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		recorder := httptest.NewRecorder()
		handler.ServeHTTP(recorder, r)
		ended <- recorder.Code
	}))
	defer s.Close()
	ctx, leave := context.WithCancel(t.Context())
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, s.URL+"/"+web.Token+"/api/parse", strings.NewReader(long))
	storetest.Must(t, err)
	go func() { _, _ = s.Client().Do(r) }() // it is cancelled
	eventually(t, "the work starts", func() bool { return web.Working(handler) == 1 })
	leave()
	if <-ended == http.StatusOK || web.Working(handler) != 0 {
		t.Error("the work went on to its end")
	}
}
