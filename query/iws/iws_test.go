package iws

import (
	"cmp"
	"slices"
	"testing"
	"unicode/utf8"

	"judou/index"
)

func TestTheBuiltinTableIsSoundInBothScripts(t *testing.T) {
	table := builtin()
	for i, c := range table.AsWord {
		if c.N <= 0 || c.N > table.InWords[i].N {
			t.Fatalf("%q is a word %d times in %d", c.Char, c.N, table.InWords[i].N)
		}
	}
	if !slices.IsSortedFunc(table.AsWord, func(a, b index.Count) int { return cmp.Compare(a.Char, b.Char) }) {
		t.Error("the table is out of order")
	}
	e := Evidence{AsWord: table.AsWord, InWords: table.InWords}
	if e.IWP('的') < 0.8 || e.IWP('，') < 0.9 || e.IWP('們') > 0.2 || e.IWP('這') == 0 || e.IWP('這') != e.IWP('这') {
		t.Error(e.IWP('的'), e.IWP('，'), e.IWP('們'), e.IWP('這'), e.IWP('这'))
	}
}

func TestLookingUpTheBuiltinTableEqualsDecodingIt(t *testing.T) {
	table := builtin()
	for _, step := range []rune{1, 7, 1000} {
		countsOf := builtinLookup()
		for r := rune(0); r < 0x40000; r += step {
			if !utf8.ValidRune(r) {
				continue
			}
			if asWord, inWords := countsOf(r); asWord != table.AsWord.Of(r) || inWords != table.InWords.Of(r) {
				t.Fatalf("%q is a word %d times in %d, want %d in %d", r, asWord, inWords, table.AsWord.Of(r), table.InWords.Of(r))
			}
		}
	}
}

func TestScoresThatFloatsConfuseAreOrderedExactly(t *testing.T) {
	const big = 1 << 60 // far beyond 2³² characters
	rows := []Row{
		{Char: 'a', Freq: big, asWord: 1, inWords: 4},
		{Char: 'b', Freq: big + 1, asWord: 1, inWords: 4},
		{Char: 'c', Freq: big / 2, asWord: 3, inWords: 3},
	}
	for i := range rows {
		rows[i].IWS = 0.25
	}
	if got := sorted(rows, 2); string([]rune{got[0].Char, got[1].Char, got[2].Char}) != "bac" {
		t.Errorf("%+v", got)
	}
}
