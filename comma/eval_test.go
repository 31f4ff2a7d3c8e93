package comma

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"judou/comma/tree"
)

func write(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestScores(t *testing.T) {
	s := Score("", [][]Guess{{{SB, SB}, {SB, Other}}, nil, {{SB, Missed}, {Other, Other}}}, nil)
	got := fmt.Sprintf("%d %v %v %v", s.Commas(), s.Accuracy.Value, s.Of(SB), s.Of(Adj))
	if want := "4 0.5 {3 1 0.3333333333333333 0.5} {0 0 0 0}"; got != want || s.Of(Other).Precision != 0.5 {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestIntervalsMatchTheNormalApproximation(t *testing.T) {
	var system, baseline [][]Guess
	for i := range 1000 { // a sentence's three commas are right or wrong together, so they count as one
		guess := func(right int) []Guess { return slices.Repeat([]Guess{{SB, Class(min(i/right, 1))}}, 3) }
		system, baseline = append(system, guess(600)), append(baseline, guess(550))
	}
	s := Score("", system, baseline)
	for p, got := range map[float64]Estimate{0.6: s.Accuracy, 0.05: *s.Gain} {
		margin := 1.96 * math.Sqrt(p*(1-p)/1000)
		if got.Value != p || math.Abs(got.Low-(p-margin)) > margin/8 || math.Abs(got.High-(p+margin)) > margin/8 {
			t.Errorf("got %v, want %v ± %.4f", got, p, margin)
		}
	}
}

func TestFailedParsesCountAsWrong(t *testing.T) {
	e := must(EvalRequest{Gold: Treebank{Input: sample("test.mrg")}, KBest: sample("test.kbest"), Model: sampleModel()}.Run(t.Context()))
	s := e.Settings[0]
	if s.Setting != "blend" || s.Accuracy.Value != 7.0/8 || s.Gain.Value != 1.0/8 || s.Confusion[Other][Missed] != 1 || e.Parses != (ParseCounts{5, 1, 1}) {
		t.Errorf("got %+v, %+v", s, e.Parses)
	}
}

func TestListsAreMatchedToGoldByText(t *testing.T) {
	gold := write(t, "gold", "(IP (IP (NN 雨) (VV 停)) (PU ，) (IP (NN 天) (VV 亮)))\n")
	const recut = "-1\t(IP (IP (VV 雨停)) (PU ，) (IP (VV 天亮)))\n\n"
	for lists, want := range map[string]string{
		recut:            "accuracy 1",
		recut + recut:    "lists:3: the parser's output goes on",
		"":               "ends with no list for " + gold + ":1",
		"\n-1\t(NN 山)\n": `lists:2: this parse is of "山"`,
	} {
		e, err := EvalRequest{Gold: Treebank{Input: Input{Paths: []string{gold}}}, KBest: Input{Paths: []string{write(t, "lists", lists)}}}.Run(t.Context())
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint("accuracy ", e.Settings[0].Accuracy.Value)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", lists, got, want)
		}
	}
}

func TestOverrides(t *testing.T) {
	const header, changed = "sentence\ttoken\tclass\n", "SB ADJ COORDVP"
	for text, want := range map[string]string{
		header:                 "SB SB COORDVP",
		header + "0\t7\tADJ\n": changed,
		"\uFEFFMy fixes\r\n\r\nClass;Note;Token;Sentence\r\n;;;\r\nadj;\"a;b\";7.0;0\r\n": changed,
		"sentence, token, class\r0, 7, ADJ\r":                                             changed,
		"sentence  token  class\n       0      7  ADJ\n":                                  changed,
		`{"sentence":0,"token":7,"class":"ADJ"}`:                                          changed,
		"0\t7\tADJ\n":                                                                     "fixes: found no header",
		header + "0\t7\tADV\n":                                                            `fixes:2: "ADV" is not a class`,
		header + "0\t7\n":                                                                 `fixes:2: "" is not a class`,
		header + "#REF!\t7\tADJ\n":                                                        `fixes:2: sentence is "#REF!"`,
		header + "0\t6\tADJ\n":                                                            "fixes:2: token 6 of sentence 0 is not a comma",
		header + "5\t7\tADJ\n":                                                            "fixes:2: there is no sentence 5",
		header + "0\t7\tADJ\n0\t7\tOTHER\n":                                               "fixes:3: this comma is OTHER here but ADJ on line 2",
	} {
		var commas []Comma
		got := ""
		for sentence, err := range (Treebank{sample("test.mrg"), write(t, "fixes", text)}).Label(t.Context(), NoFeatures) {
			if commas = append(commas, sentence.Commas...); err != nil {
				got = err.Error()
			}
		}
		if got == "" {
			got = classesOf(commas[:3])
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestExports(t *testing.T) {
	instances := Each([]Instance{{SB, []string{"a=1", "b=:"}}, {Other, []string{"d=4", "a=1"}}})
	var out strings.Builder
	dictionary := must(LoadDictionary(write(t, "dictionary", "b=:\r\n")))
	if err := ExportMALLET(&out, instances); err != nil {
		t.Fatal(err)
	}
	if err := ExportLIBSVM(&out, instances, dictionary); err != nil {
		t.Fatal(err)
	}
	must(dictionary.WriteTo(&out))
	if want := "0 SB a=1 b=:\n1 OTHER d=4 a=1\n" + "1 1:1 2:1\n7 2:1 3:1\n" + "b=:\na=1\nd=4\n"; out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}

func TestThePapersSplit(t *testing.T) {
	split := PaperSplit()
	if err := split.Check(); err != nil || len(split[0]) != 755 || len(split[1]) != 160 || len(split[2]) != 84 {
		t.Errorf("%v; %d, %d and %d files", err, len(split[0]), len(split[1]), len(split[2]))
	}
	split[2] = must(ParseFileIDs("1, 1036 - 1044")) // as Table 3 prints it
	if err := split.Check(); err == nil || !strings.Contains(err.Error(), "files 1037-1043 are in both test and train") {
		t.Errorf("got %v", err)
	}
}

func TestOneFileOfTreesForEachID(t *testing.T) {
	got := treebankFiles([]string{"README", "gbk/bracketed/chtb_0010.fid", "gbk/chtb_0003.seg", "gbk/raw/chtb_0002.nw", "utf8/CHTB_002.FID", "utf8/chtb_0010.fid"})
	if want := []string{"utf8/CHTB_002.FID", "gbk/bracketed/chtb_0010.fid"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnExperimentTrainsItsParserOnTheTrainingPartAlone(t *testing.T) {
	lists := map[string]tree.KBest{}
	for _, list := range append(sampleLists("dev.kbest"), sampleLists("test.kbest")...) {
		words, _ := list.First().Tagged()
		lists[Text(words)] = list
	}
	in, notes := sample("ctb"), ""
	in.Note = func(note error) { notes += note.Error() + "\n" }
	e := must(ExperimentRequest{
		Treebank: Treebank{Input: in}, Split: PaperSplit(), Options: DefaultTraining(),
		TrainParser: func(_ context.Context, trees []*tree.Node) (ParseFunc, error) {
			if len(trees) != 20 {
				t.Errorf("the parser got %d trees, want 20", len(trees))
			}
			return func(_ context.Context, words []string) (tree.KBest, error) { return lists[Text(words)], nil }, nil
		},
	}.Run(t.Context()))
	_, missing, _ := strings.Cut(notes, "missing from dev: ")
	got := fmt.Sprintf("%.10s", missing)
	for _, s := range e.Settings {
		got += fmt.Sprint(" ", s.Setting, " ", s.Accuracy.Value*8)
	}
	if want := "42-80,1120 gold 8 rules 6 top 6 joint 7 blend 7"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
