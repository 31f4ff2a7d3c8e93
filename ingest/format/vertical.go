package format

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"judou/internal/char"
)

// A vertical file has a token on each line, with its tag and more in columns.
// Sentences end at a blank line, or lie between tags that have lines of their own:
//
//	<s>          1  我们  _  r         <sent_tag>
//	我们  r      2  走    _  v         你/r/nei5/
//	</s>                               </sent_tag>
//	CWB          CoNLL and its kin     HKCanCor

// columns say where a token's line has what. A missing column is -1.
type columns struct {
	separator       byte // ' ' for any white space
	word, tag       int
	counter, number int // of the token in its sentence, and of the sentence
}

// split appends the first cells of a line. The word may be the separator itself.
func (c columns) split(cells [][]byte, line []byte) [][]byte {
	const most = 16
	for len(line) > 0 && len(cells) < most {
		var cell []byte
		switch {
		case c.separator == ' ':
			cell, line = cutField(line)
		case c.separator == ',' && hasAnyPrefix(line, `",",`, `"""",`):
			cell, line = line[1:2], line[3+bytes.IndexByte(line[3:], ',')+1:]
		default:
			end := 0
			for end < len(line) && (line[end] != c.separator || end == 0 && c.separator != '\t') {
				end++
			}
			cell, line = line[:end], line[min(end+1, len(line)):]
			if end > 0 && (cell[0] == ' ' || cell[end-1] == ' ') {
				cell = bytes.Trim(cell, " ")
			}
		}
		cells = append(cells, cell)
	}
	return cells
}

func cellAt(cells [][]byte, i int) []byte {
	if i < 0 || i >= len(cells) {
		return nil
	}
	return cells[i]
}

// lineTags returns the tags of a line that has nothing else.
func lineTags(tags []tag, line []byte) ([]tag, bool) {
	if line[0] != '<' || line[len(line)-1] != '>' {
		return nil, false
	}
	for rest := line; len(rest) > 0; {
		t, size := parseTag(rest)
		switch {
		case size > 0 && rest[0] == '<':
			tags, rest = append(tags, t), trimLeft(rest[size:])
		case len(tags) > 0:
			return nil, false
		case len(t.name) > 0 && isLetter(t.name[0]) && bytes.IndexByte(line, '\t') < 0: // with a bare value, or a < in one
			t.attributes = line[1+bit(t.closes)+len(t.name) : len(line)-1]
			return append(tags, t), !bytes.Contains(line, []byte("</"))
		default:
			return nil, hasAnyPrefix(line, "<?", "<!")
		}
	}
	return tags, true
}

func isCommentLine(line []byte) bool {
	return line[0] == '#' && len(line) > 6 && bytes.IndexByte(line, '\t') < 0 && line[1] != '/' && line[1] != '_' && line[1] != ','
}

// A verticalSample has the first lines that could be tokens.
type verticalSample struct {
	lines     [][]byte
	sentences int // runs of such lines
	tags      int
}

func sampleVertical(sample []byte) (v verticalSample) {
	const enough, longest = 300, 400
	hiddenIn, inRun, long := "", false, 0
	gap, blanks := blankGap(sample), 0
	for line := range bytes.Lines(sample) {
		line = bytes.TrimSpace(line)
		if len(line) == 0 {
			blanks++
			inRun = inRun && blanks <= gap
			continue
		}
		blanks = 0
		tags, isTags := lineTags(nil, line)
		for _, t := range tags {
			name := strings.ToLower(string(t.name))
			if hiddenIn == "" && isRemarkElement(name) && !t.closes || name == hiddenIn {
				hiddenIn = name[:len(name)*bit(!t.closes)]
			}
			v.tags, inRun = v.tags+1, inRun && t.opens && t.closes
		}
		if isTags || hiddenIn != "" || isCommentLine(line) {
			continue
		}
		first, _ := cutField(line)
		long += bit(len(line) > longest || countHan(first) > 12)
		if long > 3+len(v.lines)/10 {
			return verticalSample{}
		}
		v.lines, v.sentences, inRun = append(v.lines, line), v.sentences+bit(!inRun), true
		if len(v.lines) == enough {
			break
		}
	}
	return v
}

