package format

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"judou/internal/char"
)

// Hard-wrapped prose has many lines of one width, and hardly any wider. So have
// verse and lists. But prose is cut wherever the margin falls: its full lines
// stop in mid-sentence, and hold punctuation at no fixed place.

const (
	minWrapWidth = 16  // columns
	maxWrapWidth = 240 // columns
)

// A wrapping is the way in which a text was hard-wrapped.
type wrapping struct {
	width       int  // of a full line, in columns; 0 if the text is not wrapped
	byCharacter bool // ASCII took as much room as Han
	indent      int  // of the lines that continue a paragraph
	indented    bool // paragraphs start with a deeper one
	gap         int  // blank lines between the lines of a paragraph: 0 or 1
}

// columns measures a line as GBK does: two columns for all but ASCII, even “ and ….
func (w wrapping) columns(line []byte) int {
	line = bytes.TrimRight(line, " \t\n")
	n := runeCount(line)
	if w.byCharacter {
		return 2 * n
	}
	// All but a few of the other characters have three bytes.
	ascii := max(0, (3*n-len(line))/2)
	return 2*n - ascii
}

// slack is how far from the margin a full line may end: a character did not
// fit, or a mark was kept from starting a line.
func (w wrapping) slack() int { return 2 + w.width/32 }

func (w wrapping) isFull(columns int) bool {
	return columns >= w.width-w.slack() && columns <= w.width+w.slack()+2
}

// fills reports whether a line ends at the margin, or where the next line's
// first Latin word would have crossed it.
func (w wrapping) fills(line, next []byte) bool {
	if bytes.Equal(bytes.TrimSpace(line), bytes.TrimSpace(next)) { // a refrain, or a list with repeats
		return false
	}
	nextIsWrapped := w.columns(next) <= w.width+w.slack()+2
	next = trimLeft(next)
	word := 0
	for word < min(len(next), w.width/3) && next[word] > ' ' && next[word] < utf8.RuneSelf {
		word++
	}
	columns := w.columns(line)
	if endsSentence(line) {
		// Where no indent marks paragraphs, a sentence's end near the margin may be one's.
		return w.isFull(columns) && nextIsWrapped && (w.indented || columns >= w.width-1)
	}
	return w.isFull(columns) || columns < w.width && columns+word >= w.width
}

// firstMark returns the offset of a line's first stop, comma or semicolon, or -1.
func firstMark(line []byte) int {
	return bytes.IndexFunc(line, (char.Stop | char.Pause&^char.Colon).Has)
}

// areVerse reports whether two lines are made of clauses of one length.
func areVerse(line, next []byte) bool {
	line, next = trimLeft(line), trimLeft(next)
	if len(line) != len(next) || endsInWord(line) || endsInWord(next) {
		return false
	}
	mark := firstMark(line)
	return mark >= 4*len("字") && mark <= 9*len("字") && len(line)%(mark+len("，")) == 0 && mark == firstMark(next)
}

func indentOf(line []byte) int {
	indent := line[:len(line)-len(trimLeft(line))]
	return len(indent) - bytes.Count(indent, []byte(wideSpace)) + 3*bytes.Count(indent, []byte("\t"))
}

func lastRune(line []byte) rune {
	r, _ := utf8.DecodeLastRune(bytes.TrimSpace(line))
	return r
}

func endsSentence(line []byte) bool {
	return (char.Stop | char.Ellipsis | char.Colon | char.Semicolon).Has(lastRune(line)) || endsQuote(line)
}

func endsQuote(line []byte) bool { return char.ClosingQuote.Has(lastRune(line)) }

func endsInWord(line []byte) bool { return char.IsHan(lastRune(line)) }

// startsBlock reports whether next is a heading, a table's row or a list's item.
func startsBlock(previous, next []byte) bool {
	next = trimLeft(next)
	for _, line := range [...][]byte{trimLeft(previous), next} {
		first, _ := utf8.DecodeRune(line)
		if first == '|' || first >= '─' && first <= '╿' || hasAnyPrefix(line, "# ", "## ", "### ", "#### ", "```") {
			return true
		}
	}
	if hasAnyPrefix(next, "- ", "* ", "•") || hasAnyPrefix(next, "【") && hasAnyPrefix(trimLeft(previous), "【") {
		return true
	}
	if !endsSentence(previous) {
		return false
	}
	numbered := bytes.TrimLeft(next, "第（(")
	rest := bytes.TrimLeft(numbered, "0123456789０１２３４５６７８９一二三四五六七八九十百")
	return hasAnyPrefix(next, "【") || len(rest) < len(numbered) && hasAnyPrefix(rest, "、", ".", "．", "）", ")", "章", "节", "節", "条", "條")
}

