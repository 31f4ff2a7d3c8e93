// Package console is what every command shares: the standard streams, the flags
// that apply everywhere, and the way results and notes reach the user.
package console

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"judou/cmd/judou/output"
	"judou/internal/message"
	"judou/store"
)

// A Console serves one command.
type Console struct {
	In       io.Reader
	Out, Err io.Writer
	// Snapshot is set by a caller that must know which state of the store the rows are from.
	Snapshot *store.Snapshot

	// The flags that apply everywhere.
	DB, Format, Output string
	limit              int
	flags              *pflag.FlagSet

	inputs []string
}

// AddFlags adds the flags that apply everywhere.
func (c *Console) AddFlags(flags *pflag.FlagSet) {
	c.flags = flags
	flags.StringVar(&c.DB, "db", "", "the store's `FILE` (default $JUDOU_DB, then judou.db)")
	flags.StringVar(&c.Format, "format", "", "table, tsv, csv or jsonl (default: a table on a terminal, else tsv)")
	flags.StringVarP(&c.Output, "output", "o", "", "write to `FILE`; its extension picks the format")
	flags.IntVar(&c.limit, "limit", 0, "print `N` rows; 0 is all (default: a page on a terminal, else all)")
}

// foreignExtensions promise a kind of file that rows and plain text are not.
const foreignExtensions = "svg png jpg jpeg gif webp bmp tif tiff eps ps pdf html htm xhtml xml epub rtf " +
	"xlsx xlsm xls ods et numbers docx doc odt wps pptx ppt parquet arrow feather sqlite sqlite3 rds rdata sav dta pkl npy " +
	"zip gz tgz bz2 xz zst 7z rar tar"

// Check refuses wrong shared flags, before a command does any work. more lists
// the formats that the command has besides the usual ones.
func (c *Console) Check(more []string) error {
	if c.Format = strings.ToLower(c.Format); c.Format != "" &&
		!slices.Contains(output.Formats, output.Format(c.Format)) && !slices.Contains(more, c.Format) {
		return message.BadRequest("--format %s: use %s", c.Format, strings.Join(append([]string{"table", "tsv", "csv", "jsonl"}, more...), ", "))
	}
	ext := strings.TrimPrefix(strings.ToLower(filepath.Ext(c.Output)), ".")
	isPage := (ext == "html" || ext == "htm") && slices.Contains(more, "html") && cmp.Or(c.Format, "html") == "html"
	if slices.Contains(strings.Fields(foreignExtensions), ext) && !isPage && !c.OutputIsFolder() {
		return message.BadRequest("%s: this does not write .%s files; write a .csv file, which Excel opens", c.Output, ext)
	}
	if c.limit < 0 {
		return message.BadRequest("--limit %d: use 0 for all rows", c.limit)
	}
	return nil
}

// Store returns the store that the flags name.
func (c *Console) Store() *store.Store {
	return &store.Store{
		Path:    cmp.Or(c.DB, os.Getenv("JUDOU_DB"), "judou.db"),
		Waiting: func(reason string) { c.Note("waiting for %s", reason) },
	}
}

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(interface{ Fd() uintptr })
	return ok && term.IsTerminal(int(file.Fd()))
}

// Width returns the columns of the terminal that results go to, or else 80.
func (c *Console) Width() int {
	if file, ok := c.Out.(interface{ Fd() uintptr }); ok && !c.toFile() {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width
		}
	}
	return 80
}

// ToTerminal reports whether results go to a terminal.
func (c *Console) ToTerminal() bool { return !c.toFile() && IsTerminal(c.Out) }

// ChosenFormat returns the format that --format or the extension of -o asks for, or "".
func (c *Console) ChosenFormat() output.Format {
	byExtension := map[string]output.Format{
		".tsv": output.TSV, ".csv": output.CSV, ".jsonl": output.JSONL, ".ndjson": output.JSONL, ".json": output.JSONL,
	}
	return cmp.Or(output.Format(c.Format), byExtension[strings.ToLower(filepath.Ext(c.Output))])
}

// TableFormat returns the format in which rows are printed.
func (c *Console) TableFormat() output.Format {
	if c.ToTerminal() {
		return cmp.Or(c.ChosenFormat(), output.Aligned)
	}
	return cmp.Or(c.ChosenFormat(), output.TSV)
}

// Table prints the rows that fill adds, as the shared flags ask.
func (c *Console) Table(columns []string, fill func(*output.Table) error) error {
	return c.Write(func(w io.Writer) error {
		t := output.NewTable(w, c.TableFormat(), c.Limit(), columns...)
		if err := fill(t); err != nil {
			return err
		}
		if err := t.Flush(); err != nil {
			return err
		}
		if shown, total := t.Shown(); shown < total && c.ToTerminal() {
			c.Note("%d of %d rows; --limit 0 prints them all", shown, total)
		}
		return nil
	})
}

// View runs read on the console's snapshot or, if it has none, on a new one of the store.
func (c *Console) View(ctx context.Context, read func(*store.Snapshot) error) error {
	if c.Snapshot != nil {
		return read(c.Snapshot)
	}
	return c.Store().View(ctx, read)
}
