package ingest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"judou/comma"
	"judou/comma/models"
	"judou/index"
	"judou/internal/blob"
	"judou/internal/tuning"
	"judou/store"
)

// A toyLayer holds the number of times that 山 occurs in each part. This is all that a new layer needs.
type toyLayer struct{ built *int }

func countsIn(segment *index.Segment) (counts []uint32, err error) {
	parts, err := segment.PartTable()
	for i := 0; err == nil && i < parts.Len(); i++ {
		var text []byte
		from, to := parts.Bounds(i)
		text, err = segment.AppendWritten(nil, from, to)
		counts = append(counts, uint32(strings.Count(string(text), "山")))
	}
	return counts, err
}

func (l toyLayer) build(_ context.Context, u *layerUpdate) error {
	for i, segment := range u.snapshot.Segments() {
		if u.Table(i) != nil {
			continue
		}
		*l.built++
		counts, err := countsIn(segment)
		table, _ := blob.Pack(blob.Layer, blob.Raw(counts))
		if err := errors.Join(err, u.put(segment, table)); err != nil {
			return err
		}
	}
	return nil
}

func (toyLayer) carry(_ *index.Segment, parts []movedPart) (*blob.Blob, error) {
	var counts []uint32
	for _, p := range parts {
		if p.table == nil {
			return nil, nil
		}
		old, err := blob.All[uint32](p.table, 0)
		if err != nil {
			return nil, err
		}
		counts = append(counts, old[p.part])
	}
	return blob.Pack(blob.Layer, blob.Raw(counts))
}

func (toyLayer) verifier(*store.Layer) (func(*index.Segment, *blob.Blob) error, error) {
	return func(segment *index.Segment, table *blob.Blob) error {
		want, err := countsIn(segment)
		if got, _ := blob.All[uint32](table, 0); err == nil && !slices.Equal(got, want) {
			err = blob.Damaged("the toy layer miscounts")
		}
		return err
	}, nil
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func errorOf[T any](_ T, err error) error { return err }

// newFolder returns a store, and a function that writes one file and ingests its folder.
func newFolder(t *testing.T) (*store.Store, func(name, text string) Summary) {
	dir, s := filepath.Join(t.TempDir(), "c"), &store.Store{Path: filepath.Join(t.TempDir(), "test.db")}
	return s, func(name, text string) Summary {
		must(t, os.MkdirAll(dir, 0o777), os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
		summary, err := Files(t.Context(), s, Request{Paths: []string{dir}})
		must(t, err)
		return summary
	}
}

func TestAToyLayerSurvivesUpdatesMergesCompactionAndVerify(t *testing.T) {
	defer func(units int) { tuning.SegmentUnits = units; delete(layerKinds, "toy") }(tuning.SegmentUnits)
	toy, ctx := toyLayer{new(int)}, t.Context()
	tuning.SegmentUnits, layerKinds["toy"] = 400, toy
	s, put := newFolder(t)
	put("0.txt", "山")
	must(t, s.Update(ctx, func(tx *store.Tx) error {
		return errors.Join(tx.PutLayer("toy", "", nil), updateLayers(ctx, tx, new(textChange)))
	}))
	check := func(want uint32) {
		t.Helper()
		var got uint32
		must(t, errorOf(Verify(ctx, s)), s.View(ctx, func(snapshot *store.Snapshot) error {
			for i := range snapshot.Segments() {
				counts, _ := blob.All[uint32](snapshot.Layer("toy").Table(i), 0)
				for _, n := range counts {
					got += n
				}
			}
			return nil
		}))
		if got != want {
			t.Fatalf("the layer counts %d, not %d", got, want)
		}
	}
	for i := range 30 {
		put(fmt.Sprint(i, ".txt"), strings.Repeat("山水。", 1+i))
		check(uint32((i + 1) * (i + 2) / 2))
	}
	built := *toy.built
	must(t, errorOf(Remove(ctx, s, []string{"c/?.txt"})))
	_, _, err := Compact(ctx, s)
	must(t, err)
	check(465 - 55)
	if *toy.built != built {
		t.Error("a removal built tables that it could have carried")
	}

	wrong, _ := blob.Pack(blob.Layer, blob.Raw([]uint32{9999}))
	must(t, s.Update(ctx, func(tx *store.Tx) error { return tx.PutTable("toy", tx.Base().Segments()[0], wrong) }))
	if _, err := Verify(ctx, s); !errors.Is(err, store.ErrDamaged) {
		t.Errorf("verify of a wrong table gave %v", err)
	}
}

type unknownModel struct{}

func (unknownModel) Name() string { return "fast-00000000" }

func (unknownModel) Classify(context.Context, string, func(int, comma.Class)) error { return nil }

func TestTheCommaLayerKeepsAUsersModelAndReportsOneThatItLacks(t *testing.T) {
	file, err := os.ReadFile("../comma/testdata/v1/parser.model")
	must(t, err)
	own, err := models.WithParser(file)
	must(t, err)
	for model, pending := range map[CommaModel]int64{own: 0, unknownModel{}: 1} {
		s, put := newFolder(t)
		put("a.txt", "雨停了，我们走吧。")
		must(t, errorOf(Annotate(t.Context(), s, AnnotateRequest{Model: model})))
		notes := put("b.txt", "天黑了，街上没有人。").Notes
		left, err := Annotate(t.Context(), s, AnnotateRequest{Model: model})
		if err != nil || int64(len(notes)) != pending || min(1, left.Chars) != pending {
			t.Errorf("%s: notes %v, left %+v, %v", model.Name(), notes, left, err)
		}
	}
}
