package si_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"judou"
	"judou/query/scope"
	"judou/query/si"
	"judou/store"
)

func ExampleCutter_Level() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	ctx, db := context.Background(), judou.Open(filepath.Join(dir, "sample.db"))
	if _, err := db.Ingest(ctx, "../../testdata/sample"); err != nil {
		log.Panic(err)
	}
	err := db.View(ctx, func(snapshot *store.Snapshot) error {
		all, err := scope.New(snapshot, nil)
		if err != nil {
			return err
		}
		cutter, err := si.New(ctx, all, si.Set{Top: 3, Without: "、"})
		if err != nil {
			return err
		}
		fmt.Println(string(cutter.IIWs))
		fmt.Println(cutter.Level('，'), cutter.Level('是'), cutter.Level('、') == si.Never)
		return nil
	})
	if err != nil {
		log.Panic(err)
	}
	// Output:
	// 的是在
	// 0 2 true
}
