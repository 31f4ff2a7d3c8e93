package shell

import (
	"os"
	"slices"
	"strings"
	"unicode"

	"judou/internal/message"
)

// A word is one argument of a line.
type word struct {
	text string
	raw  string // as it was typed
}

// scanLine splits a line at white space, up to a word that starts with #. Only
// the ASCII quotes are special, so that patterns and Windows paths need none.
// open is the quote that the last word has not closed, or 0.
func scanLine(line string) (words []word, open rune, comment bool) {
	var text strings.Builder
	start := -1
	end := func(at int) {
		if start >= 0 {
			words = append(words, word{text.String(), line[start:at]})
		}
		text.Reset()
		start = -1
	}
	for i, r := range line {
		switch {
		case open == 0 && unicode.IsSpace(r):
			end(i)
			continue
		case start < 0 && r == '#':
			return words, 0, true
		case open == 0 && (r == '\'' || r == '"'):
			open = r
		case open != 0 && r == open:
			open = 0
		default:
			text.WriteRune(r)
		}
		if start < 0 {
			start = i
		}
	}
	end(len(line))
	return words, open, false
}

func splitLine(line string) ([]word, error) {
	words, open, _ := scanLine(line)
	if open != 0 {
		return nil, message.BadRequest("the quote %c is not closed; for the character itself, write %s", open, quote(string(open)))
	}
	return words, nil
}

// quote returns text as a word that scanLine reads back.
func quote(text string) string {
	switch {
	case text != "" && text[0] != '#' && !strings.ContainsAny(text, `'"`) && !strings.ContainsFunc(text, unicode.IsSpace):
		return text
	case strings.Contains(text, "'") && !strings.Contains(text, `"`):
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `'"'"'`) + "'"
}

func (w word) isOperator() bool { return slices.Contains([]string{"|", ">", ">>", "<", "&&"}, w.raw) }

// expanded returns the text, with the home folder for a leading ~/ that is not quoted.
func (w word) expanded() string {
	if len(w.raw) > 1 && w.raw[0] == '~' && os.IsPathSeparator(w.raw[1]) {
		if home, err := os.UserHomeDir(); err == nil {
			return home + w.text[1:]
		}
	}
	return w.text
}
