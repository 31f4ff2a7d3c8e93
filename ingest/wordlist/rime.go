package wordlist

import (
	"slices"
	"strings"
)

// A Rime dictionary is a YAML header that ends in "...", then rows of a word,
// its code and its weight.

// rimeLiteral is the line after which Rime reads # as text.
const rimeLiteral = "# no comment"

func isRime(l *list) bool {
	named := false
	for _, line := range l.firstLines() {
		if line == "..." && named {
			return true
		}
		named = named || strings.HasPrefix(line, "name: ")
		if !strings.Contains(line, ":") && !strings.HasPrefix(line, "-") {
			break
		}
	}
	return l.hasExtension("dict.yaml")
}

func readRime(l *list) error {
	var (
		settings          = map[string][]string{}
		key               string
		inBody, noComment bool
		columns           = []string{"text", "code", "weight"}
	)
	err := l.eachLine(func(text string, line int) {
		text = strings.TrimRight(text, " \t")
		switch {
		case text[0] == '#' && !noComment:
			noComment = inBody && text == rimeLiteral
		case inBody:
			cells := strings.Split(text, "\t")
			word := strings.TrimSpace(cellAt(cells, slices.Index(columns, "text")))
			weight := strings.TrimSpace(cellAt(cells, slices.Index(columns, "weight")))
			if strings.HasSuffix(weight, "%") { // a reading's share of the word
				weight = ""
			}
			if word == "" {
				l.skip(line, "the row has no word")
				return
			}
			l.emit(Entry{Word: word, Freq: l.freq(weight, line)})
		case text == "...":
			inBody = true
			if named := settings["columns"]; len(named) > 0 {
				columns = named
			}
			l.noteUnreadTables(settings)
		default: // the settings that matter are all scalars or flat lists
			text, _, _ = strings.Cut(text, " #")
			if name, value, ok := strings.Cut(text, ":"); ok {
				key, text = name, value
			}
			text = strings.TrimPrefix(strings.TrimSpace(text), "- ")
			settings[key] = append(settings[key], strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(`[],"' `, r) })...)
		}
	})
	if err == nil && !inBody {
		return l.Errorf(1, `the Rime header never ends; put a line of "..." before the words`)
	}
	return err
}

func (l *list) noteUnreadTables(settings map[string][]string) {
	var files []string
	for _, table := range settings["import_tables"] {
		files = append(files, table+".dict.yaml")
	}
	if len(files) > 0 {
		l.note(0, "import_tables is not followed; for those words, name these files too: %s", strings.Join(files, " "))
	}
	if vocabulary := settings["vocabulary"]; len(vocabulary) > 0 {
		l.note(0, "its vocabulary is not read; for those words, name Rime's %s.txt too", vocabulary[0])
	} else if slices.Contains(settings["use_preset_vocabulary"], "true") {
		l.note(0, "use_preset_vocabulary is not followed; for those words, name Rime's essay.txt too")
	}
}
