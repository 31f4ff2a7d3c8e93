package tree

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"strings"
	"testing"
)

type readFunc func(io.Reader, string) iter.Seq2[Sentence, error]

func collect(read readFunc, text string) (sentences []Sentence, err error) {
	for sentence, err := range read(strings.NewReader(text), "in") {
		if err != nil {
			return nil, err
		}
		sentences = append(sentences, sentence)
	}
	return sentences, nil
}

func TestEveryFormGivesTheSameTree(t *testing.T) {
	const body = "(IP (NP (PN 他)) (VP (VV 来)))"
	for name, text := range map[string]string{
		"TOP":            "(TOP " + body + ")",
		"ROOT":           "(ROOT " + body + ")\n",
		"S1":             "(S1 " + body + ")",
		"no label":       "( " + body + " )",
		"no root":        body,
		"two roots":      "( (TOP " + body + "))",
		"no spaces":      "((IP(NP(PN 他))(VP(VV 来))))",
		"lower case":     strings.ToLower("(TOP " + body + ")"),
		"many lines":     "\uFEFF( (IP\r\n\t(NP (PN\n他))\r\n\r\n\u3000(VP (VV 来)\n)))\r\n",
		"title":          "Trees (draft 2)\n\n# a comment\n" + body,
		"fid":            "<DOC>\n<DATE>1998 (est.)</DATE>\nXinhua (Beijing)\n<S ID=1>\n( " + body + ")\n</S>\n（完）\n</DOC>",
		"fid, one line":  "<S ID=1>( " + body + ")</S>",
		"co-indexes":     "(IP=2 (NP-1 (PN 他)) (VP (VV 来)))",
		"empty category": "(IP (CP (WHNP-1 (-NONE- *OP*))) (NP (PN 他)) (VP (VV 来) (NP-OBJ (-NONE- *T*-1))))",
	} {
		if root, err := FromString(text); err != nil || root.String() != "(TOP "+body+")" {
			t.Errorf("%s: got %v, %v", name, root, err)
		}
	}
}

