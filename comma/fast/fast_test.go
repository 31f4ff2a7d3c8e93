package fast

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"judou/comma"
	"judou/comma/parser"
	"judou/comma/tree"
	"judou/internal/nn"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func examples() (all []Example) {
	for _, t := range must(tree.ReadAll(strings.NewReader(`
(TOP (IP (IP (NP (NN 天色)) (VP (VA 暗))) (PU ，) (IP (NP (PN 我们)) (VP (VV 回家))) (PU 。)))
(TOP (IP (NP (NT 今天)) (PU ，) (NP (PN 我们)) (VP (VP (VV 喝茶)) (PU ，) (VP (VV 看) (NP (NN 天色))))))`), "")) {
		words, _ := t.Tagged()
		all = append(all, NewExample(comma.Text(words), tree.KBest{{Tree: t}}))
	}
	return all
}

func small(t *testing.T, epochs int) *Model {
	t.Helper()
	return must(Train(t.Context(), examples(), Options{Dictionary: []parser.Entry{{Word: "天色", Count: 9, Tag: "n"}}, Epochs: epochs}))
}

func TestLearnsItsExamples(t *testing.T) {
	m := small(t, 60)
	for _, e := range examples() {
		alike := func(a, b Comma) bool {
			return a.Offset == b.Offset && a.Classes.Best() == b.Classes.Best() && math.Abs(a.Clause-b.Clause) < 0.3
		}
		if got := m.Commas(e.Text); !slices.EqualFunc(got, e.Commas, alike) {
			t.Errorf("got %v, want %v", got, e.Commas)
		}
	}
}

func TestGradientMatchesSmallChanges(t *testing.T) {
	m, a := small(t, 1), new(nn.Arena)
	nn.NewOptimizer(m.params(), rand.New(rand.NewPCG(1, 2)))
	tokens := m.tokens(examples()[1].Text)
	p := m.forward(a, tokens, nn.NewDropout(0, rand.New(rand.NewPCG(1, 2))))
	d := a.Matrix(p.scores.Rows, outputSize)
	d.Row(1)[2] = 1
	p.backward(d, a.Matrix(len(tokens), 2*stateSize))
	for i, param := range m.params() {
		const step = 0.002
		at := slices.Index(param.Grad.Data, slices.Max(param.Grad.Data))
		param.Data[at] += step
		slope := (m.forward(a, tokens, nil).scores.Row(1)[2] - p.scores.Row(1)[2]) / step
		if param.Data[at] -= step; math.Abs(float64(slope/param.Grad.Data[at]-1)) > 0.1 {
			t.Errorf("weights %d: gradient %g, slope %g", i, param.Grad.Data[at], slope)
		}
	}
}

func TestModelFile(t *testing.T) {
	var file bytes.Buffer
	m := small(t, 2)
	must(m.WriteTo(&file))
	body := modelFile.Body(m)
	if !bytes.Equal(modelFile.Body(must(Read(&file))), body) || !bytes.Equal(modelFile.Body(small(t, 2)), body) {
		t.Error("the model changed in its file, or in a second training")
	}
	for end := 0; end < len(body); end = 2*end + 1 {
		if _, err := modelFile.FromBody(body[:end]); err == nil {
			t.Errorf("a body cut at byte %d was read", end)
		}
	}
}