// columns returns the layout, and whether the lines are running text in it.
func (v verticalSample) columns() (c columns, found bool) {
	c.separator = '\t' // for a single column too
	for _, separator := range []byte("\t /_,") {
		split := 0
		for _, line := range v.lines {
			split += bit(len(columns{separator: separator}.split(nil, line)) > 1)
		}
		if split*4 >= len(v.lines)*3 {
			c.separator = separator
			break
		}
	}
	rows := make([][][]byte, len(v.lines))
	for i, line := range v.lines {
		rows[i] = c.split(nil, line)
	}
	count := func(test func(i int) bool) (n int) {
		for i := range rows {
			n += bit(test(i))
		}
		return n
	}
	first := func(from, to, least int, test func(i, column int) bool) int {
		for column := from; column < to; column++ {
			if count(func(i int) bool { return test(i, column) }) >= max(1, least) {
				return column
			}
		}
		return -1
	}
	c.word = first(0, 6, (len(rows)+2)/3, func(i, column int) bool { return hasHan(cellAt(rows[i], column)) })
	found = c.word >= 0
	c.word = max(c.word, 0)
	word := func(i int) []byte { return cellAt(rows[i], c.word) }
	c.tag = first(c.word+1, c.word+6, len(rows)*2/3, func(i, column int) bool { return isTagOf(word(i), cellAt(rows[i], column)) })
	step := func(by int) func(i, column int) bool {
		return func(i, column int) bool {
			n := wholeNumber(cellAt(rows[i], column))
			return i > 0 && n >= by && n == wholeNumber(cellAt(rows[i-1], column))+by
		}
	}
	c.counter, c.number = first(0, c.word, len(rows)/2, step(1)), first(0, c.word, len(rows)/2, step(0))

	short := count(func(i int) bool {
		w := word(i)
		return len(w) > 0 && countHan(w) <= 8 && (!hasHan(w) || !bytes.ContainsFunc(w, isProseMark) && !bytes.ContainsAny(w, " /<"))
	})
	marks := count(func(i int) bool { return (char.Stop | char.Pause).HasWord(string(word(i))) })
	// Words with tags, or in columns, may as well be a list of words or a table.
	wide := count(func(i int) bool {
		return c.tag < 0 && len(rows[i]) > c.word+2 && hasHan(rows[i][c.word+2]) || c.separator == ' ' && len(rows[i]) > 1 && bytes.Contains(rows[i][1], []byte("/")) ||
			c.tag >= 0 && countHan(bytes.Join(rows[i], nil)) > 3*countHan(word(i))+4
	})
	runs := len(rows) >= 2*v.sentences
	counted := count(func(i int) bool { return c.tag < 0 && c.counter < 0 && isNumber(string(cellAt(rows[i], c.word+1))) })
	restarts := count(func(i int) bool { return i > 0 && c.counter >= 0 && wholeNumber(cellAt(rows[i], c.counter)) == 1 })
	running := marks > 0 && marks*40 >= len(rows) && marks*2 < len(rows) && (v.tags > 0 || counted*2 < len(rows)) ||
		c.tag >= 0 && (v.tags > 0 || v.sentences >= 3 && len(rows) <= 60*v.sentences || restarts > 0 || c.counter >= 0 && len(rows[0]) >= 6)
	return c, found && running && runs && short*10 >= len(rows)*9 && wide*4 <= len(rows)
}

// isTagOf tells a word's tag from its number, its lemma and its pinyin.
func isTagOf(word, cell []byte) bool {
	if len(cell) == 0 || len(cell) > 24 || !isLetter(cell[0]) || runeCount(cell) < len(cell) || bytes.ContainsAny(cell, " ='") {
		return false
	}
	han := countHan(word)
	return han == 0 || cell[0] < 'a' || len(cell) < 2*han+bit(han == 1) || !bytes.ContainsAny(cell, "aeiou") ||
		slices.Contains([]string{"noun", "verb", "pron", "adj", "adv", "part", "num", "prep", "conj"}, string(cell))
}

