package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"judou/internal/char"
	"judou/query/search"
	"judou/store"
)

func init() { suites["search"] = searches }

func searches(b *bench) {
	queries := b.drawQueries(200)
	b.countProcesses(queries)
	b.countInLibrary(queries)
	b.gapPatterns()
	b.repeatPatterns()

	db := b.store()
	list := median(3, func(int) result {
		return b.judou(db, "count", "--file", filepath.Join(b.data, "lexicons", "jieba.dict.txt"))
	})
	words, counts := column(list.output, "query"), column(list.output, "count")
	for range 10 {
		if i := b.random.IntN(len(words)); !overlapsItself(words[i]) {
			agree("the count of "+words[i], counts[i], b.ripgrepCount("-F", words[i]))
		}
	}
	b.within("`count --file`, jieba's words", list.took, luceneName, b.luceneBuild(), 0.25)

	count := b.warm(21, db, "count", "中国")
	its := "its `count` (" + column(count.output, "count")[0] + " hits)"
	b.within("`collocates 中国`", b.warm(11, db, "collocates", "中国").took, its, count.took, 10)
	b.within("`collocates 中国 --lexicon pku`", b.warm(3, db, "collocates", "中国", "--lexicon", "pku").took, its, count.took, 10)
}

// drawQueries returns the two commonest strings that people search for, and then
// stretches of 1 to 8 characters of the text. One in ten is shuffled, which makes
// most long ones absent. None overlaps itself, since ripgrep would count it differently.
func (b *bench) drawQueries(n int) []string {
	text, queries := must(os.ReadFile(b.oneFile())), []string{"的", "，"}
	for len(queries) < n {
		at := b.random.IntN(len(text) - 64)
		for !utf8.RuneStart(text[at]) {
			at++
		}
		runes := []rune(string(text[at : at+48]))[:1+len(queries)%8]
		if b.random.IntN(10) == 0 {
			b.random.Shuffle(len(runes), func(i, j int) { runes[i], runes[j] = runes[j], runes[i] })
		}
		if !overlapsItself(string(runes)) && !slices.ContainsFunc(runes, func(r rune) bool { return char.ClassOf(r) == char.Break }) {
			queries = append(queries, string(runes))
		}
	}
	return queries
}

func overlapsItself(s string) bool {
	for i := range s {
		if i > 0 && strings.HasPrefix(s, s[i:]) {
			return true
		}
	}
	return false
}

// ripgrep counts matches. Unlike run, it accepts the status for "no match".
func ripgrep(mode, pattern, path string) result {
	cmd := exec.Command(debian("/usr/bin/rg", "ripgrep"), "--count-matches", "--no-ignore", mode, "-e", pattern, path)
	start := time.Now()
	out, err := cmd.Output()
	if exit := new(exec.ExitError); errors.As(err, &exit) && exit.ExitCode() == 1 {
		out, err = []byte("0"), nil
	}
	check(err)
	return result{took: time.Since(start), output: strings.TrimSpace(string(out))}
}

func (b *bench) ripgrepCount(mode, pattern string) string {
	return ripgrep(mode, pattern, b.oneFile()).output
}

// A race is judou's time and a peer's on each of some queries.
type race [][2]time.Duration

func (r race) byRatio() race {
	return slices.SortedFunc(slices.Values(r), func(a, b [2]time.Duration) int {
		return int(math.Copysign(1, a[1].Seconds()/a[0].Seconds()-b[1].Seconds()/b[0].Seconds()))
	})
}

// middle returns the query with the median ratio, and worst the one on which judou does worst.
func (r race) middle() [2]time.Duration { return r.byRatio()[len(r)/2] }
func (r race) worst() [2]time.Duration  { return r.byRatio()[0] }

func (b *bench) countProcesses(queries []string) {
	db := b.store()
	var file, folder, page race
	for _, q := range queries {
		ours := b.warm(5, db, "count", "-F", "--", q)
		theirs := median(3, func(int) result { return ripgrep("-F", q, b.oneFile()) })
		agree("the count of "+q, column(ours.output, "count")[0], theirs.output)
		file = append(file, [2]time.Duration{ours.took, theirs.took})
		folder = append(folder, [2]time.Duration{ours.took, ripgrep("-F", q, b.corpus()).took})
		page = append(page, [2]time.Duration{b.warm(5, db, "kwic", "--limit", "40", "-F", "--", q).took, ours.took})
	}
	b.faster("`count`, the median query", file.middle()[0], "ripgrep on one file", file.middle()[1], 3)
	b.faster("`count`, the median query", folder.middle()[0], "ripgrep on the folder", folder.middle()[1], 15)
	b.faster("`count`, the worst query", file.worst()[0], "ripgrep on one file", file.worst()[1], 1)
	b.within("First page of `kwic 的`", page[0][0], "its `count`", page[0][1], 2)
	b.within("First page of `kwic`, the worst query", page.worst()[0], "its `count`", page.worst()[1], 2)
}

