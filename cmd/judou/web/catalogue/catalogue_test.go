package catalogue

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	verb = regexp.MustCompile(`%[-+# \d.\[\]]*[a-zA-Z%]`)
	mark = regexp.MustCompile(`\{(param|op) [^}]*\}`)
)

// An argument records how a format prints it.
type argument struct {
	position int
	printed  map[string]bool
}

func (argument) Error() string { return "" }

func (a argument) Format(state fmt.State, letter rune) {
	a.printed[fmt.Sprint(a.position, strings.Replace(fmt.FormatString(state, letter), "%.0", "%", 1))] = true
}

// printedBy returns the arguments that a format prints, each with its verb, and whether it takes just so many.
func printedBy(format string, count int) (printed []string, fits bool) {
	seen, args := map[string]bool{}, make([]any, count)
	for i := range args {
		args[i] = argument{i + 1, seen}
	}
	text := fmt.Errorf(format, args...).Error()
	return slices.Sorted(maps.Keys(seen)), !strings.Contains(text, "%!")
}

func marksOf(format string) []string {
	return slices.Compact(slices.Sorted(slices.Values(mark.FindAllString(format, -1))))
}

func TestATranslationTakesTheSameArgumentsAndNamesTheSameControls(t *testing.T) {
	seen := map[string]bool{}
	for _, e := range parse(messages + indirect) {
		if seen[e.id] || e.zh == "" {
			t.Errorf("%q has two entries, or no Chinese", e.id)
		}
		seen[e.id] = true
		count := len(verb.FindAllString(strings.ReplaceAll(e.id, "%%", ""), -1))
		source, _ := printedBy(e.id, count)
		count = len(source) // a verb may repeat an argument
		en := cmp.Or(e.en, e.id)
		english, englishFits := printedBy(en, count)
		chinese, chineseFits := printedBy(e.zh, count)
		if !englishFits || slices.ContainsFunc(english, func(arg string) bool { return !slices.Contains(source, arg) }) {
			t.Errorf("%q prints %v, but %q prints %v", e.id, source, en, english)
		}
		if !chineseFits || !slices.Equal(english, chinese) {
			t.Errorf("%q prints %v, but %q prints %v", en, english, e.zh, chinese)
		}
		if !slices.Equal(marksOf(en), marksOf(e.zh)) {
			t.Errorf("%q and %q name different controls", en, e.zh)
		}
	}
}

func TestNoEntryNamesAFlagOrACommand(t *testing.T) {
	ofTheTerminal := regexp.MustCompile("(^|[ `])--?[a-z]|judou (serve|ingest|tag|lexicon|comma)|command line|命令行|`\\{op |\\bpass \\{param ")
	for _, e := range parse(messages + indirect) {
		for _, text := range []string{English(e.id), e.zh} {
			if ofTheTerminal.MatchString(text) {
				t.Errorf("%q speaks to a user of the terminal; give its entry an en line", text)
			}
		}
	}
}

func TestAFullDiskIsWordedInsideALibrarysError(t *testing.T) {
	for _, text := range []string{"file resize error: truncate /a/100%.db: no space left on device", `mmap allocate error: truncate: truncate C:\a.db: There is not enough space on the disk.`} {
		if got := Chinese(text); got != "磁盘空间不足" {
			t.Errorf("%s: got %s", text, got)
		}
	}
}
