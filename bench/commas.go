package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

func init() { suites["commas"] = commas }

func commas(b *bench) {
	b.commaTraining()
	b.commaIndex()
}

func (b *bench) trees(name string) string { return filepath.Join(b.data, "trees", name) }

// commaTraining trains MALLET and judou on the same features. judou's time
// includes reading the trees and extracting the features; MALLET's does not.
func (b *bench) commaTraining() {
	mallet, noStore := b.conda("mallet", "mallet", "--no-deps"), b.path("none.db")
	features, vectors, theirs, ours := b.path("train.txt"), b.path("train.vectors"), b.path("mallet.model"), b.path("comma.model")
	defer remove(features, vectors, theirs, ours)
	b.judou(noStore, "comma", "features", b.trees("train.mrg"), "--format", "mallet", "-o", features)
	imported := median(3, func(int) result {
		return run(mallet, "import-file", "--input", features, "--output", vectors, "--token-regex", `\S+`, "--preserve-case", "--encoding", "UTF-8")
	})
	// Without a testing file, MALLET 2.0.8 trains and then fails in its report. One instance costs it nothing.
	first, _, _ := strings.Cut(string(must(os.ReadFile(features))), "\n")
	one := b.path("one.vectors")
	defer remove(one)
	writeFile(features, []byte(first+"\n"))
	run(mallet, "import-file", "--input", features, "--output", one, "--use-pipe-from", vectors, "--encoding", "UTF-8")
	trained := median(3, func(int) result {
		return run(mallet, "train-classifier", "--training-file", vectors, "--testing-file", one, "--trainer", "MaxEnt", "--output-classifier", theirs)
	})
	took := b.warm(5, noStore, "comma", "train", b.trees("train.mrg"), "--tree-only", "-o", ours).took
	b.faster("`comma train --tree-only`", took, "MALLET `train-classifier`", trained.took, 5)
	b.faster("The same", took, "MALLET with `import-file`", imported.took+trained.took, 0)

	accuracies := column(b.judou(noStore, "comma", "eval", "--gold", b.trees("test.mrg"), "--model", ours).output, "accuracy")
	ourScore := 100 * must(strconv.ParseFloat(accuracies[len(accuracies)-1], 64))
	theirScore := 100 * b.malletAccuracy(mallet, theirs, b.judou(noStore, "comma", "features", b.trees("test.mrg"), "--format", "mallet").output)
	b.row("Its accuracy on `test.mrg`", fmt.Sprintf("%.2f%%", ourScore), fmt.Sprintf("MALLET, %.2f%%", theirScore),
		fmt.Sprintf("%+.2f points", ourScore-theirScore), "within 0.5", math.Abs(ourScore-theirScore) <= 0.5)
}

// malletAccuracy has MALLET classify exported instances, without their classes.
func (b *bench) malletAccuracy(mallet, model, instances string) float64 {
	var gold []string
	var unlabelled strings.Builder
	for line := range strings.Lines(instances) {
		fields := strings.SplitN(line, " ", 3) // number, class, features
		gold = append(gold, fields[1])
		unlabelled.WriteString(fields[0] + " " + fields[2])
	}
	input := b.path("test.txt")
	defer remove(input)
	writeFile(input, []byte(unlabelled.String()))
	classified := run(mallet, "classify-file", "--input", input, "--classifier", model, "--output", "-", "--encoding", "UTF-8").output
	agree("the number of test commas", len(gold), strings.Count(classified, "\n"))
	right := 0
	for line := range strings.Lines(classified) {
		fields := strings.Fields(line) // number, then each class and its probability
		best, highest := "", -1.0
		for pair := range slices.Chunk(fields[1:], 2) {
			if p := must(strconv.ParseFloat(pair[1], 64)); p > highest {
				best, highest = pair[0], p
			}
		}
		if best == gold[must(strconv.Atoi(fields[0]))] {
			right++
		}
	}
	return float64(right) / float64(len(gold))
}

// commaIndex counts stored commas in the treebank repeated to 100,000 trees.
func (b *bench) commaIndex() {
	treebank := b.prepared("100000.mrg", func(path string) {
		trees := slices.Collect(strings.Lines(string(must(os.ReadFile(b.trees("train.mrg"))))))
		writeFile(path, []byte(strings.Join(slices.Repeat(trees, 100_000/len(trees)+1)[:100_000], "")))
	})
	db, fromFile, fromStore := b.path("trees.db"), b.path("from-file.txt"), b.path("from-store.txt")
	defer remove(db, fromFile, fromStore)
	extract := func(output string, source ...string) result {
		return median(3, func(int) result {
			remove(output)
			return b.judou(db, append([]string{"comma", "features", "--format", "mallet", "-o", output}, source...)...)
		})
	}
	ingested := b.ingest(db, treebank)
	again, stored := extract(fromFile, treebank), extract(fromStore)
	instances := string(must(os.ReadFile(fromFile)))
	agree("the features of the store and of the file", string(must(os.ReadFile(fromStore))) == instances, true)

	const class, first, second = "SB", "next_tag=AD", "left=IP"
	counted, want := b.warm(41, db, "comma", "find", "--count", "--class", class, "--feature", first, "--feature", second), 0
	for line := range strings.Lines(instances) {
		if fields := strings.Fields(line); fields[1] == class && slices.Contains(fields, first) && slices.Contains(fields, second) {
			want++
		}
	}
	agree("the count of commas", column(counted.output, "count")[0], strconv.Itoa(want))
	const extracting = "extracting the features again"
	b.within("`comma find --count`, a class and two features, 100,000 trees", counted.took, "`stats`", b.warm(41, db, "stats").took, 3)
	b.faster("The same", counted.took, extracting, again.took, 0)
	b.faster("`comma features` from the store", stored.took, extracting, again.took, 0)
	b.within(fmt.Sprintf("`ingest` of those trees: %d MB of heap, a store of %d MB", ingested.memory/1e6, size(db)/1e6), ingested.took, extracting, again.took, 0)
}