// wholeNumber returns -1 for what is none.
func wholeNumber(cell []byte) (n int) {
	for _, b := range cell {
		if !isDigit(b) || n > 1<<26 {
			return -1
		}
		n = 10*n + int(b-'0')
	}
	return n - bit(len(cell) == 0)
}

// isMarkedVertical knows a file that starts with a tag, and so could be taken for XML.
func isMarkedVertical(in *input) bool {
	return hasAnyPrefix(bytes.TrimLeft(in.sample(), " \t\n"), "<") && isVertical(in)
}

func isVertical(in *input) bool {
	v := sampleVertical(in.sample())
	if len(v.lines) < 2 || in.options.Field != "" {
		return false
	}
	_, found := v.columns()
	return found
}

func readVertical(in *input) error {
	v := sampleVertical(in.sample())
	c, _ := v.columns()
	s, w := &structure{input: in}, &in.out
	gap, blanks, counter, isFirst := blankGap(in.sample()), 0, 0, true
	var cells [][]byte
	var tags []tag
	var number []byte
	err := in.eachLine(func(text []byte, line int) error {
		if len(text) > 0 && (text[0] <= ' ' || text[len(text)-1] <= ' ') {
			text = bytes.Trim(text, " \t")
		}
		if len(text) == 0 || c.separator == ',' && len(bytes.Trim(text, ",")) == 0 {
			blanks++
			if blanks <= gap || s.sentences > 0 {
				return nil
			}
			return w.endOpenLine()
		}
		blanks = 0
		if found, ok := lineTags(tags[:0], text); ok {
			tags = found
			return s.followAll(tags)
		}
		if s.hiddenIn != "" || isCommentLine(text) {
			return nil
		}
		cells = c.split(cells[:0], text)
		word, tag := cellAt(cells, c.word), cellAt(cells, c.tag)
		isHeader := isFirst && namesWords(word)
		isFirst = false
		if isHeader || c.counter >= 0 && bytes.ContainsAny(cellAt(cells, c.counter), "-.") { // or a range of words, or an empty node
			return nil
		}
		if len(word) == 0 || text[0] == '<' && bytes.Contains(word, []byte("</")) {
			return in.leaveOut(line, "the line is neither a token nor a tag")
		}
		if err := s.start(line); err != nil {
			return err
		}
		n := wholeNumber(cellAt(cells, c.counter))
		// Some files mark no sentences.
		if n >= 0 && n <= counter || !bytes.Equal(number, cellAt(cells, c.number)) || w.lineSize() > passageSize && w.lastRune() == '。' {
			if err := w.endOpenLine(); err != nil {
				return err
			}
		}
		counter, number = n, append(number[:0], cellAt(cells, c.number)...)
		if w.lineSize() > maxLine {
			return in.tooLong(line, "sentence")
		}
		if !w.lineIsOpen() {
			w.anchor(line, 1)
		}
		if word[0] < utf8.RuneSelf && bytes.IndexByte(word, '&') >= 0 {
			word = oneLine(unescapeEntities(word))
		}
		if len(tag) > 0 && !isLetter(tag[0]) {
			tag = nil
		}
		w.sendPiece()
		w.token(word, tag)
		return nil
	})
	if err != nil {
		return err
	}
	return s.finish()
}

func namesWords(cell []byte) bool {
	return slices.Contains([]string{"word", "token", "form"}, strings.ToLower(string(cell)))
}

func (s *structure) followAll(tags []tag) error {
	for _, t := range tags {
		var room [16]byte
		if err := s.follow(s.out.intern(lowerName(&room, t.name)), t); err != nil {
			return err
		}
	}
	return nil
}
