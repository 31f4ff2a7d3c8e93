package sentence

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"judou/internal/char"
)

// finalMark returns the last character of an enclosure, inside its closing marks.
func finalMark(enclosed string) rune {
	return lastRune(strings.TrimRightFunc(enclosed, func(r rune) bool { return char.Closer.Has(r) || isSpace(r) || r == '"' || r == '＂' }))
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