func (b *bench) countInLibrary(queries []string) {
	b.luceneBuild()
	writeFile(b.path("queries.txt"), []byte(strings.Join(queries, "\n")+"\n"))
	answers := strings.Fields(b.lucene("PhraseCount", b.path("lucene"), b.path("queries.txt")).output)
	var logOurs, logTheirs float64
	ctx, options := context.Background(), search.Options{Literal: true}
	check((&store.Store{Path: b.store()}).View(ctx, func(snapshot *store.Snapshot) error {
		for i, q := range queries {
			agree("the lines that hold "+q, fmt.Sprint(linesWith(ctx, snapshot, options, q)), answers[2*i])
			ours := median(5, func(int) result {
				start := time.Now()
				must(search.Count(ctx, snapshot, search.CountRequest{Options: options, Patterns: []string{q}}))
				return result{took: time.Since(start)}
			})
			logOurs += math.Log(float64(ours.took))
			logTheirs += math.Log(must(strconv.ParseFloat(answers[2*i+1], 64)))
		}
		return nil
	}))
	mean := func(sum float64) time.Duration { return time.Duration(math.Exp(sum / float64(len(queries)))) }
	b.faster("`search.Count`, geometric mean", mean(logOurs), "Lucene's phrase query", mean(logTheirs), 2)
}

func linesWith(ctx context.Context, snapshot *store.Snapshot, options search.Options, q string) (total int) {
	lines := make([]int, len(snapshot.Segments()))
	check(must(search.New(snapshot, options)).Each(ctx, q, func(_ int, hits *search.Hits) error {
		lineEnds, err := snapshot.Segments()[hits.Segment].Postings('\n')
		end := 0
		for _, start := range hits.Starts {
			if int(start) > end {
				end = lineEnds.Next(int(start))
				lines[hits.Segment]++
			}
		}
		return err
	}))
	for _, n := range lines {
		total += n
	}
	return total
}

// racePattern times ripgrep on the expression that its user would type, and checks
// the count against an exact one, in which a look-ahead lets hits overlap.
func (b *bench) racePattern(pattern, mode, typed, exact string) [2]time.Duration {
	ours := b.warm(7, b.store(), "count", pattern)
	agree("the count of "+pattern, column(ours.output, "count")[0], b.ripgrepCount("-P", exact))
	return [2]time.Duration{ours.took, median(3, func(int) result { return ripgrep(mode, typed, b.oneFile()) }).took}
}

func (b *bench) gapPatterns() {
	var r race
	for _, pair := range []string{"把 给", "被 所", "连 都", "越 越", "因为 所以", "虽然 但是", "不但 而且", "除了 以外", "与其 不如"} {
		first, second, _ := strings.Cut(pair, " ")
		r = append(r, b.racePattern(first+"$10"+second, "-s", first+".{0,10}"+second, first+"(?=[^。！？!?｡]{0,10}"+second+")"))
	}
	for _, pair := range []string{"洗 澡", "帮 忙"} {
		first, second, _ := strings.Cut(pair, " ")
		gap := "[^。！？!?｡，,；;：:]*"
		r = append(r, b.racePattern(first+"*"+second, "-s", first+gap+second, first+"(?="+gap+second+")"))
	}
	b.faster("Gap patterns, the median of 11", r.middle()[0], "ripgrep", r.middle()[1], 3)
}

func (b *bench) repeatPatterns() {
	var r race
	for _, p := range [][2]string{
		{"@V一@V", `(H)一\1`}, {"@V不@V", `(H)不\1`}, {"@V了@V", `(H)了\1`}, {"@A@A@B@B", `(H)\1(?!\1)(H)\2`}, {"@A@B@A@B", `(H)(?!\1)(H)\1\2`},
	} {
		han := strings.NewReplacer("H", `\p{sc:Han}`) // \p{Han} would take 。 and 、 too
		r = append(r, b.racePattern(p[0], "-P", han.Replace(p[1]), han.Replace("(H)(?="+p[1][len("(H)"):]+")")))
	}
	b.faster("Repeated variables, the median of 5", r.middle()[0], "ripgrep -P", r.middle()[1], 10)
}
