package main

import (
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"time"

	"judou"
	"judou/comma/models"
	"judou/comma/rawtext"
	"judou/index"
	"judou/ingest"
	"judou/ingest/format"
	"judou/ingest/wordlist"
	"judou/query"
	"judou/query/association"
	stored "judou/query/commas"
	"judou/query/export"
	"judou/query/iws"
	"judou/query/optimize"
	"judou/query/recall"
	"judou/query/search"
	"judou/query/si"
	"judou/query/split"
	finding "judou/query/words"
	"judou/store"
)

// errOf drops the result of a call.
func errOf[T any](_ T, err error) error { return err }

func drain[T any](rows iter.Seq2[T, error]) error {
	for _, err := range rows {
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) storeJobs(s *subject) []job {
	return append(append(b.changeJobs(s), b.studyJobs(s)...), b.searchJobs(s)...)
}

// question returns a job that reads the store. Its input is the corpus's text.
func (s *subject) question(line string, http bool, ask func(context.Context, *store.Snapshot) error, args ...string) job {
	command, flags, _ := strings.Cut(line, " --")
	j := job{command: command, args: args, http: http, reads: []string{s.text}}
	for flag := range strings.SplitSeq(flags, " --") {
		if flag != "" {
			j.flags = append(j.flags, strings.Replace(flag, " ", "=", 1))
		}
	}
	j.label = strings.Join(append([]string{line}, args...), " ")
	j.library = func(ctx context.Context) error {
		return judou.Open(s.db).View(ctx, func(snapshot *store.Snapshot) error { return ask(ctx, snapshot) })
	}
	return j
}

func (j job) beside(name string, time func() time.Duration) job {
	j.peer = peer{name, time}
	return j
}

// changeJobs write. Each leaves the subject's store with what it held.
func (b *bench) changeJobs(s *subject) []job {
	db, fresh, extra := judou.Open(s.db), b.path("every", "fresh.db"), b.path("every", "extra.txt")
	list := filepath.Join(b.data, "lexicons", "jieba.dict.txt")
	writeFile(extra, []byte(strings.ToValidUTF8(string(must(os.ReadFile(s.text))[:min(size(s.text), 20_000)]), "")))
	derive := func(ctx context.Context, name string) error {
		return ingest.PutLexicon(ctx, db.Store, name, func(*store.Snapshot) (*index.Lexicon, error) {
			lexicon, _, err := ingest.DeriveFromFiles(ctx, []string{s.tagged}, nil, format.Options{})
			return lexicon, err
		})
	}
	return []job{
		job{command: "ingest", args: s.paths, flags: []string{"db=" + fresh}, reads: s.paths, before: func() { remove(fresh); settle() },
			library: func(ctx context.Context) error { return errOf(judou.Open(fresh).Ingest(ctx, s.paths...)) },
		}.beside(luceneName, func() time.Duration {
			remove(fresh, b.path("every", "lucene"))
			return b.lucene("Build", s.text, b.path("every", "lucene")).took
		}),
		{command: "ingest", label: "ingest (unchanged)", args: s.paths, reads: s.paths,
			library: func(ctx context.Context) error { return errOf(db.Ingest(ctx, s.paths...)) }},
		{command: "remove", args: []string{"extra"}, reads: []string{s.text}, before: func() { b.judou(s.db, "ingest", extra) },
			library: func(ctx context.Context) error { return errOf(ingest.Remove(ctx, db.Store, []string{"extra"})) }},
		{command: "lexicon derive", args: []string{"gold", s.tagged}, reads: []string{s.tagged, s.text},
			library: func(ctx context.Context) error { return derive(ctx, "gold") }},
		{command: "lexicon add", args: []string{"more", list}, reads: []string{list, s.text}, library: func(ctx context.Context) error {
			return ingest.PutLexicon(ctx, db.Store, "more", func(*store.Snapshot) (*index.Lexicon, error) {
				lexicon, _, err := ingest.ReadLexicon(ctx, []string{list}, nil, wordlist.Options{})
				return lexicon, err
			})
		}},
		{command: "lexicon remove", args: []string{"more"}, reads: []string{s.text}, before: func() { b.judou(s.db, "lexicon", "derive", "more", s.tagged) },
			library: func(ctx context.Context) error { return ingest.RemoveLexicon(ctx, db.Store, "more") }},
		{command: "compact", reads: []string{s.db}, library: func(ctx context.Context) error { _, _, err := db.Compact(ctx); return err }},
		{command: "verify", reads: []string{s.db}, library: func(ctx context.Context) error { return errOf(db.Verify(ctx)) }},
	}
}

func (b *bench) studyJobs(s *subject) []job {
	ranked := column(b.judou(s.db, "iws", "--iiw", "--limit", "1000").output, "char")
	set := si.Set{Top: 100, With: ranked[b.random.IntN(len(ranked))], Without: ranked[b.random.IntN(min(100, len(ranked)))]}
	drawn := fmt.Sprintf(" --top 100 --with %s --without %s", set.With, set.Without)
	rescan := func() time.Duration {
		return once(b, s.db+" rescan", func() time.Duration {
			sql := b.duckSplitOf(s.db, s.text) + " LIMIT 1000"
			return steady(nil, func() { b.duckdb(sql) })
		})
	}
	measure := func(flags string, req recall.Request) job {
		return s.question("recall"+flags, true, func(ctx context.Context, snapshot *store.Snapshot) error {
			return errOf(recall.Measure(ctx, snapshot, req))
		}).beside(duckName, rescan)
	}
	return []job{
		s.question("stats", true, func(_ context.Context, snapshot *store.Snapshot) error { return errOf(query.StatsOf(snapshot, nil)) }),
		s.question("docs", true, func(_ context.Context, snapshot *store.Snapshot) error { return errOf(snapshot.Match(nil)) }),
		s.question("export", false, func(ctx context.Context, snapshot *store.Snapshot) error {
			e, err := export.New(snapshot, export.Request{})
			for i := 0; err == nil && i < len(e.Documents); i++ {
				err = e.Write(ctx, io.Discard, e.Documents[i])
			}
			return err
		}),
		s.question("lexicon list", true, func(_ context.Context, snapshot *store.Snapshot) error {
			recall.Sizes(must(snapshot.Lexicon("gold")).Lexicon)
			return nil
		}),
		s.question("lexicon show", false, func(_ context.Context, snapshot *store.Snapshot) error {
			lexicon := must(snapshot.Lexicon("gold"))
			for w := range lexicon.Len() {
				lexicon.Word(w)
			}
			return errOf(lexicon.Freqs())
		}, "gold"),
		s.question("iws", true, func(ctx context.Context, snapshot *store.Snapshot) error {
			return errOf(iws.Rank(ctx, snapshot, iws.Request{}))
		}).beside(duckName, rescan),
		s.question("split"+drawn+" --limit 1000", true, func(ctx context.Context, snapshot *store.Snapshot) error {
			pieces := must(split.Count(ctx, snapshot, split.Request{Set: set, Limit: 1000}))
			defer pieces.Close()
			return drain(pieces.All)
		}).beside(duckName, rescan),
		s.question("split --text --top 100", true, func(ctx context.Context, snapshot *store.Snapshot) error {
			return drain(split.Text(ctx, snapshot, si.Set{Top: 100}, nil))
		}),
		measure(drawn, recall.Request{Set: set}),
		measure(" --top 100 --growth 6", recall.Request{Set: si.Set{Top: 100}, Growth: 6}),
		measure(" --top 100 --any-script", recall.Request{Set: si.Set{Top: 100}, AnyScript: true}),
		s.question("recall --top 100 --words missed", true, func(ctx context.Context, snapshot *store.Snapshot) error {
			_, _, err := recall.Words(ctx, snapshot, recall.Request{Set: si.Set{Top: 100}})
			return err
		}).beside(duckName, rescan),
		s.question("optimize --size 200", true, func(ctx context.Context, snapshot *store.Snapshot) error {
			return errOf(optimize.Choose(ctx, snapshot, optimize.Request{Size: 200}))
		}).beside(duckName, rescan),
		s.question("report", false, func(ctx context.Context, snapshot *store.Snapshot) error {
			return errOf(judou.ReportOn(ctx, snapshot, judou.ReportRequest{}))
		}).beside(duckName, rescan),
		s.question("words --limit 1000", true, func(ctx context.Context, snapshot *store.Snapshot) error {
			return errOf(finding.Find(ctx, snapshot, finding.Request{Limit: 1000}))
		}),
	}
}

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
	first := column(b.judou(s.db, "docs", "--limit", "1").output, "name")[0]
	concordance := func(flags string, req search.KWICRequest) job {
		return s.question("kwic"+flags, true, func(ctx context.Context, snapshot *store.Snapshot) error {
			return drain(must(search.KWIC(ctx, snapshot, req)).All(ctx))
		}, word).beside("ripgrep", grep("-on", ".{0,15}"+word+".{0,15}"))
	}
	counting := func(flags, per string) job {
		return s.question("count"+flags, true, func(ctx context.Context, snapshot *store.Snapshot) error {
			return errOf(search.Count(ctx, snapshot, search.CountRequest{Patterns: []string{word}, Per: per}))
		}, word).beside("ripgrep", grep("--count-matches", word))
	}
	jobs := []job{
		counting("", ""), counting(" --per collection", "collection"),
		concordance("", search.KWICRequest{Pattern: word}),
		concordance(" --sort right --limit 40", search.KWICRequest{Pattern: word, Sort: search.ByRight, Limit: 40}),
		s.question("freq", true, func(ctx context.Context, snapshot *store.Snapshot) error {
			forms := must(search.Freq(ctx, snapshot, search.FreqRequest{Pattern: word + "."}))
			defer forms.Close()
			return drain(forms.All)
		}, word+".").beside("ripgrep", grep("-o", word+".?")),
		s.question("collocates --lexicon gold", true, func(ctx context.Context, snapshot *store.Snapshot) error {
			return errOf(association.Collocates(ctx, snapshot, association.CollocatesRequest{Pattern: word, Scoring: association.Scoring{Lexicon: "gold"}}))
		}, word),
	}
	if column(b.judou(s.db, "stats").output, "documents")[0] != "1" {
		keywords := s.question("keywords --lexicon gold --in "+first, true, func(ctx context.Context, snapshot *store.Snapshot) error {
			return errOf(association.Keywords(ctx, snapshot, association.KeywordsRequest{In: []string{first}, Scoring: association.Scoring{Lexicon: "gold"}}))
		})
		keywords.label = "keywords --lexicon gold --in DOC"
		jobs = append(jobs, keywords)
	}
	if s.chars > mostAnnotated {
		return jobs
	}
	annotate := job{command: "comma annotate", reads: []string{s.text}, library: func(ctx context.Context) error {
		return errOf(ingest.Annotate(ctx, judou.Open(s.db).Store, ingest.AnnotateRequest{Model: models.Classifier(rawtext.Fast)}))
	}, before: func() { b.ingest(s.db, s.paths...) }}
	return append(jobs, annotate, s.question("comma find --count", true, func(ctx context.Context, snapshot *store.Snapshot) error {
		return errOf(must(stored.Find(ctx, snapshot, stored.Request{})).Counts())
	}))
}

// mostAnnotated keeps `comma annotate` to the corpora on which it takes seconds. The suite parser-fast has the rest.
const mostAnnotated = 5_000_000
