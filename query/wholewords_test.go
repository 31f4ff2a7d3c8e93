package query_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"judou/ingest"
	"judou/internal/storetest"
	"judou/query/association"
	"judou/query/frequency"
	"judou/query/search"
	"judou/query/sketch"
	"judou/store"
	"judou/word"
)

// A wordWorld is a store, and plainly the words of each line of those documents that have them.
type wordWorld struct {
	*store.Snapshot
	documents map[string][][]word.Word
}

// eachWordWorld tries gold text, gold beside raw text, predicted text, and gold beside predicted text.
func eachWordWorld(t *testing.T, test func(*testing.T, wordWorld)) {
	vocabulary := strings.Fields("我们/PN 发展/VV 发展/NN 经济/NN 的/DEG 书/NN 书/VV 不/AD 改善/VV 和/CC 中华人民共和国/NR 中华人民共和党/NR 𠮷/NR ，/PU 。/PU")
	for seed, kind := range []struct{ gold, raw, tag bool }{{true, false, false}, {true, true, false}, {false, true, true}, {true, true, true}} {
		t.Run(fmt.Sprintf("%+v", kind), func(t *testing.T) {
			storetest.Shrink(t, 700)
			r, dir := rand.New(rand.NewPCG(uint64(seed), 9)), t.TempDir()
			s, documents := &store.Store{Path: filepath.Join(dir, "test.db")}, map[string][][]word.Word{}
			for _, format := range []string{"tagged", "text"} {
				if format == "tagged" && !kind.gold || format == "text" && !kind.raw {
					continue
				}
				for d := range 8 {
					name, text := fmt.Sprintf("%s/%d.txt", format, d), ""
					for range 1 + r.IntN(10*(d+1)) {
						var words []word.Word
						line := ""
						for range 1 + r.IntN(14) {
							token := vocabulary[r.IntN(len(vocabulary))]
							w, tag, _ := strings.Cut(token, "/")
							words = append(words, word.Word{Text: w, Tag: tag})
							line += map[string]string{"tagged": token + " ", "text": w + strings.Repeat(" ", r.IntN(12)/11)}[format]
						}
						if format == "text" {
							words = word.Builtin().Words(line)
						}
						text += line + "\n"
						if format == "tagged" || kind.tag {
							documents[name] = append(documents[name], words)
						}
					}
					storetest.WriteFiles(t, dir, map[string]string{name: text})
				}
				_, err := ingest.Files(t.Context(), s, ingest.Request{Paths: []string{filepath.Join(dir, format)}, Options: func(o *ingest.Options) {
					storetest.Raw(o)
					o.Reader.Format = format
				}})
				storetest.Must(t, err)
			}
			if kind.tag {
				_, err := ingest.Tag(t.Context(), s, ingest.TagRequest{NoAdapt: true})
				storetest.Must(t, err)
			}
			storetest.View(t, s, func(snapshot *store.Snapshot) { test(t, wordWorld{snapshot, documents}) })
		})
	}
}

// lines returns those of the documents whose names match.
func (w wordWorld) lines(names string) (lines [][]word.Word) {
	for _, name := range slices.Sorted(maps.Keys(w.documents)) {
		if regexp.MustCompile(names).MatchString(name) {
			lines = append(lines, w.documents[name]...)
		}
	}
	return lines
}

func countWords(lines [][]word.Word, tags []string) (counts map[string]int64, total int64) {
	counts = map[string]int64{}
	for _, w := range slices.Concat(lines...) {
		total++
		if tags == nil || slices.Contains(tags, w.Tag) {
			counts[w.Text]++
		}
	}
	return counts, total
}

