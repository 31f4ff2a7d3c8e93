package tree

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

func randomNode(random *rand.Rand, depth int) *Node {
	if depth == 0 || random.IntN(3) == 0 {
		return &Node{Label: pick(random, "NN", "PU", "VV"), Word: pick(random, "山", "𠮷", "(", ")", "，", "f(x)", "#", "<S>", "-1.5")}
	}
	n := &Node{Label: pick(random, "IP", "NP", "VP")}
	if random.IntN(4) == 0 {
		n.Functions = []string{pick(random, "SBJ", "ADV")}
	}
	for range 1 + random.IntN(3) {
		n.Children = append(n.Children, randomNode(random, depth-1))
	}
	return n
}

func randomTree(random *rand.Rand) *Node {
	return &Node{Label: Top, Children: []*Node{randomNode(random, 4)}}
}

func TestLayoutDoesNotChangeATreebank(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var want []*Node
		var text strings.Builder
		for range 1 + random.IntN(4) {
			want = append(want, randomTree(random))
			parts := strings.Split(want[len(want)-1].String(), " (")
			text.WriteString(pick(random, "", "\n", "<S ID=7>\n") + pick(random, "(TOP", "(ROOT", "(S1", "("))
			for _, part := range parts[1:] {
				text.WriteString(pick(random, "", " ", "\n  ", "\r\n\t", " (NP-1 (-NONE- *pro*)) ") + "(" + part)
			}
			text.WriteString("\n")
		}
		if got, err := ReadAll(strings.NewReader(text.String()), "in"); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\ngave %v, %v", &text, got, err)
		}
	}
}

func TestWrittenListsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		want := make([]KBest, 1+random.IntN(4))
		var text strings.Builder
		for i := range want {
			root := randomTree(random)
			for range random.IntN(4) {
				want[i] = append(want[i], Parse{root, []float64{-random.ExpFloat64(), math.Inf(-1)}[random.IntN(2)]})
				root = &Node{Label: Top, Children: []*Node{{Label: "IP", Children: root.Children}}}
			}
			if _, err := want[i].WriteTo(&text); err != nil {
				t.Fatal(err)
			}
		}
		sentences, err := collect(ReadKBest, text.String())
		var got []KBest
		for _, sentence := range sentences {
			got = append(got, sentence.Parses)
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\ngave %v, %v", &text, got, err)
		}
	}
}

func TestALostBracketIsNeverAccepted(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		text := randomTree(random).String() + "\n" + randomTree(random).String() + "\n"
		for i := range len(text) {
			if text[i] != '(' && text[i] != ')' {
				continue
			}
			if trees, err := ReadAll(strings.NewReader(text[:i]+text[i+1:]), "in"); err == nil {
				t.Fatalf("%swithout byte %d gave %v", text, i, trees)
			}
		}
	}
}

// Any input gives an error with its line, or trees that keep their words when written and read again.
func FuzzRead(f *testing.F) {
	f.Add("<S ID=1>\n( (IP-HLN (NP-SBJ=1 (-NONE- *pro*))\n (VP (VV 来) (PU -LRB-) (PU )))) )\n</S>")
	f.Add("-1.5\t-2\t( (NP (NN 山)) )\n-Infinity\t-2\t( (IP (NN 山)) )\n\n(())\n\n")
	f.Add("(ROOT (NN a))\n# Parse 1 with score -3.5\n(ROOT (NN a))\nSENTENCE_SKIPPED_OR_UNPARSABLE\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, read := range []readFunc{Read, ReadKBest} {
			sentences, err := collect(read, text)
			if syntax, ok := errors.AsType[*SyntaxError](err); err != nil && (!ok || syntax.Line < 1) {
				t.Fatalf("an error with no line: %v", err)
			}
			for _, sentence := range sentences {
				for _, parse := range sentence.Parses {
					again, err := FromString(parse.Tree.String())
					if err != nil || len(again.Leaves()) != len(parse.Tree.Leaves()) || parse.Tree.Label != Top {
						t.Fatalf("%v read back as %v, %v", parse.Tree, again, err)
					}
				}
			}
		}
	})
}
