package split_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"judou"
	"judou/ingest"
	"judou/query/si"
	"judou/query/split"
	"judou/store"
)

func ExampleCount() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	ctx, db := context.Background(), judou.Open(filepath.Join(dir, "judou.db"))
	text := strings.NewReader("池塘的荷花，荷花的香气。")
	if _, err := ingest.Files(ctx, db.Store, ingest.Request{Paths: []string{"-"}, Stdin: text}); err != nil {
		log.Panic(err)
	}
	err := db.View(ctx, func(snapshot *store.Snapshot) error {
		pieces, err := split.Count(ctx, snapshot, split.Request{Set: si.Set{With: "的"}, MinLen: 2})
		if err != nil {
			return err
		}
		defer pieces.Close()
		for piece, err := range pieces.All {
			if err != nil {
				return err
			}
			fmt.Println(piece.Text, piece.Count)
		}
		return nil
	})
	if err != nil {
		log.Panic(err)
	}
	// Output:
	// 荷花 2
	// 池塘 1
	// 香气 1
}
