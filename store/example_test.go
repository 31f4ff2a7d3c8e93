package store_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"judou/ingest"
	"judou/store"
)

func ExampleStore_View() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	ctx, s := context.Background(), &store.Store{Path: filepath.Join(dir, "sample.db")}
	if _, err := ingest.Files(ctx, s, ingest.Request{Paths: []string{"../testdata/sample"}}); err != nil {
		log.Panic(err)
	}
	// A snapshot, and all that it returns, is valid only inside the function.
	err := s.View(ctx, func(snapshot *store.Snapshot) error {
		documents, err := snapshot.Match([]string{"sample/tagged/*"})
		for _, d := range documents {
			fmt.Println(d.Name, d.Format, d.Size.Tokens)
		}
		return err
	})
	if err != nil {
		log.Panic(err)
	}
	// Output:
	// sample/tagged/journeys.txt tagged 279
}
