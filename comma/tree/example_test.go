package tree_test

import (
	"fmt"
	"log"
	"strings"

	"judou/comma/tree"
)

func ExampleReadKBest() {
	output := "-0.4\t( (IP (NP (NN 雨)) (VP (VV 停))) )\n-1.1\t( (NP (NN 雨) (NN 停)) )\n\n(())\n\n"
	for sentence, err := range tree.ReadKBest(strings.NewReader(output), "parses.txt") {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("line %d: %.2f %v\n", sentence.Line, sentence.Parses.Posteriors(1), sentence.Parses.First())
	}
	// Output:
	// line 1: [0.67 0.33] (TOP (IP (NP (NN 雨)) (VP (VV 停))))
	// line 4: [] (())
}
