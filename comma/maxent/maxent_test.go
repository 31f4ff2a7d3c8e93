package maxent

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"judou/internal/modelfile"
)

type example struct {
	class    int
	features []string
}

// noisyExamples are enough to be split among cores.
func noisyExamples(n int) (examples []example, data *Dataset) {
	random, data := rand.New(rand.NewPCG(1, 2)), &Dataset{}
	for range n {
		e := example{class: random.IntN(3)}
		for slot := range 4 {
			e.features = append(e.features, fmt.Sprint(slot, "=", random.IntN(2+100*slot)+e.class))
		}
		examples = append(examples, e)
		data.Add(e.class, e.features)
	}
	return examples, data
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestWithNoPriorProbabilitiesAreFrequencies(t *testing.T) {
	var data Dataset
	for _, class := range []int{0, 0, 0, 1} {
		data.Add(class, []string{"a"})
	}
	for _, class := range []int{0, 1, 1, 1, 1} {
		data.Add(class, []string{"b"})
	}
	m := must(Train(t.Context(), &data, Options{Classes: 2, Iterations: 100}))
	got := fmt.Sprintf("%.3f %.3f", m.Probabilities([]string{"a", "unseen"}), m.Probabilities([]string{"b"}))
	if want := "[0.750 0.250] [0.200 0.800]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTrainingCanStartAtTheOptimum(t *testing.T) {
	var data Dataset
	data.Add(0, []string{"a"})
	data.Add(1, []string{"a"})
	if p := must(Train(t.Context(), &data, Options{Classes: 2})).Probabilities([]string{"a"}); p[0] != 0.5 {
		t.Errorf("got %v, want a half each", p)
	}
}

// At the optimum, a feature's count less its expected count is its weight over the variance.
func TestTrainingReachesTheOptimum(t *testing.T) {
	const variance = 2
	examples, data := noisyExamples(2000)
	m := must(Train(t.Context(), data, Options{Classes: 3, Variance: variance, Iterations: 300}))
	for id, feature := range m.ids.Keys {
		surplus := 0.0
		for _, e := range examples {
			if slices.Contains(e.features, feature) {
				surplus -= m.Probabilities(e.features)[0]
				if e.class == 0 {
					surplus++
				}
			}
		}
		if want := float64(m.weights[(id+1)*3]) / variance; math.Abs(surplus-want) > 0.005 {
			t.Errorf("%s: the surplus is %.3f, want %.3f", feature, surplus, want)
		}
	}
}

func TestTheGradientIsThatOfTheValue(t *testing.T) {
	_, data := noisyExamples(50)
	features, examples := data.frequent(1)
	o := newObjective(examples, data.classes, len(features)+1, 3, 0.5)
	random, x := rand.New(rand.NewPCG(3, 4)), make([]float64, 3*len(o.scales))
	for i := range x {
		x[i] = random.NormFloat64()
	}
	gradient, unused := slices.Clone(x), slices.Clone(x)
	value := o.evaluate(x, gradient)
	for i := range x {
		moved := slices.Clone(x)
		moved[i] += 1e-6
		if slope := (o.evaluate(moved, unused) - value) / 1e-6; math.Abs(slope-gradient[i]) > 1e-4 {
			t.Fatalf("weight %d: the gradient is %v, the slope %v", i, gradient[i], slope)
		}
	}
}

type pair struct {
	m *Model
	n *Network
}

var stored = modelfile.Format[pair]{
	Encode: func(p pair, w *modelfile.Writer) { p.m.Encode(w); p.n.Encode(w) },
	Decode: func(r *modelfile.Reader) pair { return pair{DecodeModel(r, 3), DecodeNetwork(r, 3)} },
}

func TestWeightsDoNotDependOnTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	_, data := noisyExamples(3000)
	var want []byte
	for _, cores := range []int{1, 2, 7} {
		runtime.GOMAXPROCS(cores)
		got := stored.Body(pair{must(Train(t.Context(), data, Options{Classes: 3, Variance: 1})), must(TrainNetwork(t.Context(), data, 3))})
		if want != nil && !bytes.Equal(got, want) {
			t.Errorf("%d cores give other weights than 1", cores)
		}
		want = got
	}
}

// No linear model can learn whether two features agree.
func TestANetworkLearnsAnInteraction(t *testing.T) {
	features := func(i int) (f []string) {
		for copies := range 4 {
			f = append(f, fmt.Sprint("a", copies, "=", i&1), fmt.Sprint("b", copies, "=", i>>1&1))
		}
		return f
	}
	var data Dataset
	for i := range 400 {
		data.Add((i^i>>1)&1, features(i))
	}
	n := must(TrainNetwork(t.Context(), &data, 2))
	for i := range 4 {
		if p := n.Probabilities(features(i))[(i^i>>1)&1]; p < 0.9 {
			t.Errorf("%v: the right class has probability %v", features(i), p)
		}
	}
}

func TestStoredClassifiersReadBackAndRefuseDamage(t *testing.T) {
	examples, data := noisyExamples(12)
	m, n := must(Train(t.Context(), data, Options{Classes: 3, Variance: 1})), must(TrainNetwork(t.Context(), data, 3))
	body := stored.Body(pair{m, n})
	read := func(data []byte) ([]float64, error) {
		p, err := stored.FromBody(data)
		if err != nil {
			return nil, err
		}
		return append(p.m.Probabilities(examples[0].features), p.n.Probabilities(examples[0].features)...), nil
	}
	if got, want := must(read(body)), append(m.Probabilities(examples[0].features), n.Probabilities(examples[0].features)...); !slices.Equal(got, want) {
		t.Errorf("read back, they give %v, want %v", got, want)
	}
	for i := range body {
		if _, err := read(body[:i]); err == nil {
			t.Fatalf("the first %d bytes were accepted", i)
		}
		damaged := slices.Clone(body)
		damaged[i] = 0xFF
		if p, _ := read(damaged); slices.ContainsFunc(p, math.IsNaN) {
			t.Fatalf("damage at byte %d gives %v", i, p)
		}
	}
}

func TestTrainingRefusesBadRequests(t *testing.T) {
	_, data := noisyExamples(10)
	for _, opts := range []Options{{Classes: 2}, {Classes: 9}, {Classes: 3, Variance: -1}, {Classes: 3, Variance: math.NaN()}, {Classes: 3, Iterations: -1}} {
		if _, err := Train(t.Context(), data, opts); err == nil {
			t.Errorf("%+v was accepted", opts)
		}
	}
	if _, err := Train(t.Context(), &Dataset{}, Options{Classes: 2}); err == nil {
		t.Error("no examples were accepted")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, modelErr := Train(ctx, data, Options{Classes: 3})
	_, networkErr := TrainNetwork(ctx, data, 3)
	if !errors.Is(modelErr, context.Canceled) || !errors.Is(networkErr, context.Canceled) {
		t.Errorf("cancelled training gave %v and %v", modelErr, networkErr)
	}
}
