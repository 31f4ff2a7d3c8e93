//go:build unix

package main

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"

	"judou/internal/storetest"
)

var (
	// An example is an sh block, and perhaps a text block of what it prints on a terminal.
	example = regexp.MustCompile("(?s)```sh\n(.*?)```\n(?:\n```text\n(.*?)```\n)?")
	// Lines that call other programs, such as go, curl and mallet, are not run.
	runnable = regexp.MustCompile(`^(judou|echo|printf) |[|(] ?judou `)
	comment  = regexp.MustCompile(`\s+# .*`)
	serving  = regexp.MustCompile(`^judou serve\b`)
)

func TestTheManualsCommandsWork(t *testing.T) {
	if testing.Short() {
		t.Skip("the scripts in testdata run the same commands")
	}
	pages := manual(t)
	for name, page := range pages {
		examples := example.FindAllStringSubmatch(page, -1)
		if len(examples) == 0 {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newReader(t)
			// The reference pages share the store that commands.md opens with.
			if strings.HasPrefix(name, "docs/") && name != "docs/tutorial.md" {
				r.run(example.FindStringSubmatch(pages["docs/commands.md"])[1])
			}
			for _, e := range examples {
				if got := r.run(e[1]); strings.Contains(e[0], "```text") && got != e[2] {
					t.Errorf("%sprints\n%sbut the page has\n%s", e[1], got, e[2])
				}
			}
			if r.ran == 0 && name != "CONTRIBUTING.md" {
				t.Error("found no command")
			}
		})
	}
}

// A reader follows a page in a fresh folder that holds the samples.
type reader struct {
	*testing.T
	dir string
	env []string
	ran int
}

func newReader(t *testing.T) *reader {
	dir := t.TempDir()
	for _, samples := range []string{"testdata/sample", "testdata/trees"} {
		storetest.Must(t, os.CopyFS(filepath.Join(dir, samples), os.DirFS(filepath.Join(root, samples))))
	}
	return &reader{T: t, dir: dir, env: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "NO_COLOR=1"}}
}

// run returns what a block's commands print.
func (r *reader) run(block string) (printed string) {
	for line := range strings.SplitSeq(comment.ReplaceAllString(block, ""), "\n") {
		line = strings.Replace(line, "go run ./cmd/judou ", "judou ", 1)
		if setting, isSetting := strings.CutPrefix(line, "export "); isSetting {
			r.env = append(r.env, setting)
		} else if serving.MatchString(line) {
			r.serve(line)
		} else if runnable.MatchString(line) {
			printed += r.print(line)
		}
	}
	return printed
}

// start runs a line with a terminal for its output, and with no input, which ends `judou shell`.
func (r *reader) start(line string) (cmd *exec.Cmd, screen *os.File, notes *bytes.Buffer) {
	r.ran++
	cmd, notes = exec.CommandContext(r.Context(), "sh", "-c", line), new(bytes.Buffer)
	screen, tty, err := pty.Open()
	storetest.Must(r, err)
	defer tty.Close()
	r.Cleanup(func() { screen.Close() })
	storetest.Must(r, pty.Setsize(tty, &pty.Winsize{Rows: 50, Cols: 160}))
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = r.dir, r.env, tty, notes
	storetest.Must(r, cmd.Start())
	return cmd, screen, notes
}

func (r *reader) print(line string) string {
	cmd, screen, notes := r.start(line)
	printed, _ := io.ReadAll(screen) // a closed terminal gives an error in place of EOF
	if err := cmd.Wait(); err != nil {
		r.Errorf("%s: %v\n%s", line, err, notes)
	}
	return strings.ReplaceAll(string(printed), "\r", "")
}

// serve takes a free port in place of the example's, and fetches the page.
func (r *reader) serve(line string) {
	cmd, screen, notes := r.start("exec " + line + " --addr 0")
	address, _ := bufio.NewReader(screen).ReadString('\n')
	request, err := http.NewRequestWithContext(r.Context(), http.MethodGet, strings.TrimSpace(address), nil)
	storetest.Must(r, err)
	status := 0
	if page, err := http.DefaultClient.Do(request); err == nil {
		status = page.StatusCode
		page.Body.Close()
	}
	_ = cmd.Process.Signal(os.Interrupt)
	if err := cmd.Wait(); status != http.StatusOK {
		r.Errorf("%s: the page at %q has status %d: %v\n%s", line, address, status, err, notes)
	}
}
