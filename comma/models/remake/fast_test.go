package main

import (
	"math"
	"testing"

	"judou/comma"
	"judou/comma/fast"
	"judou/comma/models"
)

// Where the classes occur as often as a model says, its scores need no factor but 1.
func TestBestSharpness(t *testing.T) {
	const text = "天已经黑了，街上没有人。"
	guess := models.Fast().Commas(text)[0]
	var examples []fast.Example
	for class, p := range guess.Classes {
		var right comma.Distribution
		right[class] = 1
		for range int(math.Round(1000 * p)) {
			examples = append(examples, fast.Example{Text: text, Commas: []fast.Comma{{Offset: guess.Offset, Classes: right}}})
		}
	}
	tooSure, err := models.Fast().Sharpen(2)
	if err != nil {
		t.Fatal(err)
	}
	for m, want := range map[*fast.Model]float64{models.Fast(): 1, tooSure: 0.5} {
		if got := bestSharpness(m, examples); math.Abs(float64(got)-want) > 0.06 {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
