package web

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// Label returns one of the page's strings, in English (0) or in Chinese (1).
func Label(key string, language int) string { return labels()[key][language] }

func TestEveryControlHasItsLabelInThePage(t *testing.T) {
	for _, controls := range []map[string]string{parameterControls, operationControls} {
		for name, key := range controls {
			if Label(key, 0) == "" || Label(key, 1) == "" {
				t.Errorf("the page has no string %s on one line, which wording.go takes for the control of %s", key, name)
			}
		}
	}
}

// A message may be about a parameter that only a program can set. Its advice, after the semicolon, brings in no such thing.
func TestAdviceNamesOnlyWhatThePageHas(t *testing.T) {
	entries, err := os.ReadFile("catalogue/messages.txt")
	if err != nil {
		t.Fatal(err)
	}
	mark := regexp.MustCompile(`\{(param|op) ([^}]*)\}`)
	for _, entry := range regexp.MustCompile(`(?m)^zh .*`).FindAllString(string(entries), -1) {
		complaint, _, _ := strings.Cut(entry, "；")
		for _, m := range mark.FindAllStringSubmatch(entry, -1) {
			if m[1] == "op" && operationControls[m[2]] == "" || m[1] == "param" && parameterControls[m[2]] == "" && !strings.Contains(complaint, m[0]) {
				t.Errorf("the page has no control for %s; name its string in wording.go, or reword: %s", m[0], entry)
			}
		}
	}
}
