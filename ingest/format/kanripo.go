package format

import (
	"bytes"
	"strings"

	"judou/internal/char"
)

// Kanripo's files copy a woodblock edition column by column. ¶ ends a column,
// and a note in small print stands in brackets, as its right and left halves:
//
//	#+TITLE: 山居雜記
//	<pb:KR0x0000_T_001-1a>¶
//	遠遠望見(水一本/作江)一座古¶
//	寺¶

const pilcrow = "¶"

func isKanripo(sample []byte) bool {
	start := head(sample, 2<<10)
	return hasAnyPrefix(bytes.TrimSpace(start), "#", "<pb:") &&
		(bytes.Contains(firstLine(start), []byte("mode: mandoku")) || bytes.Contains(start, []byte("<pb:")) && bytes.Contains(start, []byte(pilcrow)))
}

type kanripo struct {
	flow
	margin     int  // the height of a full column, or 0 if they vary
	indent     int  // of the last column
	afterBlank bool // a blank line came since
	afterPage  bool // or a page mark
}

func readKanripo(in *input) error {
	k := &kanripo{flow: flow{in: in}, margin: kanripoMargin(in.sample())}
	singleSpaced := blankGap(in.sample()) == 0
	in.out.open(in.describe("", nil))
	err := in.eachLine(func(text []byte, line int) error {
		text = bytes.Trim(text, " \t")
		switch {
		case len(text) == 0:
			k.afterBlank = singleSpaced
		case text[0] == '#':
			k.setting(string(text))
		case text[0] == '*' && hasAnyPrefix(bytes.TrimLeft(text, "*"), " "): // a heading
			if err := k.endParagraph(); err != nil {
				return err
			}
			k.writeColumn(bytes.TrimLeft(text, "* "), line)
			return k.endParagraph()
		case bytes.IndexByte(text, '@') < 0 || bytes.Contains(text, []byte(pilcrow)): // other lines gloss a character
			return k.column(text, line)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return k.close()
}

// setting keeps the title and properties. The DATE is only that of the file.
func (k *kanripo) setting(line string) {
	key, value, _ := strings.Cut(strings.TrimPrefix(line, "#+"), ":")
	switch strings.ToUpper(key) {
	case "TITLE", "AUTHOR":
		k.in.out.setMeta(strings.ToLower(key), value)
	case "PROPERTY":
		key, value, _ = strings.Cut(strings.TrimSpace(value), " ")
		k.in.out.setMeta(strings.ToLower(key), value)
	}
}

func (k *kanripo) endParagraph() error {
	k.inAside = false
	return k.endLine()
}

func (k *kanripo) column(text []byte, line int) error {
	if rest, isMark := cutPageMark(text); isMark && len(bytes.TrimPrefix(rest, []byte(pilcrow))) == 0 {
		k.afterPage = true
		return nil
	}
	indent := indentOf(text)
	w := &k.in.out
	if k.afterBlank && !k.afterPage || k.margin == 0 && indent > k.indent || w.lineSize() > 4*passageSize {
		if err := k.endParagraph(); err != nil {
			return err
		}
	}
	k.indent, k.afterBlank, k.afterPage = indent, false, false
	k.writeColumn(trimLeft(text), line)
	isShort := func(height int) bool { return height*5 < k.margin*4 }
	mayBeShort := bytes.IndexByte(text, '(') >= 0 || isShort(countHan(text))
	if mayBeShort && bytes.HasSuffix(text, []byte(pilcrow)) && isShort(columnHeight(text)) {
		return k.endParagraph()
	}
	return k.checkSize(line)
}

// cutPageMark removes a mark such as <pb:KR1h0004_WYG_001-1a> from the start of text.
func cutPageMark(text []byte) (rest []byte, found bool) {
	if len(text) < 5 || text[0] != '<' || !isLetter(text[1]) {
		return text, false
	}
	if end := bytes.IndexByte(text[:min(len(text), 200)], '>'); end > 0 {
		return text[end+1:], true
	}
	return text, false
}

func (k *kanripo) writeColumn(text []byte, line int) {
	for len(text) > 0 {
		end := 0
		for end < len(text) && text[end] != pilcrow[0] && (text[end] > '<' || !strings.ContainsRune("()/<&", rune(text[end]))) {
			end++
		}
		k.write(text[:end], line)
		text = text[end:]
		rest, isMark := cutPageMark(text)
		entity := bytes.IndexByte(text[:min(len(text), 16)], ';')
		switch {
		case len(text) == 0:
		case isMark:
			text = rest
		case hasAnyPrefix(text, pilcrow):
			text = text[len(pilcrow):]
		case text[0] == '&' && entity > 1 && runeCount(text[:entity]) == entity:
			k.write([]byte(unknownGlyph), line)
			text = text[entity+1:]
		case text[0] == '(' || k.inAside && (text[0] == ')' || text[0] == '/'):
			k.inAside, text = text[0] != ')', text[1:]
		default:
			size := 1 + bit(text[0] == pilcrow[0])
			k.write(text[:size], line)
			text = text[size:]
		}
	}
}

// columnHeight counts the places that a column fills. Two characters of a note share one.
func columnHeight(text []byte) int {
	halves, size := 0, 2
	for _, r := range string(text) {
		switch {
		case r == '(' || r == ')':
			size = 1 + bit(r == ')')
		case r == '&' || r >= 0x2E80 && (char.IsHan(r) || r == '\u3000' || classOf(r) != char.Punct):
			halves += size
		}
	}
	return halves / 2
}

// kanripoMargin returns the height that most columns have, or 0.
func kanripoMargin(sample []byte) int {
	heights, columns := map[int]int{}, 0
	for line := range filledLines(sample) {
		if height := columnHeight(line); height > 0 && line[0] != '#' {
			columns++
			heights[height] += bit(height >= 12)
		}
	}
	margin := commonest(heights)
	return margin * bit(heights[margin] >= 4 && heights[margin]*5 >= columns)
}
