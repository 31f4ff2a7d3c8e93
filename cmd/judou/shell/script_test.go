package shell_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"judou/cmd/judou/cli"
	"judou/internal/storetest"
)

func TestScriptsAsEditorsSaveThem(t *testing.T) {
	s := storetest.New(t, map[string]string{"a.txt": "山的水\n"}, storetest.Raw)
	run := func(script string) (int, string) {
		var out strings.Builder
		return cli.Run(t.Context(), []string{"shell", "--db", s.Path}, strings.NewReader(script), &out, &out), out.String()
	}
	const script = "with 的\n\nsplit\ntop x"
	_, want := run(script)
	if !strings.Contains(want, "山\t1\n") || !strings.Contains(want, "line 4: top x") {
		t.Fatal(want)
	}
	windows := strings.ReplaceAll(script, "\n", "\r\n") + "\r\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	storetest.Must(t, err)
	for _, saved := range []string{"\uFEFF" + windows, wide, strings.ReplaceAll(script, "\n", "\r")} {
		if status, got := run(saved); status != 2 || got != want {
			t.Errorf("%q: status %d\n%s", saved, status, got)
		}
	}
	for saved, message := range map[string]string{"\nwith \xb5\xc4\n": "line 2: not valid UTF-8", strings.Repeat("a", 2<<20): "line 1: longer than 1 MB"} {
		if status, got := run(saved); status == 0 || !strings.Contains(got, message) {
			t.Errorf("status %d, want %s in %s", status, message, got)
		}
	}
}
