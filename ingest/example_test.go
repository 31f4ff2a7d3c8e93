package ingest_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"judou/ingest"
	"judou/store"
)

func ExampleFiles() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	s := &store.Store{Path: filepath.Join(dir, "sample.db")}
	for range 2 { // the second run finds nothing to do
		summary, err := ingest.Files(context.Background(), s, ingest.Request{Paths: []string{"../testdata/sample"}})
		if err != nil {
			log.Panic(err)
		}
		fmt.Println(summary.Added, "added,", summary.Unchanged, "unchanged")
	}
	// Output:
	// 4 added, 0 unchanged
	// 0 added, 4 unchanged
}
