package output

import (
	"bytes"
	"strings"

	"github.com/mattn/go-runewidth"
)

// maxPadding keeps one very long cell from pushing a whole column off the screen.
const maxPadding = 80

// An aligner pads tab-separated rows by display width. A column only widens, so
// a long table streams without being held in memory.
type aligner struct {
	widths []int
	right  []bool
}

func (a *aligner) align(rows []byte) (out []byte) {
	var cells [][]string
	for line := range strings.Lines(string(rows)) {
		row := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		for i, cell := range row {
			if width := runewidth.StringWidth(cell); width <= maxPadding || a.right[i] {
				a.widths[i] = max(a.widths[i], width)
			}
		}
		cells = append(cells, row)
	}
	for _, row := range cells {
		for i, cell := range row {
			if i > 0 {
				out = append(out, "  "...)
			}
			if a.right[i] {
				out = append(out, runewidth.FillLeft(cell, a.widths[i])...)
			} else {
				out = append(out, runewidth.FillRight(cell, a.widths[i])...)
			}
		}
		out = append(bytes.TrimRight(out, " "), '\n')
	}
	return out
}
