package wordlist

import (
	"bytes"
	"context"

	"judou/ingest/format"
	"judou/internal/char"
	"judou/internal/source"
)

// maxSheet bounds the text of one sheet, which is held whole.
const maxSheet = 128 << 20

// readWorkbook reads each sheet as the TSV that it would be saved as.
func (l *list) readWorkbook(ctx context.Context, z *source.Zip) error {
	l.Encoding = "utf-8"
	var other []byte // the first sheet with no Chinese, which is the list only if no other is
	var passed []format.Problem
	before := l.Words
	err := format.EachSheet(ctx, z, func(name string, rows format.Sheet) error {
		var text []byte
		lines, chinese := 0, false
		err := rows(func(cells [][]byte, number int) error {
			if len(text)+number-lines > maxSheet {
				return z.Errorf(0, "the sheet %q is longer than the limit of %d MiB; save it as CSV", name, maxSheet>>20)
			}
			text, lines = append(text, bytes.Repeat([]byte("\n"), number-lines-min(1, number-lines))...), number
			for _, cell := range cells {
				chinese = chinese || char.HasHan(cell)
				cell = bytes.ReplaceAll(bytes.Join(bytes.Fields(cell), []byte(" ")), []byte(`"`), []byte(`""`))
				text = append(append(append(text, '"'), cell...), '"', '\t')
			}
			text[len(text)-1] = '\n'
			return nil
		})
		if err != nil || lines == 0 {
			return err
		}
		if chinese {
			return l.read(z.Place, bytes.NewReader(text), "xlsx")
		}
		if other == nil {
			other = text
		}
		passed = append(passed, z.Problem(0, "the sheet %q holds no Chinese", name))
		return nil
	})
	if err == nil && l.Words == before {
		err, passed = l.read(z.Place, bytes.NewReader(other), "xlsx"), passed[min(1, len(passed)):]
	}
	l.Skipped = append(l.Skipped, passed...)
	return err
}
