package format

import (
	"bytes"
	"slices"
	"strings"
)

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
	if x.run = append(x.run, text...); len(x.run) > maxLine {
		return x.in.tooLong(x.line, "text")
	}
	return nil
}

func (x *xmlWalker) endRun() error {
	run := bytes.TrimRight(x.run, " \t\n")
	if x.run = x.run[:0]; len(run) == 0 {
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
