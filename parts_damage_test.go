package judou_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"judou/ingest"
	"judou/internal/storetest"
	"judou/query/association"
	"judou/query/frequency"
	"judou/query/scope"
	"judou/query/search"
	"judou/query/sketch"
	"judou/query/trend"
	"judou/query/words"
	"judou/store"
)

// documentQuestions read the list of a segment's parts in every way that a program can.
func documentQuestions(ctx context.Context, s *store.Snapshot) []func() error {
	in := []string{"genre=a"}
	whole, _ := scope.New(s, nil)
	lines := func(req search.KWICRequest) error {
		found, err := search.KWIC(ctx, s, req)
		if err != nil {
			return err
		}
		for _, err = range found.Rows(ctx) {
		}
		return err
	}
	list := []func() error{
		func() error { return errorOf(s.Documents()) },
		func() error { return errorOf(s.Match([]string{"c"})) },
		func() error { return errorOf(s.MetadataKeys()) },
		func() error { return errorOf(scope.New(s, in)) },
		func() error { return errorOf(whole.Groups("day")) },
		func() error { return errorOf(whole.Steps([]int64{100, 5000, 9000})) },
		func() error { return lines(search.KWICRequest{Pattern: "发展", Meta: []string{"genre"}}) },
		func() error { return lines(search.KWICRequest{Pattern: "发展", Sort: search.ByGood, Limit: 3}) },
		func() error { return lines(search.KWICRequest{Pattern: "发展", Sort: search.ByLeft, Sample: 99}) },
		func() error {
			return errorOf(search.Count(ctx, s, search.CountRequest{Patterns: []string{"发展"}, Per: "day"}))
		},
		func() error {
			return errorOf(search.Count(ctx, s, search.CountRequest{Patterns: []string{"发展"}, Per: "doc"}))
		},
		func() error { return errorOf(frequency.Count(ctx, s, frequency.Request{In: in})) },
		func() error { return errorOf(association.Keywords(ctx, s, association.KeywordsRequest{In: in})) },
		func() error { return errorOf(sketch.Of(ctx, s, sketch.Request{Word: "发展"})) },
		func() error { return errorOf(trend.Count(ctx, s, trend.Request{Patterns: []string{"发展"}})) },
		func() error { return errorOf(words.Find(ctx, s, words.Request{Limit: 5})) },
		func() error {
			c, _ := search.NewConcordancer(s, search.Context{})
			return errorOf(c.Line(search.Hit{Start: 1, End: 2}))
		},
	}
	for _, question := range questions {
		list = append(list, func() error { return question(ctx, s, new(strings.Builder)) })
	}
	return list
}

func errorOf[T any](_ T, err error) error { return err }

// A long list of parts is checked only where it is read. A program may read it on a goroutine of its own, which View does not guard.
func TestDamagedPartsGiveErrorsOnAnyGoroutine(t *testing.T) {
	const records = 1200
	var file strings.Builder
	for i := range records {
		fmt.Fprintf(&file, `{"text":"我们大力发展经济。","genre":"%c","date":"20%02d-01-%02d"}`+"\n", 'a'+i%2, i%25, 1+i%23)
	}
	s := storetest.New(t, map[string]string{"r.jsonl": file.String()}, func(o *ingest.Options) { o.Reader.Meta = []string{"genre", "date"} })
	tag(t, s, ingest.TagRequest{NoAdapt: true})
	intact, err := os.ReadFile(s.Path)
	storetest.Must(t, err)
	start := bytes.Index(intact, binary.LittleEndian.AppendUint32([]byte{0xC1, 0, 0, 0}, records))
	end := bytes.LastIndex(intact, []byte("\x05genre\x01"))
	if start < 0 || end-start < 100_000 {
		t.Fatalf("the parts lie from %d to %d", start, end)
	}
	for at := start; at < end; at += 4096 {
		damaged := slices.Clone(intact)
		damaged[at] ^= 1
		storetest.Must(t, os.WriteFile(s.Path, damaged, 0o666))
		refused := 0
		storetest.View(t, s, func(snapshot *store.Snapshot) {
			for i, ask := range documentQuestions(t.Context(), snapshot) {
				verdict := make(chan error)
				go func() {
					defer func() {
						if p := recover(); p != nil {
							verdict <- fmt.Errorf("a panic of type %T", p)
						}
					}()
					verdict <- ask()
				}()
				if err := <-verdict; err != nil && !isClear(err) {
					t.Errorf("byte %d, question %d: %v", at-start, i, err)
				} else if err != nil {
					refused++
				}
			}
		})
		if refused == 0 {
			t.Errorf("damage to byte %d was not noticed", at-start)
		}
	}
}
