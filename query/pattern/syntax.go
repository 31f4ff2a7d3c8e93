package pattern

import (
	"regexp"
	"strings"
	"sync"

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
