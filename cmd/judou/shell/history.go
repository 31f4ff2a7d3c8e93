package shell

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/peterh/liner"

	"judou/internal/source"
)

// A history is the lines typed in earlier runs. It is a convenience, so failing to keep it is no error.
type history struct {
	path  string // "" for none
	lines []string
}

func openHistory() *history {
	path, isSet := os.LookupEnv("JUDOU_HISTORY")
	if home, err := os.UserHomeDir(); !isSet && err == nil {
		path = filepath.Join(home, ".judou_history")
	}
	if info, err := os.Stat(path); err == nil && !source.IsFile(info.Mode()) {
		return &history{}
	}
	data, _ := os.ReadFile(path)
	lines := strings.FieldsFunc(strings.ToValidUTF8(string(data), "\uFFFD"), func(r rune) bool { return r == '\n' || r == '\r' })
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.ContainsFunc(line, unicode.IsControl) })
	h := &history{path, lines[max(0, len(lines)-liner.HistoryLimit):]}
	if len(lines) > 2*liner.HistoryLimit {
		_ = os.WriteFile(path, []byte(strings.Join(h.lines, "\n")+"\n"), 0o600)
	}
	return h
}

// add appends at once, so that neither a kill nor a second shell loses a line.
func (h *history) add(line string) {
	if f, err := os.OpenFile(h.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = f.WriteString(line + "\n")
		_ = f.Close()
	}
}
