package maxent_test

import (
	"context"
	"fmt"
	"log"

	"judou/comma/maxent"
)

func ExampleTrain() {
	var data maxent.Dataset
	for _, class := range []int{1, 1, 1, 0} {
		data.Add(class, []string{"next=但是"})
	}
	model, err := maxent.Train(context.Background(), &data, maxent.Options{Classes: 2})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", model.Probabilities([]string{"next=但是"}))
	// Output: [0.25 0.75]
}
