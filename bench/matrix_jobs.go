package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

func (b *bench) jobs(s *subject) []job {
	return slices.Concat(b.changeJobs(s), b.studyJobs(s), b.searchJobs(s), b.wordJobs(s), b.fileJobs(s))
}

// question returns a job that reads the store. Its input is the corpus's text.
func (s *subject) question(line string, args ...string) job {
	command, flags, _ := strings.Cut(line, " --")
	j := job{command: command, args: args, reads: []string{s.text}, label: strings.Join(append([]string{line}, args...), " ")}
	for flag := range strings.SplitSeq(flags, " --") {
		if flag != "" {
			j.flags = append(j.flags, strings.Replace(flag, " ", "=", 1))
		}
	}
	return j
}

func (j job) beside(name string, time func() time.Duration) job {
	j.peer = peer{name, time}
	return j
}

// excerpt returns a file with the start of the subject's text.
func (b *bench) excerpt(s *subject, name string, bytes int64) string {
	writeFile(b.path("every", name), []byte(strings.ToValidUTF8(string(must(os.ReadFile(s.text))[:min(size(s.text), bytes)]), "")))
	return b.path("every", name)
}

// changeJobs write. Each leaves the subject's store with what it held.
func (b *bench) changeJobs(s *subject) []job {
	fresh, extra := b.path("every", "fresh.db"), b.excerpt(s, "extra.txt", 20_000)
	list := filepath.Join(b.data, "lexicons", "jieba.dict.txt")
	build := job{command: "ingest", args: s.paths, flags: []string{"db=" + fresh}, reads: s.paths, before: func() { remove(fresh); settle() }}
	return []job{
		build.beside(luceneName, func() time.Duration {
			remove(fresh, b.path("every", "lucene"))
			return b.lucene("Build", s.text, b.path("every", "lucene")).took
		}),
		{command: "ingest", label: "ingest (unchanged)", args: s.paths, reads: s.paths},
		{command: "remove", args: []string{"extra"}, reads: []string{s.text}, before: func() { b.judou(s.db, "ingest", extra) }},
		{command: "lexicon derive", args: []string{"gold", s.tagged}, reads: []string{s.tagged, s.text}},
		{command: "lexicon add", args: []string{"more", list}, reads: []string{list, s.text}},
		{command: "lexicon remove", args: []string{"more"}, reads: []string{s.text}, before: func() { b.judou(s.db, "lexicon", "derive", "more", s.tagged) }},
		{command: "compact", reads: []string{s.db}},
		{command: "verify", reads: []string{s.db}},
	}
}

func (b *bench) studyJobs(s *subject) []job {
	ranked := column(b.judou(s.db, "iws", "--iiw", "--limit", "1000").output, "char")
	drawn := fmt.Sprintf(" --top 100 --with %s --without %s", ranked[b.random.IntN(len(ranked))], ranked[b.random.IntN(min(100, len(ranked)))])
	besideRescan := func(line string) job {
		return s.question(line).beside(duckName, func() time.Duration {
			return once(b, s.db+" rescan", func() time.Duration {
				sql := b.duckSplitOf(s.db, s.text) + " LIMIT 1000"
				return steady(nil, func() { b.duckdb(sql) })
			})
		})
	}
	return []job{
		s.question("stats"),
		s.question("stats --per collection"),
		s.question("docs"),
		s.question("export"),
		s.question("lexicon list"),
		s.question("lexicon show", "gold"),
		besideRescan("iws"),
		besideRescan("split" + drawn + " --limit 1000"),
		s.question("split --text --top 100"),
		besideRescan("recall" + drawn),
		besideRescan("recall --top 100 --growth 6"),
		besideRescan("recall --top 100 --any-script"),
		besideRescan("recall --top 100 --words missed"),
		besideRescan("optimize --size 200"),
		besideRescan("report"),
		s.question("words --limit 1000"),
	}
}

// mostAnnotated keeps `comma annotate` and `tag` to the corpora on which they take seconds. The suites parser-fast and tag have the rest.
const mostAnnotated = 5_000_000

