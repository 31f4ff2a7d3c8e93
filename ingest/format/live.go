package format

import (
	"bytes"
	"slices"

	"judou/internal/char"
)

// A LiveSink (not promised) is a [Sink] that answers standard input line by line.
//
// A format is recognised from a large sample, which a program that writes one
// line and waits for the answer never gives. So for a pipe or a terminal, the
// first line alone decides, if it is plainly prose or a record of JSON Lines.
type LiveSink interface {
	Sink
	// Waiting is called before each read that may wait for the writer.
	Waiting() error
}

// liveFormat returns the format in which the input is read line by line, or nil.
func (in *input) liveFormat() *textFormat {
	if _, ok := in.out.sink.(LiveSink); !ok || !in.text.Live || in.options.Unwrap == "always" || len(in.out.drop) > 0 {
		return nil
	}
	in.fillUntil(recordSampleSize, func(text []byte, _ int) bool { return firstLine(text) != nil })
	probe := &input{job: &job{options: in.options}, Place: in.Place, unread: firstLine(in.unread)}
	if probe.unread == nil || in.text.Encoding() != "utf-8" {
		return nil
	}
	format := in.given
	if format == nil {
		format = probe.recognise()
	}
	switch {
	case format.name == "text" && probe.isProseLine():
		in.live = true
	case format.name == "jsonl" || format.name == "json" && in.given == nil:
		in.live = probe.isRecordLine(in.given != nil)
		format = formatNamed("jsonl")
	}
	if !in.live {
		return nil
	}
	return format
}

// firstLine returns text to the end of its first whole line that is not blank, or nil.
func firstLine(text []byte) []byte {
	rest := bytes.TrimLeft(text, " \t\n"+wideSpace)
	if end := bytes.IndexByte(rest, '\n'); end >= 0 {
		return text[:len(text)-len(rest)+end+1]
	}
	return nil
}

// isProseLine reports whether the one unread line can be no table's row, no
// markup, and no line of a hard-wrapped paragraph.
func (in *input) isProseLine() bool {
	line := bytes.TrimSpace(in.unread)
	chinese := char.HasHan(line) && bytes.ContainsFunc(line, isProseMark)
	prose := in.options.Format != "" || chinese && !bytes.ContainsAny(line, "\t<")
	return prose && in.options.Field == "" && (in.options.Unwrap == "never" || (char.Stop | char.Ellipsis).Has(lastRune(line)) || endsQuote(line))
}

// isRecordLine reports whether the one unread line is a record that shows which
// field is the text. With the text in an array, it may as well be a whole JSON file.
func (in *input) isRecordLine(arraysAllowed bool) bool {
	s, err := surveyJSON(in)
	if err != nil || lastRune(in.unread) != '}' || !isWholeJSON(in.unread) {
		return false
	}
	sel, err := in.selectFields(s)
	if err != nil || in.options.Field == "" && !isTextName(sel.text[0]) && slices.ContainsFunc(s.paths, isTextName) {
		return false
	}
	return arraysAllowed || !slices.ContainsFunc(s.arrays, func(array string) bool { return array == "" || within(sel.text[0], array) })
}
