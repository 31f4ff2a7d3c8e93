package main

import (
	"fmt"
	"os"
	"strings"

	"judou/query/frequency"
)

func init() { suites["word-studies"], suites["word-studies-scale"] = wordStudies, wordStudiesAtScale }

const duckTokensName = "DuckDB on its table of tokens"

// duckList gives the first 1,000 rows of wordlist, from a query for the items and their documents.
const duckList = `WITH counts AS MATERIALIZED (SELECT word, doc, count(*) AS n FROM (%s) GROUP BY ALL),
	top AS (SELECT word, sum(n) AS total FROM counts WHERE NOT regexp_matches(word, '(^| )[\pP\pS]+( |$)') GROUP BY word ORDER BY total DESC, word LIMIT 1000),
	sizes AS (SELECT doc, count(*) / sum(count(*)) OVER () AS share FROM tokens GROUP BY doc)
	SELECT word, total, count(*), 1 - sum(least(n / total, share)) FROM top JOIN counts USING (word) JOIN sizes USING (doc)
	GROUP BY word, total ORDER BY total DESC, word`

const duckKeywords = `WITH counts AS (SELECT word, count(*) FILTER (doc LIKE 'laws/%') AS a, count(*) FILTER (doc LIKE 'news/%') AS b
		FROM tokens WHERE doc NOT LIKE 'novels/%' GROUP BY word),
	sized AS (SELECT *, sum(a) OVER () AS m, sum(b) OVER () AS n FROM counts)
	SELECT word, a FROM sized WHERE a >= 3 AND a / m > b / n AND NOT regexp_full_match(word, '[\pP\pS]+')
	ORDER BY a * ln(a / m) + b * ln(greatest(b, 1) / n) + (m - a) * ln(1 - a / m) + (n - b) * ln(1 - b / n)
		- (a + b) * ln((a + b) / (m + n)) - (m + n - a - b) * ln(1 - (a + b) / (m + n)) DESC LIMIT 100`

func wordStudies(b *bench) {
	db, _ := b.taggedStore()
	for _, job := range []struct {
		args, sql, text string
		target          float64
	}{
		{"wordlist --limit 1000", fmt.Sprintf(duckList, "FROM tokens"), "word", 20},
		{"keywords --in laws --against news --limit 100", duckKeywords, "text", 20},
		{"wordlist --ngram 2 --limit 1000", fmt.Sprintf(duckList, `SELECT last || ' ' || word AS word, doc
			FROM (SELECT id, doc, word, lag(id) OVER () AS last_id, lag(word) OVER () AS last FROM tokens) WHERE id = last_id + 1`), "word", 3},
	} {
		ours, theirs := b.warm(3, db, strings.Fields(job.args)...), b.duckTokens(job.sql)
		for i, row := range strings.SplitN(theirs.output, "\n", 11)[:10] {
			agree(job.args, column(ours.output, job.text)[i], strings.Split(row, "\t")[0])
			if !strings.Contains(job.args, "ngram") { // DuckDB's table cannot tell a space between two words from the end of a line
				agree(job.args, column(ours.output, "count")[i], strings.Split(row, "\t")[1])
			}
		}
		b.faster("`"+job.args+"`", ours.took, duckTokensName, theirs.took, job.target)
	}

	count := b.warm(21, db, "count", "<发展>").took
	for _, job := range []struct {
		args   string
		target float64
	}{{"sketch 发展", 10}, {"collocates <发展>", 10}, {"trend <发展> --per month", 2}} {
		b.within("`"+job.args+"`", b.warm(11, db, strings.Fields(job.args)...).took, "`count '<发展>'`", count, job.target)
	}
}

// wordStudiesAtScale takes copies with permuted characters, so that the vocabulary is ten times as large too.
func wordStudiesAtScale(b *bench) {
	db := b.path("word-studies.db")
	defer remove(db)
	b.ingest(db, b.tenfold())
	b.judou(db, "tag")
	for _, args := range []string{
		"wordlist --limit 1000", "wordlist --tag NOUN --limit 1000", "wordlist --ngram 2 --limit 1000", "keywords --in laws*",
		"sketch 发展", "collocates <发展>", "trend <发展> --per month",
		"collocates <。>", // only the first copy has 发展, and all have this
	} {
		run := b.judouWatched(db, append(strings.Fields(args), "-o", os.DevNull)...)
		b.bytesWithin("The heap of `"+args+"`, in "+show(run.took), run.memory, "budget", frequency.DefaultMemory, 1)
	}
}
