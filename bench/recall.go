package main

import (
	"fmt"
	"path/filepath"

	"judou/internal/char"
)

func init() { suites["recall-tenfold"] = recallTenfold }

// A recallJob is a kind of question at the top 100. Its flags are drawn anew for each run.
type recallJob struct {
	name   string
	target float64 // times as fast as DuckDB's rescan; 0 is none
	flags  func() []string
}

// recallJobs draws characters, marks and strings from a store.
func (b *bench) recallJobs(db string) []recallJob {
	pick := func(items []string) string { return items[b.random.IntN(len(items))] }
	fixed := func(flags ...string) func() []string { return func() []string { return flags } }
	ranked := column(b.judou(db, "iws", "--iiw", "--limit", "1000").output, "char")
	pieces := column(b.judou(db, "split", "--min-len", "2", "--limit", "500").output, "text")
	marks := []string{"，", "。", "、", "：", "；", "？", "！", "“", "”", "《", "》", "（", "）"}
	jobs := []recallJob{
		{"`recall`, a new set of characters", 700, func() []string {
			return []string{"--with", pick(ranked) + pick(ranked) + pick(ranked), "--without", pick(ranked[:100])}
		}},
		{"`recall --without 、`", 300, fixed("--without", "、")},
		{"`recall --without ，`", 300, fixed("--without", "，")},
		{"`recall --without`, a common mark", 300, func() []string { return []string{"--without", pick(marks)} }},
		{"`recall --without ，。`", 0, fixed("--without", "，。")},
		{"`recall --with-string`, a common piece", 300, func() []string { return []string{"--with-string", pick(pieces)} }},
	}
	for _, dir := range b.collections() {
		name := filepath.Base(dir)
		jobs = append(jobs, recallJob{"`recall --in " + name + "`", 300, fixed("--in", name)})
	}
	return append(jobs,
		recallJob{"`recall --where collection!=laws`", 300, fixed("--where", "collection!=laws")},
		recallJob{"`recall --where date>=YEAR`", 300, func() []string { return []string{"--where", fmt.Sprint("date>=", 2014+b.random.IntN(12))} }},
		recallJob{"`recall --growth 6`", 300, fixed("--growth", "6")},
		recallJob{"`recall --any-script`", 150, func() []string { return []string{"--any-script", "--with", pick(ranked)} }})
}

func (b *bench) recall(db string, flags []string) result {
	return b.judou(db, append([]string{"recall", "--top", "100"}, flags...)...)
}

func (b *bench) recallBesideDuckDB() {
	db := b.store()
	for i, job := range b.recallJobs(db) {
		took := median(21, func(int) result { return b.recall(db, job.flags()) }).took
		b.faster(job.name, took, duckName, b.duckRescan().took, job.target)
		if i == 0 {
			b.within("`recall --top 0-2000`", b.warm(21, db, "recall", "--top", "0-2000").took, "one N", took, 2)
		}
	}

	news, text := b.path("news.db"), b.path("news.txt")
	defer remove(news, text)
	b.ingest(news, filepath.Join(b.corpus(), "news"))
	b.deriveLexicon(news)
	writeFile(text, []byte(char.FoldString(b.judou(news, "export").output)))
	query, plain := b.duckSplitOf(news, text)+" LIMIT 1000", b.recallJobs(news)[0]
	duck := median(3, func(int) result { return b.duckdb(query) })
	b.faster(plain.name+", on `news` alone", median(21, func(int) result { return b.recall(news, plain.flags()) }).took, duckName+" of that", duck.took, 200)
}

// recallTenfold asks the corpus and the tenfold corpus the same questions, in turns. In the
// latter each collection has its name in the first copy, and a number after it in the others.
func recallTenfold(b *bench) {
	small, large := b.store(), b.path("tenfold.db")
	remove(large)
	defer remove(large)
	for _, dir := range must(filepath.Glob(filepath.Join(b.tenfold(), "*", "*"))) {
		name := filepath.Base(dir)
		if number := filepath.Base(filepath.Dir(dir)); number != "0" {
			name += number
		}
		b.judou(large, "ingest", dir, "--collection", name)
	}
	b.deriveLexicon(large)
	settle()
	for _, job := range b.recallJobs(small) {
		var flags []string
		runs := inTurns(11, func() result {
			flags = job.flags()
			return b.recall(small, flags)
		}, func() result { return b.recall(large, flags) })
		b.within(job.name+", ten times the corpus", runs[1].took, "a tenth", runs[0].took, min(3, job.target))
	}
}
