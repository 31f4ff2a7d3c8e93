package format

import (
	"bytes"
	"slices"
	"strings"

	"judou/internal/char"
)

// Subtitles are read as their speech, line by line. In SubRip (.srt) and WebVTT,
// a cue is a number or a name, a line of times, and its text. In SubStation Alpha
// (.ass, .ssa) it is one line of fields, whose last is the text.

// isTiming knows 00:00:01,000 --> 00:00:03,000.
func isTiming(line []byte) bool {
	if len(line) == 0 || !isDigit(line[0]) {
		return false
	}
	start, end, found := bytes.Cut(line, []byte("-->"))
	end = trimLeft(end)
	return found && bytes.IndexByte(start, ':') > 0 && len(bytes.Trim(start, "0123456789:,. \t")) == 0 && len(end) > 0 && isDigit(end[0])
}

func isSRT(sample []byte) bool {
	seen := 0
	for line := range filledLines(head(sample, 1<<10)) {
		seen++
		if isTiming(line) {
			return seen <= 4
		}
	}
	return false
}

func isVTT(sample []byte) bool { return hasAnyPrefix(bytes.TrimSpace(sample), "WEBVTT") }

func isASS(sample []byte) bool {
	first := bytes.TrimSpace(firstLine(sample))
	return bytes.EqualFold(first, []byte("[Script Info]")) || bytes.EqualFold(first, []byte("[Events]"))
}

func readCues(in *input) error {
	// Captions made by a machine roll: each cue repeats the last line of the one before.
	s := &speech{w: &in.out, rolls: bytes.Contains(in.sample(), []byte("><c>"))}
	isVTT, gap := in.format == "vtt", blankGap(in.sample())
	return in.document("", nil, func() error {
		var held []byte // a line that names the next cue, if times follow it
		heldLine, blanks, inCue := 0, 0, false
		release := func() error {
			defer func() { held = held[:0] }()
			return s.write(held, heldLine)
		}
		err := in.eachLine(func(text []byte, line int) error {
			text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\uFEFF")))
			if len(text) == 0 {
				blanks++
				return nil
			}
			startsBlock := blanks > gap
			blanks = 0
			if isTiming(text) {
				held, inCue = held[:0], true
				return nil
			}
			if err := release(); err != nil {
				return err
			}
			switch {
			case isVTT && startsBlock && hasAnyPrefix(text, "NOTE", "STYLE", "REGION"):
				inCue = false
			case isVTT && !inCue:
			case wholeNumber(text) >= 0 || isVTT && startsBlock:
				held, heldLine = append(held, text...), line
			default:
				return s.write(text, line)
			}
			return nil
		})
		if err != nil {
			return err
		}
		return release()
	})
}

func readASS(in *input) error {
	s := &speech{w: &in.out, hasComments: true}
	fields := 10
	var previous []byte
	return in.lineDocument(func(text []byte, line int) error {
		key, value, _ := bytes.Cut(bytes.TrimSpace(text), []byte(":"))
		switch {
		case bytes.EqualFold(key, []byte("Format")) && bytes.HasSuffix(bytes.ToLower(value), []byte("text")):
			fields = 1 + bytes.Count(value, []byte(","))
		case bytes.EqualFold(key, []byte("Dialogue")):
			cells := bytes.SplitN(value, []byte(","), fields)
			if len(cells) < fields {
				return in.leaveOut(line, "the dialogue lacks some of its %d fields", fields)
			}
			// An outline or a shadow is the same text at the same time, on another layer.
			said := s.plain(cells[fields-1])
			cue := slices.Concat(cellAt(cells, 1), cellAt(cells, 2), said)
			if !bytes.Equal(cue, previous) {
				previous = cue
				return s.writePlain(said, line)
			}
		}
		return nil
	})
}

// speech writes the text of cues.
type speech struct {
	w            *writer
	rolls        bool
	hasComments  bool // whether all that stands in braces is unseen, as in ASS
	buffer, last []byte
}

func (s *speech) write(text []byte, line int) error { return s.writePlain(s.plain(text), line) }

func (s *speech) writePlain(text []byte, line int) error {
	for said := range filledLines(text) {
		if s.rolls {
			if bytes.Equal(said, s.last) {
				continue
			}
			s.last = append(s.last[:0], said...)
		}
		s.w.place(line)
		s.w.write(said)
		if err := s.w.endLine(); err != nil {
			return err
		}
	}
	return nil
}

// plain removes <i>, {\an8} and their like, readings and drawings. Each of the formats borrows the others' markup.
func (s *speech) plain(text []byte) []byte {
	const longest = 1 << 10
	out, hidden := s.buffer[:0], false
	for len(text) > 0 {
		size := 0
		for size < len(text) && text[size] != '<' && text[size] != '{' && text[size] != '\\' {
			size++
		}
		shown := text[:max(size, 1)]
		near := text[:min(len(text), longest)]
		switch {
		case size > 0:
		case hasAnyPrefix(text, `\N`, `\n`):
			shown, size = newline, 2
		case hasAnyPrefix(text, `\h`):
			shown, size = []byte(" "), 2
		case text[0] == '{' && s.isBraceCode(near):
			shown, size = nil, bytes.IndexByte(near, '}')+1
			for code := range bytes.SplitSeq(text[1:size-1], []byte(`\`)) {
				if scale := wholeNumber(code[min(1, len(code)):]); scale >= 0 && code[0] == 'p' {
					hidden = scale > 0
				}
			}
		case text[0] == '<' && isCueTag(near):
			shown, size = nil, bytes.IndexByte(near, '>')+1
			hidden = hasAnyPrefix(text, "<rt") || hidden && !hasAnyPrefix(text, "</r")
			if hasAnyPrefix(text, "<br", "<BR") {
				shown = newline
			}
		}
		if !hidden {
			out = append(out, shown...)
		}
		text = text[max(size, 1):]
	}
	s.buffer = out
	return unescapeEntities(out)
}

// isBraceCode tells {\an8} and {y:i} from {三国}.
func (s *speech) isBraceCode(text []byte) bool {
	inside, _, closed := bytes.Cut(text[1:], []byte("}"))
	return closed && (s.hasComments || !char.HasHan(inside) || inside[0] == '\\')
}

// isCueTag tells <i>, <v 老王> and <00:01.500> from <红楼梦>.
func isCueTag(text []byte) bool {
	inside, _, closed := bytes.Cut(bytes.TrimPrefix(text[1:], []byte("/")), []byte(">"))
	if !closed || len(inside) == 0 {
		return false
	}
	name, _, _ := strings.Cut(strings.ToLower(string(inside[:nameLength(inside)])), ".")
	return name == "v" || name == "c" || name == "lang" || roleOf([]byte(name)) != unknown || isNumber(string(inside)) && bytes.IndexByte(inside, ':') > 0
}
