package format

import (
	"bytes"
	"strings"
)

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
		if empty = false; start >= 0 {
			return v.add(inner(), text, line)
		}
		if sampleOnly || !hasHan(text) {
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
		if empty = false; len(x.path) != start {
			return nil
		}
		start = -1
		return v.end()
	}
	return x.walk(sampleOnly)
}
