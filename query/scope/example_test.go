package scope_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"judou"
	"judou/query/scope"
	"judou/store"
)

func ExampleScope_Groups() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	ctx, db := context.Background(), judou.Open(filepath.Join(dir, "sample.db"))
	if _, err := db.Ingest(ctx, "../../testdata/sample"); err != nil {
		log.Panic(err)
	}
	err := db.View(ctx, func(snapshot *store.Snapshot) error {
		raw, err := scope.New(snapshot, []string{"sample/raw/*"})
		if err != nil {
			return err
		}
		groups, err := raw.Groups("doc")
		for _, group := range groups {
			fmt.Println(group.Value)
		}
		return err
	})
	if err != nil {
		log.Panic(err)
	}
	// Output:
	// sample/raw/dictionary.txt
	// sample/raw/library.md
	// sample/raw/river.txt
}
