// Package format turns files into documents. It knows no store.
package format

import (
	"strconv"

	"judou/internal/passage"
	"judou/internal/textenc"
)

// These types carry a document's text and annotation to a [Sink].
type (
	// A Passage is one or more whole lines of a document.
	Passage = passage.Passage
	// A Span is a token or an entity within a Passage.
	Span = passage.Span
	// An Anchor ties a place in a Passage to a line and column of the source.
	Anchor = passage.Anchor
)

// Options overrule what [Read] would work out by itself. The zero value suits
// most files.
type Options struct {
	Format    string   // input format; "" or "auto" recognises it
	Encoding  string   // character encoding; "" or "auto" recognises it
	Field     string   // dotted path of a record's text
	ID        string   // dotted path of a record's name
	Meta      []string // dotted paths of a record's metadata
	DropLines []string // regular expressions; a line that matches one is left out
	Unwrap    string   // "auto" (also ""), "always" or "never"
	Strict    bool     // refuse broken bytes instead of replacing them
}

// A Document describes one text of a file.
type Document struct {
	// Suffix tells the documents of one file apart: "" for the file itself,
	// "!member" in an archive, "#record" in a file of records, or both.
	Suffix   string
	Format   string
	Encoding string
	Meta     map[string]string
}

// A Sink receives documents: Begin, then any number of passages, then End.
// It must not keep a Passage's slices after Text returns.
type Sink interface {
	Begin(Document) error
	Text(Passage) error
	End() error
}

// A Problem is a flaw that did not stop the reading. Line is 0 when it concerns
// the whole file.
type Problem struct {
	File    string
	Line    int
	Message string
}

// Place returns the file, with the line if there is one: "notes/a.txt:12".
func (p Problem) Place() string {
	if p.Line > 0 {
		return p.File + ":" + strconv.Itoa(p.Line)
	}
	return p.File
}

// An Account says what reading did besides delivering text.
type Account struct {
	Problems     []Problem // repaired bytes and the like
	Skipped      []Problem // archive members that hold no text
	Field        string    // the text field, if it was chosen over others that hold Chinese
	Unwrapped    int       // documents whose hard wraps were joined
	DroppedLines int       // lines that matched Options.DropLines
}

// ErrNotText is wrapped by the error for a file that holds no text. Such an
// error comes before any call to the Sink.
var ErrNotText = textenc.ErrNotText
