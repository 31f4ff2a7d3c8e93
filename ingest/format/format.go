// Package format turns files into documents. It knows no store.
package format

import (
	"judou/internal/passage"
	"judou/internal/source"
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
	File string // the file's name, or "-" for standard input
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

// A PieceSink (not promised) is a [Sink] that takes a very long line of tokens in several
// passages, all but the last Open. Held whole, its spans would take many times its size.
type PieceSink interface {
	Sink
	WantsPieces()
}

// A Problem is a flaw at a place in a file: File, Line (0 for the whole file) and
// Err. It is an error too, whose text starts with that place.
type Problem = source.Problem

// maxListed bounds each list of an Account.
const maxListed = 1000

// An Account says what reading did besides delivering text. Its lists hold the
// first 1,000 items, and its counts are of all.
type Account struct {
	Problems     []Problem // repaired bytes and the like
	ProblemCount int
	Skipped      []Problem // files, archive members and records that gave no document
	SkippedCount int
	Field        string // the text field, if it was chosen over others that hold Chinese
	OtherFields  string // those others, with commas between them
	Unwrapped    int    // documents whose hard wraps were joined
	DroppedLines int    // lines that matched Options.DropLines
}

// Note counts a flaw that did not stop the reading.
func (a *Account) Note(p Problem) {
	a.Problems, a.ProblemCount = appendListed(a.Problems, p), a.ProblemCount+1
}

// Skip counts something that gave no document.
func (a *Account) Skip(p Problem) {
	a.Skipped, a.SkippedCount = appendListed(a.Skipped, p), a.SkippedCount+1
}

// Add adds the account of another file.
func (a *Account) Add(b Account) {
	a.Problems, a.ProblemCount = appendListed(a.Problems, b.Problems...), a.ProblemCount+b.ProblemCount
	a.Skipped, a.SkippedCount = appendListed(a.Skipped, b.Skipped...), a.SkippedCount+b.SkippedCount
	if a.Field == "" {
		a.Field, a.OtherFields = b.Field, b.OtherFields
	}
	a.Unwrapped += b.Unwrapped
	a.DroppedLines += b.DroppedLines
}

func appendListed(list []Problem, more ...Problem) []Problem {
	return append(list, more[:min(len(more), max(0, maxListed-len(list)))]...)
}

// ErrNotText is wrapped by the error for a file that holds no text. Such an
// error comes before any call to the Sink.
var ErrNotText = source.ErrNotText
