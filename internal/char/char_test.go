package char

import (
	"testing"
	"unicode"
)

func TestFolding(t *testing.T) {
	for written, want := range map[string]string{
		"共有３６５天和ＡＢ两班，ｚ！":                  "共有365天和AB两班，z！",
		"［＼］＾＿｀①ｱ㎡":                       "［＼］＾＿｀①ｱ㎡",
		"\u2F2D上的\u2ED3城":                 "山上的长城",
		"\uF900\U0002F800﨎":               "\u8C48\u4E3D﨎",
		"\uFEFF海邊\U000E0100\u200B\u00AD的": "海邊的",
	} {
		if got := FoldString(written); got != want {
			t.Errorf("%q folds to %q, want %q", written, got, want)
		}
	}
	for r := range rune(unicode.MaxRune) {
		if folded := Fold(r); folded != Ignored && Fold(folded) != folded {
			t.Errorf("%U folds twice", r)
		}
	}
}

func TestClassesAgreeWithTheStandardLibrary(t *testing.T) {
	if unicode.Version != "15.0.0" {
		t.Skipf("the tables are pinned to Unicode 15.0, and this Go has %s", unicode.Version)
	}
	for r := range rune(unicode.MaxRune) {
		want := Other
		switch {
		case unicode.IsSpace(r) || unicode.IsControl(r):
			want = Break
		case unicode.IsPunct(r) || unicode.IsSymbol(r):
			want = Punct
		case unicode.IsDigit(r):
			want = Digit
		case unicode.IsLetter(r) && unicode.Is(unicode.Latin, r):
			want = Latin
		}
		if ignored := unicode.In(r, unicode.Cf, unicode.Variation_Selector); ClassOf(r) != want || ignored != (Fold(r) == Ignored) {
			t.Fatalf("%U is %v and folds to %U, want %v", r, ClassOf(r), Fold(r), want)
		}
	}
}

func TestMarks(t *testing.T) {
	for r, want := range map[rune]Mark{
		'?': CommonStop, '﹗': RareStop, ',': Comma, '、': ListComma, '；': Semicolon, ':': Colon, '．': Dot, '…': Ellipsis, '"': OpeningQuote, '》': ClosingBracket, '好': 0, '😀': 0, Ignored: 0,
	} {
		if want.Has(r) != (want != 0) || (^want).Has(r) {
			t.Errorf("%q is not of kind %b alone", r, want)
		}
	}
	if got := (Comma | Colon).Chars(); got != "，,：:" || !Stop.HasWord("！") || Stop.HasWord("！！") || Stop.HasWord("") {
		t.Errorf("Chars gives %q, or HasWord is wrong", got)
	}
}
