// Command gen fits the network that rates words, and writes network.bin.
//
// It learns from open sources only: the repeats of raw laws and novels at several
// sizes, labelled by jieba's dictionary, and those of the MCTB training trees,
// labelled by that dictionary and by their own words.
package main

import (
	"bytes"
	"context"
	"flag"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"judou/comma/tree"
	"judou/ingest"
	"judou/ingest/wordlist"
	"judou/query/iws"
	"judou/query/scope"
	"judou/query/words/internal/rating"
	"judou/store"
)

// A sample is every nth document of a collection, from a first one.
type sample struct {
	collection string
	first, nth int
}

var samples = []sample{
	{"laws", 0, 1}, {"laws", 1, 8}, {"laws", 2, 8}, {"laws", 3, 12}, {"laws", 4, 40},
	{"novels", 0, 4}, {"novels", 1, 30}, {"novels", 2, 50}, {"novels", 3, 150},
	{"mctb", 0, 1},
}

// perSample bounds the examples of one sample, so that the large ones do not outweigh the rest.
const perSample = 60_000

func main() {
	data := flag.String("data", "", "folder that holds lexicons/jieba.dict.txt, trees/train.mrg and bench/{laws,novels}.tar.xz")
	out := flag.String("o", "internal/rating/network.bin", "the file to write")
	flag.Parse()
	if err := run(context.Background(), *data, *out); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, data, out string) error {
	folder, err := os.MkdirTemp("", "judou-gen-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	db := &store.Store{Path: filepath.Join(folder, "open.db")}
	if err := ingestSources(ctx, db, data); err != nil {
		return err
	}
	var examples []example
	err = db.View(ctx, func(snapshot *store.Snapshot) error {
		labels, err := readLabels(ctx, snapshot, data)
		for i := 0; i < len(samples) && err == nil; i++ {
			examples, err = samples[i].appendExamples(ctx, examples, snapshot, labels)
		}
		return err
	})
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if _, err := rating.File.Write(&file, fit(examples)); err != nil {
		return err
	}
	return os.WriteFile(out, file.Bytes(), 0o644)
}

func ingestSources(ctx context.Context, db *store.Store, data string) error {
	trees, err := os.Open(filepath.Join(data, "trees", "train.mrg"))
	if err != nil {
		return err
	}
	defer trees.Close()
	roots, err := tree.ReadAll(trees, trees.Name())
	if err != nil {
		return err
	}
	var segmented strings.Builder
	for _, root := range roots {
		words, _ := root.Tagged()
		segmented.WriteString(strings.Join(words, " ") + "\n")
	}
	for _, req := range []ingest.Request{
		{Collection: "mctb", Paths: []string{"-"}, Stdin: strings.NewReader(segmented.String())},
		{Collection: "laws", Paths: []string{filepath.Join(data, "bench", "laws.tar.xz")}},
		{Collection: "novels", Paths: []string{filepath.Join(data, "bench", "novels.tar.xz")}},
	} {
		if _, err := ingest.Files(ctx, db, req); err != nil {
			return err
		}
	}
	return nil
}

func (s sample) appendExamples(ctx context.Context, examples []example, snapshot *store.Snapshot, labels labels) ([]example, error) {
	all, err := snapshot.Match([]string{s.collection})
	if err != nil {
		return nil, err
	}
	var documents []*store.Document
	for i := s.first; i < len(all); i += s.nth {
		documents = append(documents, all[i])
	}
	evidence, err := iws.EvidenceOf(snapshot, iws.Builtin)
	if err != nil {
		return nil, err
	}
	_, table, err := rating.Count(ctx, scope.Of(snapshot, documents), evidence, 0, 2<<30)
	if err != nil {
		return nil, err
	}
	type candidate struct {
		word   string
		repeat int
	}
	var candidates []candidate
	for i := range table.Repeats {
		r := &table.Repeats[i]
		// The dictionary knows too few words with Latin letters to judge them.
		if !rating.IsFragment(r) && !slices.ContainsFunc(r.Key[:r.Length], func(code uint16) bool { return table.Symbol(code).Latin }) {
			candidates = append(candidates, candidate{table.Word(r), i})
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return strings.Compare(a.word, b.word) })
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(candidates), func(i, j int) { candidates[i], candidates[j] = candidates[j], candidates[i] })
	log.Printf("%v: %d symbols, %d candidates", s, table.Size, len(candidates))
	weight := float32(1)
	if s.collection == "mctb" {
		weight = 4 // it is the only varied modern text, and its labels are complete
	}
	for _, c := range candidates[:min(len(candidates), perSample)] {
		if label, known := labels.of(c.word); known {
			var signals rating.Signals
			signals.Measure(table, &table.Repeats[c.repeat])
			examples = append(examples, example{signals.Inputs, label, weight})
		}
	}
	return examples, nil
}

type labels struct {
	words map[string]float32
	names map[rune]int // how many personal names of three characters start with each
}

// readLabels gives 1 to a word. jieba's rarest entries are as often phrases, and get less.
func readLabels(ctx context.Context, snapshot *store.Snapshot, data string) (labels, error) {
	l := labels{map[string]float32{}, map[rune]int{}}
	_, err := wordlist.ReadFile(ctx, filepath.Join(data, "lexicons", "jieba.dict.txt"), wordlist.Options{}, func(e wordlist.Entry) {
		l.words[e.Word] = 1
		if e.Freq <= 3 {
			l.words[e.Word] = 0.4
		}
		if word := []rune(e.Word); len(word) == 3 && slices.Contains(e.Tags, "nr") {
			l.names[word[0]]++
		}
	})
	if err != nil {
		return l, err
	}
	treebank, err := ingest.DeriveFromStore(ctx, snapshot, []string{"mctb"})
	if err != nil {
		return l, err
	}
	for w := range treebank.Len() {
		l.words[treebank.Word(w)] = 1
	}
	return l, nil
}

// of returns a string's label. No dictionary has the people of every novel, so
// there is none for an unknown string that has the shape of a name.
func (l labels) of(s string) (label float32, known bool) {
	const surname = 30
	if word := []rune(s); len(word) == 3 && l.names[word[0]] >= surname && l.words[s] < 1 {
		return 1, l.words[s] > 0
	}
	return l.words[s], true
}
