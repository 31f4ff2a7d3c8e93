package sketch_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"judou/ingest"
	"judou/query/sketch"
	"judou/store"
)

func ExampleOf() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	ctx, db := context.Background(), &store.Store{Path: filepath.Join(dir, "judou.db")}
	text := strings.NewReader("我/r 喝/v 茶/n 。/w\n茶/n 很/d 香/a 。/w\n")
	_, err := ingest.Files(ctx, db, ingest.Request{Paths: []string{"-"}, Stdin: text})
	if err == nil {
		err = db.View(ctx, func(snapshot *store.Snapshot) error {
			result, err := sketch.Of(ctx, snapshot, sketch.Request{Word: "茶", MinCount: 1})
			for _, row := range result.Rows {
				fmt.Println(row.Relation, row.Collocate, row.Example)
			}
			return err
		})
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// object_of 喝 我喝茶。
}
