package char

import "unicode"

// IsHan reports whether r is of the Han script, or in the planes that are kept for more of it.
func IsHan(r rune) bool {
	return r >= 0x4E00 && r <= 0x9FFF || r >= 0x20000 && r <= 0x3FFFF || r >= 0x2E80 && r < 0xFF00 && unicode.Is(unicode.Han, r)
}

// HasHan reports whether a text has a character for which [IsHan] is true.
func HasHan[T string | []byte](text T) bool {
	for _, r := range string(text) {
		if IsHan(r) {
			return true
		}
	}
	return false
}
