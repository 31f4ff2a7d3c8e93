package op

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"judou/cmd/judou/output"
	"judou/ingest/format"
	"judou/internal/message"
	"judou/query/iws"
	"judou/query/search"
	"judou/store"
)

// A Call is what a front end gives a request to run with: a store, and places for rows and notes.
type Call struct {
	Ctx      context.Context
	In       io.Reader
	Out, Err io.Writer
	Wording  message.Wording
	// Notify takes the notes. If it is nil, they are worded and printed on Err.
	Notify func(note error)
	// Terse leaves out the routine notes, for a front end that shows as much by itself.
	Terse bool
	// Heading, if set, words the names of the columns.
	Heading func(column string) string

	// Shared are the parameters of every operation, which set the next fields.
	Shared     Params
	DB, Output string
	Format     output.Format // "" if neither format nor the output's extension chooses one
	Limit      int           // of rows; 0 is all

	Snapshot *store.Snapshot // set by a caller that must know which state the rows are from
	Page     *output.Page    // the rows to keep, if not all up to the limit
	Fields   map[string]any  // takes the parts of an API's answer that are not rows
	Memory   int64           // the default budget, if not the operation's own

	textLimit int // of running text, which a terminal gets all of
	inputs    []string
	group     *groupTable // takes the rows, while an operation runs once for each group
}

// ErrInputTaken is what standard input gives when it holds the shell's script.
var ErrInputTaken = errors.New("the script is on standard input, so this command needs a file")

// NewCall returns a call whose shared parameters are yet to be set.
func NewCall(ctx context.Context, in io.Reader, out, errOut io.Writer, wording message.Wording) *Call {
	c := &Call{Ctx: ctx, In: in, Out: out, Err: errOut, Wording: wording}
	c.Shared.Add(&c.DB, "db", "the store's `FILE` (default $JUDOU_DB, then judou.db)").Input()
	c.Shared.Add(&c.Format, "format", "table, tsv, csv, jsonl or xlsx (default: a table on a terminal, else tsv)").Suggest("table", "tsv", "csv", "jsonl", "xlsx")
	c.Shared.Add(&c.Output, "output", "write to `FILE`; its extension picks the format").Output("").Short = "o"
	c.Shared.Add(&c.Limit, "limit", "print `N` rows; 0 is all (default: a page on a terminal, else all)")
	return c
}

// settle checks the shared parameters, and fills in the format and the limit. more lists the operation's own formats.
func (c *Call) settle(more []string) error {
	const terminalRows = 40
	known := slices.Concat(c.Shared.Find("format").Choices, more)
	c.Format = output.Format(strings.ToLower(string(c.Format)))
	if c.Shared.Given("format") && c.Format != "" && !slices.Contains(known, string(c.Format)) {
		return message.BadRequest("{param format} %s: use %s", c.Format, strings.Join(known, ", "))
	}
	if promised := formatOf(c.Output); c.Format == "" && slices.Contains(known, promised) {
		c.Format = output.Format(promised)
	}
	if c.Format == output.XLSX && c.ToTerminal() {
		return message.BadRequest("a workbook needs a file; name one with {param output}")
	}
	if c.Limit < 0 {
		return message.BadRequest("{param limit} %d: use 0 for all rows", c.Limit)
	}
	c.textLimit = c.Limit
	if !c.Shared.Given("limit") && c.ToTerminal() {
		c.Limit = terminalRows
	}
	return nil
}

// Store returns the store that the call names.
func (c *Call) Store() *store.Store {
	return &store.Store{
		Path:    cmp.Or(c.DB, os.Getenv("JUDOU_DB"), "judou.db"),
		Waiting: func(reason string) { c.Note("waiting for %s", message.Phrase(reason)) },
	}
}

// View runs read on the call's snapshot or, if it has none, on a new one of the store.
func (c *Call) View(read func(*store.Snapshot) error) error {
	if c.Snapshot != nil {
		return read(c.Snapshot)
	}
	return c.Store().View(c.Ctx, read)
}

// LimitMemory makes the collector keep garbage within a budget too, until restore is called.
func LimitMemory(bytes int64) (restore func()) {
	before := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(before, bytes))
	return func() { debug.SetMemoryLimit(before) }
}

// ToTerminal reports whether results go to a terminal.
func (c *Call) ToTerminal() bool { return !c.toFile() && output.IsTerminal(c.Out) }

// Width returns the columns that results may fill.
func (c *Call) Width() int {
	if c.toFile() {
		return output.Width(nil)
	}
	return output.Width(c.Out)
}

func (c *Call) tableFormat() output.Format {
	if c.ToTerminal() {
		return cmp.Or(c.Format, output.Aligned)
	}
	return cmp.Or(c.Format, output.TSV)
}

// Columns returns the names in a list.
func Columns(names string) []string { return strings.Fields(names) }

