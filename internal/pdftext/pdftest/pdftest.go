// Package pdftest writes small PDFs for tests and benchmarks.
package pdftest

import (
	"fmt"
	"strings"
	"unicode/utf16"
)

// File returns a PDF of A4 pages with these contents, in a font that it only names.
func File(pages ...string) string {
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[" +
		"<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>/W[1 95 500]" +
		"/FontDescriptor<</Type/FontDescriptor/FontName/STSong-Light/Flags 6/Ascent 880/Descent -120/FontBBox[0 -120 1000 880]>>>>]>>"}
	kids := ""
	for _, content := range pages {
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects, fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>", len(objects)+2),
			fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Kids[%s]/Count %d>>", kids, len(pages))
	file, table := []byte("%PDF-1.4\n"), fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%s%strailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", file, table, len(objects)+1, len(file))
}

// Set places lines of one size under each other. A leading > indents one.
func Set(x, y, size int, lines ...string) (content string) {
	for i, line := range lines {
		text, indented := strings.CutPrefix(line, ">")
		left := x
		if indented {
			left += 2 * size
		}
		content += fmt.Sprintf("BT /F %d Tf %d %d Td <", size, left, y-i*size*3/2)
		for _, unit := range utf16.Encode([]rune(text)) {
			content += fmt.Sprintf("%04X", unit)
		}
		content += "> Tj ET\n"
	}
	return content
}
