package parser

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"judou/comma/tree"
)

const treebank = `(TOP (IP (IP (NP (NN 天色)) (VP (VA 暗) (AS 了))) (PU ，) (IP (NP (PN 我们)) (VP (VV 回家))) (PU 。)))
(TOP (IP (NP (PN 我们)) (VP (VP (VV 喝) (NP (NN 茶))) (PU ，) (VP (VV 看) (NP (NN 天色)))) (PU 。)))`

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func goldTrees() []*tree.Node { return must(tree.ReadAll(strings.NewReader(treebank), "treebank")) }

func trainSmall() *Model {
	ctx := context.Background()
	b := must(NewBackground(ctx, []Entry{{Word: "天色", Count: 9, Tag: "n"}, {Word: "我们", Count: 90, Tag: "r"}}, slices.Values(slices.Repeat([]string{"我们看天色。"}, 9))))
	return must(Train(ctx, goldTrees(), Options{Background: b, Networks: 2, Epochs: 40}))
}

var small = sync.OnceValue(trainSmall)

func TestLearnsItsTreebank(t *testing.T) {
	var wg sync.WaitGroup
	for _, gold := range goldTrees() {
		wg.Go(func() {
			words, _ := gold.Tagged()
			got := must(small().Parse(t.Context(), small().Segment(strings.Join(words, "")), 1))[0]
			if got.Tree.String() != gold.String() || got.LogProb < -1 {
				t.Errorf("got %v at %g, want %v", got.Tree, got.LogProb, gold)
			}
		})
	}
	wg.Wait()
}

func TestSegmentKeepsNumbersAndPartsCommas(t *testing.T) {
	words := small().Segment("茶 12,480.50 茶,茶，，𠮷\u3000ＡＢ")
	if want := strings.Fields("茶 12,480.50 茶 , 茶 ， ， 𠮷 ＡＢ"); !slices.Equal(words, want) {
		t.Errorf("got %q, want %q", words, want)
	}
}

func TestListsHoldTheWordsAtAnyLength(t *testing.T) {
	for _, n := range []int{1, 7, PieceWords + 50} {
		words := slices.Repeat(strings.Fields("天色 暗 了 ， 云"), n)[:n]
		best, seen := must(small().Parse(t.Context(), words, 5)), map[string]bool{}
		for i, p := range best {
			if seen[p.Tree.String()] = true; i > 0 && p.LogProb > best[i-1].LogProb+1e-3 {
				t.Errorf("%d words: tree %d is out of order", n, i)
			}
		}
		if len(seen) != 5 {
			t.Errorf("%d words: %d distinct trees", n, len(seen))
		}
		for _, p := range append(best, must(small().Sample(t.Context(), words, 3))...) {
			if got, _ := p.Tree.Tagged(); !slices.Equal(got, words) || math.IsNaN(p.LogProb) || !p.Finite() {
				t.Fatalf("%d words: got %q at %g", n, got, p.LogProb)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range [][2]int{{MaxWords + 1, 1}, {1, 0}, {MaxWords, 101}} {
		if _, err := small().Parse(t.Context(), make([]string, c[0]), c[1]); err == nil {
			t.Errorf("gave %d trees of %d words", c[1], c[0])
		}
	}
	if _, err := Train(t.Context(), nil, Options{}); err == nil {
		t.Error("trained on nothing")
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := Train(ctx, goldTrees(), Options{Progress: func(Progress) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled training gave %v", err)
	}
}

func TestModelFile(t *testing.T) {
	var file bytes.Buffer
	must(small().WriteTo(&file))
	good, body := file.Bytes(), modelFile.Body(small())
	if !bytes.Equal(modelFile.Body(must(Read(bytes.NewReader(good)))), body) {
		t.Error("the model changed in its file")
	}
	if !bytes.Equal(modelFile.Body(trainSmall()), body) {
		t.Error("training twice gave two models")
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for round := range 40 {
		at := rng.IntN(len(good)) >> (round % 20)
		flipped := slices.Clone(good)
		flipped[at] ^= 4
		for _, bad := range [][]byte{flipped, good[:at]} {
			if _, err := Read(bytes.NewReader(bad)); err == nil {
				t.Errorf("damage at byte %d went unseen", at)
			}
		}
		if _, err := modelFile.FromBody(body[:at]); err == nil {
			t.Errorf("a body cut at byte %d was read", at)
		}
	}
}

func TestScore(t *testing.T) {
	gold := must(tree.FromString("(TOP (IP (NP (NN 天色)) (VP (VA 暗)) (PU 。)))"))
	var s Score
	s.Add(gold, must(tree.FromString("(TOP (IP (NP (NP (NN 天) (NN 色))) (VP (VV 暗) (PU 。))))")))
	s.Add(gold, nil)
	if want := (Score{Counts{3, 6, 4}, Counts{2, 6, 4}, Counts{1, 6, 4}}); s != want || s.Brackets.F1() != 0.6 {
		t.Errorf("got %v, want %v", s, want)
	}
}
