package pattern

import (
	"regexp"
	"strings"
	"sync"

	"judou/internal/char"
	"judou/internal/message"
)

// slips recognise what is often typed in place of a pattern.
type slips struct {
	toASCII                                *strings.Replacer
	gap, capitals, capital, han, smallTags *regexp.Regexp
	spacedWords, bareTag                   *regexp.Regexp
}

var knownSlips = sync.OnceValue(func() slips {
	return slips{
		toASCII: strings.NewReplacer("｜", "|", "＄", "$", "￥", "$", "¥", "$", "＃", "#", "＊", "*", "＠", "@", "＼", `\`,
			"［", "[", "］", "]", "【", "[", "】", "]", "（", "(", "）", ")", "＜", "<", "＞", ">"),
		gap:         regexp.MustCompile(`(\pL)[，,]?(?:[…⋯]+|\.{3,}|。{2,})[，,]?(\pL)`), // 因为……所以
		capitals:    regexp.MustCompile(`^[A-Z]?(\p{Han}+[A-Z])*\p{Han}+[A-Z]?$`),     // 越A越B
		capital:     regexp.MustCompile(`[A-Z]`),
		han:         regexp.MustCompile(`\p{Han}`),
		smallTags:   regexp.MustCompile(`^(\p{Han}|[ /]|\b[a-z]{1,2}\b)+$`), // 把n v
		spacedWords: regexp.MustCompile(`> +<`),
		bareTag:     regexp.MustCompile(`<([A-Z]{2,5})>`), // <NOUN>
	}
})

// Advice returns what to type instead of a native pattern that found nothing, or nil. It knows the
// notation of grammar books, and the marks that a Chinese keyboard gives for operators.
func Advice(text string) *message.Message {
	s := knownSlips()
	ascii, folded := s.toASCII.Replace(text), char.FoldString(text)
	switch {
	case ascii != text:
		i := 0
		for text[i] == ascii[i] {
			i++
		}
		return message.Note("%s has no hits: %c is an ordinary character, and operators are typed in ASCII: '%s'", text, []rune(text[i:])[0], ascii)
	case len(text) > 2 && strings.ContainsRune(`'"`, rune(text[0])) && text[len(text)-1] == text[0]:
		return message.Note("%s has no hits: its quotes are sought too; leave them out, or in Windows' Command Prompt use double ones", text)
	case s.spacedWords.MatchString(text) || s.bareTag.MatchString(text):
		words := s.bareTag.ReplaceAllString(s.spacedWords.ReplaceAllString(text, "><"), "</$1>")
		return message.Note("%s has no hits: words follow each other with no space, and a tag has a / before it: '%s'", text, words)
	case s.gap.MatchString(text):
		// Twice, since two gaps can share a letter.
		gapped := strings.TrimRight(s.gap.ReplaceAllString(s.gap.ReplaceAllString(text, "$1$$20$2"), "$1$$20$2"), "…⋯")
		return message.Note("%s has no hits: for a gap of up to 20 characters in a sentence, type '%s'", text, gapped)
	case s.capitals.MatchString(folded) && strings.ContainsAny(folded, "ABNVXYZ"):
		return message.Note("%s has no hits: a letter stands for itself; type '%s' for any characters, or '%s' for any words",
			text, s.capital.ReplaceAllString(folded, "."), s.capital.ReplaceAllString(folded, "<>"))
	case s.han.MatchString(folded) && s.smallTags.MatchString(folded) && strings.ToUpper(folded) != folded:
		return message.Note("%s has no hits: a letter stands for itself; {param syntax} bcc reads it as a tag, as BCC does", text)
	}
	return nil
}
