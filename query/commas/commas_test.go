package commas_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"judou/comma"
	"judou/ingest"
	"judou/internal/message"
	"judou/internal/realdata"
	"judou/internal/storetest"
	"judou/query/commas"
	"judou/store"
)

func TestAnswersFollowEveryChange(t *testing.T) {
	for seed := range uint64(5) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 5))
			storetest.Shrink(t, 60<<seed)
			w := newWorld(t)
			w.putRandom(t, r, 14)
			for range 16 {
				switch r.IntN(7) {
				case 0, 1:
					w.putRandom(t, r, 1+r.IntN(3))
				case 2:
					w.remove(t, pick(r, w.names()...))
				case 3:
					w.annotate(t, pick(r, "m", "m", "other"))
				case 4, 5:
					w.annotate(t, w.model.name, pick(r, w.names()...)[:1])
				default:
					_, _, err := w.Compact(t.Context())
					must(t, err)
				}
				_, err := ingest.Verify(t.Context(), w.Store)
				must(t, err)
				w.checkFind(t, r)
				w.checkSentences(t, r)
			}
			w.annotate(t, "m")
			fresh := newWorld(t)
			fresh.put(t, w.files)
			fresh.annotate(t, "m")
			if verifiedState(t, w.Store) != verifiedState(t, fresh.Store) {
				t.Error("the store differs from a fresh one")
			}
		})
	}
}

func (w *world) checkFind(t *testing.T, r *rand.Rand) {
	all := w.plainCommas(t)
	for range 12 {
		like := pick(r, all...)
		req := commas.Request{
			In:      pick(r, nil, []string{like.document[:1]}, []string{like.document, pick(r, w.names()...)}),
			Per:     pick(r, "", "collection", "doc"),
			Classes: pick(r, nil, []comma.Class{like.Class}, []comma.Class{comma.SB, like.Class}),
			Sources: pick(r, nil, nil, []commas.Source{like.source}),
		}
		for range r.IntN(3) {
			req.Features = append(req.Features, pick(r, like.Features...))
		}
		got, err := answer(t.Context(), w.Store, req)
		must(t, err)
		if want := plainAnswer(all, req); got != want {
			t.Fatalf("%+v:\n got %s\nwant %s", req, got, want)
		}
	}
	in := pick(r, nil, []string{pick(r, w.names()...)})
	storetest.View(t, w.Store, func(snapshot *store.Snapshot) {
		found, err := commas.Find(t.Context(), snapshot, commas.Request{In: in})
		must(t, err)
		got, err := found.Unannotated()
		must(t, err)
		want := slices.ContainsFunc(w.names(), func(name string) bool {
			return within(name, in) && !isTreebank(name) && !w.annotated[name] && squeeze(w.files[name]) != ""
		})
		if got != want {
			t.Fatalf("unannotated text in %v: got %t", in, got)
		}
	})
}

func (w *world) checkSentences(t *testing.T, r *rand.Rand) {
	in, set := pick(r, nil, []string{pick(r, w.names()...)[:1]}), pick(r, comma.PaperFeatures, comma.TreeFeatures, comma.AllFeatures)
	var files comma.Treebank
	for _, name := range w.names() {
		if isTreebank(name) && within(name, in) {
			files.Paths = append(files.Paths, filepath.Join(w.dir, name))
		}
	}
	var want strings.Builder
	for sentence, err := range files.Label(t.Context(), set) {
		must(t, err)
		fmt.Fprintln(&want, sentence.Number, sentence.Commas)
	}
	got, err := storedSentences(t.Context(), w.Store, in, set)
	if errors.Is(err, commas.ErrNoTreebank) != (len(files.Paths) == 0) || got != want.String() {
		t.Fatalf("in %v: %v\n got %s\nwant %s", in, err, got, &want)
	}
}

