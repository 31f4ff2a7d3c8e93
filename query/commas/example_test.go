package commas_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"judou"
	"judou/comma"
	"judou/query/commas"
	"judou/query/search"
	"judou/store"
)

func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	ctx, db := context.Background(), judou.Open(filepath.Join(dir, "judou.db"))
	if _, err := db.Ingest(ctx, "../../testdata/trees/test.mrg"); err != nil {
		log.Fatal(err)
	}
	err = db.View(ctx, func(snapshot *store.Snapshot) error {
		found, err := commas.Find(ctx, snapshot, commas.Request{Classes: []comma.Class{comma.SB}, Features: []string{"next_tag=PN"}})
		if err != nil {
			return err
		}
		for line, err := range found.Lines(ctx, search.Context{}) {
			if err != nil {
				return err
			}
			fmt.Printf("%s[%s]%s %v\n", line.Left, line.Match, line.Right, line.Class)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 雪化了，路通了[，]我背起行李。 SB
}
