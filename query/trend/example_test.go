package trend_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"judou/ingest"
	"judou/query/trend"
	"judou/store"
)

func ExampleCount() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	ctx, db := context.Background(), &store.Store{Path: filepath.Join(dir, "judou.db")}
	text := strings.NewReader(`{"date": "2020-05-01", "text": "喝茶。"}` + "\n" + `{"date": "2022-01-09", "text": "绿茶和红茶。"}`)
	_, err := ingest.Files(ctx, db, ingest.Request{Paths: []string{"-"}, Stdin: text, Options: func(o *ingest.Options) { o.Reader.Meta = []string{"date"} }})
	if err == nil {
		err = db.View(ctx, func(snapshot *store.Snapshot) error {
			result, err := trend.Count(ctx, snapshot, trend.Request{Patterns: []string{"茶"}})
			for i, period := range result.Periods {
				fmt.Println(period, result.Series[0][i].Count)
			}
			return err
		})
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// 2020 1
	// 2021 0
	// 2022 2
}