// Table prints the rows that fill adds. It opens the output first, so fill is the place for a change to the store.
func (c *Call) Table(columns []string, fill func(*output.Table) error) error {
	return c.Write(func(w io.Writer) error {
		t := c.newTable(w, columns)
		if err := fill(t); err != nil {
			return err
		}
		return c.closeTable(t)
	})
}

func (c *Call) newTable(w io.Writer, columns []string) *output.Table {
	if c.Heading != nil {
		columns = slices.Clone(columns)
		for i, column := range columns {
			columns[i] = c.Heading(column)
		}
	}
	t := output.NewTable(w, c.tableFormat(), c.Limit, columns...)
	t.Page, t.CountAll = c.Page, c.ToTerminal()
	return t
}

func (c *Call) closeTable(t *output.Table) error {
	err := t.Close()
	if c.Page != nil && (t.Total > 0 || !c.Page.More) {
		c.Fields["total"] = t.Len()
	}
	if err == nil && c.Limit > 0 && t.Len() > int64(c.Limit) && c.ToTerminal() {
		c.Note("%d of %d rows; {param limit} 0 prints them all", c.Limit, t.Len())
	}
	return err
}

// List prints a row for each item, with the cells that cells adds.
func List[R any](c *Call, columns []string, rows []R, cells func(*output.Table, R)) error {
	return listFirst(c, columns, int64(len(rows)), rows, cells)
}

// listFirst is like [List], for the first rows of a longer result.
func listFirst[R any](c *Call, columns []string, total int64, rows []R, cells func(*output.Table, R)) error {
	return Stream(c, columns, total, func(yield func(R, error) bool) {
		for i := 0; i < len(rows) && yield(rows[i], nil); i++ {
		}
	}, cells)
}

// Stream is like [List], for rows that are made as they are printed. total is 0 if it is not known.
func Stream[R any](c *Call, columns []string, total int64, rows iter.Seq2[R, error], cells func(*output.Table, R)) error {
	if c.group != nil {
		return streamGroup(c.group, columns, rows, cells)
	}
	return c.Table(columns, func(t *output.Table) error {
		t.Total = total
		for row, err := range rows {
			if err != nil {
				return err
			}
			cells(t, row)
			if !t.End() {
				break
			}
		}
		return nil
	})
}

// firstRows ends a sequence after n rows, unless n is 0.
func firstRows[R any](n int, rows iter.Seq2[R, error]) iter.Seq2[R, error] {
	return func(yield func(R, error) bool) {
		count := 0
		rows(func(row R, err error) bool {
			count++
			return yield(row, err) && count != n
		})
	}
}

// Text prints running text.
func (c *Call) Text(write func(*output.Text) error) error {
	if c.Format == output.XLSX {
		return message.BadRequest("this gives running text, not rows for a workbook")
	}
	return c.Write(func(w io.Writer) error {
		text := output.NewText(w, c.ToTerminal())
		return cmp.Or(write(text), text.Flush())
	})
}

// Note tells the user something beside the result. The format is that of package message.
func (c *Call) Note(format string, args ...any) {
	if note := message.Note(format, args...); c.Notify != nil {
		c.Notify(note)
	} else {
		fmt.Fprintln(c.Err, output.Visible(c.Word(note)))
	}
}

// noteRoutine is like Note, for what only restates the settings or the number of rows.
func (c *Call) noteRoutine(format string, args ...any) {
	if !c.Terse {
		c.Note(format, args...)
	}
}

// Word returns an error or a note as one line in the front end's words, without the name of a system call.
func (c *Call) Word(err error) string {
	text := c.Wording.Of(err)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		text = strings.Replace(text, pathErr.Op+" "+pathErr.Path, pathErr.Path, 1)
	}
	return strings.ReplaceAll(strings.TrimSpace(text), "\n", "; ")
}

// NoteEvidence says which word evidence a ranking used, if there was one.
func (c *Call) NoteEvidence(name string) {
	if name != "" {
		c.noteRoutine("word evidence: %s (%s)", name, iws.EvidenceNote(name))
	}
}

// NoteMismatch says that words and text are in different scripts, if they are.
func (c *Call) NoteMismatch(m *search.Mismatch) {
	if m != nil {
		c.Note("%v", m.Note())
	}
}

// noteProblems spells out the first few of what a reader repaired and skipped, counts the rest, and names the fields left unread.
func (c *Call) noteProblems(a format.Account, most int) {
	list := func(one, rest message.Phrase, problems []format.Problem, count int) {
		listed := min(len(problems), most)
		for _, p := range problems[:listed] {
			c.Note(string(one), p)
		}
		if more := max(count, len(problems)) - listed; more > 0 {
			c.Note(string(rest), more)
		}
	}
	list("%v", "and %d more like that", a.Problems, a.ProblemCount)
	list("skipped %v", "skipped %d more like that", a.Skipped, a.SkippedCount)
	if a.Field != "" {
		c.Note("read the field %s, and not %s; {param field} chooses others", a.Field, a.OtherFields)
	}
}
