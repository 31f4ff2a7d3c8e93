package sentence

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"judou/internal/char"
)

// firstEnd returns where the first sentence of text ends. It reads no further
// than the first line or MaxBytes, so a stream gives the same result as a string.
func firstEnd(text string) int {
	cut := len(text) > MaxBytes
	if cut {
		end := MaxBytes
		for end > MaxBytes-utf8.UTFMax && !utf8.RuneStart(text[end]) {
			end--
		}
		text = text[:end]
	}
	for at := 0; at < len(text); {
		if b := text[at]; 0xE4 <= b && b <= 0xE9 || !utf8.RuneStart(b) { // part of a Han character
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		next, ends := at+size, false
		switch {
		case isLineEnd(r):
			return at
		case char.Stop.Has(r):
			ends = !isPrintableASCII(r) || !isPrintableASCII(lastRune(text[:at])) || !continuesAddress(firstRune(text[next:]))
		case char.Ellipsis.Has(r), char.Dot.Has(r) && char.Dot.Has(firstRune(text[next:])):
			next = skip(text, at, (char.Dot | char.Ellipsis).Has)
			ends = at > 0 && firstRune(text[next:]) == '“' // otherwise a hesitation, or items left out
		case char.Dot.Has(r):
			ends = dotEnds(text[:at], text[next:])
		case closers(r) != "" && (r != '"' || !unicode.IsDigit(lastRune(text[:at]))): // not inches
			if length := enclosure(text[at:]); length > 0 {
				next = at + length
				ends = enclosureEnds(text[:at], text[at:next], text[next:])
			}
		}
		at = next
		if ends {
			at = skipTrailers(text, at)
			if !char.Pause.Has(firstRune(trimIndent(text[at:]))) {
				return at
			}
		}
	}
	if cut {
		if at := strings.LastIndexFunc(text, func(r rune) bool { return char.Pause.Has(r) || r == ' ' }); at > 0 {
			return at + utf8.RuneLen(firstRune(text[at:]))
		}
	}
	return len(text)
}

func skip(text string, at int, over func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text[at:], over))
}

func trimIndent(s string) string {
	return strings.TrimLeftFunc(s, func(r rune) bool { return isSpace(r) && !isLineEnd(r) })
}

func endsLine(s string) bool {
	s = trimIndent(s)
	return s == "" || isLineEnd(firstRune(s))
}

func isPrintableASCII(r rune) bool { return ' ' < r && r <= '~' }

func continuesAddress(r rune) bool {
	return r == '=' || r == '/' || isPrintableASCII(r) && isAlphanumeric(r)
}

// skipTrailers passes over what belongs to a sentence after its stop: more
// marks, emoji, footnote numbers, and a source in brackets that ends the line.
func skipTrailers(text string, at int) int {
	for {
		at = skip(text, at, func(r rune) bool {
			return (char.Stop | char.Dot | char.Ellipsis | char.Closer).Has(r) || isEmoji(r) || r == '~' || r == '～'
		})
		rest, r := text[at:], firstRune(text[at:])
		if closers(r) == "" {
			if spaced := trimIndent(rest); len(spaced) < len(rest) && char.Closer.Has(firstRune(spaced)) {
				at = len(text) - len(spaced)
				continue
			}
			return at
		}
		length := enclosure(rest)
		switch {
		case r == '"' && length == 0:
			at++
		case length > 0 && !char.OpeningQuote.Has(r) && (isFootnote(rest[:length]) || endsLine(rest[length:]) && !endsInStop(rest[:length])):
			at += length
		default:
			return at
		}
	}
}

func isEmoji(r rune) bool {
	return 0x1F300 <= r && r <= 0x1FAFF || r == '❤' || r == '\uFE0F' || r == '\u200D'
}

func isFootnote(bracket string) bool {
	return strings.ContainsRune("[［", firstRune(bracket)) && strings.Trim(bracket, "[]［］0123456789,-–注 ") == ""
}

// maxEnclosed bounds the bytes in a quotation or bracket that is kept whole, so
// that a stray mark cannot swallow a page.
const maxEnclosed = 2048

// maxNesting bounds the search for a closing mark in a run of opening ones.
const maxNesting = 4

