package main

import (
	"fmt"
	"os"
	"strings"

	"judou/comma"
	"judou/comma/parser"
	"judou/comma/tree"
)

func init() { suites["parser"], suites["parser-fast"] = parsing, fastCommas }

// tool runs a command that needs no store.
func (b *bench) tool(args ...string) result { return run(b.binary(), args...) }

func parsing(b *bench) {
	b.parserAccuracy()
	b.startUp()
}

func (b *bench) parserAccuracy() {
	gold := must(tree.ReadAll(strings.NewReader(string(must(os.ReadFile(b.trees("test.mrg"))))), "test.mrg"))
	var lines strings.Builder
	for _, t := range gold {
		words, _ := t.Tagged()
		lines.WriteString(strings.Join(words, " ") + "\n")
	}
	input, output := b.path("words.txt"), b.path("words.mrg")
	defer remove(input, output)
	writeFile(input, []byte(lines.String()))
	took := median(3, func(int) result { return b.tool("parse", "--tokenized", input, "-o", output) }).took
	rate := float64(len(gold)) / took.Seconds()
	b.row("`parse --tokenized`, whole process", fmt.Sprintf("%.0f sentences a second", rate), "", "", "250", rate >= 250)

	brackets := func(path string) float64 {
		lists := must(comma.Collect(comma.Input{Paths: []string{path}}.KBest()))
		agree("the number of sentences", len(gold), len(lists))
		var score parser.Score
		for i, list := range lists {
			score.Add(gold[i], list.Parses.First())
		}
		return 100 * score.Brackets.F1()
	}
	b.tool("parse", "--tokenized", "--kbest", "1", input, "-o", output)
	ours, theirs := brackets(output), brackets(b.trees("test.berkeley50.txt.gz"))
	b.row("Its bracket F1", fmt.Sprintf("%.1f", ours), fmt.Sprintf("Berkeley, %.1f", theirs), fmt.Sprintf("%+.1f points", ours-theirs), "+3", ours >= theirs+3)
}

// startUp shows what the models cost a command that uses none, and what it costs to load them.
func (b *bench) startUp() {
	input := b.path("line.txt")
	defer remove(input)
	writeFile(input, []byte("他到了北京，天已经黑了，街上没有人。\n"))
	const noStore = ""
	help := b.warm(51, noStore, "help").took
	b.within("`sentences`, one line", b.warm(51, noStore, "sentences", input).took, "`help`", help, 1.5)
	for _, method := range []string{"fast", "parse"} {
		b.within("`comma classify --method "+method+"`, one line", b.warm(11, noStore, "comma", "classify", "--method", method, input).took, "`help`", help, 0)
	}
	// A build whose model files are empty starts as the program would without them.
	var replaced []string
	writeFile(b.path("empty"), nil)
	dir := strings.TrimSpace(run("go", "list", "-f", "{{.Dir}}", "judou/comma/models").output)
	for _, name := range []string{"fast", "parser", "trees"} {
		replaced = append(replaced, fmt.Sprintf("%q:%q", dir+string(os.PathSeparator)+name+".model", b.path("empty")))
	}
	overlay, bare := b.path("overlay.json"), b.path("judou-bare")
	defer remove(overlay, bare, b.path("empty"))
	writeFile(overlay, []byte(`{"Replace":{`+strings.Join(replaced, ",")+"}}"))
	run("go", "build", "-overlay", overlay, "-o", bare, "judou/cmd/judou")
	// Taking turns charges a busy moment to both.
	var without []result
	with := median(201, func(int) result {
		without = append(without, run(bare, "help"))
		return b.tool("help")
	})
	other := fmt.Sprintf("a build with no models (%d MB less)", (size(b.binary())-size(bare))/1e6)
	b.within("`help`", with.took, other, median(len(without), func(i int) result { return without[i] }).took, 1.2)
}

func fastCommas(b *bench) {
	const budget = 256 << 20
	output, db := b.path("commas.tsv"), b.path("annotated.db")
	defer remove(output, db)
	b.ingest(db, b.collections()...)
	annotated := b.judou(db, "comma", "annotate")
	b.within("`comma annotate`", annotated.took, luceneName, b.luceneBuild(), 2.5)
	all := execute(true, b.binary(), "comma", "classify", "--method", "fast", b.corpus(), "-o", output)
	b.within("`comma classify --method fast`", all.took, luceneName, b.luceneBuild(), 10)
	b.bytesWithin("Its heap", all.memory, "budget", budget, 1)
}
