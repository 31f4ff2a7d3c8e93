package main

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"judou/index"
	"judou/store"
)

func init() { suites["tag"], suites["tag-scale"] = tagging, taggingAtScale }

const tagBudget = 1_500_000_000

// jiebaProgram prints the microseconds of CPU that tagging a file's lines takes, once the dictionary is loaded.
const jiebaProgram = `const {Jieba} = require(process.argv[1]), {dict} = require(process.argv[1] + "/dict");
const jieba = Jieba.withDict(dict), lines = require("fs").readFileSync(process.argv[2], "utf8").split("\n");
const before = process.cpuUsage();
for (const line of lines) jieba.tag(line, true);
const used = process.cpuUsage(before);
console.log(used.user + used.system);`

func tagging(b *bench) {
	b.segmentFiles()

	db, built := b.taggedStore()
	_, textBytes := filesIn(b.corpus())
	b.within("`tag`, adapting and storing", built.took, luceneName, b.luceneBuild(), 1.5)
	b.bytesWithin("Its heap", built.memory, "budget", tagBudget, 1)
	b.bytesWithin("The layer, with its model", layerSize(db), "UTF-8 text", textBytes, 0.3)

	for _, c := range []struct {
		pattern, char string
		target        float64
	}{{"<才>", "才", 2}, {"<把></NOUN></VERB>", "把", 3}} {
		b.within("`count '"+c.pattern+"'`", b.warm(21, db, "count", c.pattern).took, "`count "+c.char+"`", b.warm(21, db, "count", c.char).took, c.target)
	}
	b.tagPairs(db)
	b.addToTagged(db)
}

// taggedStore returns a store of the corpus after tag, and that run. Suites leave its text as it is.
func (b *bench) taggedStore() (string, result) {
	db := b.path("tagged.db")
	return db, once(b, "tagged store", func() result {
		b.ingest(db, b.collections()...)
		settle()
		return b.judouWatched(db, "tag")
	})
}

func view(db string, read func(*store.Snapshot)) {
	check((&store.Store{Path: db}).View(context.Background(), func(snapshot *store.Snapshot) error {
		read(snapshot)
		return nil
	}))
}

func layerSize(db string) (size int64) {
	view(db, func(snapshot *store.Snapshot) {
		layer := snapshot.Layer(index.WordLayer)
		size = int64(len(layer.Definition.Bytes()))
		for i := range snapshot.Segments() {
			size += int64(len(layer.Table(i).Bytes()))
		}
	})
	return size
}

func (b *bench) segmentFiles() {
	const newsBytes = 15_000_000
	news, line, model := b.path("news.txt"), b.path("line.txt"), b.path("pku.model")
	defer remove(news, line, model)
	text := b.judou(b.store(), "export", "--in", "news", "--limit", "1000").output
	text = text[:strings.LastIndexByte(text[:min(len(text), newsBytes)], '\n')+1]
	writeFile(news, []byte(text))
	ours := median(3, func(int) result {
		cmd := exec.Command(b.binary(), "segment", "--tags", news)
		check(cmd.Run())
		return result{took: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
	})
	theirs := median(3, func(int) result {
		micros := run(b.conda("node", "nodejs"), "-e", jiebaProgram, b.npm("@node-rs/jieba", "2.0.3"), news).output
		return result{took: time.Duration(must(strconv.Atoi(strings.TrimSpace(micros)))) * time.Microsecond}
	})
	job := fmt.Sprintf("`segment --tags`, CPU time for %.1f million characters of news", float64(utf8.RuneCountInString(text))/1e6)
	b.faster(job, ours.took, "jieba-rs with tags, without its start-up", theirs.took, 4)

	writeFile(line, []byte("他说的确实在理，我们明天再来。\n"))
	const noStore = "none.db"
	extra := b.warm(21, noStore, "segment", "--tags", line).took - b.warm(21, noStore, "version").took
	b.within("`segment` on one line, over start-up", extra, "limit", 20*time.Millisecond, 1)
	b.within("`segment train` on the People's Daily", b.judou(noStore, "segment", "train", b.pku(), "-o", model).took, "limit", time.Minute, 1)
}

// tagPairs gives DuckDB the quicker of two ways to pair each word with the next.
func (b *bench) tagPairs(db string) {
	const pattern = "</VERB></NOUN>"
	ours := b.warm(11, db, "count", pattern)
	var times []time.Duration
	for _, sql := range []string{
		`SELECT count(*) FROM tokens a JOIN tokens b ON b.id = a.id + 1 WHERE a.class = 'VERB' AND b.class = 'NOUN'`,
		`SELECT count(*) FROM (SELECT id, class, lag(id) OVER () AS last_id, lag(class) OVER () AS last_class FROM tokens)
			WHERE last_class = 'VERB' AND class = 'NOUN' AND id = last_id + 1`,
	} {
		theirs := median(3, func(int) result { return b.duckTokens(sql) })
		agree("the count of "+pattern, column(ours.output, "count")[0], strings.TrimSpace(theirs.output))
		times = append(times, theirs.took)
	}
	b.faster("`count '"+pattern+"'`", ours.took, "DuckDB on its table of tokens", slices.Min(times), 10)
}

// addToTagged adds the same files to the tagged store and to one that is not, in turn.
func (b *bench) addToTagged(db string) {
	plain, dir := b.path("untagged.db"), b.path("added")
	remove(dir)
	defer remove(plain, dir)
	b.ingest(plain, b.collections()...)
	notes := b.notes(15)
	add := func(db string, i int) result {
		path := filepath.Join(dir, fmt.Sprint(i, ".txt"))
		writeFile(path, notes[i])
		settle()
		return b.judou(db, "ingest", "--collection", "added", path)
	}
	var untagged []result
	ours := median(len(notes), func(i int) result {
		untagged = append(untagged, add(plain, i))
		return add(db, i)
	})
	b.within("`ingest`, one file added to the tagged store", ours.took, "an untagged one", median(len(notes), func(i int) result { return untagged[i] }).took, 1.5)
	b.judou(db, "remove", "added")
}

// taggingAtScale repeats the corpus as it is, since a model finds no words in permuted characters.
func taggingAtScale(b *bench) {
	_, small := b.taggedStore()
	db := b.path("tag-scale.db")
	remove(db)
	defer remove(db)
	for n := range 10 {
		b.judou(db, "ingest", "--collection", fmt.Sprint("copy", n), b.corpus())
	}
	agree("the characters", column(b.judou(db, "stats").output, "chars")[0], column(small.output, "chars")[0]+"0")
	settle()
	large := b.judouWatched(db, "tag")
	b.within("`tag`, ten times the corpus", large.took, "a tenth", small.took, 10)
	b.bytesWithin("Its heap", large.memory, "budget", tagBudget, 1)
}
