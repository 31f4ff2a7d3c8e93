package format

import (
	"bytes"
	"regexp"
	"slices"
	"sync/atomic"

	"judou/internal/message"
)

// A LineFilter is [Options.DropLines], compiled.
type LineFilter []*regexp.Regexp

// lastFilter spares each of many files with the same options the compiling.
var lastFilter atomic.Pointer[LineFilter]

// LineFilter compiles the patterns of the lines to drop.
func (o Options) LineFilter() (filter LineFilter, err error) {
	if len(o.DropLines) == 0 {
		return nil, nil
	}
	isFrom := func(re *regexp.Regexp, pattern string) bool { return re.String() == pattern }
	if last := lastFilter.Load(); last != nil && slices.EqualFunc(*last, o.DropLines, isFrom) {
		return *last, nil
	}
	for _, pattern := range o.DropLines {
		re, err := regexp.Compile(pattern)
		if err != nil {
			return nil, message.BadRequest("{param drop-lines} %q: %w", pattern, err)
		}
		filter = append(filter, re)
	}
	lastFilter.Store(&filter)
	return filter, nil
}

// Drops reports whether a line is to be left out.
func (f LineFilter) Drops(line []byte) bool {
	return slices.ContainsFunc(f, func(re *regexp.Regexp) bool { return re.Match(line) })
}

// DropsAny is [LineFilter.Drops] for any of some whole lines.
func (f LineFilter) DropsAny(lines []byte) bool {
	for line := range bytes.Lines(lines) {
		if f.Drops(bytes.TrimSuffix(line, newline)) {
			return true
		}
	}
	return false
}
