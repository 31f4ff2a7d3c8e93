package script

import (
	"slices"
	"testing"
)

func TestEverydayVariantsMeet(t *testing.T) {
	simplified := []rune("游周净卧占布为里众启线面床群峰说产卫凶欲签升")
	for i, r := range []rune("遊週淨臥佔佈爲裏衆啓綫麪牀羣峯説産衞兇慾籤昇") {
		if !slices.Contains(Families()[r], simplified[i]) {
			t.Errorf("%c has the forms %q, without %c", r, string(Families()[r]), simplified[i])
		}
	}
}
