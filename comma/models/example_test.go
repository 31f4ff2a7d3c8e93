package models_test

import (
	"fmt"

	"judou/comma/models"
	"judou/comma/rawtext"
)

func ExampleSentences() {
	for _, s := range models.Sentences("昨天，他打开门，走了出去。天黑了。", rawtext.ClauseLevel) {
		fmt.Println(s.Start, s.End, s.Text)
	}
	// Output:
	// 0 24 昨天，他打开门，
	// 24 39 走了出去。
	// 39 51 天黑了。
}
