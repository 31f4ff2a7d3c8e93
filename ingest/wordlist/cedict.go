package wordlist

import "strings"

// A line of CC-CEDICT is: 亞型 亚型 [ya4 xing2] /subtype/subcategory/
func parseCEDICT(line string) (forms []string, ok bool) {
	words, rest, _ := strings.Cut(line, " [")
	forms = strings.Fields(words)
	return forms, len(forms) == 2 && strings.Contains(rest, "]") && strings.Contains(rest, " /")
}

func isCEDICT(line string) bool {
	_, ok := parseCEDICT(line)
	return ok
}

func readCEDICT(l *list) error {
	return l.eachLine(func(text string, line int) {
		forms, ok := parseCEDICT(text)
		switch {
		case text[0] == '#':
		case !ok:
			l.skip(line, "the line is no CC-CEDICT entry")
		case l.Format == "cedict-traditional":
			l.emit(Entry{Word: forms[0]})
		case l.Format == "cedict-simplified" || forms[0] == forms[1]:
			l.emit(Entry{Word: forms[1]})
		default:
			l.emit(Entry{Word: forms[1]})
			l.emit(Entry{Word: forms[0]})
		}
	})
}
