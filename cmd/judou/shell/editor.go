package shell

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/mattn/go-runewidth"
	"github.com/peterh/liner"

	"judou/cmd/judou/op"
	"judou/cmd/judou/output"
)

// An editor reads lines from the terminal. Between them it leaves the terminal
// as it found it, so that Ctrl-C is a signal and any exit is clean.
type editor struct {
	*op.Call
	liner          *liner.State
	usual, editing liner.ModeApplier
	plain          *bufio.Reader // in place of those, where the output cannot show editing
	asking         sync.Mutex    // a cancelled command may still be leaving its question
	waiting        chan answer   // a line that was asked for, and has not come
}

type answer struct {
	line string
	err  error
}

func newEditor(c *op.Call) *editor {
	usual, err := liner.TerminalMode()
	if err != nil || !output.IsTerminal(c.Out) || !liner.TerminalSupported() {
		return &editor{Call: c, plain: bufio.NewReader(os.Stdin)}
	}
	e := &editor{Call: c, liner: liner.NewLiner(), usual: usual}
	e.editing, err = liner.TerminalMode()
	if err != nil {
		e.editing = usual
	}
	e.liner.SetCtrlCAborts(true)
	e.liner.SetMultiLineMode(true) // its scrolling mode miscounts wide characters
	return e
}

func (e *editor) close() {
	if e.liner != nil {
		_ = e.liner.Close() // a terminal that has hung up needs no restoring
	}
}

func (e *editor) remember(line string) {
	if e.liner != nil {
		e.liner.AppendHistory(line)
	}
}

// ask returns a line, io.EOF for Ctrl-D, or liner.ErrPromptAborted for Ctrl-C.
func (e *editor) ask(ctx context.Context, prompt string, complete func(head string) completion) (string, error) {
	e.asking.Lock()
	defer e.asking.Unlock()
	if e.liner == nil {
		fmt.Fprint(e.Err, prompt)
	} else {
		_ = e.editing.ApplyMode() // if the terminal is gone, reading says so
		defer func() { _ = e.usual.ApplyMode() }()
	}
	if e.waiting == nil { // a read cannot be called off, so the next question takes it over
		answers := make(chan answer, 1)
		e.waiting = answers
		go func() { answers <- e.read(prompt, complete) }()
	}
	select {
	case a := <-e.waiting:
		e.waiting = nil
		if errors.Is(a.err, io.EOF) {
			e.Note("")
		}
		return a.line, a.err
	case <-ctx.Done():
		e.Note("")
		return "", ctx.Err()
	}
}

func (e *editor) read(prompt string, complete func(head string) completion) (a answer) {
	if e.liner == nil {
		a.line, a.err = e.plain.ReadString('\n')
		a.line = strings.TrimRight(a.line, "\r\n")
		return a
	}
	e.liner.SetWordCompleter(func(line string, at int) (string, []string, string) {
		runes := []rune(line)
		head, tail := string(runes[:at]), string(runes[at:])
		done := complete(head)
		if done.head == head && len(done.choices) > 1 {
			// liner's own list is laid out by bytes. It redraws from where it left the cursor, so that is put back.
			fmt.Fprintf(e.Out, "%s\n%s%s%s", tail, columns(done.choices, e.Width()), prompt, head)
		}
		return "", []string{done.head}, tail
	})
	a.line, a.err = e.liner.Prompt(prompt)
	return a
}

// columns lays out choices by display width, reading down.
func columns(choices []string, width int) string {
	const most = 120
	shown, widest := make([]string, min(most, len(choices))), 0
	for i := range shown {
		shown[i] = output.Visible(choices[i])
		widest = max(widest, runewidth.StringWidth(shown[i])+2)
	}
	across := max(1, width/widest)
	down := (len(shown) + across - 1) / across
	var b strings.Builder
	for row := range down {
		line := ""
		for i := row; i < len(shown); i += down {
			line += runewidth.FillRight(shown[i], widest)
		}
		b.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	if len(choices) > most {
		fmt.Fprintf(&b, "and %d more\n", len(choices)-most)
	}
	return b.String()
}
