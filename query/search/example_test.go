package search_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"judou/ingest"
	"judou/query/search"
	"judou/store"
)

func Example() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	s := &store.Store{Path: filepath.Join(dir, "example.db")}
	text := strings.NewReader("他把书还给图书馆，又把钥匙交给邻居。\n")
	if _, err := ingest.Files(ctx, s, ingest.Request{Paths: []string{"-"}, Stdin: text}); err != nil {
		log.Fatal(err)
	}

	err := s.View(ctx, func(snapshot *store.Snapshot) error {
		concordance, err := search.KWIC(ctx, snapshot, search.KWICRequest{Pattern: "把$10给", Context: search.Context{Width: 2}})
		if err != nil {
			return err
		}
		for line, err := range concordance.All(ctx) {
			if err != nil {
				return err
			}
			fmt.Printf("%d:%d %s[%s]%s\n", line.Line, line.Column, line.Left, line.Match, line.Right)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// 1:2 他[把书还给]图书
	// 1:11 ，又[把钥匙交给]邻居
}
