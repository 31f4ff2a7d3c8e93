package web_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"judou/cmd/judou/cli"
	"judou/cmd/judou/web"
	"judou/internal/storetest"
)

// visit returns where an address leads, and what is there.
func visit(t *testing.T, address string) (end string, status int, body []byte) {
	response, err := http.Get(address)
	storetest.Must(t, err)
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	storetest.Must(t, err)
	return response.Request.URL.String(), response.StatusCode, body
}

func TestOpenStartsOneServerAndKeepsItsTokenFromOthers(t *testing.T) {
	home, opened := t.TempDir(), web.CatchBrowser(t)
	for name, value := range map[string]string{"HOME": home, "USERPROFILE": home, "JUDOU_DB": "", "JUDOU_TOKEN": web.Token} {
		t.Setenv(name, value)
	}
	t.Chdir(t.TempDir())
	address, stop := startCommand(t, "--open")
	opensThePage := func() {
		t.Helper()
		ticket := <-opened
		if _, status, _ := visit(t, ticket+"0"); status != http.StatusUnauthorized {
			t.Errorf("a wrong ticket: status %d", status)
		}
		if end, status, _ := visit(t, ticket); end != address || status != http.StatusOK || strings.Contains(ticket, web.Token) {
			t.Errorf("%s leads to %s, with status %d", ticket, end, status)
		}
		if _, status, _ := visit(t, ticket); status != http.StatusUnauthorized {
			t.Errorf("a used ticket: status %d", status)
		}
	}
	opensThePage()
	var setup struct{ Path string }
	_, _, body := visit(t, address+"api/setup")
	if err := json.Unmarshal(body, &setup); err != nil || setup.Path != filepath.Join(home, "judou", "judou.db") {
		t.Errorf("got %s", body)
	}

	again := func(host string, args ...string) (status int, printed string) {
		var out bytes.Buffer
		status = cli.Run(t.Context(), append([]string{"serve", "--open", "--addr", host}, args...), nil, &out, io.Discard)
		return status, strings.TrimSpace(out.String())
	}
	host := strings.Split(address, "/")[2]
	if status, printed := again(host); status != 0 || printed != address {
		t.Errorf("the second start: status %d, %s", status, printed)
	}
	opensThePage()
	if status, _ := again(host, "--db", "other.db"); status != 1 {
		t.Errorf("another store on the same port: status %d", status)
	}
	// Another program that passes the challenge on to the real server is still not taken for it.
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.String()+r.Header.Get("Authorization"), web.Token) {
			t.Error("another program was sent the token")
		}
		_, _, proof := visit(t, "http://"+host+r.URL.Path)
		_, _ = w.Write(proof)
	}))
	defer other.Close()
	if status, _ := again(other.Listener.Addr().String()); status != 1 || len(opened) > 0 {
		t.Errorf("another program on the port: status %d", status)
	}

	response, err := http.Post(address+"api/quit", "", nil)
	storetest.Must(t, err)
	_ = response.Body.Close()
	eventually(t, "it quits", func() bool {
		response, err := http.Get(address)
		return err != nil || response.Body.Close() != nil
	})
	stop()

	storetest.Must(t, os.Rename(newSite(t).store.Path, "judou.db"))
	address, stop = startCommand(t, "--open")
	defer stop()
	<-opened
	if _, status, _ := visit(t, address+"api/stats"); status != http.StatusOK {
		t.Errorf("the store in the working folder: status %d", status)
	}
}
