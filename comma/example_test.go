package comma_test

import (
	"context"
	"fmt"
	"log"

	"judou/comma"
	"judou/comma/tree"
)

func ExampleAnalyze() {
	root, err := tree.FromString("(IP (IP (NP (NN 雨)) (VP (VV 停))) (PU ，) (IP (NP (NN 天)) (VP (VV 亮))))")
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range comma.Analyze(root, comma.PaperFeatures).Commas {
		fmt.Println(c.Token, c.Class, c.Features[:2])
	}
	// Output: 2 SB [prev_tag=VV prev_word=停]
}

func ExampleClassifyRequest() {
	ctx := context.Background()
	treebank := comma.Treebank{Input: comma.Input{Paths: []string{"../testdata/trees/train.mrg"}}}
	model, err := comma.TrainRequest{Treebank: treebank, Options: comma.DefaultTraining()}.Run(ctx)
	if err != nil {
		log.Fatal(err)
	}
	lists := comma.Input{Paths: []string{"../testdata/trees/test.kbest"}}
	for sentence, err := range (comma.ClassifyRequest{Input: lists, Model: model}).Run(ctx) {
		if err != nil {
			log.Fatal(err)
		}
		if sentence.Number == 1 {
			words, _ := sentence.Tree.Tagged()
			fmt.Println(comma.Text(words), sentence.Commas[0].Class)
		}
	}
	// Output: 我背起行李，赶往车站。 COORDVP
}