func TestWordsAndFunctionTags(t *testing.T) {
	root, err := FromString("(NP-PN-SBJ-3 (PU -LRB-) (NR New York) (PU () (PU )) (NN f-LSB-x-RSB-) (PU \u3000) (-RRB- -RRB-))")
	if err != nil {
		t.Fatal(err)
	}
	words, tags := root.Tagged()
	got := fmt.Sprintf("%s %q %q %s", root.Children[0].Label, root.Children[0].Functions, words, tags)
	if want := `NP ["PN" "SBJ"] ["(" "New York" "(" ")" "f[x]" "\u3000" ")"] [PU NR PU PU NN PU -RRB-]`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestMalformedInputNamesItsLine(t *testing.T) {
	const good = "(TOP (NN 好))\n"
	for text, want := range map[string]string{
		good + "(TOP (NP (NN 山))\n" + good:            "in:2: the tree that starts here is still open at line 3",
		good + "(IP (NN 山)":                           "in:2: the tree that starts here is still open",
		"<S>\n( (IP (NN 山))\n</S>\n":                  "in:2: the tree that starts here is still open at line 3",
		good + "(NP (NN 山)))\n":                       "in:2: one ) too many",
		good + "TOP (NP (NN 山)))\n":                   "in:2: expected a tree",
		"TOP (NP (NN 山)))\n" + good:                   "in:1: expected a tree",
		good + "(NP (NN 山) 水)":                        "in:2: \"水)\" stands outside",
		good + "(NP (山))":                             "in:2: (山) needs both a tag and a word",
		good + "(NP (NN f(x)))":                       "in:2: expected ) after the word \"f\"",
		"\n他来了，我走了。\n":                                "in:2: found text but no bracketed tree",
		"-1.5\t" + good:                               "in:1: the tree has a score",
		"# Parse 1 with score x\n" + good:             "in:1: expected a header",
		good + "# Parse 2 with score -2\n" + good:     "in:2: \"# Parse 2\" does not follow",
		good + "# Parse 1 with score -2\n":            "in:2: no tree follows",
		strings.Repeat("(", 10_000_000):               "in:1: brackets are nested more than 1000 deep",
		"(NP" + strings.Repeat(" (NN 山)", MaxWords+1): "in:1: the tree has more than 10000 words",
	} {
		_, err := collect(Read, text)
		if _, ok := errors.AsType[*SyntaxError](err); !ok || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestKBestLists(t *testing.T) {
	// A and B are two parses of one sentence, S cuts its words another way, and C is another sentence.
	trees := strings.NewReplacer("A", "( (NP (NN 山) (NN 水)) )", "B", "( (IP (NN 山) (VV 水)) )", "S", "( (NP (NN 山水)) )", "C", "( (NN 云) )")
	for text, want := range map[string]string{
		"-2\tA\n-1\tB\n\n-3\tC\n\n":                 "[-2 -1] [-3]",
		"-2\tA\n-1\tS\n":                            "[-2 -1]",
		"-2\tA\n\n-2\tA\n\n":                        "[-2] [-2]",
		"-2,5 A\n-1e1 B\n":                          "[-2.5 -10]",
		"-9\t-7\t-2\tA\n-8\t-7\t-1\tB\n":            "[-2 -1]",
		"-9\t-7\tA\n-8\t-7\tB\n":                    "[-9 -8]",
		"-Infinity\tA\nNaN\tB\n-1\tA\n":             "[-Inf -Inf -1]",
		"(())\n\n-1\tC\n\n-Infinity\t(())\n\n":      "[] [-1] []",
		"-1\tA\n-2\tB\n-Infinity\t(())\n\n-1\tC\n":  "[-1 -2] [-1]",
		"A\nB\n\nC\n\n":                             "[0 -0.69] [0]",
		"A\n(())\n(())\nC\n":                        "[0] [] [] [0]",
		"-1\tA\n-Infinity\t(())\n-Infinity\t(())\n": "[-1] [] []",
		"C\nA\nB\n":                                 "[0] [0] [0]",
		"A\nA\n":                                    "[0] [0]",
		"A\nSENTENCE_SKIPPED_OR_UNPARSABLE\nC\n":    "[0] [] [0]",
		"A\n\n# Parse 1 with score -1\nA\n\n# Parse 2 with score -2\nB\n\nA\n# Parse 1 with score -3\nA\n": "[-1 -2] [-3]",
		"# Parse 1 with score -1\nA\n# Parse 1 with score -2\nA\n":                                         "[-1] [-2]",
	} {
		before, after, skipped := strings.Cut(text, "SENTENCE_SKIPPED_OR_UNPARSABLE")
		input := trees.Replace(before)
		if skipped {
			input += "SENTENCE_SKIPPED_OR_UNPARSABLE" + trees.Replace(after)
		}
		sentences, err := collect(ReadKBest, input)
		var lists []string
		for _, sentence := range sentences {
			var scores []float64
			for _, parse := range sentence.Parses {
				scores = append(scores, math.Round(parse.LogProb*100)/100)
			}
			lists = append(lists, fmt.Sprint(scores))
		}
		if got := strings.Join(lists, " "); got != want || err != nil {
			t.Errorf("%q: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestAnEndlessListIsRefused(t *testing.T) {
	_, err := collect(ReadKBest, strings.Repeat("-1\t(NN 山)\n", MaxParses+1))
	if err == nil || !strings.Contains(err.Error(), "in:10001: more than 10000 trees") {
		t.Errorf("got %v", err)
	}
}

func TestPosteriors(t *testing.T) {
	none := math.Inf(-1)
	for want, list := range map[string]KBest{
		"[0.75 0.00 0.25]": {{LogProb: -1000}, {LogProb: none}, {LogProb: -1000 - math.Log(9)}},
		"[0.50 0.50]":      {{LogProb: none}, {LogProb: math.NaN()}},
	} {
		if got := fmt.Sprintf("%.2f", list.Posteriors(0.5)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
