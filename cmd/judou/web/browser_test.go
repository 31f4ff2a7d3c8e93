package web_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"judou/internal/storetest"
)

// patience is how long a page may take to show what is wanted.
const patience = 30 * time.Second

// startBrowser returns a headless Chromium, or skips the test if there is none.
func startBrowser(t *testing.T) context.Context {
	if testing.Short() {
		t.Skip("the browser tests are slow")
	}
	var path string
	for _, name := range []string{os.Getenv("JUDOU_BROWSER"), "chromium", "chromium-browser", "google-chrome", "chrome"} {
		if path == "" && name != "" {
			path, _ = exec.LookPath(name) // "" if it is not there
		}
	}
	if path == "" && os.Getenv("JUDOU_BROWSER") != "" {
		t.Fatalf("JUDOU_BROWSER names %s, which is not installed", os.Getenv("JUDOU_BROWSER"))
	} else if path == "" {
		const reason = "skipping the browser tests: they need Chromium or Chrome on the PATH, or named by JUDOU_BROWSER"
		// Without -v, `go test ./...` hides all that a passing package prints.
		if terminal, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0); err == nil && !testing.Verbose() {
			defer terminal.Close()
			fmt.Fprintln(terminal, reason)
		}
		t.Skip(reason)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	storetest.Must(t, chromedp.Do(ctx))
	return ctx
}

// inBrowser runs some tests in one browser, beside those of other browsers.
func inBrowser(t *testing.T, tests map[string]func(*testing.T, context.Context)) {
	t.Parallel()
	chromium := startBrowser(t)
	for name, test := range tests {
		t.Run(name, func(t *testing.T) { test(t, chromium) })
	}
}

// A tab shows a site. It fails its test on any error in a script, and on any breach of the content policy.
type tab struct {
	*site
	ctx context.Context
}

func openTab(chromium context.Context, s *site, state string) tab {
	ctx, stop := chromedp.NewContext(chromium)
	p := tab{s, ctx}
	messages := chromedp.Console(ctx)
	var reading sync.WaitGroup
	reading.Go(func() {
		for m, err := range messages {
			if err != nil {
				return
			}
			if m.IsException() || m.Source == "security" {
				s.t.Errorf("the page reports: %v", m)
			}
		}
	})
	s.t.Cleanup(func() {
		stop()
		reading.Wait()
	})
	p.do(chromedp.EmulateViewport(1280, 720), chromedp.Navigate(s.address()+"#"+state))
	return p
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, stop := context.WithTimeout(p.ctx, time.Minute)
	defer stop()
	storetest.Must(p.t, chromedp.Do(ctx, steps...))
}

// is waits until nothing is loading, and a script gives the wanted value.
func (p tab) is(script string, want any) {
	p.t.Helper()
	wanted, _ := json.Marshal(want) // strings and numbers
	var got any
	var err error
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		got, err = chromedp.Run(p.ctx, chromedp.Evaluate[any](`document.querySelector('[aria-busy=true]') ? 'still loading' : `+script))
		if text, _ := json.Marshal(got); err == nil && string(text) == string(wanted) {
			return
		}
	}
	p.t.Fatalf("%s\n got %v (%v)\nwant %v", script, got, err, want)
}

// shows waits until the visible elements of a selector have these texts.
func (p tab) shows(selector string, texts ...string) {
	p.t.Helper()
	p.is(fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent)`, selector), append([]string{}, texts...))
}

func (p tab) click(selector string) {
	p.t.Helper()
	p.is(fmt.Sprintf(`document.querySelector(%q)?.checkVisibility() ?? false`, selector), true)
	at, err := chromedp.Run(p.ctx, chromedp.Evaluate[[]float64](fmt.Sprintf(`{
		const e = document.querySelector(%q);
		e.scrollIntoView({block: 'center'});
		const box = e.getClientRects()[0];
		[box.x + box.width / 2, box.y + box.height / 2]
	}`, selector)))
	storetest.Must(p.t, err)
	p.do(chromedp.MouseClickXY(at[0], at[1]))
}

func (p tab) press(selector, keys string) {
	p.t.Helper()
	p.is(fmt.Sprintf(`(e => (e?.focus(), e === document.activeElement))(document.querySelector(%q))`, selector), true)
	p.do(chromedp.KeyEvent(keys))
}

// choose picks a value of a select.
func (p tab) choose(selector, value string) {
	p.t.Helper()
	p.is(fmt.Sprintf(`(e => (e.value = %q, e.value !== '' || %t) && e.dispatchEvent(new Event('change')))(document.querySelector(%q))`, value, value == "", selector), true)
}

// back returns once the browser has gone back, which it does in its own time.
func (p tab) back() {
	p.t.Helper()
	p.is(`(window.going = true, addEventListener('popstate', () => { window.going = false; }, { once: true }), history.back(), true)`, true)
	p.is(`!window.going`, true)
}

// leadsToItsLines clicks a count, checks that it opens as many lines, and closes them.
func (p tab) leadsToItsLines(selector string) {
	p.t.Helper()
	p.click(selector)
	p.is(fmt.Sprintf(`((count, total) => [count > 0, total - count, document.querySelectorAll('#lines tbody tr').length - Math.min(count, 50)])(
		...[%q, '#lines .total'].map(s => Number(document.querySelector(s).textContent.replace(/\D/g, ''))))`, selector), []any{true, 0, 0})
	p.click("#lines .close")
}

// download clicks a button, and returns the file that it saves.
func (p tab) download(selector, name string) string {
	p.t.Helper()
	dir := p.t.TempDir()
	_, err := chromedp.CallBrowser(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir})
	storetest.Must(p.t, err)
	p.click(selector)
	var data []byte
	eventually(p.t, name+" is saved", func() bool {
		data, _ = os.ReadFile(filepath.Join(dir, name)) // it gets its name when it is whole
		return len(data) > 0
	})
	return string(data)
}

// isUnharmed checks that no text became markup, that nothing came from elsewhere, and that the page fits its window.
func (p tab) isUnharmed() {
	p.t.Helper()
	p.is(strings.Join([]string{
		`[window.hacked ?? 0`,
		`document.querySelectorAll('body script, main img, body i, [onclick], [onerror]').length`,
		`performance.getEntriesByType('resource').filter(r => !r.name.startsWith(location.origin)).length`,
		`document.documentElement.scrollWidth - innerWidth`,
		`document.documentElement.scrollHeight - innerHeight]`,
	}, ","), []int{0, 0, 0, 0, 0})
}
