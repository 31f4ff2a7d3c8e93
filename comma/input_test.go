package comma

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulikunitz/xz"

	"judou/comma/tree"
)

func TestHoldsTrees(t *testing.T) {
	for text, want := range map[string]bool{
		"( (IP (NN 山)))": true, "\n<S ID=1>\n(ROOT\n (NN 山))": true, "-Infinity\t-2.5e1\t(())\n": true, "(NN 山)": true, "\uFEFF(TOP(NN 山))\r\n": true,
		"": false, "(1)天黑了，走吧。": false, "(A) 天黑了": false, "# 题\n(图 1)": false, "2020 (CCTV 报道)天黑了": false, `{"text":"(IP (NN 山))"}`: false,
	} {
		in := Input{Paths: []string{"-"}, Stdin: strings.NewReader(text)}
		got, err := in.HoldsTrees()
		if rest, _ := io.ReadAll(in.Stdin); got != want || err != nil || string(rest) != text {
			t.Errorf("%q: got %v and %v, and %q is left", text, got, err, rest)
		}
	}
}

func TestVotes(t *testing.T) {
	trees, err := tree.ReadAll(strings.NewReader(`
(TOP (IP (NP (CP (IP (VP (VV 来))) (DEC 的)) (NN 人)) (PU ，) (VP (VP (VV 坐)) (PU ，) (VP (VV 等)))))
(TOP (IP (IP (VP (VV 来) (DEC 的) (NN 人))) (PU ，) (IP (VP (VP (VV 坐)) (PU ，) (VP (VV 等))))))`), "")
	if err != nil {
		t.Fatal(err)
	}
	got := Votes(tree.KBest{{Tree: trees[0]}, {Tree: trees[1]}})
	if len(got) != 2 || got[0] != (Vote{3, Distribution{SB: 0.5, Other: 0.5}}) || got[1] != (Vote{5, Distribution{CoordVP: 1}}) {
		t.Errorf("got %v", got)
	}
}

func TestInputReadsCompressedTreesBesideATreebank(t *testing.T) {
	const parsed = "(IP (NP (PN 他)) (VP (VV 来)))\n"
	var packed bytes.Buffer
	w, _ := xz.NewWriter(&packed)
	if _, err := io.WriteString(w, parsed); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for name, content := range map[string]string{"a.mrg.xz": packed.String(), "chtb_0001.fid": parsed, "chtb_0001.raw": "他来", "README": "说明"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]int{filepath.Join(dir, "a.mrg.xz"): 1, dir: 2} {
		if trees, err := Collect(Input{Paths: []string{path}}.KBest()); err != nil || len(trees) != want {
			t.Errorf("%s: got %d trees and %v, want %d", path, len(trees), err, want)
		}
	}
}
