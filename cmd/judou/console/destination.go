package console

import (
	"context"
	"io"
	"os"
	"path/filepath"

	"judou/ingest"
	"judou/internal/message"
	"judou/internal/wholefile"
	"judou/store"
)

func (c *Console) toFile() bool { return c.Output != "" && c.Output != "-" }

// Reads names files or folders that the command reads, so that no output replaces them.
func (c *Console) Reads(paths ...string) { c.inputs = append(c.inputs, paths...) }

// Write sends what write produces to standard output or, whole or not at all, to the file of -o.
func (c *Console) Write(write func(io.Writer) error) error {
	if !c.toFile() {
		return write(c.Out)
	}
	return c.WriteFile(c.Output, write)
}

// WriteFile writes a file whole or not at all, unless it is a store or an input.
func (c *Console) WriteFile(path string, write func(io.Writer) error) error {
	if err := c.CheckOutput(path); err != nil {
		return err
	}
	return wholefile.Write(path, write)
}

// CheckOutput refuses a path that is a store, a file of its corpus, an input, or an existing file in an input folder.
func (c *Console) CheckOutput(path string) error {
	absolute, _ := filepath.Abs(path)
	for _, file := range c.Store().Files() {
		if other, _ := filepath.Abs(file); other == absolute {
			return message.BadRequest("%s is the store; write to another file", path)
		}
	}
	if info, err := os.Stat(path); err != nil || !wholefile.IsFile(info) {
		return nil //nolint:nilerr // there is no file to lose
	}
	if store.Is(path) {
		return message.BadRequest("%s is a store; write to another file", path)
	}
	var isSource bool
	_ = c.View(context.Background(), func(snapshot *store.Snapshot) (err error) { // with no store to read, it is no source
		isSource, err = ingest.IsSource(snapshot, path)
		return err
	})
	if isSource {
		return message.BadRequest("%s is a file of the corpus; write to another file", path)
	}
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		absolute = resolved
	}
	for _, input := range c.inputs {
		inputInfo, err := os.Stat(input)
		if input == "-" {
			inputInfo, err = os.Stdin.Stat()
		}
		for at := absolute; err == nil && at != filepath.Dir(at); at = filepath.Dir(at) {
			if info, err := os.Stat(at); err == nil && os.SameFile(info, inputInfo) {
				return message.BadRequest("%s is an input; write to another file", path)
			}
		}
	}
	return nil
}

// OutputIsFolder reports whether -o names a folder.
func (c *Console) OutputIsFolder() bool {
	info, err := os.Stat(c.Output)
	return err == nil && info.IsDir() || c.Output != "" && os.IsPathSeparator(c.Output[len(c.Output)-1])
}
