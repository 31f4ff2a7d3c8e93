package script

import (
	"slices"
	"sync"

	"judou/internal/char"
)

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

// A Census tells the script of some text. The zero value is ready.
type Census struct{ simplified, traditional int64 }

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
func (c *Census) Add(r rune, n int64) {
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

// Script returns the script that four in five of the telling characters belong to.
func (c *Census) Script() Script {
	switch {
	case c.simplified > 4*c.traditional:
		return Simplified
	case c.traditional > 4*c.simplified:
		return Traditional
	}
	return Unknown
}
