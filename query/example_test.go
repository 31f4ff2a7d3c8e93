package query_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"judou"
	"judou/query"
	"judou/store"
)

func ExampleStatsOf() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	ctx, db := context.Background(), judou.Open(filepath.Join(dir, "sample.db"))
	if _, err := db.Ingest(ctx, "../testdata/sample"); err != nil {
		log.Panic(err)
	}
	err := db.View(ctx, func(snapshot *store.Snapshot) error {
		stats, err := query.StatsOf(snapshot, []string{"sample/raw/*"})
		fmt.Println(stats.Documents, "documents,", stats.Chars, "characters")
		return err
	})
	if err != nil {
		log.Panic(err)
	}
	// Output:
	// 3 documents, 830 characters
}
