package main

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"judou": main})
}

// TestScripts runs each testdata/*.txtar. $TESTDATA is the project's testdata folder.
func TestScripts(t *testing.T) {
	testdata, err := filepath.Abs("../../testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: os.Getenv("UPDATE_SCRIPTS") != "",
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"fails": fails},
		Setup: func(env *testscript.Env) error {
			env.Setenv("TESTDATA", testdata)
			return nil
		},
	})
}

// fails STATUS PATTERN ARGS... runs judou, and wants that exit status, one
// matching line on standard error, no output, and no change on disk.
func fails(ts *testscript.TestScript, _ bool, args []string) {
	files := func() map[string]string {
		contents := map[string]string{}
		ts.Check(filepath.WalkDir(ts.MkAbs("."), func(path string, _ fs.DirEntry, err error) error {
			data, _ := os.ReadFile(path) // nothing, for a folder
			contents[path] = string(data)
			return err
		}))
		return contents
	}
	before := files()
	var exit *exec.ExitError
	if err := ts.Exec("judou", args[2:]...); !errors.As(err, &exit) || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want status %s", err, args[0])
	}
	if message := ts.ReadFile("stderr"); strings.Count(message, "\n") != 1 || !regexp.MustCompile(args[1]).MatchString(message) {
		ts.Fatalf("want one line that matches %s", args[1])
	}
	if ts.ReadFile("stdout") != "" || !maps.Equal(before, files()) {
		ts.Fatalf("it printed a result, or changed a file")
	}
}
