//go:build unix

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"

	"judou/cmd/judou/cli"
	"judou/index"
	"judou/ingest"
	"judou/internal/storetest"
	"judou/store"
)

// A terminal runs a shell on a pseudo-terminal.
type terminal struct {
	*testing.T
	cmd      *exec.Cmd
	pty, tty *os.File
	mode     *term.State // before the shell

	mu     sync.Mutex
	unread string
}

func newShellStore(t *testing.T) *store.Store {
	s := storetest.New(t, map[string]string{"a.txt": "山的水，北京的山水。\n"}, storetest.Raw)
	storetest.PutLexicon(t, s, "词表", map[string]storetest.Word{"山": {}, "北京": {}, "北京的山水": {}})
	return s
}

func startShell(t *testing.T, s *store.Store, history string) *terminal {
	var err error
	x := &terminal{T: t, cmd: exec.CommandContext(t.Context(), "judou", "shell", "--db", s.Path)}
	if x.pty, x.tty, err = pty.Open(); err != nil {
		t.Skip("no pseudo-terminal: ", err)
	}
	t.Cleanup(func() { _, _, _ = x.cmd.Wait(), x.tty.Close(), x.pty.Close() })
	storetest.Must(t, pty.Setsize(x.pty, &pty.Winsize{Rows: 40, Cols: 60}))
	x.mode, err = term.GetState(int(x.pty.Fd()))
	storetest.Must(t, err)
	x.cmd.Dir, x.cmd.Env = filepath.Dir(s.Path), append(os.Environ(), "TERM=xterm", "JUDOU_HISTORY="+history)
	x.cmd.Stdin, x.cmd.Stdout, x.cmd.Stderr = x.tty, x.tty, x.tty
	x.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	storetest.Must(t, x.cmd.Start())
	go func() {
		buffer := make([]byte, 4096)
		for err := error(nil); err == nil; {
			var n int
			n, err = x.pty.Read(buffer)
			x.mu.Lock()
			x.unread += string(buffer[:n])
			x.mu.Unlock()
		}
	}()
	x.send("", `judou> `)
	return x
}

// send types keys, and waits for output that matches a pattern.
func (x *terminal) send(keys, pattern string) {
	x.Helper()
	_, err := x.pty.WriteString(keys)
	storetest.Must(x, err)
	wanted, seen := regexp.MustCompile("(?s)"+pattern), ""
	for range 6000 {
		x.mu.Lock()
		seen = x.unread
		at := wanted.FindStringIndex(seen)
		if at != nil {
			x.unread = seen[at[1]:]
		}
		x.mu.Unlock()
		if at != nil {
			return
		}
		time.Sleep(5 * time.Millisecond)
	}
	x.Fatalf("after %q, want %s in %q", keys, pattern, seen)
}

// run types a line, and waits for its output and the next prompt.
func (x *terminal) run(keys, pattern string) { x.Helper(); x.send(keys+"\r", pattern+`.*?judou> `) }

func (x *terminal) ends(status int) {
	x.Helper()
	_ = x.cmd.Wait()
	mode, err := term.GetState(int(x.pty.Fd()))
	if got := x.cmd.ProcessState.ExitCode(); got != status || err != nil || !reflect.DeepEqual(mode, x.mode) {
		x.Errorf("status %d and mode %v (%v), want %d and %v", got, mode, err, status, x.mode)
	}
}

const left, up = "\x1b[D", "\x1b[A"

func TestShellEditingAndHistory(t *testing.T) {
	s, history := newShellStore(t), filepath.Join(t.TempDir(), "history")
	x := startShell(t, s, history)
	x.run("with 了𠮷地"+left+"\x7f的", `settings: --with 了的地\r.*won  2: 山 北京\r\nlost 1: 北京的山水\r`)
	x.run("in nowhere", `nowhere.*nowhere`)
	x.run("show", `settings: --with 了的地\r`)

	// 13 columns and 23 wide characters leave one column, so the 24th starts the second row.
	x.send("count "+strings.Repeat("山", 25), strings.Repeat("山", 25)+`\r?\x1b\[(5G|4C)`)
	x.send(left+left+left, `\x1b\[1A\r?\x1b\[(58G|57C)`)
	x.send("\x03", `\^C.*judou> `)
	x.send("\x04", ``)
	x.ends(0)

	info, err := os.Stat(history)
	if err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("the history is %v: %v", info, err)
	}
	x = startShell(t, s, history)
	x.run(up+up+up, `settings: --with 了的地\r`)
	x.send("exit\r", ``)
	x.ends(0)
}

func TestShellCompletion(t *testing.T) {
	s := newShellStore(t)
	storetest.WriteFiles(t, filepath.Dir(s.Path), map[string]string{"语料 一/甲.txt": "天黑了。\n", "语料二/乙.txt": ""})
	x := startShell(t, s, filepath.Join(s.Path, "cannot be written"))
	x.run("lexi\t词\t", `settings: --lexicon 词表\r`)
	x.run("in \t", `settings: --lexicon 词表 --in c\r`)
	x.run("rec\t--lex\t\t--words m\t", `using --in c\r.*北京 +one_side`)
	x.run("sent\t语\t\t' \t\t", `\n语料 一/  语料二/\r.*\n天黑了。\r`)
	x.run("stats --db=te\t", `using --in c\r\ndocuments`)
}

func TestShellCtrlCCancelsTheCommandAndNotTheShell(t *testing.T) {
	s := newShellStore(t)
	x := startShell(t, s, "")
	x.run("with 的", `settings`)

	// A writer holds the store, so the shell's own ingest waits for as long as the test likes.
	holding, release, done := make(chan bool), make(chan bool), make(chan error)
	go func() {
		done <- ingest.PutLexicon(t.Context(), s, "never", func(*store.Snapshot) (*index.Lexicon, error) {
			holding <- true
			<-release
			return nil, index.ErrNoWords
		})
	}()
	<-holding
	x.send("ingest c\r", `waiting for`)
	x.send("\x03", `interrupted.*judou> `)
	close(release)
	if err := <-done; !errors.Is(err, index.ErrNoWords) {
		t.Fatalf("the other writer: %v", err)
	}

	x.send("sentences\r", `Ctrl-D.*> `)
	x.send("天黑", `天黑`)
	x.send("\x03", `interrupted.*judou> `)
	x.send("sentences\r", `Ctrl-D.*> `)
	x.send("天黑了。好。\r", `\n> `)
	x.send("\x04", `\n天黑了。\r\n好。\r.*judou> `)
	x.run("show", `settings: --with 的\r`)
}

func TestShellAnotherProcessIngestsBetweenCommands(t *testing.T) {
	s, dir := newShellStore(t), t.TempDir()
	x := startShell(t, s, "")
	x.run("show", `total +3 +1 `)
	storetest.WriteFiles(t, dir, map[string]string{"b.txt": "北京。\n"})
	_, err := ingest.Files(t.Context(), s, ingest.Request{Paths: []string{dir}})
	storetest.Must(t, err)
	x.run("show", `total +3 +2 `)
}

func TestShellSignalsRestoreTheTerminal(t *testing.T) {
	for _, ending := range []os.Signal{syscall.SIGTERM, syscall.SIGHUP} {
		x := startShell(t, newShellStore(t), "")
		x.send("top", `top`)
		storetest.Must(t, x.cmd.Process.Signal(ending))
		x.ends(cli.StatusInterrupted)
	}
}
