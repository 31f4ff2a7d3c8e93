package main

import (
	"fmt"
	"os"
	"strings"
)

func init() { suites["engine"] = engine }

const (
	luceneName = "Lucene build"
	duckName   = "DuckDB rescan"
	heapBudget = 512_000_000
)

func engine(b *bench) {
	db, lucene, duck := b.store(), b.luceneBuild(), b.duckRescan()
	_, textBytes := filesIn(b.corpus())

	scratch := b.path("scratch.db")
	defer remove(scratch)
	ingest := median(3, func(int) result { return b.ingest(scratch, b.collections()...) })
	b.faster("`ingest`, durable", ingest.took, luceneName, lucene, 5)
	b.bytesWithin("Its heap", ingest.memory, "budget", heapBudget, 1)
	b.faster("`lexicon derive`, with its index", median(3, func(int) result { return b.deriveLexicon(scratch) }).took, luceneName, lucene, 5)
	b.bytesWithin("Store with one lexicon", size(db), "UTF-8 text", textBytes, 1.6)
	b.faster("`iws`", b.warm(21, db, "iws").took, duckName, duck.took, 500)

	b.recallBesideDuckDB()

	first := b.warm(5, db, "split", "--top", "100", "--limit", "1000")
	agree("the commonest pieces", plainRows(first.output) == duck.output, true)
	b.faster("`split --top 100 --limit 1000`", first.took, duckName, duck.took, 6)
	b.splitToFile(db)
}

// plainRows returns judou's TSV as DuckDB prints it: with no header, and no escapes.
func plainRows(tsv string) string {
	var plain strings.Builder
	_, rows, _ := strings.Cut(tsv, "\n")
	for row := range strings.Lines(rows) {
		text, rest, _ := strings.Cut(row, "\t")
		plain.WriteString(plainCell(text) + "\t" + rest)
	}
	return plain.String()
}

func (b *bench) splitToFile(db string) {
	ourFile, theirFile := b.path("ours.tsv"), b.path("theirs.tsv")
	defer remove(ourFile, theirFile)
	query := fmt.Sprintf(`COPY (%s) TO '%s' (DELIMITER E'\t', HEADER false, QUOTE '', ESCAPE '')`, b.duckSplit(), theirFile)
	ours := median(3, func(int) result {
		remove(ourFile)
		return b.judou(db, "split", "--top", "100", "-o", ourFile)
	})
	theirs := median(3, func(int) result {
		remove(theirFile)
		return b.duckdb(query)
	})
	pieces := string(must(os.ReadFile(theirFile)))
	agree("every piece and count", plainRows(string(must(os.ReadFile(ourFile)))) == pieces, true)
	b.faster("`split --top 100`, every piece to a file", ours.took, "DuckDB", theirs.took, 3)

	inLexicon, recalled := map[string]bool{}, 0
	for _, word := range column(b.judou(db, "lexicon", "show", "pku").output, "word") {
		inLexicon[word] = true
	}
	for row := range strings.Lines(pieces) {
		if piece, _, _ := strings.Cut(row, "\t"); inLexicon[piece] {
			recalled++
		}
	}
	agree("recall at the top 100", column(b.judou(db, "recall", "--top", "100").output, "recalled")[0], fmt.Sprint(recalled))
}
