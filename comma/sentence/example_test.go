package sentence_test

import (
	"fmt"
	"strings"

	"judou/comma/sentence"
)

func Example() {
	for _, s := range sentence.Split("她说：“雨停了。”这袋米重2.5公斤。") {
		fmt.Println(s.Start, s.End, s.Text)
	}
	// Output:
	// 0 27 她说：“雨停了。”
	// 27 51 这袋米重2.5公斤。
}

func ExampleSentence_BreakAfter() {
	s := sentence.Split("天黑了，街上没有人。")[0]
	for _, part := range s.BreakAfter(strings.Index(s.Text, "，")) {
		fmt.Println(part.Column, part.Text)
	}
	// Output:
	// 1 天黑了，
	// 5 街上没有人。
}
