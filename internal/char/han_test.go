package char

import "testing"

func TestHasHan(t *testing.T) {
	for text, want := range map[string]bool{"a茶": true, "〇": true, "⼭": true, "㐀": true, "𠮷": true, "\U0003FFFD": true, "": false, "a，。ア䷀한😀": false} {
		if HasHan(text) != want || HasHan([]byte(text)) != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}
