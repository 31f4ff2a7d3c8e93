package index_test

import (
	"fmt"
	"log"

	"judou/index"
)

func ExampleLexiconBuilder() {
	var b index.LexiconBuilder
	b.Add("ＡＢ型", 2, "n")
	b.Add("北京", 5, "ns")
	b.Add("AB型", 1, "b") // the same word, once it is folded
	lexicon, err := b.Finish()
	if err != nil {
		log.Panic(err)
	}
	freqs, err := lexicon.Freqs()
	if err != nil {
		log.Panic(err)
	}
	for w := range lexicon.Len() {
		fmt.Println(lexicon.Word(w), freqs[w], lexicon.TagSets()[lexicon.TagSetOf(w)])
	}
	// Output:
	// AB型 3 [b n]
	// 北京 5 [ns]
}
