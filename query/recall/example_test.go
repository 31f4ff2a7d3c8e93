package recall_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"judou"
	"judou/index"
	"judou/ingest"
	"judou/query/recall"
	"judou/store"
)

func ExampleMeasure() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	ctx, db := context.Background(), judou.Open(filepath.Join(dir, "sample.db"))
	if _, err := db.Ingest(ctx, "../../testdata/sample"); err != nil {
		log.Panic(err)
	}
	err := ingest.PutLexicon(ctx, db.Store, "gold", func(snapshot *store.Snapshot) (*index.Lexicon, error) {
		return ingest.DeriveFromStore(ctx, snapshot, nil)
	})
	if err != nil {
		log.Panic(err)
	}
	err = db.View(ctx, func(snapshot *store.Snapshot) error {
		result, err := recall.Measure(ctx, snapshot, recall.Request{Tops: []int{0, 1, 10}})
		for _, row := range result.Rows {
			if row.Category == "total" {
				fmt.Printf("top %d: %d of %d words\n", row.Top, row.Recalled, row.Size)
			}
		}
		return err
	})
	if err != nil {
		log.Panic(err)
	}
	// Output:
	// top 0: 12 of 153 words
	// top 1: 36 of 153 words
	// top 10: 86 of 153 words
}
