package judou_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"judou"
	"judou/query/si"
	"judou/query/split"
	"judou/store"
)

func Example() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)

	db := judou.Open(filepath.Join(dir, "sample.db"))
	if _, err := db.Ingest(ctx, "testdata/sample"); err != nil {
		log.Panic(err)
	}
	err := db.View(ctx, func(s *store.Snapshot) error {
		pieces, err := split.Count(ctx, s, split.Request{Set: si.Set{Top: 10}, MinLen: 2, Limit: 3})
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
	// 电脑 4
	// 方法 3
	// 江阴 3
}
