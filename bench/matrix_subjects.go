package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"judou/internal/char"
	"judou/internal/script"
)

// A subject is a corpus that every command is timed on.
type subject struct {
	about    string
	paths    []string // to ingest
	tagged   string   // the file that its lexicon is derived from
	db, text string   // its store, and its folded text as one file
	chars    int
}

var subjects = map[string]func(*bench) *subject{
	"sample": func(b *bench) *subject {
		sample := must(filepath.Abs(filepath.Join("testdata", "sample")))
		return b.subject("sample", filepath.Join(sample, "tagged", "journeys.txt"), sample)
	},
	"pku":   func(b *bench) *subject { return b.subject("pku", b.pku(), b.pku()) },
	"bench": func(b *bench) *subject { return b.subject("bench", b.pku(), b.collections()...) },
	"tiny":  func(b *bench) *subject { return b.subject("tiny", b.pku(), b.tinyDocuments(500_000)) },
	"traditional": func(b *bench) *subject {
		tagged := func() []byte {
			return []byte(b.judou(b.subject("pku", b.pku(), b.pku()).db, "export", "--tokens").output)
		}
		return b.subject("traditional", b.traditional("pku", tagged), b.traditional("text", func() []byte { return b.sample(100_000_000) }))
	},
}

func (b *bench) subject(name, tagged string, paths ...string) *subject {
	s := &subject{paths: paths, tagged: tagged, db: b.path("every", name+".db"), text: b.path("every", name+".txt")}
	check(os.MkdirAll(b.path("every"), 0o777))
	b.ingest(s.db, paths...)
	b.judou(s.db, "lexicon", "derive", "gold", tagged)
	writeFile(s.text, []byte(char.FoldString(b.judou(s.db, "export").output)))
	stats := b.judou(s.db, "stats").output
	must(fmt.Sscan(column(stats, "chars")[0], &s.chars))
	s.about = fmt.Sprintf("%s: %d characters in %s documents", name, s.chars, column(stats, "documents")[0])
	return s
}

// traditional returns a file of some text, with each simplified character in a traditional form.
func (b *bench) traditional(name string, text func() []byte) string {
	return b.prepared("traditional-"+name+".txt", func(path string) {
		forms := map[rune]rune{}
		for traditional, simplified := range script.Simplifications() {
			if first := []rune(simplified)[0]; forms[first] == 0 && traditional >= '一' && !strings.ContainsRune(simplified, traditional) {
				forms[first] = traditional
			}
		}
		writeFile(path, bytes.Map(func(r rune) rune {
			if forms[r] != 0 {
				return forms[r]
			}
			return r
		}, text()))
	})
}
