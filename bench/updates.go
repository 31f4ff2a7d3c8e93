package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

func init() { suites["updates"] = updates }

// notes returns n texts of about 20 KB, from random places in the corpus.
func (b *bench) notes(n int) [][]byte {
	corpus := must(os.ReadFile(b.oneFile()))
	texts := make([][]byte, n)
	for i := range texts {
		at := b.random.IntN(len(corpus) - 20_000)
		texts[i] = []byte(strings.ToValidUTF8(string(corpus[at:at+20_000]), ""))
	}
	return texts
}

func updates(b *bench) {
	lucene, db, dir := b.luceneBuild(), b.path("updates.db"), b.path("updates")
	remove(dir)
	defer remove(db, dir)
	check(os.CopyFS(dir, os.DirFS(b.corpus())))
	folders := must(filepath.Glob(filepath.Join(dir, "*")))
	b.ingest(db, folders...)
	b.deriveLexicon(db)
	recall := func() time.Duration { return b.warm(21, db, "recall", "--top", "100").took }
	before := recall()

	// Replacements and removals fall on files of the first ingest, which lie in full segments.
	var files []string
	for _, path := range must(filepath.Glob(filepath.Join(dir, "*", "*", "*"))) {
		if n := size(path); n > 15_000 && n < 25_000 {
			files = append(files, path)
		}
	}
	b.random.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
	const runs = 15
	notes := b.notes(2 * runs)
	ingest := func(field string) result {
		settle()
		r := b.judou(db, append([]string{"ingest"}, folders...)...)
		for _, other := range []string{"added", "replaced"} {
			agree("the documents "+other, column(r.output, other)[0] == "1", other == field)
		}
		return r
	}
	report := func(job string, do func(i int) result) { b.faster(job, median(runs, do).took, luceneName, lucene, 100) }
	report("`ingest`, nothing changed", func(int) result { return ingest("") })
	report("`ingest`, one file added", func(i int) result {
		writeFile(filepath.Join(folders[0], fmt.Sprint("note", i, ".txt")), notes[i])
		return ingest("added")
	})
	report("`ingest`, one file replaced", func(i int) result {
		writeFile(files[i], notes[runs+i])
		return ingest("replaced")
	})
	report("`remove`, one file", func(i int) result {
		return b.judou(db, "remove", filepath.ToSlash(must(filepath.Rel(dir, files[runs+i]))))
	})
	b.within("`recall` afterwards", recall(), "before", before, 1.2)

	b.queryDuringIngest(db)
	b.manyIngests()
}

func (b *bench) queryDuringIngest(db string) {
	done := make(chan result)
	go func() { done <- b.judou(db, "ingest", "--collection", "again", b.corpus()) }()
	var longest time.Duration
	for {
		select {
		case <-done:
			b.within("The slowest `recall` during a full ingest", longest, "limit", time.Second, 1)
			return
		default:
			longest = max(longest, b.judou(db, "recall", "--top", "100").took)
		}
	}
}

func (b *bench) manyIngests() {
	grown, fresh, dir := b.path("grown.db"), b.path("fresh.db"), b.path("notes")
	remove(grown, dir)
	defer remove(grown, fresh, dir)
	for i, note := range b.notes(2000) {
		path := filepath.Join(dir, fmt.Sprintf("%04d.txt", i))
		writeFile(path, note)
		b.judou(grown, "ingest", "--collection", "notes", path)
		if i == 0 {
			b.deriveLexicon(grown)
		}
	}
	b.ingest(fresh, dir)
	b.deriveLexicon(fresh)
	b.bytesWithin("File after 2,000 one-file ingests", size(grown), "fresh store", size(fresh), 1.5)
	for _, query := range []string{"iws", "recall --top 100", "split --top 100 --limit 1000"} {
		ours, theirs := b.warm(21, grown, strings.Fields(query)...), b.warm(21, fresh, strings.Fields(query)...)
		agree(query, ours.output == theirs.output, true)
		b.within("`"+query+"` on it", ours.took, "fresh store", theirs.took, 1.5)
	}
}
