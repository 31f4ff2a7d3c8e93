package comma

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"judou/internal/realdata"
)

func realInput(t *testing.T, name string) Input {
	return Input{Paths: []string{realdata.Path(t, "trees/"+name)}}
}

func TestRulesGiveTheReferenceLabels(t *testing.T) {
	for _, part := range []string{"dev", "test"} {
		labels, raw := "sentence\ttoken\tcolumn\tclass\n", ""
		for sentence, err := range (Treebank{Input: realInput(t, part+".mrg")}).Label(t.Context(), NoFeatures) {
			if err != nil {
				t.Fatal(err)
			}
			raw += Text(sentence.Words) + "\n"
			for _, c := range sentence.Commas {
				labels += fmt.Sprintf("%d\t%d\t%d\t%s\n", sentence.Number, c.Token, c.Column, c.Class)
			}
		}
		for name, got := range map[string]string{part + ".commas.tsv": labels, part + ".raw.txt": raw} {
			want, err := os.ReadFile(realdata.Path(t, "trees/"+name))
			if err != nil {
				t.Fatal(err)
			}
			gotLines := strings.Split(got, "\n")
			for i, line := range strings.Split(string(want), "\n") {
				if itemAt(gotLines, i) != line {
					t.Fatalf("%s:%d: got %q, want %q", name, i+1, itemAt(gotLines, i), line)
				}
			}
		}
	}
}

// The model is not tuned here, so the development set is unseen data.
func TestAccuracyOnTheDevelopmentSet(t *testing.T) {
	m, err := TrainRequest{Treebank: Treebank{Input: realInput(t, "train.mrg")}, Options: DefaultTraining()}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	result, err := EvalRequest{
		Gold: Treebank{Input: realInput(t, "dev.mrg")}, KBest: realInput(t, "dev.berkeley50.txt.gz"),
		Model: m, Methods: []Method{GoldTrees, Rules, Blend},
	}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	gold, rules, blend := result.Settings[0], result.Settings[1], result.Settings[2]
	if gold.Accuracy.Value < 0.99 {
		t.Errorf("accuracy on gold trees is %v, want 0.99", gold.Accuracy)
	}
	if rules.Accuracy.Value != 720.0/1256 {
		t.Errorf("the rules on the first tree get %v, want 720 of 1,256", rules.Accuracy)
	}
	if blend.Gain.Value < 0.04 || blend.Gain.Low <= 0 {
		t.Errorf("the blend gains %v over the rules, want 0.04 and an interval above 0", blend.Gain)
	}
}