func isLineEnd(r rune) bool {
	return '\n' <= r && r <= '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

// closers returns the marks that close r, or nothing if r opens nothing.
func closers(r rune) string {
	switch r {
	case '“':
		return "”"
	case '‘':
		return "’"
	case '"', '＂':
		return `"＂”`
	case '（', '(':
		return "）)"
	case '[', '［':
		return "]］"
	case '「', '『', '〝', '﹁', '﹃', '｢', '【', '〔', '〖', '《', '〈':
		return string(r + 1)
	}
	return ""
}

// enclosure returns the length of the quotation or bracket that text starts
// with, or 0 if it is not closed on its line.
func enclosure(text string) int {
	opener, size := utf8.DecodeRuneInString(text)
	ends, depth := closers(opener), 1
	for i, r := range text[size:] {
		at := size + i
		if at > maxEnclosed || depth > maxNesting || isLineEnd(r) {
			return 0
		}
		if '一' <= r && r <= '鿿' {
			continue
		}
		switch after := at + utf8.RuneLen(r); {
		case r == '’' && isLatin(lastRune(text[:at])) && isLatin(firstRune(text[after:])): // an apostrophe
		case r == opener && closers(r) == closers('"') && opensAnother(text[size:at], text[after:]):
			depth++
		case strings.ContainsRune(ends, r), opener == '“' && r == '"' && char.Stop.Has(lastRune(text[:at])):
			depth--
			if depth == 0 {
				return after
			}
		case closers(r) == ends:
			depth++
		}
	}
	return 0
}

// opensAnother reports whether a straight quote, between what an earlier one has enclosed so far and the
// text after it, opens a quotation too. It does if a stop has been enclosed, a word follows, and
// it stands after a colon or a space, or has a partner left on the line.
func opensAnother(enclosed, after string) bool {
	if next := firstRune(after); !unicode.IsLetter(next) && !unicode.IsDigit(next) || !strings.ContainsFunc(enclosed, (char.Stop|char.Dot).Has) {
		return false
	}
	if end := strings.IndexFunc(after, isLineEnd); end >= 0 {
		after = after[:end]
	}
	last := lastRune(enclosed)
	return last == ':' || last == '：' || last == ' ' && !endsInStop(enclosed) ||
		unicode.IsLetter(last) && (strings.Count(after, `"`)+strings.Count(after, "＂"))%2 == 1
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

// finalMark returns the last character of an enclosure, inside its closing marks.
func finalMark(enclosed string) rune {
	return lastRune(strings.TrimRightFunc(enclosed, func(r rune) bool { return char.MayClose(r) || isSpace(r) }))
}

func endsInStop(enclosed string) bool {
	r := finalMark(enclosed)
	return (char.Stop | char.Dot | char.Ellipsis).Has(r)
}

// enclosureEnds reports whether a sentence ends with a quotation or bracket.
func enclosureEnds(before, enclosed, after string) bool {
	opener := firstRune(enclosed)
	if !endsInStop(enclosed) || opener == '《' || opener == '〈' || goesOn(trimIndent(after)) {
		return false
	}
	before = strings.TrimRightFunc(before, isSpace)
	switch {
	case !char.OpeningQuote.Has(opener):
		return before == ""
	case before == "":
		return !namesSpeaker(trimIndent(after))
	case char.Pause.Has(lastRune(before)), endsInSpeech(before):
		return true
	}
	// The quotation is part of a clause, which a cry or a question need not end.
	return finalMark(enclosed) == '。' || finalMark(enclosed) == '.' || char.OpeningQuote.Has(firstRune(trimIndent(after)))
}

func hasPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}

// goesOn reports whether text starts with something that starts no sentence.
func goesOn(text string) bool {
	return unicode.IsLower(firstRune(text)) ||
		hasPrefix(text, "的", "之类", "之類", "等等", "等语", "等語", "云云", "——") && !hasPrefix(text, "的确", "的確", "的士")
}

func endsInSpeech(clause string) bool {
	clause = strings.TrimRight(clause, "着著了过過")
	hasSuffix := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(s string) bool { return strings.HasSuffix(clause, s) })
	}
	if hasSuffix("知道", "街道", "味道", "小说", "小說", "传说", "傳說", "理想", "梦想", "夢想") {
		return false
	}
	return strings.ContainsRune("说說道问問答喊叫嚷吼骂罵想曰讲講", lastRune(clause)) ||
		hasSuffix("表示", "指出", "强调", "強調", "解释", "解釋", "补充", "補充", "介绍", "介紹", "感叹", "感嘆", "感慨", "坦言", "认为", "認為", "嘀咕", "自语", "自語", "记者", "記者")
}