func TestFrequencyListsEqualAPlainCount(t *testing.T) {
	eachWordWorld(t, func(t *testing.T, w wordWorld) {
		for _, req := range []frequency.Request{
			{}, {Punctuation: true, Limit: 4}, {Tags: []string{"NN", "VV"}, MinCount: 5}, {ByTag: true}, {Limit: 3, Memory: 4000}, {Memory: 4000}, {In: []string{"[1-57].txt"}},
			{Shortest: 1, Longest: 3}, {Shortest: 2, ByTag: true, Punctuation: true}, {Shortest: 2, Tags: []string{"NN"}, Memory: 4000},
		} {
			counts, sizes, total := map[frequency.Row]map[string]float64{}, map[string]float64{}, 0.0
			for name, lines := range w.documents {
				if req.In != nil && strings.ContainsAny(name, "06") {
					continue
				}
				for _, line := range lines {
					sizes[name], total = sizes[name]+float64(len(line)), total+float64(len(line))
					for n := max(1, req.Shortest); n <= max(1, req.Shortest, req.Longest); n++ {
						for i := 0; i+n <= len(line); i++ {
							var texts, tags []string
							for _, w := range line[i : i+n] {
								if (req.Punctuation || strings.Trim(w.Text, "，。") != "") && (req.Tags == nil || slices.Contains(req.Tags, w.Tag)) {
									texts, tags = append(texts, w.Text), append(tags, w.Tag)
								}
							}
							item := frequency.Row{Text: strings.Join(texts, " "), Tags: map[bool]string{true: strings.Join(tags, " ")}[req.ByTag]}
							if len(texts) == n && counts[item] == nil {
								counts[item] = map[string]float64{}
							}
							if len(texts) == n {
								counts[item][name]++
							}
						}
					}
				}
			}
			var want []frequency.Row
			for row, in := range counts {
				for _, n := range in {
					row.Count, row.Documents = row.Count+int64(n), row.Documents+1
				}
				for name, size := range sizes {
					row.DP += math.Abs(in[name]/float64(row.Count)-size/total) / 2
				}
				if row.Count >= req.MinCount {
					want = append(want, row)
				}
			}
			slices.SortFunc(want, func(a, b frequency.Row) int {
				return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Text, b.Text), cmp.Compare(a.Tags, b.Tags))
			})
			list, err := frequency.Count(t.Context(), w.Snapshot, req)
			storetest.Must(t, err)
			var got []frequency.Row
			for row, err := range list.All(t.Context()) {
				storetest.Must(t, err)
				got = append(got, row)
				if len(got) <= 12 {
					behind := search.KWICRequest{Options: search.Options{In: req.In}, Pattern: row.Text, Words: true, Near: search.Near{Tags: req.Tags}, Form: search.FormFilter{Text: row.Tags, ByTag: true}}
					c, err := search.KWIC(t.Context(), w.Snapshot, behind)
					wantLines(t, row.Text, row.Count, c, err)
				}
			}
			list.Close()
			same := slices.EqualFunc(got, want[:cmp.Or(req.Limit, len(want))], func(a, b frequency.Row) bool {
				near := math.Abs(a.DP-b.DP) < 1e-9
				a.DP = b.DP
				return near && a == b
			})
			if !same || len(got) == 0 || list.Words != int64(total) || list.Distinct != int64(len(want)) {
				t.Fatalf("%+v: %d words in\n%v\nwant %v in\n%v", req, list.Words, got, total, want)
			}
		}
	})
}

// wantLines checks the concordance behind a count.
func wantLines(t *testing.T, name string, count int64, c *search.Concordance, err error) {
	t.Helper()
	storetest.Must(t, err)
	lines := int64(0)
	for _, err := range c.All(t.Context()) {
		storetest.Must(t, err)
		lines++
	}
	if lines != count || c.Hits != count {
		t.Errorf("%s has %d hits, %d lines and a count of %d", name, c.Hits, lines, count)
	}
}

func tablesOf(t *testing.T, result association.Result, err error) map[string]association.Table {
	t.Helper()
	storetest.Must(t, err)
	tables := map[string]association.Table{}
	for _, row := range result.Rows {
		tables[row.Text] = row.Table
	}
	return tables
}

func TestWordCollocatesAndKeywordsEqualAPlainCount(t *testing.T) {
	eachWordWorld(t, func(t *testing.T, w wordWorld) {
		for _, tags := range [][]string{nil, {"NN"}} {
			scoring, window := association.Scoring{Unit: "word", Tags: tags, MinCount: 1, Punctuation: true}, search.Window{Left: 1, Right: 3}
			var near []word.Word
			hits := int64(0)
			for _, line := range w.lines("") {
				for i, one := range line {
					if one.Text == "发展" {
						hits++
					} else if slices.ContainsFunc(line[max(0, i-window.Right):min(len(line), i+window.Left+1)], func(w word.Word) bool { return w.Text == "发展" }) {
						near = append(near, one)
					}
				}
			}
			found, size := countWords([][]word.Word{near}, tags)
			all, total := countWords(w.lines(""), tags)
			want := map[string]association.Table{}
			for text, count := range found {
				want[text] = association.Table{Count: count, Size: size, OtherCount: all[text] - count, OtherSize: total - size, Nodes: hits}
				c, err := search.KWIC(t.Context(), w.Snapshot, search.KWICRequest{Pattern: "<发展>", Near: search.Near{Text: text, Window: window, Unit: "word", Tags: tags}})
				wantLines(t, text, count, c, err)
			}
			result, err := association.Collocates(t.Context(), w.Snapshot, association.CollocatesRequest{Scoring: scoring, Pattern: "<发展>", Left: window.Left, Right: window.Right})
			if got := tablesOf(t, result, err); len(got) == 0 || !maps.Equal(got, want) {
				t.Errorf("the collocates are %v, want %v", got, want)
			}

			found, size = countWords(w.lines("[257]"), tags)
			clear(want)
			for text, count := range found {
				want[text] = association.Table{Count: count, Size: size, OtherCount: all[text] - count, OtherSize: total - size}
			}
			result, err = association.Keywords(t.Context(), w.Snapshot, association.KeywordsRequest{Scoring: scoring, In: []string{"[257].txt"}})
			if got := tablesOf(t, result, err); !maps.Equal(got, want) {
				t.Errorf("the keywords are %v, want %v", got, want)
			}
			checkSeriesOfKeywords(t, w.Snapshot, scoring)
		}
		checkSeriesOfKeywords(t, w.Snapshot, association.Scoring{Unit: "char", MinCount: 1})
	})
}

