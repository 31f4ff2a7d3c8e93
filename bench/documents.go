package main

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
)

func init() { suites["documents"], suites["ingest"] = manyDocuments, ingestOnAllCores }

const manyRecords = 500_000

// manyDocuments sets the questions that choose or list documents, and small updates, beside a plain count.
func manyDocuments(b *bench) {
	db, extra := b.path("documents.db"), b.path("extra.txt")
	defer remove(db, extra)
	tiny := b.tinyDocuments(manyRecords)
	b.ingest(db, tiny)
	b.deriveLexicon(db)
	word, collection := b.commonPiece(db), column(b.judou(db, "docs", "--limit", "1").output, "collection")[0]
	count := func() result { return b.judou(db, "count", word) }
	beside := func(job string, target float64, do func() result) {
		runs := inTurns(21, do, count)
		b.within(job, runs[0].took, "`count "+word+"`", runs[1].took, target)
	}
	ask := func(line string, target float64) {
		beside("`"+line+"`", target, func() result { return b.judou(db, strings.Fields(line)...) })
	}
	for _, flags := range []string{"--per collection", "--in " + collection} {
		line := "count " + word + " " + flags
		agree(line, column(b.judou(db, strings.Fields(line)...).output, "count")[0], column(count().output, "count")[0])
		ask(line, 3)
	}
	ask("kwic "+word+" --limit 20", 0)
	ask("docs --limit 20", 0)

	writeFile(extra, b.sample(20_000))
	add, drop := func() result { return b.judou(db, "ingest", extra) }, func() result { return b.judou(db, "remove", "extra") }
	beside("`remove`, one file", 8, func() result { add(); return drop() })
	beside("`ingest`, one file", 0, func() result { defer drop(); return add() })
	record := 0
	beside("`remove`, one record of a full segment", 0, func() result {
		record += manyRecords / 25
		return b.judou(db, "remove", fmt.Sprintf("%s/%[1]s.jsonl#%d", collection, record))
	})

	b.bytesWithin("Heap of `ingest`, with metadata", b.ingest(db, b.withMetadata(tiny), "--meta", "date,genre").memory, "budget", heapBudget, 1)
	for _, flags := range []string{"--where date>=2020", "--per year", "--where genre=g1", "--per genre"} {
		ask("count "+word+" "+flags, 0)
	}
}

// withMetadata returns a copy of some records, with dates that rise and genres that alternate.
func (b *bench) withMetadata(records string) string {
	return b.prepared("dated.jsonl", func(path string) {
		var out bytes.Buffer
		for i, line := range slices.Collect(bytes.Lines(must(os.ReadFile(records)))) {
			month := i * 120 / manyRecords
			fmt.Fprintf(&out, `{"date":"%d-%02d","genre":"g%d",%s`, 2015+month/12, 1+month%12, i%5, line[1:])
		}
		writeFile(path, out.Bytes())
	})
}

// ingestOnAllCores sets ingest beside a Lucene that has as many cores.
func ingestOnAllCores(b *bench) {
	db, lucene, text := b.path("scratch.db"), b.path("lucene-parallel"), b.oneFile()
	defer remove(db, lucene)
	runs := inTurns(3, func() result { return b.ingest(db, b.collections()...) }, func() result { return b.indexWithLucene("ParallelBuild", text, lucene) })
	b.checkLucene(lucene)
	b.faster("`ingest`, durable", runs[0].took, "Lucene on all cores", runs[1].took, 10)
}
