package shell

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"judou/cmd/judou/op"
	"judou/cmd/judou/output"
	"judou/internal/source"
)

// A completion is what Tab does to the line before the cursor.
type completion struct {
	head    string   // that line, taken as far as the choices agree
	choices []string // as a list shows them
}

func (s *shell) complete(head string) completion {
	words, open, comment := scanLine(head)
	if comment {
		return completion{head: head}
	}
	var last word
	if n := len(words); n > 0 && strings.HasSuffix(head, words[n-1].raw) {
		last, words = words[n-1], words[:n-1]
	}
	var args []string
	for _, w := range withoutProgram(words) {
		args = append(args, w.expanded())
	}
	c := op.NewCall(s.Ctx, takenInput{}, io.Discard, io.Discard, wording)
	s.inheritShared(c)
	choices, isPath := s.syntax.Complete(c, s.ops, append(args, last.text))
	kept := head[:len(head)-len(last.raw)]
	if flag, value, found := strings.Cut(last.raw, "="); found && strings.HasPrefix(last.text, flag+"=") && strings.HasPrefix(flag, "--") {
		kept, last = kept+flag+"=", word{last.text[len(flag)+1:], value}
	}
	if isPath {
		choices = paths(last)
	}
	choices = slices.DeleteFunc(choices, func(c string) bool { return !strings.HasPrefix(c, last.text) || output.Visible(c) != c })
	slices.Sort(choices)
	choices = slices.Compact(choices)
	if len(choices) == 0 {
		return completion{head: head}
	}
	agreed := commonPrefix(choices[0], choices[len(choices)-1])
	if len(choices) == 1 || agreed != last.text {
		head = kept + retype(last, agreed, open != 0 && len(choices) > 1)
	}
	if len(choices) == 1 && !strings.HasSuffix(agreed, "/") {
		head += " "
	}
	if folder, _ := filepath.Split(agreed); isPath {
		for i := range choices {
			choices[i] = choices[i][len(folder):]
		}
	}
	return completion{head, choices}
}

// retype returns what replaces a typed word, so that it reads as text.
func retype(typed word, text string, leaveOpen bool) string {
	home := ""
	if typed.expanded() != typed.text { // a ~/ must stay outside the quotes
		home, text = text[:2], text[2:]
	}
	quoted := quote(text)
	if leaveOpen && quoted != text {
		quoted = quoted[:len(quoted)-1]
	}
	return home + quoted
}

func commonPrefix(a, b string) string {
	for !strings.HasPrefix(b, a) {
		_, size := utf8.DecodeLastRuneInString(a)
		a = a[:len(a)-size]
	}
	return a
}

// paths returns what lies in the folder of a typed path, with a slash after each folder.
func paths(typed word) (found []string) {
	shown, prefix := filepath.Split(typed.text)
	folder, _ := filepath.Split(typed.expanded())
	entries, _ := os.ReadDir(folder + ".") // a folder that cannot be read offers nothing
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, prefix) || prefix == "" && source.IsHidden(name) {
			continue
		}
		if info, err := os.Stat(folder + name); err == nil && info.IsDir() {
			name += "/"
		}
		found = append(found, shown+name)
	}
	return found
}
