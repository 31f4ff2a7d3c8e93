package format

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/transform"
)

// In JSON Lines each line is a record. In JSON the records are the items of the
// outermost array that the text's path crosses, or else the whole value.

func newJSONDecoder(r io.Reader) *jsontext.Decoder {
	return jsontext.NewDecoder(r, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// withoutNaN puts null for the NaN and Infinity that Python and pandas write.
func withoutNaN(r io.Reader) io.Reader { return transform.NewReader(r, &nanFilter{}) }

type nanFilter struct{ inString, escaped bool }

func (f *nanFilter) Reset() { *f = nanFilter{} }

func (f *nanFilter) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	// Most stretches have no such word and no escaped quote, whole or cut by their end.
	if len(src) <= len(dst) && !f.escaped && !bytes.ContainsAny(src[max(0, len(src)-len("-In")):], `NI-\`) &&
		!bytes.Contains(src, []byte("NaN")) && !bytes.Contains(src, []byte("Inf")) && !bytes.Contains(src, []byte(`\"`)) {
		f.inString = f.inString != (bytes.Count(src, []byte(`"`))%2 == 1)
		return copy(dst, src), len(src), nil
	}
	for read < len(src) {
		rest := src[read:]
		if len(dst)-written < len("null") {
			return written, read, transform.ErrShortDst
		}
		out := rest[:f.pass(rest[:min(len(rest), len(dst)-written)])]
		size := len(out)
		if size == 0 {
			out, size = rest[:1], 1
			for _, word := range [...]string{"NaN", "Infinity", "-Infinity"} {
				if hasAnyPrefix(rest, word) {
					out, size = []byte("null"), len(word)
				} else if !atEOF && len(rest) < len(word) && string(rest) == word[:len(rest)] {
					return written, read, transform.ErrShortSrc
				}
			}
		}
		written, read = written+copy(dst[written:], out), read+size
	}
	return written, read, nil
}

// pass returns how much of text comes before a byte that may start such a word.
func (f *nanFilter) pass(text []byte) int {
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case f.escaped:
			f.escaped = false
		case b == '"':
			f.inString = !f.inString
		case f.inString && b == '\\':
			f.escaped = true
		case f.inString: // on to the next quote, or to the backslashes before it
			end := i + bytes.IndexByte(text[i:], '"')
			if end < i {
				end = len(text)
			}
			i = len(bytes.TrimRight(text[:end], `\`)) - 1
		case b == 'N' || b == 'I' || b == '-':
			return i
		}
	}
	return len(text)
}

// isJSON asks for a key and its colon, or for the start of an array of strings or objects.
func isJSON(in *input) bool {
	text := bytes.TrimLeft(in.sample(), " \t\n")
	if !hasAnyPrefix(text, "{", "[") || !hasAnyPrefix(bytes.TrimLeft(text, "{[ \t\n"), `"`) {
		return false
	}
	if key, _, _ := bytes.Cut(text[1:], []byte(":")); text[0] == '{' && jsontext.Value(key).IsValid() {
		return true
	}
	decoder := newJSONDecoder(bytes.NewReader(in.unread))
	for range 3 {
		if _, err := decoder.ReadToken(); err != nil {
			return errors.Is(err, io.ErrUnexpectedEOF) && in.err == nil
		}
	}
	return true
}

func isJSONLines(in *input) bool {
	if !isJSON(in) { // under a title, it is better refused than taken for text
		return mostLines(in.sample(), func(line []byte) bool { return hasAnyPrefix(line, `{"`) && line[len(line)-1] == '}' })
	}
	first, rest, _ := bytes.Cut(bytes.TrimSpace(in.unread), newline)
	extension := in.extension()
	return (extension == "jsonl" || extension == "ndjson") && first[0] == '{' || len(rest) > 0 && isWholeJSON(first)
}

func isWholeJSON(line []byte) bool {
	return newJSONDecoder(withoutNaN(bytes.NewReader(line))).SkipValue() == nil
}

func surveyJSON(in *input) (*survey, error) {
	s := &survey{}
	sample := in.unread
	if in.live { // however much more has arrived
		sample = firstLine(sample)
	}
	w := in.newJSONWalker(bytes.NewReader(sample))
	w.item = func() error {
		if !slices.Contains(s.arrays, string(w.path)) && len(s.arrays) < maxSurveyed {
			s.arrays = append(s.arrays, string(w.path))
		}
		return w.walk()
	}
	w.scalar = func(path, value []byte, _ int) error {
		s.add(path, value)
		s.keep(path, value)
		return nil
	}
	var lastPath []byte
	w.wants = func(path []byte) bool {
		lastPath = append(lastPath[:0], path...)
		return true
	}
	err := w.eachValue(w.walk)
	if errors.Is(err, io.ErrUnexpectedEOF) && in.err == nil { // the sample ends, perhaps within one long text
		s.add(lastPath, w.decoder.UnreadBuffer())
		s.keep(lastPath, bytes.ToValidUTF8(w.decoder.UnreadBuffer(), nil))
		return s, nil
	}
	return s, err
}

func readJSON(in *input) error {
	s, err := surveyJSON(in)
	if err != nil || len(s.paths) == 0 {
		return err
	}
	r, err := in.newRecords(s, false)
	if err != nil {
		return err
	}
	w := in.newJSONWalker(in)
	w.wants, w.scalar = r.wants, r.add
	if tokens := findTokenList(r, w); tokens != nil {
		w.array = tokens.take
	}
	walk := func() error {
		r.begin(w.nextLine())
		if err := w.walk(); err != nil {
			return err
		}
		return r.deliver(&r.current)
	}
	if in.format == "json" {
		walk = (&jsonItems{records: r, walker: w}).walkValue
	}
	if err := w.eachValue(walk); err != nil {
		return err
	}
	return r.finish()
}

// jsonItems finds the records within one value. They inherit the labels that
// stand outside them, and so wait for any that come later.
type jsonItems struct {
	*records
	walker  *jsonWalker
	items   int
	waiting []record
	size    int    // of waiting
	spare   record // its buffers serve the next item
}

func (j *jsonItems) walkValue() error {
	j.begin(j.walker.nextLine())
	j.walker.item, j.items = j.walkItem, 0
	if err := j.walker.walk(); err != nil {
		return err
	}
	for i := range j.waiting {
		inherit(j.waiting[i].labels, j.current.labels)
		if err := j.deliver(&j.waiting[i]); err != nil {
			return err
		}
	}
	j.waiting, j.size = nil, 0
	if j.items > 0 && len(j.current.pieces) == 0 {
		return nil
	}
	return j.deliver(&j.current)
}

func (j *jsonItems) walkItem() error {
	w := j.walker
	array := string(w.path)
	isInside := func(field string) bool { return array == "" || within(field, array) && field != array }
	if w.decoder.PeekKind() == 0 || !slices.ContainsFunc(j.selection.text, isInside) {
		return w.walk()
	}
	outer := j.current
	j.current, j.spare = j.spare, record{}
	j.current.labels = slices.Grow(j.current.labels[:0], len(outer.labels))[:len(outer.labels)]
	j.begin(w.nextLine())
	w.item = nil
	err := w.walk()
	item := j.current
	j.current, w.item = outer, j.walkItem
	j.items++
	if err != nil {
		return err
	}
	inherit(item.labels, outer.labels)
	for i, path := range j.labelPaths {
		if path != "" && item.labels[i] == "" && !isInside(path) {
			j.size += len(item.text) + 200
			if j.size > maxLine {
				return j.Errorf(item.line, "%q does not come before the records, and they pass the limit of %d MiB", path, maxLine>>20)
			}
			j.waiting = append(j.waiting, item)
			return nil
		}
	}
	j.spare = item
	return j.deliver(&j.spare)
}

func inherit(labels, outer []string) {
	for i := range labels {
		if labels[i] == "" {
			labels[i] = outer[i]
		}
	}
}

// A jsonWalker visits the scalars of a stream, each with its dotted path.
type jsonWalker struct {
	in      *input
	source  io.Reader
	decoder *jsontext.Decoder
	path    []byte
	value   []byte
	lines   int // line ends given to the decoder
	pending int // bytes given to it since the last token

	wants  func(path []byte) bool
	scalar func(path, value []byte, line int) error
	// item, if set, walks each item of an array.
	item func() error
	// array, if set, may take a whole array.
	array func() (taken bool, err error)
}

func (in *input) newJSONWalker(source io.Reader) *jsonWalker {
	w := &jsonWalker{in: in, source: withoutNaN(source)}
	w.decoder = newJSONDecoder(w)
	return w
}

// Read feeds the decoder, a little at a time so that line has little to count.
func (w *jsonWalker) Read(p []byte) (int, error) {
	if w.pending > maxLine {
		return 0, w.in.tooLong(w.lines+1, "value")
	}
	n, err := w.source.Read(p[:min(len(p), max(2<<10, w.pending/8))])
	w.lines += bytes.Count(p[:n], newline)
	w.pending += n
	return n, err
}

// line returns the line at which the last token ended.
func (w *jsonWalker) line() int { return 1 + w.lines - bytes.Count(w.decoder.UnreadBuffer(), newline) }

// nextLine returns the line at which the token just peeked at starts.
func (w *jsonWalker) nextLine() int {
	return 1 + w.lines - bytes.Count(bytes.TrimLeft(w.decoder.UnreadBuffer(), " \t\n,:"), newline)
}

func (w *jsonWalker) walk() error {
	w.pending = 0
	kind := w.decoder.PeekKind()
	if kind != '{' && kind != '[' {
		return w.walkScalar()
	}
	if kind == '[' && w.array != nil {
		if taken, err := w.array(); taken {
			return err
		}
	}
	if _, err := w.decoder.ReadToken(); err != nil {
		return w.explain(err)
	}
	if w.decoder.StackDepth() > maxDepth {
		return w.in.tooDeep(w.line())
	}
	for w.decoder.PeekKind() != kind+2 { // } and ] are two past { and [
		var err error
		switch {
		case kind == '{':
			err = w.walkMember()
		case w.item != nil:
			err = w.item()
		default:
			err = w.walk()
		}
		if err != nil {
			return err
		}
	}
	_, err := w.decoder.ReadToken()
	return w.explain(err)
}

func (w *jsonWalker) walkMember() error {
	key, err := w.decoder.ReadValue()
	if err != nil {
		return w.explain(err)
	}
	parent := len(w.path)
	if parent > 0 {
		w.path = append(w.path, '.')
	}
	w.path = appendUnquoted(w.path, key)
	err = w.walk()
	w.path = w.path[:parent]
	return err
}

func (w *jsonWalker) walkScalar() (err error) {
	if !w.wants(w.path) {
		_, err = w.decoder.ReadValue()
		return w.explain(err)
	}
	w.value, err = w.readScalar(w.value[:0])
	if err != nil {
		return w.explain(err)
	}
	return w.scalar(w.path, w.value, w.line())
}

// readScalar appends the next value as text. A null is empty.
func (w *jsonWalker) readScalar(dst []byte) ([]byte, error) {
	raw, err := w.decoder.ReadValue()
	switch {
	case err != nil || raw[0] == 'n':
		return dst, err
	case raw[0] == '"':
		return appendUnquoted(dst, raw), nil
	}
	return append(dst, raw...), nil
}

func appendUnquoted(dst, quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return append(dst, quoted[1:len(quoted)-1]...)
	}
	// The one error left is half a surrogate pair, which becomes U+FFFD.
	dst, _ = jsontext.AppendUnquote(dst, quoted)
	return dst
}

func (w *jsonWalker) explain(err error) error {
	var syntax *jsontext.SyntacticError
	if !errors.As(err, &syntax) {
		if _, isOwn := err.(Problem); isOwn { //nolint:errorlint // only what the decoder wraps is taken out
			return err
		}
		if cause := errors.Unwrap(err); cause != nil {
			return cause
		}
		return err
	}
	unread := w.decoder.UnreadBuffer()
	at := min(max(syntax.ByteOffset-w.decoder.InputOffset(), 0), int64(len(bytes.TrimRight(unread, "\n"))))
	return w.in.Errorf(w.line()+bytes.Count(unread[:at], newline),
		"not valid JSON: %w; correct it, or pass {param input-format} text", syntax.Err)
}

// eachValue calls walk at each top-level value.
func (w *jsonWalker) eachValue(walk func() error) error {
	for w.decoder.PeekKind() != 0 {
		if err := walk(); err != nil {
			return err
		}
	}
	if _, err := w.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return w.explain(err)
	}
	return nil
}
