package format

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// In JSON Lines each line is a record. In JSON the records are the items of the
// outermost array that the text's path crosses, or else the whole value.

func newJSONDecoder(r io.Reader) *jsontext.Decoder {
	return jsontext.NewDecoder(r, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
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
	return extension == "jsonl" || extension == "ndjson" || len(rest) > 0 && isWholeJSON(first)
}

func isWholeJSON(line []byte) bool { return newJSONDecoder(bytes.NewReader(line)).SkipValue() == nil }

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
			if j.size += len(item.text) + 200; j.size > maxLine {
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
