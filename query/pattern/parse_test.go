package pattern_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"judou/internal/message"
	. "judou/query/pattern" //nolint:staticcheck // the trees read better unqualified
)

func ExampleParse() {
	tree, _ := Parse("把$[2-5]给")
	fmt.Printf("%+v\n", tree.(Sequence)[1])
	_, err := Parse("把(书|笔给")
	fmt.Println(err)
	// Output:
	// {Min:2 Max:5 Clause:false}
	// pattern 把►(书|笔给, column 2: ( has no ); write \( for the character itself
}

var a, b = Char('甲'), Char('乙')

var trees = map[string]Node{
	"甲|乙":          Choice{Sequence{a}, Sequence{b}},
	"甲$１０乙":        Sequence{a, Gap{Max: 10}, b},
	"甲*乙":          Sequence{a, Gap{Max: Unbounded, Clause: true}, b},
	"甲#[1-3]乙":     EitherOrder{Sequence{a}, Sequence{b}, Gap{Min: 1, Max: 3}},
	"^甲{2,}$":      Sequence{LineStart, Repeat{a, 2, Unbounded}, LineEnd},
	"(?<!甲$3)乙":    Sequence{Look{Sequence{a, Gap{Max: 3}}, true, true}, b},
	`[^Ａ-Ｚ\d-]`:    Sequence{Set{[]Range{{'A', 'Z'}, {'-', '-'}}, []Class{Digit}, true}},
	`(甲)\1\.@V`:    Sequence{Group{Sequence{a}, 1}, Reference(1), Char('.'), Variable('V')},
	`<甲/v|n*><>\y`: Sequence{Word{Node: Sequence{a}, Tags: []string{"v", "n*"}}, Word{}, WordBoundary},
	`<!甲/!v|n><!>`: Sequence{Word{Node: Sequence{a}, Tags: []string{"v", "n"}, NotNode: true, NotTags: true}, Word{Node: Sequence{Char('!')}}},
	"歼-2/乙\uFE00":  Sequence{Char('歼'), Char('-'), Char('2'), Char('/'), b},
}

func TestTrees(t *testing.T) {
	for text, want := range trees {
		if got, err := Parse(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v; want %+v", text, got, err, want)
		}
	}
	if got, err := Literal("甲*"); err != nil || !reflect.DeepEqual(got, Sequence{a, Char('*')}) {
		t.Errorf("a literal: got %+v, %v", got, err)
	}
}

var columns = map[string]int{
	"": 1, "\u200B": 2, "甲\n": 2, "甲\xff": 2, "甲|": 3, "甲()": 3, "甲)": 2, "𠮷\uFE00[乙": 3, "甲[]": 2, "[乙-一]": 2,
	"甲$乙": 2, "甲$10": 2, "*甲": 1, "甲$[5-2]乙": 3, "甲$1001乙": 3, "甲#乙": 2, "甲#1乙#1丙": 5, "甲{0}": 2, "甲{": 3,
	"甲?": 1, "(甲?)+乙": 5, "甲++": 3, "@a": 1, `甲\q`: 2, `甲\`: 2, `\p{Greek}`: 1, `甲\1`: 2, `(?=(甲))\1`: 8, `(甲)#1\1`: 6,
	"<甲": 1, "<甲/>": 4, strings.Repeat("(", 99): 51, strings.Repeat("甲", MaxLength+1): MaxLength + 1,
}

func TestErrorsPointAtTheirColumn(t *testing.T) {
	for text, want := range columns {
		_, err := Parse(text)
		if syntax := new(Error); !errors.As(err, &syntax) || syntax.Column != want || !message.IsBadRequest(err) {
			t.Errorf("%.20q: got %v, want column %d", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range trees {
		f.Add(text)
	}
	for text := range columns {
		f.Add(text[:min(len(text), 200)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, parse := range []func(string) (Node, error){Parse, Literal} {
			tree, err := parse(text)
			if err == nil && tree != nil {
				continue
			}
			syntax := new(Error)
			if !errors.As(err, &syntax) || syntax.Column < 1 || syntax.Column > utf8.RuneCountInString(text)+1 || strings.Contains(syntax.Error(), "%!") && !strings.Contains(text, "%") {
				t.Fatalf("%q: %v", text, err)
			}
		}
	})
}