// checkSeriesOfKeywords compares requests that share their totals with the same requests alone.
func checkSeriesOfKeywords(t *testing.T, snapshot *store.Snapshot, scoring association.Scoring) {
	for i, against := range [][]string{nil, {"[1-5].txt"}, {"[1-5].txt"}} {
		totals := new(association.Totals)
		for _, in := range slices.Repeat([]string{"[12].txt", "[67].txt", "[257].txt"}, 6) {
			req := association.KeywordsRequest{Scoring: scoring, In: []string{in}, Against: against, AnyScript: i == 1}
			want, err := association.Keywords(t.Context(), snapshot, req)
			storetest.Must(t, err)
			req.Totals = totals
			if got, err := association.Keywords(t.Context(), snapshot, req); !slices.Equal(got.Rows, want.Rows) || err != nil {
				t.Errorf("%s against %q: got %v, %v; want %v", in, against, got.Rows, err, want.Rows)
			}
		}
	}
}

func TestLinesNearATagEqualTheCounts(t *testing.T) {
	eachWordWorld(t, func(t *testing.T, w wordWorld) {
		result, err := association.Collocates(t.Context(), w.Snapshot, association.CollocatesRequest{Pattern: "</VV>"})
		for text, table := range tablesOf(t, result, err) {
			c, err := search.KWIC(t.Context(), w.Snapshot, search.KWICRequest{Pattern: "</VV>", Near: search.Near{Text: text}})
			wantLines(t, text, table.Count, c, err)
		}
	})
}

func TestLinesNearACharacterEqualItsCount(t *testing.T) {
	eachWordWorld(t, func(t *testing.T, w wordWorld) {
		result, err := association.Collocates(t.Context(), w.Snapshot, association.CollocatesRequest{Scoring: association.Scoring{Unit: "char"}, Pattern: "[书发]", Left: 4, Right: 2})
		for text, table := range tablesOf(t, result, err) {
			c, err := search.KWIC(t.Context(), w.Snapshot, search.KWICRequest{Pattern: "[书发]", Near: search.Near{Text: text, Window: search.Window{Left: 4, Right: 2}, Unit: "char"}})
			wantLines(t, text, table.Count, c, err)
		}
	})
}

// The gold words are drawn independently, so none attracts another.
func TestIndependentWordsScoreNearZero(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var text strings.Builder
	for range 3000 {
		for range 12 {
			text.WriteString([]string{"甲/n ", "乙丙/n ", "丁戊己庚/n ", "辛/n ", "壬癸/n "}[r.IntN(5)] + strings.Repeat("茶/n ", r.IntN(40)/39))
		}
		text.WriteString("\n")
	}
	s := storetest.New(t, map[string]string{"a.txt": text.String()}, func(o *ingest.Options) { o.Reader.Format = "tagged" })
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		result, err := association.Collocates(t.Context(), snapshot, association.CollocatesRequest{Pattern: "<茶>"})
		tables := tablesOf(t, result, err)
		for text, table := range tables {
			if mi := table.Score(association.MI); math.Abs(mi) > 0.15 || len(tables) != 5 {
				t.Errorf("%s, of %d, has an MI of %.2f", text, len(tables), mi)
			}
		}
	})
}

