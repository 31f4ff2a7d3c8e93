package frequency_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"judou/ingest"
	"judou/query/frequency"
	"judou/store"
)

func ExampleCount() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	ctx, db := context.Background(), &store.Store{Path: filepath.Join(dir, "judou.db")}
	text := strings.NewReader("我/r 喝/v 茶/n 。/w\n茶/n 很/d 香/a 。/w\n")
	_, err := ingest.Files(ctx, db, ingest.Request{Paths: []string{"-"}, Stdin: text})
	if err == nil {
		err = db.View(ctx, func(snapshot *store.Snapshot) error {
			list, err := frequency.Count(ctx, snapshot, frequency.Request{Limit: 1})
			if err != nil {
				return err
			}
			defer list.Close()
			for row, err := range list.All(ctx) {
				if err != nil {
					return err
				}
				fmt.Println(row.Text, row.Count, "of", list.Words)
			}
			return nil
		})
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// 茶 2 of 8
}
