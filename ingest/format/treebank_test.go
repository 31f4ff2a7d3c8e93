package format

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"judou/comma"
	"judou/comma/tree"
	"judou/internal/realdata"
)

const oneTree = "(IP (IP (NP (PN 他)) (VP (VV 来))) (PU ，) (IP (NP (PN 我)) (VP (VV 走))))"

func TestEveryFormOfTreebankIsRecognised(t *testing.T) {
	for name, content := range map[string]string{
		"TOP":            "(TOP " + oneTree + ")",
		"ROOT":           "(ROOT " + oneTree + ")\n",
		"S1":             "(S1 " + oneTree + ")",
		"no label":       "( " + oneTree + " )",
		"no root":        oneTree,
		"no spaces":      strings.ReplaceAll("("+oneTree+")", " (", "("),
		"lower case":     strings.ToLower(oneTree),
		"many lines":     "\uFEFF" + strings.ReplaceAll(oneTree, " (", "\r\n\u3000("),
		"a word below":   strings.Replace(oneTree, "PN 他)) ", "PN\n他))\n", 1),
		"title":          "树库 (draft 2)\n\n# a comment\n" + oneTree,
		"fid":            "<DOC>\n<DATE>1998 (est.)</DATE>\nXinhua (Beijing)\n<BODY>\n<P>\n<S ID=1>\n( " + oneTree + ")\n</S>\n</P>\n（完）\n</BODY>\n</DOC>",
		"fid, one line":  "<S ID=1>( " + oneTree + ")</S>",
		"function tags":  strings.ReplaceAll(oneTree, "NP", "NP-SBJ-1"),
		"empty category": strings.Replace(oneTree, "(VV 来)", "(VV 来) (NP (-NONE- *T*-1))", 1),
		"gzip":           gzipped(oneTree),
		"UTF-16":         encode(t, oneTree, "utf-16le"),
	} {
		g, _ := read(t, "a.txt", content, Options{})
		same(t, name, []any{g.docs[0].Format, g.texts(), g.docs[0].tokens}, []any{"treebank", "他来，我走\n", "[他/PN 来/VV ，/PU 我/PN 走/VV]"})
	}
}

func TestTextWithBracketsIsNoTreebank(t *testing.T) {
	for _, content := range []string{
		"(一) 总则\n(二) 分则 (见附件 (A 部分))\n",
		"(1) 他来了，我走了。\n(2) 天黑了 (a (b c))。\n",
		"(新华社 北京电) (记者 王明)\n",
		"(Xinhua 新华社)\n(AP 美联社)\n",
		"(^_^) (T_T)\n((>_<))\n",
		"(define (f x)\n  (let ((y 1))\n    (top (pop x))))\n",
		"句法树写成括号：\n" + oneTree + "\n其中每个词都有词性。\n",
		"句法树 " + oneTree + " 有两个小句。\n",
		oneTree + " 是一棵树，它有两个小句。\n",
		strings.Repeat("这是一段很长的正文。\n", 5) + oneTree + "\n",
		"# 句法\n\n```\n" + oneTree + "\n```\n",
		"<html>\n<pre>\n" + oneTree + "\n</pre>\n</html>\n",
		"<doc>\n<p>" + strings.Repeat("这是一段很长的正文。", 9) + "</p>\n" + oneTree + "\n</doc>\n",
		`{"text":"他来，我走","tree":"` + oneTree + `"}` + "\n",
	} {
		g, _ := read(t, "a.txt", content, Options{Field: map[bool]string{true: "text"}[content[0] == '{']})
		if g.docs[0].Format == "treebank" {
			t.Errorf("%q was taken for a treebank", content)
		}
	}
}

func TestAMalformedTreeNamesItsLine(t *testing.T) {
	good := "(TOP " + oneTree + ")\n"
	for content, want := range map[string]string{
		good + "(TOP (NP (NN 山))\n" + good:     "a.txt:2: the tree that starts here is still open",
		"(TOP (NP (NN 山))\n":                   "a.txt:1: the tree that starts here is still open",
		"<S>\n( (IP (NN 山))\n</S>\n":           "a.txt:2: the tree that starts here is still open",
		good + "(NP (NN 山)))\n":                "a.txt:2: one ) too many",
		good + "TOP (NP (NN 山)))\n":            "a.txt:2: expected a tree",
		good + "(NP (NN 山) 水)":                 "a.txt:2: \"水)\" stands outside",
		good + "(NP (NN 水) (山))":               "a.txt:2: (山) needs both a tag and a word",
		strings.Repeat(good, 900) + "不是树\n":    "a.txt:901: expected a tree",
		strings.Repeat(good, 12) + "不是树\n":     "a.txt:13: expected a tree",
		"-1.5\t" + good + "-Infinity\t" + good: "a.txt:1: the tree has a score",
		good + strings.Repeat("(", 100_000):    "a.txt:2: brackets are nested more than",
	} {
		wantError(t, "a.txt", content, Options{}, want)
	}
	wantError(t, "a.mrg", "他来了。\n", Options{}, "a.mrg:1: found text but no bracketed tree")
}

func TestTreesKeepTheirLines(t *testing.T) {
	g, _ := read(t, "a.txt", "# 注\n\n(NP (NN 山)\n (NN 水))\n(())\n(NP (NR New) (NR York)) (NP (NN 云))\n", Options{})
	d := g.docs[0]
	same(t, "text", d.text, "山水\n\nNew York\n云\n")
	same(t, "places", [][2]int{d.placeOf("水"), d.placeOf("York"), d.placeOf("云")}, [][2]int{{3, 2}, {6, 5}, {6, 10}})
}

// A commaGatherer notes each comma with the character that it points at.
type commaGatherer struct {
	gatherer
	commas []string
}

func (g *commaGatherer) WantsCommas() {}

func (g *commaGatherer) Text(p Passage) error {
	for _, c := range p.Commas {
		g.commas = append(g.commas, fmt.Sprintf("%.1s %d %d %v %v", p.Text[c.Offset:], c.Token, c.Column, comma.Class(c.Class), c.Features))
	}
	return g.gatherer.Text(p)
}

func TestCommasAreThoseOfEachTreeInTurn(t *testing.T) {
	content, err := os.ReadFile(realdata.Path(t, "trees/dev.mrg"))
	if err != nil {
		t.Fatal(err)
	}
	trees, err := tree.ReadAll(strings.NewReader(string(content)), "dev")
	if err != nil {
		t.Fatal(err)
	}
	var want []string
	for _, root := range trees {
		if a := comma.Analyze(root, comma.AllFeatures); !strings.Contains(comma.Text(a.Words), "我") {
			for _, c := range a.Commas {
				want = append(want, fmt.Sprintf("%s %d %d %v %v", a.Words[c.Token], c.Token, c.Column, c.Class, c.Features))
			}
		}
	}
	lower(t, &passageSize, 1000)
	g := &commaGatherer{gatherer: gatherer{suffixes: map[string]bool{}}}
	if _, err := Read(t.Context(), strings.NewReader(string(content)), "dev", Options{DropLines: []string{"我"}}, g); err != nil {
		t.Fatal(err)
	}
	same(t, "commas", g.commas, want)
}
