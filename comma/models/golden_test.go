package models

import (
	"bytes"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"judou/comma"
	"judou/comma/fast"
	"judou/comma/parser"
	"judou/comma/rawtext"
	"judou/comma/tree"
)

const goldenDir = "../testdata/v1/"

func golden(name string) []byte { return must(os.ReadFile(goldenDir + name)) }

func version1Network() *fast.Model { return must(fast.Read(bytes.NewReader(golden("fast.model")))) }

type answer struct {
	text   string
	number float64
}

// checkAnswers allows for the rounding of printed numbers, and of other processors.
func checkAnswers(t *testing.T, name string, got, want []answer) {
	t.Helper()
	same := func(a, b answer) bool { return a.text == b.text && math.Abs(a.number-b.number) < 1e-3 }
	if len(want) == 0 || !slices.EqualFunc(got, want, same) {
		t.Errorf("%s: got %v, want %v", name, got, want)
	}
}

func goldenClasses(name string) (answers []answer) {
	rows := strings.Split(strings.TrimSpace(string(golden(name))), "\n")
	class := slices.Index(strings.Split(rows[0], "\t"), "class")
	for _, row := range rows[1:] {
		cells := strings.Split(row, "\t")
		answers = append(answers, answer{cells[class], must(strconv.ParseFloat(cells[class+1], 64))})
	}
	return answers
}

func TestVersion1CommaModelsGiveTheSameClasses(t *testing.T) {
	own, paper := must(comma.LoadModel(goldenDir+"comma.model")), must(comma.LoadModel(goldenDir+"paper.model"))
	lists := must(os.ReadFile("../../testdata/trees/test.kbest"))
	for name, model := range map[string]*comma.Model{
		"comma.top": own, "comma.joint": own, "comma.blend": own, "paper.top": paper, "paper.joint": paper, "builtin.blend": Trees(),
	} {
		_, method, _ := strings.Cut(name, ".")
		var got []answer
		for s, err := range tree.ReadKBest(bytes.NewReader(lists), "") {
			for _, p := range must(model.Classify(must(s, err).Parses, comma.Method(method))).Commas {
				got = append(got, answer{p.Class.String(), p.Probability})
			}
		}
		checkAnswers(t, name, got, goldenClasses(name+".tsv"))
	}
}

func TestParsersOfEveryVersionGiveTheSameTrees(t *testing.T) {
	read := func(name string) *parser.Model { return must(parser.Read(bytes.NewReader(golden(name)))) }
	for name, model := range map[string]*parser.Model{"parser.kbest": read("parser.model"), "../v2/parser.kbest": read("../v2/parser.model"), "builtin.kbest": Parser()} {
		var got, want []answer
		for line := range strings.FieldsSeq(string(golden("text.txt"))) {
			parses := must(model.Parse(t.Context(), model.Segment(line), 2))
			if model == Parser() {
				parses = must(model.ParseAnyScript(t.Context(), line, 2, model.Segment))
			}
			for _, p := range parses {
				got = append(got, answer{p.Tree.String(), p.LogProb})
			}
		}
		for s, err := range tree.ReadKBest(bytes.NewReader(golden(name)), name) {
			for _, p := range must(s, err).Parses {
				want = append(want, answer{p.Tree.String(), p.LogProb})
			}
		}
		checkAnswers(t, name, got, want)
	}
}

func TestVersion1ClassifiersOfRawTextGiveTheSameClasses(t *testing.T) {
	network, own := version1Network(), must(parser.Read(bytes.NewReader(golden("parser.model"))))
	for name, classifier := range map[string]*rawtext.Classifier{
		"builtin.fast.tsv":  rawtext.New("", nil, network, nil),
		"builtin.parse.tsv": rawtext.New("", nil, network, Parser()),
		"parser.parse.tsv":  rawtext.New("", nil, network, own),
	} {
		var got []answer
		for _, c := range must(classifier.Commas(t.Context(), string(golden("text.txt")))) {
			got = append(got, answer{c.Class.String(), c.Probability})
		}
		checkAnswers(t, name, got, goldenClasses(name))
	}
}
