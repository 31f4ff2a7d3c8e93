package main

import (
	"os"
	"strings"
)

func init() { suites["words"], suites["words-scale"] = discovery, discoveryAtScale }

const wordsBudget, smallWordsBudget = 2 << 30, 256 << 20

func discovery(b *bench) {
	db, lucene := b.store(), b.luceneBuild()
	found := median(3, func(int) result { return b.judouWatched(db, "words") })
	b.within("`words`", found.took, luceneName, lucene, 1)
	b.bytesWithin("Its heap", found.memory, "budget", wordsBudget, 1)
	tight := b.judouWatched(db, "words", "--memory", "256MB")
	b.within("`words --memory 256MB`", tight.took, luceneName, lucene, 0)
	b.bytesWithin("Its heap", tight.memory, "budget", smallWordsBudget, 1)

	chosen := b.warm(5, db, "optimize", "--size", "200")
	b.faster("`optimize --size 200`", chosen.took, duckName, b.duckRescan().took, 1)
	recalled := column(chosen.output, "recalled")
	confirmed := b.judou(db, "recall", "--with", strings.Join(column(chosen.output, "char"), ""))
	agree("the words that the chosen set recalls", recalled[len(recalled)-1], column(confirmed.output, "recalled")[0])
}

func discoveryAtScale(b *bench) {
	db := b.path("words.db")
	defer remove(db)
	b.ingest(db, b.tenfold())
	small, large := b.judou(b.store(), "words", "-o", os.DevNull), b.judouWatched(db, "words", "-o", os.DevNull)
	b.within("`words`, ten times the corpus", large.took, "a tenth", small.took, 0)
	b.bytesWithin("Its heap", large.memory, "budget", wordsBudget, 1)
}
