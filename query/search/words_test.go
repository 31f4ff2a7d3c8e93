package search_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"judou/ingest"
	"judou/internal/char"
	"judou/internal/message"
	"judou/internal/storetest"
	"judou/query/search"
	"judou/query/tagged"
	"judou/store"
	"judou/word"
)

func randomWord(r *rand.Rand) string {
	return pick(r, "的", "了", "中国", "山水", "山", "𠮷", "发发", "，", "发展", "把", "很", "大")
}

func (l *corpusLine) add(text, tag string) {
	start := utf8.RuneCountInString(l.written)
	l.written += text
	l.words = append(l.words, naiveWord{start, utf8.RuneCountInString(l.written), tag, false})
}

// taggedLine returns a line of a tagged file, and what it holds.
func taggedLine(r *rand.Rand, compounds bool) (source string, line corpusLine) {
	token := func() string {
		text, tag := randomWord(r), pick(r, "n", "nr", "v")
		line.add(text, tag)
		return text + "/" + tag
	}
	for range 1 + r.IntN(15) {
		if start := utf8.RuneCountInString(line.written); compounds && r.IntN(6) == 0 {
			source += "[" + token() + " " + token() + "]nt  "
			line.words = append(line.words, naiveWord{start, utf8.RuneCountInString(line.written), "nt", true})
		} else {
			source += token() + "  "
		}
	}
	return source, line
}

// segmentedLine is like taggedLine for words that have no tags, unless the model gives them.
func segmentedLine(r *rand.Rand, predict bool) (source string, line corpusLine) {
	words := make([]word.Word, 4+r.IntN(15))
	for i := range words {
		words[i].Text = randomWord(r)
		source += words[i].Text + " "
	}
	if predict {
		word.Builtin().NewCutter().Tag(words)
	}
	for _, w := range words {
		line.add(w.Text, w.Tag)
	}
	return source, line
}

// rawLine is like taggedLine for raw text, which the model cuts.
func rawLine(r *rand.Rand) (source string, line corpusLine) {
	line.written = "山"
	for range r.IntN(25) {
		line.written += pick(r, randomWord(r), randomWord(r), randomWord(r), randomText(r, 1))
	}
	folded, model := char.FoldString(line.written), word.Builtin()
	for _, s := range model.NewCutter().CutAndTag(folded) {
		line.words = append(line.words, naiveWord{utf8.RuneCountInString(folded[:s.Start]), utf8.RuneCountInString(folded[:s.End]), model.Tags()[s.Tag], false})
	}
	return line.written, line
}

func TestWordPatternsEqualTheNaiveMatcher(t *testing.T) {
	for seed, text := range []struct {
		name, kinds, tags string
		predict           bool
	}{
		{"gold", "compounds tagged", "n n* nt|v nt !n !nt|v", false},
		{"gold beside raw", "tagged segmented raw", "n v nr|v !n", false},
		{"predicted", "raw", "NN N* VV|PU !NN", true},
		{"mixed", "compounds tagged segmented raw", "n NN n* nt|VV !v|PU", true},
	} {
		t.Run(text.name, func(t *testing.T) {
			storetest.Shrink(t, 700)
			r := rand.New(rand.NewPCG(uint64(seed), 2))
			s, c := &store.Store{Path: t.TempDir() + "/test.db"}, corpus{}
			for round := range 3 {
				for kind := range strings.FieldsSeq(text.kinds) {
					addWords(t, r, s, c, fmt.Sprintf("%s/%s%d.txt", []string{"even", "odd"}[round%2], kind, round), text.predict)
				}
				if round == 0 && text.predict { // the later rounds are cut as they come
					_, err := ingest.Tag(t.Context(), s, ingest.TagRequest{NoAdapt: true})
					storetest.Must(t, err)
				}
			}
			words := []string{`\y`, "<>", "<山>", "<的>", "<中国>", "<..>", "<!的|山>", "<[的了]>", `<\s>`, `(<>)\1`, "</NOUN>", "</VERB>", "</!NOUN|VERB>", "<@A@A/VERB>"}
			for tag := range strings.FieldsSeq(text.tags) {
				words = append(words, "</"+tag+">", "</"+tag+">", pick(r, "<.+的/", "<山/", "<!山/")+tag+">")
			}
			withHits := 0
			storetest.View(t, s, func(snapshot *store.Snapshot) {
				for range 400 {
					readAs(t, r.IntN(3))
					if c.compare(t, r, snapshot, randomWordPattern(r, words), false) {
						withHits++
					}
				}
			})
			if withHits < 120 {
				t.Errorf("only %d patterns had hits", withHits)
			}
		})
	}
}

