package main

import (
	"bufio"
	"io"
	"log"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"judou/index"
	"judou/internal/units"
	"judou/query/tagged"
	"judou/store"
)

// duckTokens runs a query on DuckDB's own table of the tagged store's words:
//
//	tokens(id, doc, word, tag, class)
//
// doc is the document's name. Words that touch have consecutive ids, and others do not.
func (b *bench) duckTokens(sql string) result {
	db, built := b.taggedStore()
	duckdb := b.conda("duckdb", "duckdb-cli")
	table := b.prepared("tokens-"+column(built.output, "model")[0]+".duckdb", func(path string) {
		remove(must(filepath.Glob(b.path("tokens-*")))...)
		load := exec.Command(duckdb, path, "-c", `CREATE TABLE tokens AS SELECT id, names[doc] AS doc, word, tag, class
			FROM read_csv('/dev/stdin', columns = {id: 'INTEGER', doc: 'INTEGER', word: 'VARCHAR', tag: 'VARCHAR', class: 'VARCHAR'},
				delim = E'\t', quote = '', escape = '', header = false, auto_detect = false),
			(SELECT string_split(content, E'\n') AS names FROM read_text('`+strings.ReplaceAll(b.documentNames(db), "'", "''")+`'))`)
		rows := must(load.StdinPipe())
		load.Stderr = log.Writer()
		check(load.Start())
		view(db, func(snapshot *store.Snapshot) { writeTokens(rows, snapshot) })
		check(rows.Close())
		check(load.Wait())
	})
	return run(duckdb, "-readonly", "-list", "-noheader", "-separator", "\t", table, "-c", sql)
}

// documentNames returns a file with one name a line.
func (b *bench) documentNames(db string) string {
	writeFile(b.path("names.txt"), []byte(strings.Join(column(b.judou(db, "docs").output, "name"), "\n")))
	return b.path("names.txt")
}

// writeTokens numbers the documents from 1.
func writeTokens(w io.Writer, snapshot *store.Snapshot) {
	out, id := bufio.NewWriterSize(w, 1<<20), int64(0)
	var marks []index.Mark
	for doc, d := range must(snapshot.Documents()) {
		for _, place := range d.Places {
			words, text := must(tagged.Open(snapshot, place.Segment)), must(snapshot.Segments()[place.Segment].AllLines())
			ends := make([]string, len(words.Tags))
			for i, tag := range words.Tags {
				ends[i] = "\t" + tag.Name + "\t" + words.Classes[i].String() + "\n"
			}
			marks = must(words.AppendMarks(marks[:0], place.Start, place.End))
			for i, m := range marks {
				id++
				if i == 0 || marks[i-1].End != m.Start {
					id++
				}
				row := append(strconv.AppendInt(out.AvailableBuffer(), id, 10), '\t')
				row = append(strconv.AppendInt(row, int64(doc+1), 10), '\t')
				must(out.Write(append(units.AppendUTF8(row, text[m.Start:m.End]), ends[m.Tag]...)))
			}
		}
	}
	check(out.Flush())
}
