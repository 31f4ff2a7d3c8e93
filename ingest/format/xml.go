package format

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"judou/internal/char"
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
		s.keep(path, value)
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
	walker := func(value func(name, text []byte, line int) error) *xmlWalker {
		x := &xmlWalker{in: in, isElement: isElement, enter: func(tag, int) error { return nil }, leave: func() error { return nil }}
		x.value = func(path, text []byte, line int) error {
			return value(path[bytes.LastIndexByte(path, '.')+1:], text, line)
		}
		return x
	}
	var s survey
	err := walker(func(name, text []byte, _ int) error {
		s.keep(name, text)
		return nil
	}).walk(true)
	if err != nil {
		return err
	}
	shapes := map[string]shape{} // by the name of the element
	for name, sample := range s.values {
		shapes[name] = shapeOf(sample)
	}
	return in.document("", nil, func() error {
		p := prose{in: in}
		x := walker(func(name, text []byte, line int) error { return p.writeValue(text, shapes[string(name)], line, true) })
		if err := x.walk(false); err != nil {
			return err
		}
		return p.close()
	})
}

// xmlRecords visits the fields of each element of some name, with paths from it.
type xmlRecords struct {
	name           string
	begin          func(line int)
	add, attribute func(path, value []byte, line int) error
	end            func() error
}

func (v *xmlRecords) walk(in *input, isElement func([]byte) bool, sampleOnly bool) error {
	x := &xmlWalker{in: in, isElement: isElement}
	start := -1 // the length of the record's path, while in one
	inner := func() []byte { return x.path[min(start+1, len(x.path)):] }
	var empty bool // the last element has had no content
	var entered int
	var path []byte
	x.enter = func(t tag, line int) error {
		if start < 0 && strings.EqualFold(v.name, string(t.name)) {
			start = len(x.path)
			v.begin(line)
		}
		if start < 0 {
			return nil
		}
		empty, entered = true, line
		for name, value := range t.eachAttribute() {
			path = append(append(append(path[:0], inner()...), '.'), name...)
			if err := v.attribute(bytes.TrimPrefix(path, []byte(".")), value, line); err != nil {
				return err
			}
		}
		return nil
	}
	x.value = func(_, text []byte, line int) error {
		empty = false
		if start >= 0 {
			return v.add(inner(), text, line)
		}
		if sampleOnly || !char.HasHan(text) {
			return nil
		}
		return in.leaveOut(line, "text stands outside every <%s>", v.name)
	}
	x.leave = func() error {
		if empty && start >= 0 {
			if err := v.add(inner(), nil, entered); err != nil {
				return err
			}
		}
		empty = false
		if len(x.path) != start {
			return nil
		}
		start = -1
		return v.end()
	}
	return x.walk(sampleOnly)
}

// An xmlWalker turns elements into runs of text, each with its dotted path.
// Elements within a line of text, such as <b>, do not end a run.
type xmlWalker struct {
	in *input
	// isElement tells <正文> from the title <红楼梦>.
	isElement func(name []byte) bool
	path      []byte
	open      []element
	run       []byte
	line      int // of run

	enter func(t tag, line int) error
	leave func() error
	value func(path, text []byte, line int) error
}

type element struct {
	name   string
	parent int // the length of the path outside it
	inline bool
}

func (x *xmlWalker) walk(sampleOnly bool) error {
	if err := x.in.scanXML(x, sampleOnly); err != nil {
		return err
	}
	if err := x.closeTo(0); err != nil {
		return err
	}
	return x.endRun()
}

func (x *xmlWalker) characters(text []byte, line int) error {
	if len(x.run) == 0 {
		trimmed := bytes.TrimLeft(text, " \t\n")
		x.line, text = line+bytes.Count(text[:len(text)-len(trimmed)], newline), trimmed
	}
	x.run = append(x.run, text...)
	if len(x.run) > maxLine {
		return x.in.tooLong(x.line, "text")
	}
	return nil
}

func (x *xmlWalker) endRun() error {
	run := bytes.TrimRight(x.run, " \t\n")
	x.run = x.run[:0]
	if len(run) == 0 {
		return nil
	}
	return x.value(x.path, run, x.line)
}

func (x *xmlWalker) tag(t tag, line int) (bool, error) {
	if !t.opens {
		for i, e := range slices.Backward(x.open) {
			if strings.EqualFold(e.name, string(t.name)) {
				return true, x.closeTo(i)
			}
		}
		return true, nil
	}
	if t.name[0] >= 0x80 && !t.closes && len(t.attributes) == 0 && !x.isElement(t.name) {
		return false, nil
	}
	var room [16]byte
	lower := lowerName(&room, t.name)
	isDoc := string(lower) == "doc"
	e := element{name: x.in.out.intern(t.name), parent: len(x.path)}
	e.inline = !isDoc && x.isInline(t, lower)
	// These have no end tag, or lost it.
	if n := len(x.open); n > 0 && (isDoc || string(lower) == "p") && x.open[n-1].name == e.name {
		if err := x.closeTo(n - 1); err != nil {
			return true, err
		}
		e.parent = len(x.path)
	}
	if len(x.open) == maxDepth {
		return true, x.in.tooDeep(line)
	}
	x.open = append(x.open, e)
	if !e.inline {
		if err := x.endRun(); err != nil {
			return true, err
		}
		if len(x.path) > 0 {
			x.path = append(x.path, '.')
		}
		x.path = append(x.path, t.name...)
		if err := x.enter(t, line); err != nil {
			return true, err
		}
	}
	if t.closes || string(lower) == "br" || string(lower) == "img" || string(lower) == "hr" {
		return true, x.closeTo(len(x.open) - 1)
	}
	return true, nil
}

// isInline reports whether an element lies within a line of text. Its name
// cannot tell: <a> may be a link or an answer.
func (x *xmlWalker) isInline(t tag, lower []byte) bool {
	role := roleOf(lower)
	switch {
	case string(lower) == "w" || string(lower) == "c": // TEI's words and marks
		return true
	case role == block || string(lower) == "s":
		return false
	case role == inline && (len(x.run) > 0 || len(x.open) > 0 && strings.EqualFold(x.open[len(x.open)-1].name, "p")):
		return true
	}
	run := bytes.TrimRight(x.run, " \t")
	return len(run) > 0 && run[len(run)-1] != '\n' || t.isFollowedByText()
}

func (x *xmlWalker) closeTo(depth int) error {
	for len(x.open) > depth {
		e := x.open[len(x.open)-1]
		if !e.inline {
			if err := x.endRun(); err != nil {
				return err
			}
			if err := x.leave(); err != nil {
				return err
			}
		}
		x.path, x.open = x.path[:e.parent], x.open[:len(x.open)-1]
	}
	return nil
}