func TestTheStoreTrainsTheModelThatTheFileDoes(t *testing.T) {
	ctx, path := t.Context(), realdata.Path(t, "trees/dev.mrg")
	storetest.Shrink(t, 8000)
	s := &store.Store{Path: filepath.Join(t.TempDir(), "test.db")}
	_, err := ingest.Files(ctx, s, ingest.Request{Paths: []string{path}})
	must(t, err)
	var got, want bytes.Buffer
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		m, err := comma.Train(ctx, comma.Instances(commas.Sentences(ctx, snapshot, nil, comma.AllFeatures)), comma.DefaultTraining())
		must(t, err)
		_, err = m.WriteTo(&got)
		must(t, err)
	})
	m, err := comma.TrainRequest{Treebank: comma.Treebank{Input: comma.Input{Paths: []string{path}}}, Options: comma.DefaultTraining()}.Run(ctx)
	must(t, err)
	_, err = m.WriteTo(&want)
	must(t, err)
	if !m.CanBlend() || !bytes.Equal(got.Bytes(), want.Bytes()) {
		t.Error("the models differ")
	}
}

// More than 65,536 commas take several containers, both arrays and bit sets.
func TestLargeBitmaps(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var text strings.Builder
	for i := range 70_000 {
		text.WriteString(pick(r, "山", "水", "山", "水", string(rune('一'+r.IntN(20_000)))) + "，" + map[bool]string{true: "\n"}[i%5 == 0])
	}
	w := newWorld(t)
	w.put(t, map[string]string{"a/1.md": text.String() + "云，雨\n"})
	w.annotate(t, "m")
	all := w.plainCommas(t)
	for _, features := range [][]string{{"prev_char=山", "next_char=none"}, {"next_char=雨"}} {
		req := commas.Request{Features: features, Classes: []comma.Class{all[len(all)-1].Class, comma.SB}}
		got, err := answer(t.Context(), w.Store, req)
		if err != nil || got != plainAnswer(all, req) {
			t.Errorf("%v: %v, %.200s", features, err, got)
		}
	}
}

func TestAMistypedFeatureIsRefused(t *testing.T) {
	w := newWorld(t)
	w.put(t, map[string]string{"a/1.mrg": "(IP (NN 山) (PU ，) (NN 水))"})
	for feature, want := range map[string]string{"next_tag": "name=value", "=0": "name=value", "next_tga=NN": "next_tag, next_word"} {
		_, err := answer(t.Context(), w.Store, commas.Request{Features: []string{feature}})
		if !message.IsBadRequest(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", feature, err)
		}
	}
}

// A faultyModel is right until it meets 坏.
type faultyModel struct {
	model
	offsets []int
	class   comma.Class
	err     error
}

func (m *faultyModel) Classify(ctx context.Context, line string, found func(int, comma.Class)) error {
	if !strings.HasPrefix(line, "坏") {
		return m.model.Classify(ctx, line, found)
	}
	for _, offset := range m.offsets {
		found(offset, m.class)
	}
	return m.err
}

func TestAFailedAnnotationChangesNothing(t *testing.T) {
	storetest.Shrink(t, 100)
	w := newWorld(t)
	w.putRandom(t, rand.New(rand.NewPCG(2, 2)), 20)
	w.put(t, map[string]string{"z/z.md": "坏，了\n"})
	w.annotate(t, "m")
	before := verifiedState(t, w.Store)
	for name, m := range map[string]*faultyModel{
		"an error":      {err: context.Canceled},
		"no comma":      {offsets: []int{0}},
		"past the line": {offsets: []int{99}},
		"no class":      {offsets: []int{3}, class: comma.NumClasses},
		"twice":         {offsets: []int{3, 3}},
	} {
		m.name = "new"
		_, err := ingest.Annotate(t.Context(), w.Store, ingest.AnnotateRequest{Model: m})
		if err == nil || verifiedState(t, w.Store) != before {
			t.Errorf("%s: the error is %v, or the store has changed", name, err)
		}
	}
}
