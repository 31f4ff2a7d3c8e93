package wordlist

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"
)

func isJSON(sample []byte) bool {
	start := bytes.Join(bytes.Fields(sample[:min(len(sample), 256)]), nil)
	return bytes.HasPrefix(start, []byte(`{"`)) && bytes.Contains(start, []byte(`":`)) ||
		bytes.HasPrefix(start, []byte(`[{"`)) || bytes.HasPrefix(start, []byte(`["`)) && bytes.Contains(start, []byte(`","`))
}

// readJSON reads JSON Lines, as judou writes lexicons and found words.
func readJSON(l *list) error {
	return l.eachLine(func(text string, line int) {
		var row struct {
			Word        string
			Tags        []string
			Freq, Count json.Number
		}
		if json.Unmarshal([]byte(text), &row) != nil || strings.TrimSpace(row.Word) == "" {
			l.skip(line, `each line of JSON must be an object like {"word":"年画","tags":["n"],"freq":4}`)
			return
		}
		if len(row.Tags) == 0 {
			row.Tags = nil
		}
		l.emit(Entry{row.Word, row.Tags, l.freq(string(cmp.Or(row.Freq, row.Count)), line)})
	})
}
