package format_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"judou/ingest/format"
)

type printer struct{}

func (printer) Begin(d format.Document) error {
	_, err := fmt.Print(d.Suffix, " ", d.Meta["label"], " ")
	return err
}

func (printer) Text(p format.Passage) error {
	_, err := fmt.Printf("%s", p.Text)
	return err
}

func (printer) End() error { return nil }

func ExampleRead() {
	file := strings.NewReader("label,review\ngood,送餐很快。\nbad,菜都凉了。\n")
	_, err := format.Read(context.Background(), file, "reviews.csv", format.Options{Meta: []string{"label"}}, printer{})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// #1 good 送餐很快。
	// #2 bad 菜都凉了。
}
