package pattern

import (
	"regexp"
	"strings"
	"sync"

	"judou/internal/char"
	"judou/internal/message"
)

// A Syntax is a language that patterns are written in.
type Syntax string

// The languages. With "", a pattern is [Native] unless it is plainly CQL.
const (
	Native Syntax = "judou"
	CQL    Syntax = "cql"
	BCC    Syntax = "bcc"
)

var cqlToken = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[^\\])\[[\s!(]*[a-z_]+\s*!?==?\s*["'“]`) })

// ParseAs is like [Parse], for any of the languages.
func ParseAs(syntax Syntax, text string) (Node, error) {
	if syntax == "" && strings.Contains(text, "=") && cqlToken().MatchString(text) {
		syntax = CQL
	}
	p := parser{scanner: newScanner(text), usable: map[int]bool{}}
	var tree Node
	switch syntax {
	case "", Native:
		tree = p.choice("")
	case CQL:
		tree = cqlParser{&p}.query()
	case BCC:
		tree = bccParser{&p}.query()
	default:
		return nil, message.BadRequest("{param syntax} %s: use judou, cql or bcc", syntax)
	}
	if p.err == nil && canBeEmpty(tree) {
		p.fail(0, "it can match without taking a character")
	}
	if p.err != nil {
		return nil, p.err
	}
	return tree, nil
}

// Advice returns what to type instead of a native pattern that found nothing, or nil. It knows the
// notation of grammar books, and the marks that a Chinese keyboard gives for operators.
func Advice(text string) *message.Message {
	ascii := strings.NewReplacer("｜", "|", "＄", "$", "￥", "$", "¥", "$", "＃", "#", "＊", "*", "＠", "@", "＼", `\`,
		"［", "[", "］", "]", "【", "[", "】", "]", "（", "(", "）", ")").Replace(text)
	gaps := regexp.MustCompile(`(\pL)[，,]?(?:[…⋯]+|\.{3,}|。{2,})[，,]?(\pL)`)
	gapped := strings.TrimRight(gaps.ReplaceAllString(gaps.ReplaceAllString(text, "$1$$20$2"), "$1$$20$2"), "…⋯")
	folded := char.FoldString(text)
	switch {
	case ascii != text:
		i := 0
		for text[i] == ascii[i] {
			i++
		}
		return message.Note("%s has no hits: %c is an ordinary character, and operators are typed in ASCII: '%s'", text, []rune(text[i:])[0], ascii)
	case gaps.MatchString(text):
		return message.Note("%s has no hits: for a gap of up to 20 characters in a sentence, type '%s'", text, gapped)
	case regexp.MustCompile(`^[A-Z]?(\p{Han}+[A-Z])*\p{Han}+[A-Z]?$`).MatchString(folded) && strings.ContainsAny(folded, "ABNVXYZ"):
		letters := regexp.MustCompile(`[A-Z]`)
		return message.Note("%s has no hits: a letter stands for itself; type '%s' for any characters, or '%s' for any words",
			text, letters.ReplaceAllString(folded, "."), letters.ReplaceAllString(folded, "<>"))
	case regexp.MustCompile(`\p{Han}`).MatchString(folded) && regexp.MustCompile(`^(\p{Han}|[ /]|\b[a-z]{1,2}\b)+$`).MatchString(folded) && strings.ToUpper(folded) != folded:
		return message.Note("%s has no hits: a letter stands for itself; {param syntax} bcc reads it as a tag, as BCC does", text)
	}
	return nil
}
