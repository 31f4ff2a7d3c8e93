// Package script relates traditional characters to simplified ones.
package script

import (
	_ "embed"
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"judou/internal/char"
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

var simplifiedForms = sync.OnceValue(func() *[1 << 16]uint16 {
	var table [1 << 16]uint16
	for r, forms := range Simplifications() {
		if form, size := utf8.DecodeRuneInString(forms); utf8.RuneLen(r) == 3 && size == 3 && !strings.ContainsRune(forms, r) {
			table[r] = uint16(form)
		}
	}
	return &table
})

// Simplify returns text in simplified script, with every character at its old offset.
func Simplify(text string) string {
	table, simplified := simplifiedForms(), []byte(text)
	for at, r := range text {
		if int(r) < len(table) && table[r] != 0 {
			utf8.EncodeRune(simplified[at:], rune(table[r]))
		}
	}
	return string(simplified)
}

// Families maps each character that has another form to all its forms, itself
// included, by code point. Forms of forms are included, so 發 and 髮 meet in 发.
// The map is shared, and read-only.
var Families = sync.OnceValue(func() map[rune][]rune {
	families := make(map[rune][]rune, 14_000)
	familyOf := func(r rune) []rune {
		if family := families[r]; family != nil {
			return family
		}
		return []rune{r}
	}
	for traditional, forms := range Simplifications() {
		for _, form := range forms {
			family := slices.Concat(familyOf(char.Fold(traditional)), familyOf(char.Fold(form)))
			slices.Sort(family)
			family = slices.Compact(family)
			for _, member := range family {
				families[member] = family
			}
		}
	}
	return families
})

// A Script is a way to write Chinese.
type Script string

// The scripts. Text that mixes them, or shows neither, is Unknown.
const (
	Unknown     Script = ""
	Simplified  Script = "simplified"
	Traditional Script = "traditional"
)

// A Tally tells the script of some text. The zero value is ready.
type Tally struct{ simplified, traditional int64 }

// A character that both scripts use has both bits.
const traditionalForm, simplifiedForm = 1, 2

var kinds = sync.OnceValue(func() *[1 << 16]uint8 {
	kinds := new([1 << 16]uint8)
	mark := func(r rune, kind uint8) {
		if r <= 0xFFFF {
			kinds[r] |= kind
		}
	}
	for traditional, forms := range Simplifications() {
		mark(traditional, traditionalForm)
		for _, form := range forms {
			mark(form, simplifiedForm)
		}
	}
	return kinds
})

// Add counts n occurrences of a character.
func (c *Tally) Add(r rune, n int64) {
	if r > 0xFFFF {
		return
	}
	switch kinds()[r] {
	case traditionalForm:
		c.traditional += n
	case simplifiedForm:
		c.simplified += n
	}
}

// Script returns the script that four in five of the characters with two forms belong to.
func (c *Tally) Script() Script {
	switch {
	case c.simplified > 4*c.traditional:
		return Simplified
	case c.traditional > 4*c.simplified:
		return Traditional
	}
	return Unknown
}
