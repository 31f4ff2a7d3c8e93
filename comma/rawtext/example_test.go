package rawtext_test

import (
	"context"
	"fmt"

	"judou/comma/models"
	"judou/comma/rawtext"
)

func ExampleClassifier_Commas() {
	commas, err := models.Classifier(rawtext.Parse).Commas(context.Background(), "下雨了。\n天已经黑了，街上没有人。")
	fmt.Println(commas[0].Line, commas[0].Column, commas[0].Class, err)
	// Output: 2 6 SB <nil>
}