func TestSlotsAndSketchesEqualAPlainCount(t *testing.T) {
	grammar, err := sketch.ParseGrammar("test", "n = </NN>\nobject object_of (?<!<不>)(</VV>)%n%{0,9}(%n%)(?=<，|。>|$)")
	storetest.Must(t, err)
	eachWordWorld(t, func(t *testing.T, w wordWorld) {
		slots, tags, pairs := map[string]int64{}, map[string]int64{}, map[string]int64{}
		for _, line := range w.lines("") {
			for i, one := range line {
				for j := i + 1; one.Tag == "VV" && (i == 0 || line[i-1].Text != "不") && j < min(len(line), i+11) && line[j].Tag == "NN"; j++ {
					if j+1 < len(line) && line[j+1].Text != "，" && line[j+1].Text != "。" {
						continue
					}
					if one.Text == "发展" {
						pairs["object "+line[j].Text]++
					}
					if line[j].Text == "发展" {
						pairs["object_of "+one.Text]++
					}
				}
				if one.Text == "我们" && i+1 < len(line) {
					slots[line[i+1].Text]++
					tags[line[i+1].Tag]++
				}
			}
		}
		const slotted = `(<我们>)\s{0,}(?:(?=(.))无|(<>))`
		for byTag, want := range map[bool]map[string]int64{false: slots, true: tags} {
			forms, err := search.Freq(t.Context(), w.Snapshot, search.FreqRequest{Pattern: slotted, Group: 3, ByTag: byTag})
			storetest.Must(t, err)
			got := map[string]int64{}
			for form, err := range forms.All {
				storetest.Must(t, err)
				got[form.Text] = form.Count
				c, err := search.KWIC(t.Context(), w.Snapshot, search.KWICRequest{Pattern: slotted, Form: search.FormFilter{Text: form.Text, Group: 3, ByTag: byTag}})
				wantLines(t, form.Text, form.Count, c, err)
			}
			forms.Close()
			if !maps.Equal(got, want) {
				t.Errorf("the slot holds %v, want %v", got, want)
			}
		}

		result, err := sketch.Of(t.Context(), w.Snapshot, sketch.Request{Word: "发展", Grammar: grammar, MinCount: 1})
		storetest.Must(t, err)
		got, inRelation := map[string]int64{}, map[string]int64{}
		for _, row := range result.Rows {
			got[row.Relation+" "+row.Collocate] = row.Count
			inRelation[row.Relation] += row.Count
			c, err := sketch.KWIC(t.Context(), w.Snapshot, search.KWICRequest{Pattern: "发展"}, sketch.Pair{Relation: row.Relation, Collocate: row.Collocate, Grammar: grammar})
			wantLines(t, row.Collocate, row.Count, c, err)
		}
		all, _ := countWords(w.lines(""), nil)
		if len(got) == 0 || !maps.Equal(got, pairs) || result.Hits != all["发展"] {
			t.Errorf("%d hits give %v, want %v", result.Hits, got, pairs)
		}
		for _, row := range result.Rows {
			want := 14 + math.Log2(2*float64(row.Count)/float64(inRelation[row.Relation]+all[row.Collocate]))
			if math.Abs(row.Score-want) > 1e-9 || !strings.Contains(row.Example, row.Collocate) {
				t.Errorf("got %+v, want a score of %v", row, want)
			}
		}
	})
}

// A limit first tries only the commoner words.
func TestALimitKeepsTheFirstCollocatesAndKeywords(t *testing.T) {
	r, files := rand.New(rand.NewPCG(3, 3)), map[string]string{}
	zipf := rand.NewZipf(r, 1.1, 2, 600)
	for name, own := range map[string]rune{"a.txt": 0, "b.txt": 0, "c.txt": 5} {
		var text strings.Builder
		for i := range 8000 {
			n := rune(zipf.Uint64())
			if name == "b.txt" && n > 500 { // its keywords are rare
				n = 700 + n%4
			}
			text.WriteString(string('一'+n+own) + map[bool]string{false: "/n ", true: "/n\n"}[i%10 == 9])
		}
		files[name] = text.String()
	}
	s := storetest.New(t, files, func(o *ingest.Options) { o.Reader.Format = "tagged" })
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		for _, measure := range association.Measures {
			for _, in := range []string{"a.txt", "b.txt", "c.txt", ""} {
				rank := func(limit int) association.Result {
					scoring := association.Scoring{Measure: measure, MinCount: 1, Limit: limit}
					result, err := association.Collocates(t.Context(), snapshot, association.CollocatesRequest{Scoring: scoring, Pattern: "<丁>"})
					if in != "" && measure != association.LogDice {
						result, err = association.Keywords(t.Context(), snapshot, association.KeywordsRequest{Scoring: scoring, In: []string{"c/" + in}})
					}
					storetest.Must(t, err)
					return result
				}
				if all, first := rank(0), rank(2); !slices.Equal(first.Rows, all.Rows[:2]) || first.Distinct != int64(len(all.Rows)) {
					t.Errorf("%s in %q: got %v of %d, want %v of %d", measure, in, first.Rows, first.Distinct, all.Rows[:2], len(all.Rows))
				}
			}
		}
	})
}