func hasAnyPrefix(text []byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix {
			return true
		}
	}
	return false
}

// spaceAtWrap reports whether a line end stood for a space, as it does in
// English. A number that runs across the margin has none.
func spaceAtWrap(line, next []byte) bool {
	before := lastRune(line)
	after, _ := utf8.DecodeRune(next)
	if before >= 0x2000 || after >= 0x2000 {
		return false
	}
	return bytes.HasSuffix(line, []byte(" ")) || classOf(after) == char.Latin && before != '-' && before != '(' ||
		classOf(before) == char.Latin && classOf(after) == char.Digit
}

// findWrapping returns that of the first wrapped stretch of text, since scraped
// books are often wrapped only in some chapters.
func findWrapping(text []byte) wrapping {
	for len(text) > 0 {
		stretch := head(text, 16<<10)
		if len(text) < len(stretch)*3/2 {
			stretch = text
		}
		if w := wrappingOf(stretch); w.width > 0 {
			return w
		}
		text = text[len(stretch):]
	}
	return wrapping{}
}

func wrappingOf(sample []byte) wrapping {
	if !mayBeWrapped(sample) {
		return wrapping{}
	}
	lines := bytes.Split(sample, newline)
	best, most := wrapping{}, 0
	for _, byCharacter := range []bool{false, true} {
		if w, full := judgeWrapping(lines, byCharacter); full > most {
			best, most = w, full
		}
	}
	return best
}

// mayBeWrapped is the quick test that lets nearly all unwrapped text pass by.
func mayBeWrapped(sample []byte) bool {
	cut := 0 // bytes in lines that stop at a Han character
	for rest := sample; len(rest) > 0; {
		end := bytes.IndexByte(rest, '\n')
		if end < 0 {
			break
		}
		if end >= minWrapWidth && end <= 2*maxWrapWidth && endsInWord(rest[:end]) {
			cut += end
		}
		rest = rest[end+1:]
	}
	return cut*5 > len(sample)
}

// judgeWrapping returns the wrapping at the commonest width and its number of
// full lines, which is 0 unless they are cut as prose is.
func judgeWrapping(lines [][]byte, byCharacter bool) (wrapping, int) {
	w := wrapping{byCharacter: byCharacter}
	var atWidth [maxWrapWidth + 2]int
	widths := make([]int, len(lines))
	for i, line := range lines {
		widths[i] = w.columns(line)
		if widths[i] >= minWrapWidth && widths[i] <= maxWrapWidth && endsInWord(line) {
			atWidth[widths[i]]++
		}
	}
	for width, most := minWrapWidth, 0; width <= maxWrapWidth; width++ {
		if n := 2*atWidth[width] + atWidth[width-1] + atWidth[width+1]; n > 0 && n >= most {
			w.width, most = width, n
		}
	}

	var filled, wider, narrower, full, cut, gaps, stops int
	marks, indents := map[int]int{}, map[int]int{}
	for i, line := range lines {
		switch columns := widths[i]; {
		case isBlank(line):
			continue
		case w.isFull(columns):
			full++
			stops += bit(bytes.ContainsAny(line, "。．"))
			if at := firstMark(line); at >= 0 {
				marks[at]++
			}
			if endsInWord(line) && i+1 < len(lines) {
				next := lines[i+1]
				cut++
				if isBlank(next) && i+2 < len(lines) {
					gaps, next = gaps+1, lines[i+2]
				}
				indents[indentOf(next)]++
				// Where each paragraph is one sentence, as in a law, it stops in a short line.
				stops += bit(lastRune(next) == '。' && w.columns(next) < w.width-w.slack())
			}
		case columns > w.width:
			wider++
		case columns >= w.width-3*w.slack()-1 && !endsSentence(line):
			narrower++
		}
		filled++
	}
	marked := commonest(marks)
	w.indent = commonest(indents)
	w.indented = slices.ContainsFunc(lines, func(line []byte) bool { return indentOf(line) > w.indent+1 && w.isFull(w.columns(line)) })
	if gaps*10 >= cut*9 {
		w.gap = 1
	}
	many := full*4 >= filled || full >= 6 && wider == 0
	atMargin := many && (wider*5 <= full || cut >= 20 && wider <= full) && narrower*2 <= full
	cutAnywhere := cut >= 2 && cut*5 >= full*2 && stops > 0 && stops*10 >= full && len(marks) >= 2 && marks[marked]*3 <= full*2
	if !atMargin || !cutAnywhere {
		return wrapping{}, 0
	}
	return w, full
}

// commonest returns the key with the highest count; of several, the least.
func commonest(counts map[int]int) (key int) {
	most := 0
	for k, n := range counts {
		if n > most || n == most && k < key {
			key, most = k, n
		}
	}
	return key
}
