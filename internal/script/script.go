// Package script relates traditional characters to simplified ones.
package script

import (
	_ "embed"
	"iter"
	"strings"
	"unicode/utf8"
)

//go:generate go run ./gen

//go:embed variants.tsv
var variants string

// Simplifications yields each traditional character with its simplified forms.
// A character that simplified text also uses, such as 著, is among its own forms.
func Simplifications() iter.Seq2[rune, string] {
	return func(yield func(rune, string) bool) {
		for line := range strings.Lines(variants) {
			if r, size := utf8.DecodeRuneInString(line); r != '#' && !yield(r, strings.TrimSpace(line[size:])) {
				return
			}
		}
	}
}