// namesSpeaker reports whether the text after a quotation says who spoke it, or
// makes the quotation its subject. A clause that ends in a colon opens the next speech.
func namesSpeaker(text string) bool {
	if hasPrefix(text, "是", "这句", "這句") {
		return true
	}
	const maxClause = 40
	for range 2 { // 他放下碗，笑着说。
		end := strings.IndexFunc(text, func(r rune) bool {
			return (char.ClauseEnd | char.Dot | char.OpeningQuote).Has(r) || isLineEnd(r)
		})
		if end < 0 {
			end = len(text)
		}
		clause, mark := strings.TrimRightFunc(text[:end], isSpace), firstRune(text[end:])
		if mark == '：' || mark == ':' || utf8.RuneCountInString(clause) > maxClause {
			return false
		}
		if endsInSpeech(clause) || slices.ContainsFunc([]string{" said", " asked"}, func(verb string) bool { return strings.Contains(clause, verb) }) {
			return true
		}
		if !char.Comma.Has(mark) {
			break
		}
		text = text[end+utf8.RuneLen(mark):]
	}
	return false
}

func isLatin(r rune) bool { return unicode.Is(unicode.Latin, r) }

func isAlphanumeric(r rune) bool { return isLatin(r) || unicode.IsDigit(r) }

// dotEnds reports whether a single dot, between the sentence so far and the
// text after it, is a full stop. Chinese science writing uses it as one.
func dotEnds(before, after string) bool {
	next := firstRune(trimIndent(after))
	if before == "" || isAlphanumeric(firstRune(after)) && !startsAfresh(before, after) || unicode.IsLower(next) {
		return false
	}
	word := before[len(strings.TrimRightFunc(before, isLatin)):]
	if utf8.RuneCountInString(word) == 1 && !unicode.IsDigit(lastRune(before[:len(before)-len(word)])) {
		return false // an initial, or a list's letter
	}
	return !isAbbreviation(word) && !isListNumber(before)
}

// startsAfresh reports whether a dot with no space around it can still be a
// stop: one that follows Chinese, before a number or a capital.
func startsAfresh(before, after string) bool {
	last := lastRune(before)
	return (unicode.Is(unicode.Han, last) || char.Closer.Has(last)) && !unicode.IsLower(firstRune(after)) &&
		!hasPrefix(after, "NET", "TXT", "PDF", "DOC", "XLS", "PPT", "JPG", "PNG", "ZIP", "EXE", "MP3", "MP4")
}

func isAbbreviation(word string) bool {
	return slices.Contains([]string{
		"mr", "mrs", "ms", "dr", "prof", "st", "jr", "sr", "vs", "etc", "al", "cf", "no", "vol", "pp", "fig", "eq",
		"inc", "ltd", "co", "corp", "ph", "ed", "eds", "mt", "sp", "spp", "var", "ver", "feat",
		"jan", "feb", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec",
	}, strings.ToLower(word))
}

// isListNumber reports whether the sentence so far ends in a number that starts an item.
func isListNumber(before string) bool {
	rest := strings.TrimRightFunc(before, func(r rune) bool {
		return unicode.IsNumber(r) || strings.ContainsRune("一二三四五六七八九十IVX", r)
	})
	digits := utf8.RuneCountInString(before[len(rest):])
	switch last := lastRune(rest); {
	case !strings.ContainsFunc(rest, unicode.IsLetter): // 3. or (3). or ## 2.1.
		return true
	case digits == 0 || digits > 2:
		return false
	case last == ',' || last == ':': // not 5,6. or 10:30.
		return !unicode.IsDigit(lastRune(rest[:len(rest)-1]))
	case last == ' ':
		return !isAlphanumeric(lastRune(rest[:len(rest)-1]))
	default:
		return char.Pause.Has(last) || isSpace(last)
	}
}
