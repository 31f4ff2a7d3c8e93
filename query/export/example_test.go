package export_test

import (
	"context"
	"log"
	"os"
	"path/filepath"
	"strings"

	"judou"
	"judou/ingest"
	"judou/query/export"
	"judou/store"
)

func ExampleExport_Write() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	ctx, db := context.Background(), judou.Open(filepath.Join(dir, "judou.db"))
	text := strings.NewReader("一年有３６５天。\n")
	if _, err := ingest.Files(ctx, db.Store, ingest.Request{Paths: []string{"-"}, Stdin: text}); err != nil {
		log.Panic(err)
	}
	err := db.View(ctx, func(snapshot *store.Snapshot) error {
		e, err := export.New(snapshot, export.Request{})
		if err != nil {
			return err
		}
		for _, document := range e.Documents {
			if err := e.Write(ctx, os.Stdout, document); err != nil {
				return err
			}
		}
		return e.Losses()
	})
	if err != nil {
		log.Panic(err)
	}
	// Output:
	// 一年有３６５天。
}
