package parser_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"judou/comma/parser"
	"judou/comma/tree"
)

func Example() {
	ctx := context.Background()
	trees, err := tree.ReadAll(strings.NewReader("(TOP (IP (NP (NN 天色)) (VP (VA 暗) (AS 了)) (PU 。)))"), "example")
	if err != nil {
		log.Fatal(err)
	}
	model, err := parser.Train(ctx, trees, parser.Options{Epochs: 40})
	if err != nil {
		log.Fatal(err)
	}
	best, err := model.Parse(ctx, model.Segment("天色暗了。"), 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(best.First())
	// Output: (TOP (IP (NP (NN 天色)) (VP (VA 暗) (AS 了)) (PU 。)))
}
