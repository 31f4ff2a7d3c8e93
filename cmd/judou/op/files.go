package op

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"judou/cmd/judou/output"
	"judou/ingest"
	"judou/internal/message"
	"judou/internal/source"
	"judou/internal/wholefile"
	"judou/store"
)

// foreignFormats are the extensions that promise something other than rows or plain text.
const foreignFormats = "svg png jpg jpeg gif webp bmp tif tiff eps ps pdf html xhtml xml epub rtf " +
	"xlsx xlsm xls ods et numbers docx doc odt wps pptx ppt parquet arrow feather sqlite sqlite3 rds rdata sav dta pkl npy " +
	"zip gz tgz bz2 xz zst 7z rar tar"

const rimeExtension = ".dict.yaml"

// formatOf returns the format that a file's name promises.
func formatOf(path string) string {
	switch ext := strings.TrimPrefix(strings.ToLower(filepath.Ext(path)), "."); {
	case strings.HasSuffix(path, rimeExtension):
		return "rime"
	case ext == "json" || ext == "ndjson":
		return "jsonl"
	case ext == "htm":
		return "html"
	default:
		return ext
	}
}

func (c *Call) toFile() bool { return c.Output != "" && c.Output != "-" }

// checkFiles expands the wildcards of inputs, and refuses wrong outputs before any work is done.
func (c *Call) checkFiles(ps *Params) error {
	for _, p := range ps.List {
		if p.role == inputFile && p.Repeats() {
			p.Value.Set(reflect.ValueOf(expandWildcards(p.texts())))
		}
		if p.role == inputFile {
			c.inputs = append(c.inputs, p.texts()...)
		}
	}
	for _, p := range ps.List {
		if p.role != outputFile || !p.Given {
			continue
		}
		path := p.Value.String()
		if path == "" {
			return message.BadRequest("%s needs the name of a file", message.Param(p.Name))
		}
		isResult := p.format != "" && c.Output == "" && c.Format == "" // and so may go to standard output
		if path == "-" && !isResult || absolute(path) == absolute(c.Output) {
			return message.BadRequest("%s %s: it needs a file of its own", message.Param(p.Name), path)
		}
		if err := c.checkOutput(path, p.format); err != nil {
			return err
		}
	}
	if c.toFile() {
		return c.checkOutput(c.Output, string(c.Format))
	}
	return nil
}

func absolute(path string) string {
	path, _ = filepath.Abs(path) // it fails only if the working folder is gone, and then so does writing
	return path
}

// checkOutput refuses a path whose extension promises another kind of file, or that is
// a store, a file of its corpus, an input, or an existing file in an input folder.
func (c *Call) checkOutput(path, format string) error {
	info, missing := os.Stat(path)
	if missing == nil && !source.IsFile(info.Mode()) {
		return nil
	}
	if promised := formatOf(path); promised != format && slices.Contains(strings.Fields(foreignFormats), promised) {
		if path == c.Output && c.Shared.Given("format") && promised == string(output.XLSX) {
			return message.BadRequest("%s: a workbook does not go with {param format} %s", path, format)
		}
		return message.BadRequest("%s: this does not write .%s files; for rows, write a .xlsx or .csv file", path, promised)
	}
	switch {
	case slices.ContainsFunc(c.Store().Files(), func(file string) bool { return absolute(file) == absolute(path) }):
		return message.BadRequest("%s is the store; write to another file", path)
	case missing != nil:
		return nil //nolint:nilerr // there is no file to lose
	case store.Is(path):
		return message.BadRequest("%s is a store; write to another file", path)
	case c.isSource(path):
		return message.BadRequest("%s is a file of the corpus; write to another file", path)
	case c.isInput(path):
		return message.BadRequest("%s is an input; write to another file", path)
	}
	return nil
}

func (c *Call) isSource(path string) (is bool) {
	_ = c.View(func(snapshot *store.Snapshot) (err error) { // with no store to read, it is no source
		is, err = ingest.IsSource(snapshot, path)
		return err
	})
	return is
}

// isInput reports whether the file or a folder above it is an input, standard input included.
func (c *Call) isInput(path string) bool {
	var inputs []os.FileInfo
	if info, err := os.Stdin.Stat(); err == nil {
		inputs = append(inputs, info)
	}
	for _, input := range c.inputs {
		if info, err := os.Stat(input); err == nil {
			inputs = append(inputs, info)
		}
	}
	path = absolute(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && slices.ContainsFunc(inputs, func(input os.FileInfo) bool { return os.SameFile(info, input) }) {
			return true
		}
	}
	return false
}

// Write sends what write produces to Out or, whole or not at all, to the output file.
func (c *Call) Write(write func(io.Writer) error) error {
	if !c.toFile() {
		return write(stoppable{c.Ctx, c.Out})
	}
	return wholefile.Write(c.Output, func(w io.Writer) error { return write(stoppable{c.Ctx, w}) })
}

// stoppable is an output that fails once ctx ends, so that any long listing can be cut short.
type stoppable struct {
	ctx context.Context
	w   io.Writer
}

func (s stoppable) Write(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.w.Write(p)
}

// writeModel opens the output before it trains, so that a wrong name costs no training.
func (c *Call) writeModel(train func() (io.WriterTo, error)) error {
	if c.Output == "" || c.ToTerminal() || c.Format != "" && !c.Shared.Given("format") {
		return message.BadRequest("name the model's file with -o, such as -o my.model")
	}
	return c.Write(func(w io.Writer) error {
		model, err := train()
		if err == nil {
			_, err = model.WriteTo(w)
		}
		return err
	})
}

func orStdin(paths []string) []string {
	if len(paths) == 0 {
		return []string{"-"}
	}
	return paths
}

// withSideFile lets write fill a checked file beside the result, whole or not at all. With no path, w is nil.
func withSideFile(path string, write func(w *output.Text) error) error {
	if path == "" {
		return write(nil)
	}
	return wholefile.Write(path, func(w io.Writer) error {
		text := output.NewText(w, false)
		return cmp.Or(write(text), text.Flush())
	})
}

// writeLines writes a line for each item to such a file.
func writeLines[T any](path string, items []T, line func(T) string) error {
	return withSideFile(path, func(w *output.Text) (err error) {
		for i := 0; w != nil && i < len(items) && err == nil; i++ {
			err = w.Line(line(items[i]))
		}
		return err
	})
}
