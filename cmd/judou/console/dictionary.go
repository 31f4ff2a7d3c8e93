package console

import (
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"judou/ingest/wordlist"
)

// DictionaryFormats are the values of --format that write another program's dictionary.
var DictionaryFormats = []string{"jieba", "rime", "hanlp"}

const rimeExtension = ".dict.yaml"

// WantsDictionary reports whether --format, or the name after -o, asks for a dictionary.
func (c *Console) WantsDictionary() bool {
	return slices.Contains(DictionaryFormats, c.Format) || c.Format == "" && strings.HasSuffix(c.Output, rimeExtension)
}

// Dictionary prints entries, up to the limit, as the dictionary that was asked for.
func (c *Console) Dictionary(name string, entries iter.Seq[wordlist.Entry]) error {
	format := c.Format
	if stem, isRime := strings.CutSuffix(filepath.Base(c.Output), rimeExtension); isRime && (format == "" || format == "rime") {
		format, name = "rime", stem // Rime wants the two names to agree
	}
	first := func(yield func(wordlist.Entry) bool) {
		left := Countdown(c.Limit())
		entries(func(e wordlist.Entry) bool { return yield(e) && !left.Last() })
	}
	return c.Text(func(w io.Writer) error {
		skipped, err := wordlist.Write(w, format, name, first)
		if skipped > 0 {
			c.Note("left out %s that %s would misread", Plural(skipped, "word"), format)
		}
		return err
	})
}
