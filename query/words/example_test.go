package words_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"judou/ingest"
	"judou/query/words"
	"judou/store"
)

func ExampleFind() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	ctx, db := context.Background(), &store.Store{Path: filepath.Join(dir, "judou.db")}
	text := strings.NewReader("云栖谷在城西。我们去云栖谷看竹子。云栖谷的茶很香。他离开云栖谷了。")
	if _, err := ingest.Files(ctx, db, ingest.Request{Paths: []string{"-"}, Stdin: text}); err != nil {
		log.Fatal(err)
	}
	err = db.View(ctx, func(snapshot *store.Snapshot) error {
		result, err := words.Find(ctx, snapshot, words.Request{})
		if err != nil {
			return err
		}
		for _, w := range result.Words {
			fmt.Println(w.Text, w.Count, w.Example)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 云栖谷 4 云栖谷在城西。我们去云
}
