package script

import (
	"strings"
	"sync"
	"unicode/utf8"
)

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
	table := simplifiedForms()
	var changed []byte
	for at, r := range text {
		if int(r) < len(table) && table[r] != 0 {
			if changed == nil {
				changed = []byte(text)
			}
			utf8.EncodeRune(changed[at:], rune(table[r]))
		}
	}
	if changed == nil {
		return text
	}
	return string(changed)
}
