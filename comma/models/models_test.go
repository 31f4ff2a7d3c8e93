package models

import (
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"judou/comma"
	"judou/comma/rawtext"
	"judou/internal/realdata"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestSmallAndFreeOfTheStore(t *testing.T) {
	if size := len(fastFile) + len(parserFile) + len(treesFile); size > 15e6 {
		t.Errorf("the models take %d bytes", size)
	}
	if imports := must(exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()); strings.Contains(string(imports), "bbolt") {
		t.Error("the package imports bbolt")
	}
	if !Trees().CanBlend() || Classifier(rawtext.Fast).Name() == Classifier(rawtext.Parse).Name() {
		t.Error("the model for trees cannot blend, or the methods share a name")
	}
}

func TestAnyTextKeepsItsCommasAndItsCharacters(t *testing.T) {
	alphabet := append(strings.Split("他说的門𠮷a1，，,。：“”（ \n\u200B\u0301", ""), "480", "\xe4")
	blend := must(Classifier(rawtext.Parse).WithTreeModel(Trees(), comma.Blend))
	var wg sync.WaitGroup
	for seed, c := range []*rawtext.Classifier{Classifier(rawtext.Fast), Classifier(rawtext.Fast), Classifier(rawtext.Parse), blend} {
		wg.Go(func() {
			rng := rand.New(rand.NewPCG(uint64(seed), 1))
			for range 300 {
				text := ""
				for range rng.IntN(20) {
					text += alphabet[rng.IntN(len(alphabet))]
				}
				checkText(t, c, text)
			}
		})
	}
	wg.Wait()
}

func checkText(t *testing.T, c *rawtext.Classifier, text string) {
	t.Helper()
	var want, got []int
	characters, offset := strings.Split(text, ""), 0
	for i, character := range characters {
		if comma.IsComma(characters, i) {
			want = append(want, offset)
		}
		offset += len(character)
	}
	for _, found := range must(c.Commas(t.Context(), text)) {
		if got = append(got, found.Offset); !(found.Probability > 0 && found.Probability <= 1) {
			t.Errorf("%q: probability %v", text, found.Probability)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("%q: commas at %v, want %v", text, got, want)
	}
	for _, level := range []rawtext.Level{rawtext.CommaLevel, rawtext.ClauseLevel} {
		joined := ""
		for _, s := range must(c.Sentences(t.Context(), text, level)) {
			joined += text[s.Start:s.End]
		}
		if unspaced := strings.NewReplacer(" ", "", "\n", "").Replace; unspaced(joined) != unspaced(text) {
			t.Errorf("%q became %q", text, joined)
		}
	}
}

func TestNoClauseEndsInsideANumber(t *testing.T) {
	if got := Sentences("他借了100，000元，至今没有还。", rawtext.ClauseLevel); len(got) != 2 || got[0].Text != "他借了100，000元，" {
		t.Errorf("got %v", got)
	}
}

func TestBracketsArePunctuation(t *testing.T) {
	for text, want := range map[string]int{
		"(1)提高效率，(2)降低成本。": 4, "[1]这个结果[2,3]并不可靠。": 4, "风险比为8.99(95%CI)，见｛附录｝。": 4, "))((": 4, "(": 1,
	} {
		parses := must(Parser().ParseAnyScript(t.Context(), text, 5, Parser().Segment))
		marks := 0
		for _, leaf := range parses.First().Leaves() {
			if leaf.Label == "PU" && strings.ContainsAny(leaf.Word, "()[]｛｝") {
				marks++
			}
		}
		if marks != want || !(parses[0].LogProb <= 0 && parses[0].LogProb > -50) {
			t.Errorf("%v at %g", parses.First(), parses[0].LogProb)
		}
	}
}

// A comma of GCDT ends a clause if the next word starts a discourse unit.
func TestClausesAgainstDiscourseUnits(t *testing.T) {
	data := string(must(os.ReadFile(realdata.Path(t, "gcdt/zho.rst.gcdt_dev.conllu"))))
	var text strings.Builder
	starts := map[int]bool{}
	for line := range strings.Lines(data) {
		if fields := strings.Split(line, "\t"); len(fields) == 10 {
			starts[text.Len()] = starts[text.Len()] || strings.Contains(fields[9], "Seg=B-seg")
			text.WriteString(fields[1])
		} else if strings.TrimSpace(line) == "" {
			starts[text.Len()] = true
			text.WriteString("\n")
		}
	}
	for _, method := range []rawtext.Method{rawtext.Fast, rawtext.Parse} {
		commas, errors, inside := 0, 0, 0
		for _, c := range must(Classifier(method).Commas(t.Context(), text.String())) {
			_, size := utf8.DecodeRuneInString(text.String()[c.Offset:])
			ends := starts[c.Offset+size]
			if commas++; !ends {
				inside++
			}
			if _, breaks := c.Breaks(rawtext.ClauseLevel); breaks != ends {
				errors++
			}
		}
		if t.Logf("%s: %d errors in %d commas; breaking at all makes %d", method, errors, commas, inside); errors > 62 {
			t.Errorf("%s makes too many errors", method)
		}
	}
}

func TestRestore(t *testing.T) {
	own := must(WithParser(must(os.ReadFile("../testdata/v1/parser.model"))))
	for _, c := range []*rawtext.Classifier{Classifier(rawtext.Fast), Classifier(rawtext.Parse), own} {
		again := must(Restore(c.Name(), c.ModelFile()))
		const text = "天黑了，他打开门，走了出去。"
		if again.Name() != c.Name() || !slices.Equal(must(again.Commas(t.Context(), text)), must(c.Commas(t.Context(), text))) {
			t.Errorf("%s came back as another classifier, %s", c.Name(), again.Name())
		}
	}
	for _, name := range []string{"fast-00000000", own.Name(), ""} {
		if _, err := Restore(name, nil); !errors.Is(err, ErrUnavailable) {
			t.Errorf("%q: got %v", name, err)
		}
	}
}
