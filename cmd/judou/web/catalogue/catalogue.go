// Package catalogue holds the page's wording of errors and notes, in English and in Chinese.
//
// Its text files hold an entry for each format, phrase and sentinel error that a request can meet:
//
//	id %s has no hits; {param sample} is %d    as the source has it
//	en %[1]s has no hits                       only where the page needs other advice
//	zh %[1]s 没有命中
//
// The Chinese takes the same arguments as the page's English, in any order; %.0v or %.0s passes
// over one, such as a library's own words. This package's tests print the entries that are missing,
// ready to paste into messages.txt and fill in.
package catalogue

import (
	"cmp"
	_ "embed"
	"strings"
	"sync"
)

var (
	//go:embed messages.txt
	messages string
	//go:embed indirect.txt
	indirect string // text that is no constant of a message, such as an error of the system
)

type entry struct{ id, en, zh string }

var byID = sync.OnceValue(func() map[string]entry {
	all := map[string]entry{}
	for _, e := range parse(messages + indirect) {
		all[e.id] = e
	}
	return all
})

func parse(text string) (entries []entry) {
	for line := range strings.Lines(text) {
		switch field, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " "); field {
		case "id":
			entries = append(entries, entry{id: value})
		case "en":
			entries[len(entries)-1].en = value
		case "zh":
			entries[len(entries)-1].zh = value
		}
	}
	return entries
}

// A control's label has quotes of its own, and the page calls the store the corpus.
var forThePage = strings.NewReplacer("`{op ", "{op ", "}`", "}", "stored", "stored", "restore", "restore", "store", "corpus")

// English returns a format as the page has it in English.
func English(format string) string {
	return forThePage.Replace(cmp.Or(byID()[format].en, format))
}

// Chinese returns a format in Chinese, or in English if it has no entry.
// bbolt flattens an error of the system into its own text, so only the end of that can have one.
func Chinese(format string) string {
	if at := strings.LastIndex(format, ": "); at >= 0 && !strings.Contains(format[at:], "%") && byID()[format].zh == "" {
		return cmp.Or(byID()[format[at+len(": "):]].zh, English(format))
	}
	return cmp.Or(byID()[format].zh, English(format))
}
