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
		case line[0] == '"' && quotedEnd(line, c.separator) > 0: // as a spreadsheet saves it
			end := quotedEnd(line, c.separator)
			cell, line = bytes.ReplaceAll(line[1:end-1], []byte(`""`), []byte(`"`)), line[min(end+1, len(line)):]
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

// quotedEnd returns the end of the cell in quotes that starts a line, or 0 if the quote is itself the token.
func quotedEnd(line []byte, separator byte) int {
	for end := 3; end <= len(line); end++ {
		if line[end-1] == '"' && (end == len(line) || line[end] == separator) && (line[1] != separator || end == 3 && separator != '\t') {
			return end
		}
	}
	return 0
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
	for _, separator := range []byte("\t /_,;") {
		split := 0
		for _, line := range v.lines {
			split += bit(len(columns{separator: separator}.split(nil, line)) > 1 || string(line) == string(separator)) // an empty row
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
	c.word = first(0, 6, (len(rows)+2)/3, func(i, column int) bool { return char.HasHan(cellAt(rows[i], column)) })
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

	return c, found && v.isRunningText(c, rows)
}

// isRunningText tells sentences from a list of words and from a table, which have such columns too.
func (v verticalSample) isRunningText(c columns, rows [][][]byte) bool {
	var short, marks, singles, wide, counted, restarts int
	distinct := map[string]bool{}
	for i, cells := range rows {
		word, next := cellAt(cells, c.word), cellAt(cells, c.word+1)
		han := countHan(word)
		// A lemma is as long as its word. A longer cell is text, beside a speaker, label or headword.
		isLonger := func(cell []byte) bool { return han > 0 && countHan(cell) > han && countHan(cell) >= 3 }
		distinct[string(word)] = true
		short += bit(len(word) > 0 && han <= 8 && (han == 0 || !bytes.ContainsFunc(word, isProseMark) && !bytes.ContainsAny(word, " /<")))
		marks += bit((char.Stop | char.Pause).HasWord(string(word)))
		singles += bit(han == 1)
		wide += bit(c.tag < 0 && char.HasHan(cellAt(cells, c.word+2)) || c.separator == ' ' && bytes.Contains(next, []byte("/")) ||
			countHan(bytes.Join(cells, nil)) > 3*han+4 || slices.ContainsFunc(cells, isLonger))
		counted += bit(isNumber(string(next)))
		restarts += bit(i > 0 && wholeNumber(cellAt(cells, c.counter)) == 1)
	}
	n := len(rows)
	isList := v.tags == 0 && restarts == 0 && (counted*2 >= n || n >= 100 && len(distinct)*20 > n*19)
	isTable := v.tags == 0 && restarts <= 1 && n > 0 && slices.ContainsFunc(rows[0], namesTableColumn) // its ids start once
	if isList || isTable || n < 2*v.sentences || short*10 < n*9 || wide*4 > n {
		return false
	}
	punctuated := marks*40 >= n && marks*2 < n
	inSentences := v.tags > 0 || restarts > 0 || v.sentences >= 3 && n <= 60*v.sentences
	isOneTree := c.counter >= 0 && len(rows[0]) >= 6 && n <= 60 && c.separator <= ' '
	return punctuated || c.tag >= 0 && (inSentences || isOneTree) || v.tags > 0 && len(rows[0]) == 1 && singles*5 >= n && n >= 3*v.sentences
}

// namesTableColumn reports whether a header's cell is that of a table of texts or of frequencies.
func namesTableColumn(cell []byte) bool {
	names := []string{"text", "review", "content", "comment", "title", "label", "freq", "frequency", "count"}
	return slices.Contains(names, strings.ToLower(string(cell)))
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
	if extension := in.extension(); extension == "vrt" || extension == "vert" {
		return !isBlank(in.unread)
	}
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
	gap, blanks, counter, number, isFirst := blankGap(in.sample()), 0, 0, 0, true
	isSimple := c.separator == '\t' && c.word == 0 && c.tag == 1
	var cells [][]byte
	var tags []tag
	err := in.eachLine(func(text []byte, line int) error {
		if len(text) > 0 && (text[0] <= ' ' || text[len(text)-1] <= ' ') {
			text = bytes.Trim(text, " \t")
		}
		if len(text) == 0 || text[0] == c.separator && len(text) < 16 && bytes.Count(text, text[:1]) == len(text) && c.tag >= 0 && c.separator != '/' {
			blanks++
			if blanks <= gap || s.sentences > 0 {
				return nil
			}
			return w.endOpenLine()
		}
		blanks = 0
		if text[0] == '<' {
			if found, ok := lineTags(tags[:0], text); ok {
				tags = found
				return s.followAll(tags)
			}
		}
		if s.hiddenIn != "" || isCommentLine(text) {
			return nil
		}
		var word, tag []byte
		if isSimple && text[0] > '"' { // the commonest layout, without the general case's cost
			word, tag = cutByte(text, '\t')
			tag, _ = cutByte(tag, '\t')
		}
		if len(tag) == 0 || tag[0] <= '"' || tag[len(tag)-1] == ' ' || word[len(word)-1] == ' ' {
			cells = c.split(cells[:0], text)
			word, tag = cellAt(cells, c.word), cellAt(cells, c.tag)
		}
		if isFirst && len(tag) == 0 && c.tag >= 0 && countHan(text) != runeCount(text) {
			return in.leaveOut(line, "the line stands above the tokens")
		}
		isHeader := isFirst && namesWords(word)
		isFirst = isHeader
		if isHeader || c.counter >= 0 && bytes.ContainsAny(cellAt(cells, c.counter), "-.") { // or a range of words, or an empty node
			return nil
		}
		if len(word) == 0 || text[0] == '<' && bytes.Contains(word, []byte("</")) {
			return in.leaveOut(line, "the line is neither a token nor a tag")
		}
		if err := s.start(line); err != nil {
			return err
		}
		startsSentence := w.lineSize() > passageSize && w.lastRune() == '。' // some files mark none
		if c.word > 0 {
			n, sentence := wholeNumber(cellAt(cells, c.counter)), wholeNumber(cellAt(cells, c.number))
			startsSentence = startsSentence || n >= 0 && n <= counter || sentence != number
			counter, number = n, sentence
		}
		if startsSentence {
			if err := w.endOpenLine(); err != nil {
				return err
			}
		}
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