// addWords ingests one file of the kind that its name holds.
func addWords(t *testing.T, r *rand.Rand, s *store.Store, c corpus, name string, predict bool) {
	text, format := "", "text"
	for range 3 + r.IntN(12) {
		var source string
		var line corpusLine
		switch {
		case strings.Contains(name, "raw"):
			source, line = rawLine(r)
		case strings.Contains(name, "segmented"):
			source, line = segmentedLine(r, predict)
			format = "segmented"
		default:
			source, line = taggedLine(r, strings.Contains(name, "compounds"))
			format = "tagged"
		}
		text += source + "\n"
		if predict || format != "text" { // raw text is not searched
			c["c/"+name] = append(c["c/"+name], line)
		}
	}
	dir := t.TempDir() + "/c"
	storetest.WriteFiles(t, dir, map[string]string{name: text})
	_, err := ingest.Files(t.Context(), s, ingest.Request{Paths: []string{dir}, Options: func(o *ingest.Options) {
		storetest.Raw(o)
		o.Reader.Format = format
	}})
	storetest.Must(t, err)
}

func randomWordPattern(r *rand.Rand, words []string) string {
	row := func() string {
		return pick(r, words...) + pick(r, "", "", pick(r, words...), pick(r, words...)+pick(r, words...))
	}
	return pick(r,
		row(), row(), row(), row()+randomPattern(r, 1, words), randomPattern(r, 0, words)+row(), row()+randomWord(r),
		"("+row()+pick(r, ")+", "){0,2}")+randomWord(r), "(?<!"+row()+").", "(?<="+row()+")"+pick(r, row(), "的", "."), "(?="+row()+")"+row(),
		"("+row()+pick(r, ")?", ")+", "){2}", "){1,2}", "|"+row()+")", "|的)")+row(),
	)
}

func mixedStore(t *testing.T) *store.Store {
	return storetest.New(t, map[string]string{
		"raw.txt":    "我们学习历史。\n",
		"tagged.txt": strings.Repeat("他/r 才/d 来/v ，/w [天才/n 学校/n]nt 。/w\n", 10),
		"words.txt":  strings.Repeat("我们 明天 再 来 看看 他们 。\n", 10),
	}, nil)
}

func TestATagThatTheTextLacksIsAnErrorThatListsThoseItHas(t *testing.T) {
	storetest.View(t, mixedStore(t), func(snapshot *store.Snapshot) {
		for _, c := range []struct{ in, pattern, want string }{
			{"c", "</NN>", "no tag NN; its tags are d n nt r v w,"},
			{"c", "<来/v|VV>", "no tag VV;"},
			{"c", "</!x*>", "no tag x*;"},
			{"c/words.txt", "</v>", "its words are not tagged"},
			{"c/words.txt", "</VERB>", "its words are not tagged"},
		} {
			_, err := search.Count(t.Context(), snapshot, search.CountRequest{Options: search.Options{In: []string{c.in}}, Patterns: []string{c.pattern}})
			if !errors.Is(err, tagged.ErrNoTag) || !message.IsBadRequest(err) || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s in %s: got %v", c.pattern, c.in, err)
			}
		}
		for pattern, want := range map[string]int64{"</INTJ>": 0, "</~[rd]>": 20, "</~n.>": 10, "</PROPN>": 0} {
			if got, err := count(t.Context(), snapshot, pattern); got != want || err != nil {
				t.Errorf("%s: got %d, %v; want %d", pattern, got, err, want)
			}
		}
	})
}

func TestAnAnswerSaysWhenItsWordsArePredictedOrLeftOut(t *testing.T) {
	s := mixedStore(t)
	check := func(in, pattern, want string) {
		t.Helper()
		storetest.View(t, s, func(snapshot *store.Snapshot) {
			counts, err := search.Count(t.Context(), snapshot, search.CountRequest{Options: search.Options{In: []string{in}}, Patterns: []string{pattern, pattern}})
			if got := fmt.Sprint(counts.Notes); err != nil || !strings.HasPrefix(got, want) || len(counts.Notes) > 1 {
				t.Errorf("%s in %s: got %s, %v", pattern, in, got, err)
			}
		})
	}
	check("c", "<来>", "[documents that are not cut into words are left out (1 of 3)")
	_, err := ingest.Tag(t.Context(), s, ingest.TagRequest{NoAdapt: true})
	storetest.Must(t, err)
	check("c", "<来>", "[words and tags are predicted")
	check("c/words.txt", "</VERB>", "[tags are predicted")
	check("c/tagged.txt", "<来>", "[]")
	check("c", "来", "[]")
}

func TestLookingBehindAtWordsCostsLittleOnALongLine(t *testing.T) {
	line := strings.Repeat("把/p [山/n 水/n]nt 看/v 了/u 把/p 书/n 读/v ", 3000)
	storetest.View(t, storetest.New(t, map[string]string{"a.txt": line + "\n"}, nil), func(snapshot *store.Snapshot) {
		for pattern, want := range map[string]int64{"(?<=<把></n*>)</v>": 6000, "(?<=<把></n>)</v>": 3000, "(?<!<把></n>)</v>": 3000} {
			if got, err := count(t.Context(), snapshot, pattern); got != want || err != nil {
				t.Errorf("%s: got %d, %v; want %d", pattern, got, err, want)
			}
		}
	})
}
