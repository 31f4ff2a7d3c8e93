package ingest_test

import (
	"io"
	"os"
	"runtime"
	"strings"
	"testing"

	"judou/ingest"
	"judou/internal/storetest"
)

type readFunc func([]byte) (int, error)

func (f readFunc) Read(p []byte) (int, error) { return f(p) }

// A copy with a name would outlive a process that is killed.
func TestTheCopyOfStandardInputHasNoName(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there the copy keeps its name, and the system deletes it")
	}
	u, temporary := newUploader(t), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	look := readFunc(func([]byte) (int, error) {
		left, err := os.ReadDir(temporary)
		if storetest.Must(t, err); len(left) > 0 {
			t.Errorf("%s would be left behind", left[0].Name())
		}
		return 0, io.EOF
	})
	for _, want := range []string{"1 0 0 0 0 0", "0 0 1 0 0 0"} {
		req := ingest.Request{Paths: []string{"-"}, Stdin: io.MultiReader(strings.NewReader("山上的花开了。\n"), look)}
		if got := u.counted(ingest.Files(t.Context(), u.store, req)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