func (b *bench) searchJobs(s *subject) []job {
	pieces := column(b.judou(s.db, "split", "--top", "100", "--si", "punct,digit,latin", "--min-len", "2", "--max-len", "3", "--limit", "300").output, "text")
	var word string
	for word == "" || word[0] < 0xE4 || word[0] > 0xE9 { // Han, and so no pattern syntax
		word = pieces[b.random.IntN(len(pieces))]
	}
	grep := func(args ...string) func() time.Duration {
		return func() time.Duration {
			return steady(nil, func() { run(debian("/usr/bin/rg", "ripgrep"), append(args, s.text)...) })
		}
	}
	counting, inContext := grep("--count-matches", word), grep("-on", ".{0,15}"+word+".{0,15}")
	jobs := []job{
		s.question("count", word).beside("ripgrep", counting),
		s.question("count --per collection", word).beside("ripgrep", counting),
		s.question("kwic --per collection --sample 20", word).beside("ripgrep", inContext),
		s.question("kwic", word).beside("ripgrep", inContext),
		s.question("kwic --format xlsx", word).beside("ripgrep", inContext),
		s.question("kwic --sort right --limit 40", word).beside("ripgrep", inContext),
		s.question("freq", word+".").beside("ripgrep", grep("-o", word+".?")),
		s.question("collocates --lexicon gold", word),
	}
	names := column(b.judou(s.db, "docs").output, "name")
	if strings.Count(names[len(names)-1], "/") > 1 {
		jobs = append(jobs, s.question("count --per folder", word).beside("ripgrep", counting))
	}
	if len(names) > 1 {
		keywords := s.question("keywords --lexicon gold --in " + names[0])
		keywords.label = "keywords --lexicon gold --in DOC"
		jobs = append(jobs, keywords)
	}
	if s.chars > mostAnnotated {
		return jobs
	}
	annotate := job{command: "comma annotate", reads: []string{s.text}, before: func() { b.ingest(s.db, s.paths...) }}
	return append(jobs, annotate, s.question("comma find --count"), s.question("comma find --class SB --min-probability 0.8 --limit 40"))
}

// wordJobs come after the others on the store, since the first of them tags it.
func (b *bench) wordJobs(s *subject) (jobs []job) {
	tagged := b.path("every", "tagged.db")
	b.ingest(tagged, b.excerpt(s, "start.txt", 2_000_000))
	b.judou(tagged, "tag", "--adapt=false")
	verbs := column(b.judou(tagged, "wordlist", "--tag", "VERB", "--limit", "100").output, "word")
	word := verbs[b.random.IntN(len(verbs))]
	if s.chars <= mostAnnotated {
		jobs = append(jobs, job{command: "tag", reads: []string{s.text}, before: func() { b.judou(s.db, "tag", "--remove") }})
	}
	questions := []job{
		s.question("count", "<"+word+"></NOUN>"),
		s.question("count", `[word="`+word+`"][]{0,2}[word="的"]`),
		s.question("kwic --tags --sort good --limit 40", "<"+word+">"),
		s.question("kwic --near 的 --limit 40", "<"+word+">"),
		s.question("freq --group 1", "<"+word+">(</NOUN>)"),
		s.question("collocates", "<"+word+">"),
		s.question("sketch", word),
		s.question("wordlist --limit 1000"),
		s.question("wordlist --ngram 2 --limit 1000"),
		s.question("trend --per collection", "<"+word+">"),
		s.question("words --by term --limit 1000"),
	}
	if names := column(b.judou(s.db, "docs", "--limit", "2").output, "name"); len(names) > 1 {
		keywords := s.question("keywords --in " + names[0])
		keywords.label = "keywords --in DOC"
		questions = append(questions, keywords)
	}
	for _, j := range questions {
		j.before = func() { once(b, s.db+" tagged", func() result { return b.judou(s.db, "tag") }) }
		jobs = append(jobs, j)
	}
	return jobs
}

// fileJobs need no store. Those on raw text take the start of the subject's.
// Those on trees do not depend on it, and run with the sample.
func (b *bench) fileJobs(s *subject) []job {
	on := func(command, path string, flags ...string) job {
		return job{command: command, args: []string{path}, flags: flags, reads: []string{path}}
	}
	long, short := b.excerpt(s, "long.txt", 250_000), b.excerpt(s, "short.txt", 25_000)
	jobs := []job{on("segment", long), on("sentences", long, "max-len=40"), on("comma classify", long, "method=fast"), on("parse", short)}
	if !strings.HasPrefix(s.about, "sample") {
		return jobs
	}
	trees := b.trees("train.mrg")
	return append(jobs,
		job{command: "comma eval", flags: []string{"gold=" + trees}, reads: []string{trees}},
		job{command: "segment eval", flags: []string{"gold=" + trees}, reads: []string{trees}},
		on("segment train", trees, "output="+b.path("every", "words.model")),
		on("comma label", trees),
		on("comma features", trees),
		on("comma train", trees, "output="+b.path("every", "comma.model")),
	)
}
