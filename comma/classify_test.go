package comma

import (
	"bytes"
	"context"
	"errors"
	"math"
	"reflect"
	"strings"
	"sync"
	"testing"

	"judou/comma/tree"
)

const samples = "../testdata/trees/"

func sample(name string) Input { return Input{Paths: []string{samples + name}} }

var sampleModel = sync.OnceValue(func() *Model {
	return must(TrainRequest{Treebank: Treebank{Input: sample("train.mrg")}, Options: DefaultTraining()}.Run(context.Background()))
})

func sampleLists(name string) (lists []tree.KBest) {
	for parsed, err := range sample(name).KBest() {
		lists = append(lists, must(parsed, err).Parses)
	}
	return lists
}

func TestTheJointScoreIsMaximised(t *testing.T) {
	list := sampleLists("test.kbest")[1]
	chosen := map[*tree.Node]bool{}
	for _, alpha := range []float64{0, 0.1, 0.5, 0.9, 1} {
		var want *tree.Node
		best := math.Inf(-1)
		for _, parse := range list[:2] { // the third has no finite score
			p := must(sampleModel().Classify(tree.KBest{parse}, TopTree)).Commas[0].Probability
			if score := (1-alpha)*math.Log(p) + alpha*parse.LogProb; score > best {
				want, best = parse.Tree, score
			}
		}
		if got := must(must(sampleModel().WithAlpha(alpha)).Classify(list, Joint)).Tree; got != want {
			t.Errorf("α = %v chose %v, want %v", alpha, got, want)
		}
		chosen[want] = true
	}
	if len(chosen) != 2 {
		t.Error("α made no difference, so the test shows nothing")
	}
}

func TestBlendOverrulesAWrongFirstTree(t *testing.T) {
	list := sampleLists("test.kbest")[1]
	for method, want := range map[Method]Class{Rules: SB, TopTree: SB, Blend: CoordVP, Auto: CoordVP} {
		d := must(sampleModel().Classify(list, method))
		if d.Commas[0].Class != want || Analyze(d.Tree, NoFeatures).Commas[0].Class != want {
			t.Errorf("%q gave %v and the tree %v, want %v", method, d.Commas, d.Tree, want)
		}
	}
	if d := must(sampleModel().Classify(tree.KBest{{Tree: list.First()}}, Auto)); d.Commas[0].Class != SB {
		t.Errorf("a lone tree with no score was not trusted: %v", d.Commas)
	}
}

// The reference takes each tree's features from Analyze, as training does, and reuses nothing.
func TestEstimatesMatchThePlainWay(t *testing.T) {
	m := sampleModel()
	for _, list := range sampleLists("dev.kbest") {
		for i, got := range m.candidates(list).estimates() {
			var want estimates
			for n, share := range list.Posteriors(sharpness) {
				features := Analyze(list[n].Tree, AllFeatures).Commas[i].Features
				for view, p := range [][]float64{m.tree.Probabilities(features), m.phrases.Probabilities(features), m.words.Probabilities(features)} {
					for class := range p {
						want[view][class] += share * p[class]
					}
				}
			}
			for view, added := range []float64{floor, tiny, tiny} {
				for class, p := range want[view] {
					if math.Abs(got[view][class]-math.Log(p+added)) > 1e-4 {
						t.Fatalf("%v, comma %d, estimate %d: got the logarithms %v, want those of %v", list.First(), i, view, got[view], want[view])
					}
				}
			}
		}
	}
}

func TestOddListsStillGiveAnswers(t *testing.T) {
	one, other := sketch("(IP IP , IP)"), sketch("(NN 雨停，雨停)")
	for name, list := range map[string]tree.KBest{
		"no finite score":  {{Tree: one, LogProb: math.Inf(-1)}, {Tree: one, LogProb: math.NaN()}},
		"other word cuts":  {{Tree: one, LogProb: -1}, {Tree: other, LogProb: -90}},
		"only the first's": {{Tree: one, LogProb: -1}, {Tree: one, LogProb: math.Inf(1)}},
	} {
		for _, method := range []Method{Rules, TopTree, Joint, Blend} {
			if d := must(sampleModel().Classify(list, method)); len(d.Commas) != 1 || !(d.Commas[0].Probability > 0.3) || d.Commas[0].Class != SB {
				t.Errorf("%s, %s: got %v", name, method, d.Commas)
			}
		}
	}
	if d := must(sampleModel().Classify(nil, Blend)); d.Tree != nil || d.Commas != nil {
		t.Errorf("a failed parse gave %v", d)
	}
}

func TestTuningFindsAnAlphaThatHelps(t *testing.T) {
	dev := Pair(Treebank{Input: sample("dev.mrg")}.Label(t.Context(), NoFeatures), sample("dev.kbest"))
	trusting := must(sampleModel().WithAlpha(1))
	tuned := must(trusting.Tuned(t.Context(), dev))
	accuracy := func(m *Model) float64 {
		return must(m.Evaluate(t.Context(), dev, []Method{Joint})).Settings[0].Accuracy.Value
	}
	if accuracy(trusting) != 7.0/8 || accuracy(tuned) != 1 || tuned.blend == defaultBlend {
		t.Errorf("accuracy went from %v to %v, with α = %v and the blend %v", accuracy(trusting), accuracy(tuned), tuned.alpha, tuned.blend)
	}
}

func TestAModelHasTheMethodsThatItsFeaturesAllow(t *testing.T) {
	m := must(Train(t.Context(), Instances(Treebank{Input: sample("train.mrg")}.Label(t.Context(), TreeFeatures)), DefaultTraining()))
	if m.Check(Blend) == nil || m.Check(Joint) != nil || (*Model)(nil).Check(TopTree) == nil || m.Check("best") == nil {
		t.Error("Check allows the wrong methods")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (TrainRequest{Treebank: Treebank{Input: sample("train.mrg")}, Options: DefaultTraining()}).Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled training gave %v", err)
	}
}

func TestModelFile(t *testing.T) {
	var file bytes.Buffer
	must(sampleModel().WriteTo(&file))
	data := file.Bytes()
	if got := must(ReadModel(bytes.NewReader(data))); !reflect.DeepEqual(got, sampleModel()) {
		t.Error("the model changed when written and read")
	}
	if _, err := ReadModel(strings.NewReader("(TOP (IP (NP (NN 雨)) (VP (VV 停))))")); err == nil || !strings.Contains(err.Error(), "not a comma model") {
		t.Errorf("a tree gave %v", err)
	}
	body := modelFile.Body(sampleModel())
	for end := 0; end < len(body); end += 1 + end/20 {
		if _, err := modelFile.FromBody(body[:end]); err == nil {
			t.Errorf("a body cut at byte %d was read", end)
		}
	}
}
