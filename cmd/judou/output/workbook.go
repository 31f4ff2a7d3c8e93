package output

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/klauspost/compress/zip"
	"github.com/mattn/go-runewidth"

	"judou/internal/message"
)

// Excel's limits.
const (
	maxSheetRows = 1<<20 - 1 // under the header
	maxCellUnits = 32767     // of UTF-16
)

// A workbook streams rows into the one sheet of an XLSX file (ECMA-376). It is written
// here because excelize would add 1.8 ms to the start of every command.
type workbook struct {
	file   *zip.Writer
	sheet  io.Writer // nil until the first rows, which set the widths
	widths []int
}

// The styles of text, as places in the cellXfs below. quotePrefix keeps a cell text even when it is edited.
const (
	plainStyle  = '1'
	rightStyle  = '2'
	headerStyle = '3'
)

const (
	xmlHead       = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	schemas       = "http://schemas.openxmlformats.org/"
	sheetSchema   = schemas + "spreadsheetml/2006/main"
	relation      = schemas + "officeDocument/2006/relationships"
	relationsHead = `<Relationships xmlns="` + schemas + `package/2006/relationships">`
	partType      = "application/vnd.openxmlformats-officedocument.spreadsheetml."
)

// XLSXType is the media type of a workbook.
const XLSXType = partType + "sheet"

var fixedParts = [...]struct{ name, text string }{
	{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
		`<Default Extension="xml" ContentType="application/xml"/>` +
		`<Override PartName="/xl/workbook.xml" ContentType="` + partType + `sheet.main+xml"/>` +
		`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + partType + `worksheet+xml"/>` +
		`<Override PartName="/xl/styles.xml" ContentType="` + partType + `styles+xml"/></Types>`},
	{"_rels/.rels", relationsHead + `<Relationship Id="rId1" Type="` + relation + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
	{"xl/workbook.xml", `<workbook xmlns="` + sheetSchema + `" xmlns:r="` + relation + `"><bookViews><workbookView/></bookViews>` +
		`<sheets><sheet name="judou" sheetId="1" r:id="rId1"/></sheets></workbook>`},
	{"xl/_rels/workbook.xml.rels", relationsHead + `<Relationship Id="rId1" Type="` + relation + `/worksheet" Target="worksheets/sheet1.xml"/>` +
		`<Relationship Id="rId2" Type="` + relation + `/styles" Target="styles.xml"/></Relationships>`},
	{"xl/styles.xml", `<styleSheet xmlns="` + sheetSchema + `">` +
		`<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>` +
		`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
		`<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>` +
		`<cellXfs count="4"><xf xfId="0"/><xf xfId="0" quotePrefix="1"/>` +
		`<xf xfId="0" quotePrefix="1" applyAlignment="1"><alignment horizontal="right"/></xf><xf xfId="0" fontId="1" applyFont="1"/></cellXfs>` +
		`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`},
}

func newWorkbook(w io.Writer, columns int) *workbook {
	return &workbook{file: zip.NewWriter(w), widths: make([]int, columns)}
}

// appendText appends a cell of text, which is never read as a formula, a number or a date.
func (b *workbook) appendText(dst []byte, column int, s string, style byte) []byte {
	if b.sheet == nil {
		b.widths[column] = max(b.widths[column], runewidth.StringWidth(s))
	}
	dst = append(append(dst, `<c s="`...), style)
	dst = append(dst, `" t="inlineStr"><is><t xml:space="preserve">`...)
	dst = escape(dst, s, func(dst []byte, r rune) []byte {
		switch {
		case r == '&' || r == '<' || r == '>':
			return fmt.Appendf(dst, "&#%d;", r)
		case r == '_' && strings.Contains(s, "_x"), r == 0xFFFE, r == 0xFFFF: // _xHHHH_ is the format's own escape
			return fmt.Appendf(dst, "_x%04X_", r)
		}
		return appendInText(dst, r)
	})
	return append(dst, `</t></is></c>`...)
}

// checkCell refuses text that Excel would cut short.
func checkCell(s string) error {
	if len(s) > maxCellUnits/len(`\u0000`) && len(utf16.Encode([]rune(string(escape(nil, s, appendInText))))) > maxCellUnits {
		return message.Errorf("a cell has %d characters, and a workbook holds %d; use CSV", utf8.RuneCountInString(s), maxCellUnits)
	}
	return nil
}

// checkRows refuses more rows than a sheet has.
func checkRows(n int64) error {
	if n > maxSheetRows {
		return message.Errorf("a workbook holds %d rows, and there are more; ask for fewer, or use CSV", maxSheetRows)
	}
	return nil
}

// Write takes whole rows.
func (b *workbook) Write(rows []byte) (int, error) {
	if b.sheet == nil {
		if err := b.start(); err != nil {
			return 0, err
		}
	}
	return b.sheet.Write(rows)
}

func (b *workbook) start() error {
	for _, part := range fixedParts {
		if _, err := b.addPart(part.name, part.text); err != nil {
			return err
		}
	}
	head := `<worksheet xmlns="` + sheetSchema + `"><sheetViews><sheetView workbookViewId="0">` +
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><cols>`
	for i, width := range b.widths {
		const narrowest = 10 // a count or a rate fits
		head += fmt.Sprintf(`<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, min(max(width, narrowest), maxPadding)+2)
	}
	var err error
	b.sheet, err = b.addPart("xl/worksheets/sheet1.xml", head+`</cols><sheetData>`)
	return err
}

func (b *workbook) addPart(name, text string) (io.Writer, error) {
	part, err := b.file.Create(name)
	if err == nil {
		_, err = io.WriteString(part, xmlHead+text)
	}
	return part, err
}

func (b *workbook) close() error {
	_, err := io.WriteString(b.sheet, `</sheetData></worksheet>`)
	return cmp.Or(err, b.file.Close())
}
