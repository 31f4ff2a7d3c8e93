package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

func init() { suites["sentences"] = sentences }

// Each peer prints the sentences of a file's lines, one to a line.
const (
	pysbdProgram = `import sys, pysbd
sys.stdout.reconfigure(encoding="utf-8")
splitter = pysbd.Segmenter(language="zh", clean=False)
for line in open(sys.argv[1], encoding="utf-8"):
    print("\n".join(splitter.segment(line.strip())))`
	icuProgram = `const splitter = new Intl.Segmenter("zh", {granularity: "sentence"});
for (const line of require("fs").readFileSync(process.argv[1], "utf8").split("\n"))
    console.log([...splitter.segment(line)].map(s => s.segment).join("\n"));`
)

// sentences joins a treebank's sentences five to a line, and scores the ends found inside the lines.
func sentences(b *bench) {
	python, node, input := b.path("peers", "pysbd", "bin", "python"), b.conda("node", "nodejs"), b.path("paragraphs.txt")
	defer remove(input)
	if _, err := os.Stat(python); err != nil {
		run("micromamba", "create", "-y", "-q", "-p", b.path("peers", "pysbd"), "-c", "conda-forge", "pysbd")
	}
	for _, name := range []string{"ud/zh_gsdsimp-ud-test", "ud/zh_gsd-ud-dev", "gcdt/zho.rst.gcdt_dev", "gcdt/zho.rst.gcdt_train"} {
		var gold []string
		for line := range strings.Lines(string(must(os.ReadFile(filepath.Join(b.data, name+".conllu"))))) {
			if text, ok := strings.CutPrefix(line, "# text = "); ok {
				gold = append(gold, strings.NewReplacer("-LSB-", "[", "-RSB-", "]").Replace(strings.TrimSpace(text)))
			}
		}
		var paragraphs string
		for five := range slices.Chunk(gold, 5) {
			paragraphs += strings.Join(five, "") + "\n"
		}
		writeFile(input, []byte(paragraphs))
		f1 := func(r result) float64 { return boundaryF1(paragraphs, strings.Join(gold, "\n"), r.output) }
		ours := median(3, func(int) result { return b.tool("sentences", input) })
		for i, theirs := range []result{run(python, "-W", "ignore", "-c", pysbdProgram, input), run(node, "-e", icuProgram, input)} {
			peer := []string{"pysbd", "ICU"}[i]
			b.row("Boundary F1 on "+filepath.Base(name), fmt.Sprintf("%.1f", f1(ours)), fmt.Sprintf("%s, %.1f", peer, f1(theirs)),
				fmt.Sprintf("%+.1f points", f1(ours)-f1(theirs)), "", true)
			b.faster("Its time, whole process", ours.took, peer, theirs.took, 0)
		}
	}
}

func boundaryF1(paragraphs, gold, found string) float64 {
	given, wanted, right, total := lineEnds(paragraphs, paragraphs), lineEnds(paragraphs, gold), 0, 0
	for end := range lineEnds(paragraphs, found) {
		if !given[end] {
			total++
			if wanted[end] {
				right++
			}
		}
	}
	return 200 * float64(right) / float64(total+len(wanted)-len(given))
}

// lineEnds finds where each line ends in the text, with white space left out.
// It searches, so that a splitter that drops some text loses only those ends.
func lineEnds(text, lines string) map[int]bool {
	unspaced := func(s string) string { return strings.Join(strings.FieldsFunc(s, unicode.IsSpace), "") }
	text = unspaced(text)
	ends, end := map[int]bool{}, 0
	for line := range strings.Lines(lines) {
		line = unspaced(line)
		if at := strings.Index(text[end:], line); at >= 0 && line != "" {
			end += at + len(line)
			ends[end] = true
		}
	}
	return ends
}
