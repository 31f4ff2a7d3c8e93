package word_test

import (
	"fmt"

	"judou/word"
)

func Example() {
	for _, w := range word.Builtin().Words("他才发现人才很重要。") {
		fmt.Print(w.Text, "/", w.Tag, " ")
	}
	// Output: 他/PN 才/AD 发现/VV 人才/NN 很/AD 重要/VA 。/PU
}

func ExampleModel_WithDictionary() {
	m, err := word.Builtin().WithDictionary([]word.Word{{Text: "自然语言处理", Tag: "NN"}})
	if err != nil {
		panic(err)
	}
	text := "我们研究自然语言处理"
	for _, s := range m.NewCutter().Cut(text) {
		fmt.Println(s.Start, text[s.Start:s.End])
	}
	// Output:
	// 0 我们
	// 6 研究
	// 12 自然语言处理
}
