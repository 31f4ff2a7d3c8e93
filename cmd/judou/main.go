// Command judou indexes Chinese corpora, and answers questions about them.
// Run `judou help` for its commands.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"sync"
	"syscall"
	"time"

	"judou/cmd/judou/cli"
	"judou/internal/source"
)

func main() {
	tuneCollector()
	signal.Ignore(syscall.SIGPIPE) // so that a closed pipe ends the command cleanly
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, func() {
		// A command can be stuck on a pipe that nobody reads. The store survives any exit.
		stop()
		time.Sleep(1500 * time.Millisecond)
		os.Exit(cli.StatusInterrupted)
	})
	args := os.Args[1:]
	doubleClicked := len(args) == 0 && cli.WasDoubleClicked() // asking lists every process, so no command does
	if doubleClicked {
		args = []string{"serve", "--open"}
	}
	status := cli.Run(ctx, args, newStdin(ctx), os.Stdout, os.Stderr)
	if doubleClicked && status != 0 && status != cli.StatusInterrupted {
		fmt.Fprintln(os.Stderr, "Press Enter to close this window. 按回车键关闭此窗口。")
		_, _ = fmt.Scanln() // any input will do
	}
	os.Exit(status)
}

// tuneCollector collects nothing at first: queries and small updates end sooner,
// and it would take a quarter of their time. With many cores it then collects
// twice as often as usual, since each worker adds to the heap.
func tuneCollector() {
	percent := 100
	if runtime.GOMAXPROCS(0) > 2 {
		percent = 50
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(-1)
		time.AfterFunc(120*time.Millisecond, func() { debug.SetGCPercent(percent) })
	}
}

// stdin is standard input with reads that end when the user interrupts.
type stdin struct{ pipe func() io.Reader }

func newStdin(ctx context.Context) io.Reader {
	if info, err := os.Stdin.Stat(); err == nil && source.IsFile(info.Mode()) {
		return os.Stdin // a file never keeps a read waiting
	}
	return stdin{sync.OnceValue(func() io.Reader {
		r, w := io.Pipe()
		context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
		go func() {
			_, err := io.Copy(w, os.Stdin)
			w.CloseWithError(err)
		}()
		return r
	})}
}

func (s stdin) Read(p []byte) (int, error) { return s.pipe().Read(p) }
func (stdin) Fd() uintptr                  { return os.Stdin.Fd() }
