package format

import (
	"bytes"
	"errors"
	"slices"
	"strings"
)

// An XML file is records if it has <doc> elements, or if Options.Field names something
// inside an element that recurs. Otherwise all its text is one document.

func isXML(in *input) bool {
	sample := underTitle(in.sample(), "<doc>", "<doc ", "<DOC>", "<DOC ")
	first := firstElement(sample)
	if len(first) == 0 {
		return false
	}
	if hasAnyPrefix(sample, "<?xml") || bytes.EqualFold(first, []byte("doc")) || bytes.Contains(sample, []byte("</"+string(first)+">")) {
		return true
	}
	return in.err == nil && bytes.Count(sample, []byte("</")) >= 4 // the root ends past the sample
}

// sogouBreak is the private character that ends a paragraph in Sogou's corpora.
const sogouBreak = "\uE40C"

func readXML(in *input) error {
	isElement := closedElements(in.sample())
	record, err := findRecord(in, isElement)
	if err != nil {
		return err
	}
	if record == "" {
		return readWholeXML(in, isElement)
	}
	s, err := surveyXML(in, record, isElement)
	if err != nil {
		return err
	}
	r, err := in.newRecords(s, true)
	if err != nil {
		return err
	}
	reader := xmlRecords{name: record, begin: r.begin, end: func() error { return r.deliver(&r.current) }}
	reader.add = func(path, value []byte, line int) error {
		for {
			paragraph, rest, more := bytes.Cut(value, []byte(sogouBreak))
			if err := r.add(path, paragraph, line); err != nil || !more {
				return err
			}
			value, line = rest, line+bytes.Count(paragraph, newline)
		}
	}
	reader.attribute = func(path, value []byte, line int) error {
		if slices.Contains(r.selection.text, string(path)) {
			return r.add(path, value, line)
		}
		r.addLabel(r.current.labels, path, value)
		return nil
	}
	if err := reader.walk(in, isElement, false); err != nil {
		return err
	}
	return r.finish()
}

// surveyXML credits each child of the record with all the text inside it.
func surveyXML(in *input, record string, isElement func([]byte) bool) (*survey, error) {
	s := &survey{record: record}
	surveyor := xmlRecords{name: record, begin: func(int) {}, end: func() error { return nil }}
	surveyor.attribute = func(path, _ []byte, _ int) error {
		s.add(path, nil)
		return nil
	}
	surveyor.add = func(path, value []byte, _ int) error {
		child, _, _ := bytes.Cut(path, []byte("."))
		s.add(child, value)
		s.add(path, nil)
		return nil
	}
	err := surveyor.walk(in, isElement, true)
	if s.han[""] > 0 { // with text right inside the record, all of it is text
		clear(s.han)
		s.han[""] = 1
	}
	return s, err
}

// closedElements knows the names that have end tags in a sample.
func closedElements(sample []byte) func(name []byte) bool {
	declared := hasAnyPrefix(bytes.TrimSpace(sample), "<?xml")
	names := map[string]bool{string(firstElement(sample)): true}
	for part := range bytes.SplitSeq(sample, []byte("</")) {
		names[string(part[:nameLength(part)])] = true
	}
	return func(name []byte) bool { return declared || names[string(name)] }
}

// findRecord returns the name of the element that is a record, or "".
func findRecord(in *input, isElement func([]byte) bool) (string, error) {
	var s survey
	var doc string
	counts := map[string]int{}
	x := &xmlWalker{in: in, isElement: isElement, leave: func() error { return nil }, value: func(_, _ []byte, _ int) error { return nil }}
	x.enter = func(t tag, _ int) error {
		if doc == "" && bytes.EqualFold(t.name, []byte("doc")) {
			doc = string(t.name)
			return errEnough
		}
		counts[string(x.path)]++
		s.add(x.path, nil)
		for name := range t.eachAttribute() {
			s.add([]byte(string(x.path)+"."+string(name)), nil)
		}
		return nil
	}
	if err := x.walk(true); doc != "" || in.options.Field == "" {
		return doc, nil
	} else if err != nil {
		return "", err
	}
	typed, _, _ := strings.Cut(in.options.Field, ",")
	path, err := s.resolve(typed)
	if err != nil {
		return "", Problem{File: in.Name, Err: err}
	}
	if _, seen := s.han[path]; !seen {
		return "", in.Errorf(0, "no element is named %q; pass {param field} with one of: %s", typed, list(s.paths))
	}
	names := strings.Split(path, ".")
	for i := range names {
		if counts[strings.Join(names[:i+1], ".")] > 1 {
			return names[i], nil
		}
	}
	return names[max(0, len(names)-2)], nil
}

var errEnough = errors.New("seen enough")

func readWholeXML(in *input, isElement func([]byte) bool) error {
	return in.document("", nil, func() error {
		p := prose{in: in}
		x := &xmlWalker{in: in, isElement: isElement, enter: func(tag, int) error { return nil }, leave: func() error { return nil }}
		x.value = func(_, text []byte, line int) error { return p.writeValue(text, line, true) }
		if err := x.walk(false); err != nil {
			return err
		}
		return p.close()
	})
}
