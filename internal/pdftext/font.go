package pdftext

import (
	"encoding/binary"
	"io/fs"
	"testing/fstest"
)

// Many Chinese PDFs name a font without holding it. PDFium then looks for one on the
// system, and drops any lone character that has no shape there. So the only file
// that it sees is a font for Chinese, Japanese and Korean whose every shape is a square.
func standInFonts() fs.FS { return fstest.MapFS{"usr/share/fonts/square.ttf": {Data: squareFont()}} }

// squareFont returns a TrueType font that has one glyph for all characters.
func squareFont() []byte {
	const em, top, bottom = 1000, 880, -120
	const name = "Square"
	const codePages = 0x1E // the bits for 932, 936, 949 and 950
	tables := []struct {
		tag   string
		words []int16
	}{
		{"OS/2", []int16{0: 1, 1: em, 2: 400, 3: 5, 34: top, 35: bottom, 37: top, 38: -bottom, 39: codePages, 42: 0}},
		{"cmap", []int16{0, 1, 3, 10, 0, 12, 13, 0, 0, 28, 0, 0, 0, 1, 0, 0x2000, 3, -1, 0, 1}}, // U+2000 to U+3FFFF
		{"glyf", []int16{1, 0, bottom, em, top, 3, 0, 0x0101, 0x0101, 0, 0, em, 0, bottom, em, 0, -em, 0}},
		{"head", []int16{0: 1, 6: 0x5F0F, 7: 0x3CF5, 9: em, 19: bottom, 20: em, 21: top, 26: 0}},
		{"hhea", []int16{0: 1, 2: top, 3: bottom, 5: em, 17: 1}},
		{"hmtx", []int16{em, 0, 0}},
		{"loca", []int16{0, 0, 18}},
		{"maxp", []int16{0: 1, 2: 2, 3: 4, 4: 1, 7: 1, 15: 0}},
		{"name", []int16{0, 1, 18, 1, 0, 0, 1, int16(len(name)), 0, 'S'<<8 | 'q', 'u'<<8 | 'a', 'r'<<8 | 'e'}},
	}
	order := binary.BigEndian
	font, _ := binary.Append(nil, order, []int16{1, 0, int16(len(tables)), 128, 3, 16})
	var body []byte
	for _, t := range tables {
		offset := 12 + 16*len(tables) + len(body)
		font, _ = binary.Append(append(font, t.tag...), order, []uint32{0, uint32(offset), uint32(2 * len(t.words))})
		body, _ = binary.Append(body, order, append(t.words, make([]int16, len(t.words)%2)...))
	}
	return append(font, body...)
}
