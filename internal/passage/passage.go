// Package passage defines the unit in which text moves between readers and the
// index: some whole lines of one document, with their annotation.
package passage

// A Passage is one or more whole lines of a document.
type Passage struct {
	// Text is valid UTF-8, as written. Every line, the last too, ends in "\n".
	Text []byte
	// Tokens are the words of segmented text, in order and without overlap.
	Tokens []Span
	// Entities are bracketed compounds and named entities, ordered by Start.
	// They are lexicon entries, but no evidence of where words end.
	Entities []Span
	// Anchors tie Text to its source file, in order of Offset. Without one at
	// offset 0, the passage starts at line 1, column 1.
	Anchors []Anchor
	// Commas are the labelled commas of a treebank, in order.
	Commas []Comma
	// Open says that the last line has no "\n", and goes on in the next passage.
	// Only a sink that asks for long lines in pieces gets such a passage.
	Open bool
}

// TreebankFormat is the format of documents that were read from trees.
const TreebankFormat = "treebank"

// A Comma is the token at Text[Offset], with what its tree says about it.
type Comma struct {
	Offset        int
	Token, Column int // in its sentence, as package comma counts them
	Class         uint8
	Features      []string // each as name=value
}

// A Span is the non-empty stretch Text[Start:End] of one line. Tag may be empty.
type Span struct {
	Start, End int
	Tag        string
}

// An Anchor says that Text[Offset] stands at Line and Column of the source,
// both counted from 1. From there on each character adds a column and each "\n"
// starts the next line, so an anchor is needed only where the source jumps.
type Anchor struct {
	Offset, Line, Column int
}
