package index

import (
	"math/bits"

	"judou/internal/char"
	"judou/internal/units"
)

// addSurface adds what the folded text shows of the comma at pos. The stretch
// on each side runs to the next pause or the end of the line.
func (b *commaBuilder) addSurface(text []uint16, pos int) {
	start, end := pos, pos+1
	for !isPause(text[start-1]) {
		start--
	}
	for !isPause(text[end]) {
		end++
	}
	left, right := trimBreaks(text[start:pos]), trimBreaks(text[pos+1:end])
	b.addText("mark=", text[pos:pos+1])
	b.addText("prev_char=", lastChar(left))
	b.addText("next_char=", firstChars(right, 1))
	b.addText("next_chars=", firstChars(right, 2))
	b.addText("next_mark=", trimBreaks(text[end:end+1]))
	b.add("left_length=" + lengthClass(left))
	b.add("right_length=" + lengthClass(right))
}

func (b *commaBuilder) addText(name string, value []uint16) {
	if len(value) == 0 {
		b.add(name + "none")
		return
	}
	b.add(name + units.String(value))
}

func isPause(u uint16) bool { return u == '\n' || char.ModelPause.Has(rune(u)) }

func trimBreaks(text []uint16) []uint16 {
	isBreak := func(u uint16) bool { return !units.IsSurrogate(u) && char.ClassOf(rune(u)) == char.Break }
	for len(text) > 0 && isBreak(text[0]) {
		text = text[1:]
	}
	for len(text) > 0 && isBreak(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

func firstChars(text []uint16, n int) []uint16 {
	end := 0
	for ; n > 0 && end < len(text); n-- {
		end += units.Width(units.At(text, end))
	}
	return trimBreaks(text[:end])
}

func lastChar(text []uint16) []uint16 {
	if len(text) == 0 {
		return nil
	}
	return text[len(text)-units.Width(units.Before(text, len(text))):]
}

var lengthClasses = [...]string{"0", "1", "2-3", "4-7", "8-15", "16-31", "32+"}

func lengthClass(text []uint16) string {
	return lengthClasses[min(bits.Len(uint(units.Count(text))), len(lengthClasses)-1)]
}
