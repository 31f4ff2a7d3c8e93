package judou_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"judou/internal/storetest"
)

// They run in another module, so they can use nothing internal.
func TestTheManualsProgramsRun(t *testing.T) {
	if testing.Short() {
		t.Skip("it links several programs")
	}
	read := func(name string) string {
		text, err := os.ReadFile(name)
		storetest.Must(t, err)
		return string(text)
	}
	here, _ := os.Getwd()
	dir := t.TempDir()
	storetest.Must(t, os.CopyFS(filepath.Join(dir, "testdata", "sample"), os.DirFS("testdata/sample")))
	storetest.WriteFiles(t, dir, map[string]string{
		"go.mod": strings.Replace(read("go.mod"), "module judou", "module outside", 1) + fmt.Sprintf("require judou v0.0.0\nreplace judou => %q\n", here),
		"go.sum": read("go.sum"),
	})
	programs := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(read("docs/library.md"), -1)
	if len(programs) == 0 {
		t.Fatal("found no program")
	}
	for _, program := range programs {
		storetest.WriteFiles(t, dir, map[string]string{"main.go": program[1]})
		run := exec.Command("go", "run", ".")
		run.Dir = dir
		if printed, err := run.CombinedOutput(); err != nil || len(printed) == 0 {
			t.Errorf("%s\nprinted %s, %v", program[1], printed, err)
		}
	}
}
