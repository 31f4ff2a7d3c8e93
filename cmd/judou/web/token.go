package web

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// keptToken returns the user's token, and makes it on first use. If it cannot
// be kept, it returns a token for this run beside the error.
func keptToken() (string, error) {
	token := rand.Text()
	folder, err := os.UserConfigDir()
	if err != nil {
		return token, err
	}
	path := filepath.Join(folder, "judou", "token")
	if info, err := os.Stat(path); err == nil {
		kept, _ := os.ReadFile(path)                                   // one that cannot be read is replaced
		private := info.Mode()&0o077 == 0 || runtime.GOOS == "windows" // there the folder is the user's own
		if text := strings.TrimSpace(string(kept)); private && text != "" {
			return text, nil
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return token, err
	}
	_ = os.Remove(path) // writing over it would keep its permissions
	return token, os.WriteFile(path, []byte(token+"\n"), 0o600)
}

// authorize returns a request's path without the token. A browser sends the token as the
// first part of the path, which the page's relative links and downloads inherit. A cookie
// would also go to every other port of this machine, whoever listens there.
func authorize(w http.ResponseWriter, r *http.Request, token string) (path string, err error) {
	same := func(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
	if n := len(token) + len("//"); len(r.URL.Path) >= n && same(r.URL.Path[:n], "/"+token+"/") {
		return r.URL.Path[n-1:], nil
	}
	if scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") && same(given, token) {
		return r.URL.Path, nil
	}
	w.Header().Set("WWW-Authenticate", "Bearer")
	return "", refuse(http.StatusUnauthorized, "no_token", "use the whole address that `judou serve` printed, or send its token as `Authorization: Bearer`")
}
