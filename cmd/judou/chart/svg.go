// Package chart draws line and bar charts as standalone SVG, and line charts as text too.
//
// The SVG has presentation attributes only, and no style, script or id, so any
// number of charts can stand in a page with a strict Content-Security-Policy.
// Every word comes from the caller, and stays text whatever it holds.
package chart

import (
	"encoding/xml"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

const (
	defaultWidth = 560
	fontSize     = 13
	lineHeight   = 20
	margin       = 8

	fonts      = "Helvetica, Arial, 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif"
	textColour = "#222222"
	axisColour = "#666666"
	gridColour = "#e3e3e3"
)

// A canvas is an SVG document being written.
type canvas struct{ strings.Builder }

// printf escapes every string among args, and rounds every float64 to a hundredth.
func (c *canvas) printf(format string, args ...any) {
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			var escaped strings.Builder
			_ = xml.EscapeText(&escaped, []byte(arg)) // a Builder never fails
			args[i] = escaped.String()
		case float64:
			args[i] = strconv.FormatFloat(math.Round(arg*100)/100, 'f', -1, 64)
		}
	}
	fmt.Fprintf(c, format, args...)
}

// open starts the document. data holds the names and values of its data attributes, in turn.
func (c *canvas) open(width, height float64, title, description string, data ...any) {
	c.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]v" height="%[2]v" viewBox="0 0 %[1]v %[2]v" role="img" font-family="%v" font-size="%v" fill="%v"`,
		width, height, fonts, fontSize, textColour)
	for i := 0; i < len(data); i += 2 {
		c.printf(` data-%v="%v"`, data[i], data[i+1])
	}
	c.printf(">\n<title>%v</title>\n", title)
	if description != "" {
		c.printf("<desc>%v</desc>\n", description)
	}
	c.printf(`<rect width="%v" height="%v" fill="#ffffff"/>`+"\n", width, height)
}

func (c *canvas) close() string {
	c.WriteString("</svg>\n")
	return c.String()
}

// text writes one line whose middle is at the height y. anchor is start, middle or end.
func (c *canvas) text(x, y float64, anchor, text string) {
	if text != "" {
		c.printf(`<text x="%v" y="%v" text-anchor="%v">%v</text>`+"\n", x, y+0.35*fontSize, anchor, text)
	}
}

// notes writes lines from the height top down.
func (c *canvas) notes(top float64, lines []string) {
	c.printf(`<g fill="%v">`, axisColour)
	for i, line := range lines {
		c.text(margin, top+(float64(i)+0.3)*lineHeight, "start", line)
	}
	c.printf("</g>\n")
}

func (c *canvas) line(x1, y1, x2, y2 float64, colour string) {
	c.printf(`<path d="M%v %vL%v %v" stroke="%v"/>`+"\n", x1, y1, x2, y2, colour)
}

// textWidth estimates a width from above, since the reader's font is unknown.
func textWidth(text string) (width float64) {
	for _, r := range text {
		width += runeWidth(r)
	}
	return width
}

func runeWidth(r rune) float64 {
	// Marks such as “ and … are a full em wide in a Chinese font.
	switch cells := (&runewidth.Condition{EastAsianWidth: true}).RuneWidth(r); {
	case cells == 0:
		return 0
	case cells == 2 || strings.ContainsRune("MWmw@%", r):
		return fontSize
	case strings.ContainsRune(" .,:;'!|()[]ijlftrI", r):
		return 0.36 * fontSize
	case 'A' <= r && r <= 'Z':
		return 0.78 * fontSize
	}
	return 0.6 * fontSize
}

// fit cuts a label that is wider than room, and ends it with an ellipsis.
func fit(label string, room float64) string {
	if textWidth(label) <= room {
		return label
	}
	room -= runeWidth('…')
	for i, r := range label {
		room -= runeWidth(r)
		if room < 0 {
			return label[:i] + "…"
		}
	}
	return label
}

// fitBothEnds cuts a label in its middle, since the names of a series of documents differ at the end.
func fitBothEnds(label string, room float64) string {
	if textWidth(label) <= room {
		return label
	}
	start, end := fit(label, 0.45*room), label
	for end != "" && textWidth(start)+textWidth(end) > room {
		_, size := utf8.DecodeRuneInString(end)
		end = end[size:]
	}
	return start + end
}

// wrap breaks paragraphs into lines no wider than room: at a space if there is one, and never before a Chinese mark.
func wrap(paragraphs []string, room float64) (lines []string) {
	for _, text := range paragraphs {
		for textWidth(text) > room {
			end := len(fit(text, room)) - len("…")
			if next, size := utf8.DecodeRuneInString(text[end:]); strings.ContainsRune("，。；：、）", next) {
				end += size // it takes the room of the ellipsis
			} else if space := strings.LastIndexByte(text[:end], ' '); space > end/2 && next < utf8.RuneSelf {
				end = space
			}
			lines, text = append(lines, text[:end]), strings.TrimSpace(text[end:])
		}
		if text != "" {
			lines = append(lines, text)
		}
	}
	return lines
}
