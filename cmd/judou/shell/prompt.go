package shell

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/peterh/liner"
)

// converse prompts for commands until the user leaves, or the call ends.
func (s *shell) converse() error {
	ctx := s.Ctx
	// Ignoring it first takes Ctrl-C away from main, which would end the process.
	interrupts := make(chan os.Signal, 1)
	signal.Ignore(os.Interrupt)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)

	e := newEditor(s.Call)
	defer e.close()
	history := openHistory()
	for _, line := range history.lines {
		e.remember(line)
	}
	s.Note("Try `top 100`, `with 的`, `without ·` or `curve`. `help` lists the commands, and Ctrl-D leaves.")
	for !s.leaving {
		line, err := e.ask(ctx, "judou> ", s.complete)
		switch {
		case errors.Is(err, liner.ErrPromptAborted):
			continue
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case strings.TrimSpace(line) == "":
			continue
		}
		e.remember(line)
		history.add(line)
		if err := s.runTyped(ctx, line, e, interrupts); err != nil {
			return err
		}
		go debug.FreeOSMemory() // an idle prompt would keep a query's gigabytes for minutes
	}
	return nil
}

// runTyped runs a line until it ends or Ctrl-C cancels it. It returns an error only to end the shell.
func (s *shell) runTyped(ctx context.Context, line string, e *editor, interrupts <-chan os.Signal) error {
	select {
	case <-interrupts: // from before this line
	default:
	}
	running, cancel := context.WithCancel(ctx)
	defer cancel()
	in := &typedInput{text: sync.OnceValues(func() (io.Reader, error) { return s.readText(running, cancel, e) })}
	done := make(chan error, 1)
	go func() { done <- s.run(running, line, in) }()
	var overdue <-chan time.Time
	for stuck := false; ; {
		select {
		case err := <-done:
			if overdue != nil {
				s.Note("") // ends the line of the terminal's ^C
			}
			switch {
			case ctx.Err() != nil:
				return ctx.Err()
			case err != nil && running.Err() != nil:
				s.Note("interrupted")
			case err != nil:
				s.Note("%v", err)
			}
			return nil
		case <-interrupts:
			if stuck {
				return errors.New("left a command that would not stop")
			}
			cancel()
			if overdue == nil {
				overdue = time.After(3 * time.Second)
			}
		case <-overdue: // as on a pipe that nobody writes to
			stuck = true
			s.Note("the command has not stopped yet; another Ctrl-C leaves the shell")
		}
	}
}

// readText takes a command's standard input through the editor. A plain read
// of the terminal could not be cancelled, and would take the next command.
func (s *shell) readText(ctx context.Context, cancel func(), e *editor) (io.Reader, error) {
	s.Note("Type or paste the text, and then Ctrl-D on a line of its own.")
	var text strings.Builder
	for {
		line, err := e.ask(ctx, "> ", func(head string) completion { return completion{head: head + "\t"} })
		switch {
		case errors.Is(err, io.EOF):
			return strings.NewReader(text.String()), nil
		case err != nil:
			cancel()
			return nil, err
		}
		text.WriteString(line + "\n")
	}
}

// typedInput is the standard input of a command at the prompt.
type typedInput struct{ text func() (io.Reader, error) }

func (t *typedInput) Read(p []byte) (int, error) {
	text, err := t.text()
	if err != nil {
		return 0, err
	}
	return text.Read(p)
}

// Fd lets a command see that it would read a terminal.
func (*typedInput) Fd() uintptr { return os.Stdin.Fd() }
