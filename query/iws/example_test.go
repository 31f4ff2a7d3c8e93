package iws_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"judou"
	"judou/query/iws"
	"judou/store"
)

func ExampleRank() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	ctx, db := context.Background(), judou.Open(filepath.Join(dir, "sample.db"))
	if _, err := db.Ingest(ctx, "../../testdata/sample"); err != nil {
		log.Panic(err)
	}
	err := db.View(ctx, func(snapshot *store.Snapshot) error {
		result, err := iws.Rank(ctx, snapshot, iws.Request{OnlyIIW: true})
		if err != nil {
			return err
		}
		for _, row := range result.Rows[:3] {
			fmt.Printf("%c occurs %d times, with an IWP of %.2f\n", row.Char, row.Freq, row.IWP)
		}
		return nil
	})
	if err != nil {
		log.Panic(err)
	}
	// Output:
	// 的 occurs 69 times, with an IWP of 0.86
	// 是 occurs 28 times, with an IWP of 0.77
	// 在 occurs 26 times, with an IWP of 0.86
}
