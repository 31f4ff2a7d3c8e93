package optimize_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"judou/index"
	"judou/ingest"
	"judou/query/optimize"
	"judou/store"
)

func ExampleChoose() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	ctx, db := context.Background(), &store.Store{Path: filepath.Join(dir, "judou.db")}
	text := strings.NewReader("池塘的荷花，灯笼和剪纸。")
	if _, err := ingest.Files(ctx, db, ingest.Request{Paths: []string{"-"}, Stdin: text}); err != nil {
		log.Fatal(err)
	}
	err = ingest.PutLexicon(ctx, db, "things", func(*store.Snapshot) (*index.Lexicon, error) {
		var words index.LexiconBuilder
		for _, word := range []string{"池塘", "荷花", "灯笼"} {
			words.Add(word, 0)
		}
		return words.Finish()
	})
	if err != nil {
		log.Fatal(err)
	}
	err = db.View(ctx, func(snapshot *store.Snapshot) error {
		result, err := optimize.Choose(ctx, snapshot, optimize.Request{Size: 5})
		for _, row := range result.Rows {
			fmt.Printf("%c %d\n", row.Char, row.Recalled)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// 的 2
	// 和 3
}
