package comma

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// The hundred words that most often follow a full stop in each of two large
// corpora, sorted: fiction from luoxuhai/chinese-novel (MIT) and the official
// texts in LawRefBook/Laws, cut by the jieba dictionary (MIT). See ./gen.
//
//go:embed starters.txt
var starterText string

var starters = sync.OnceValue(func() []string { return strings.Fields(starterText) })

func startsSentences(word string) bool {
	_, found := slices.BinarySearch(starters(), word)
	return found
}
