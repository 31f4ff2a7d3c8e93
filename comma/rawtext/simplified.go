package rawtext

import (
	"strings"
	"sync"
	"unicode/utf8"

	"judou/internal/script"
)

var simplifiedForms = sync.OnceValue(func() *[1 << 16]uint16 {
	var table [1 << 16]uint16
	for r, forms := range script.Simplifications() {
		if form, size := utf8.DecodeRuneInString(forms); utf8.RuneLen(r) == 3 && size == 3 && !strings.ContainsRune(forms, r) {
			table[r] = uint16(form)
		}
	}
	return &table
})

// simplified returns text in the script that the models learned, with every character at its old offset.
func simplified(text string) string {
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
