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
	all[0].Commas[0].Clause, all[1].Commas[0].Clause, all[1].Commas[1].Clause = 1, 0, 1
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

func TestTrainingGoesOnFromAModelWithVectors(t *testing.T) {
	// 月色 is in no example, and has the vector of 天色.
	entries := []parser.Entry{{Word: "天色", Count: 9}, {Word: "月色", Count: 9}, {Word: "景色", Count: 9}}
	first := must(Train(t.Context(), examples(), Options{Dictionary: entries, Epochs: 60}))
	vectors := map[string][]float32{"天色": {3, 0}, "月色": {3, 0}}
	m := must(Train(t.Context(), examples()[:1], Options{From: first, Rate: 0.002, Vectors: func(word string) []float32 { return vectors[word] }}))
	moved := func(word string) (sum float64) {
		row := int(m.dictionary.Find([]rune(word)...))
		for i, v := range m.words.Row(row) {
			sum += math.Abs(float64(v - first.words.Row(row)[i]))
		}
		return sum
	}
	if moved("月色") < 2*moved("景色") {
		t.Errorf("a word with a vector moved by %v, and one without by %v", moved("月色"), moved("景色"))
	}
	if e := examples()[1]; m.Commas(e.Text)[1].Classes.Best() != e.Commas[1].Classes.Best() {
		t.Error("it forgot what the first model knew")
	}
}

func TestLearnsHiddenMarks(t *testing.T) {
	texts := []string{"天色暗。我们回家。", "天色好；我们喝茶。", "今天，我们回家。"}
	var all []Example
	for _, text := range texts {
		all = append(all, Example{Text: text, HideMarks: true})
	}
	m, a := must(Train(t.Context(), append(all, Example{Text: "好", HideMarks: true}), Options{Epochs: 80})), new(nn.Arena)
	for i, want := range []string{"。", "；", "，"} {
		tokens := m.tokens(strings.Replace(texts[i], want, "，", 1))
		scores := m.forward(a, tokens, a.Matrix(len(tokens), inputSize), nil).scores.Row(0)[clause+1:][:len(hiddenMarks)]
		if got := hiddenMarks[slices.Index(scores, slices.Max(scores))]; got != want {
			t.Errorf("%s: got %s", texts[i], got)
		}
	}
}

func TestSharpenScalesTheOddsOfClassesAlone(t *testing.T) {
	m, text := small(t, 20), examples()[0].Text
	softer := must(m.Sharpen(0.5)).Commas(text)[0]
	odds := func(c Comma) float64 { return math.Log(c.Classes[comma.SB] / c.Classes[comma.Adj]) }
	if before := m.Commas(text)[0]; math.Abs(odds(softer)/odds(before)-0.5) > 0.02 || math.Abs(softer.Clause-before.Clause) > 0.02 {
		t.Errorf("%v became %v", before, softer)
	}
}

func TestShiftClausesMovesNoClass(t *testing.T) {
	m, text := small(t, 5), examples()[0].Text
	before, after := m.Commas(text)[0], must(m.ShiftClauses(-2)).Commas(text)[0]
	for want, odds := range map[float64]func(c Comma) float64{
		0:  func(c Comma) float64 { return c.Classes[comma.Other] / c.Classes[comma.SB] },
		-2: func(c Comma) float64 { return c.Clause / (1 - c.Clause) },
	} {
		if got := math.Log(odds(after) / odds(before)); math.Abs(got-want) > 0.05 {
			t.Errorf("log-odds moved by %v, want %v", got, want)
		}
	}
}

func TestGradientMatchesSmallChanges(t *testing.T) {
	m, a := small(t, 1), new(nn.Arena)
	nn.NewOptimizer(m.params(), rand.New(rand.NewPCG(1, 2)))
	tokens := m.tokens(examples()[1].Text)
	p := m.forward(a, tokens, a.Matrix(len(tokens), inputSize), nn.NewDropout(0, rand.New(rand.NewPCG(1, 2))))
	d := a.Matrix(p.scores.Rows, outputSize)
	d.Row(1)[2] = 1
	p.backward(d, a.Matrix(len(tokens), 2*m.stateSize))
	for i, param := range m.params() {
		const step = 0.002
		at := slices.Index(param.Grad.Data, slices.Max(param.Grad.Data))
		param.Data[at] += step
		slope := (m.forward(a, tokens, a.Matrix(len(tokens), inputSize), nil).scores.Row(1)[2] - p.scores.Row(1)[2]) / step
		if param.Data[at] -= step; math.Abs(float64(slope/param.Grad.Data[at]-1)) > 0.1 {
			t.Errorf("weights %d: gradient %g, slope %g", i, param.Grad.Data[at], slope)
		}
	}
}

func TestCachedWordsChangeNoAnswer(t *testing.T) {
	m, a := small(t, 5), new(nn.Arena)
	rng, words := rand.New(rand.NewPCG(1, 2)), strings.Fields("天色 我们 暗 看 生 字 12 ， ， ； 。")
	for range 200 {
		text := "，"
		for range rng.IntN(40) {
			text += words[rng.IntN(len(words))]
		}
		tokens := m.tokens(text)
		if got, want := m.Commas(text), m.forward(a, tokens, a.Matrix(len(tokens), inputSize), nil).commas(); !slices.Equal(got, want) {
			t.Fatalf("%s: got %v, want %v", text, got, want)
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

func TestPredictingWordsTeachesWhichComesNext(t *testing.T) {
	const size = 16
	rng, a := rand.New(rand.NewPCG(1, 2)), new(nn.Arena)
	w, words, states := newWordPredictor(8, size, rng), []int32{3, 1, 4, 2}, nn.RandomMatrix(4, 2*size, 1, rng)
	schedule := nn.Schedule{Examples: 1, BatchSize: 1, Epochs: 200, Rate: 0.02}
	learn := func(int) { w.learn(a, words, states, a.Matrix(4, 2*size)) }
	if err := nn.NewOptimizer(w.params(), rng).Train(t.Context(), schedule, learn, a.Reset); err != nil {
		t.Fatal(err)
	}
	for direction, step := range []int{-1, 1} {
		guesses := w.guesses[direction].Forward(a, states.Columns(direction*size, size))
		for i := 1; i < len(words)-1; i++ {
			scores := make([]float32, len(words))
			for j, word := range words {
				for k, v := range guesses.Row(i) {
					scores[j] += v * w.words.Row(int(word))[k]
				}
			}
			if best := slices.Index(scores, slices.Max(scores)); best != i+step {
				t.Errorf("from word %d it guesses word %d, want %d", i, best, i+step)
			}
		}
	}
}
