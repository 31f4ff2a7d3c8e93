package main

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"judou/comma"
	"judou/comma/fast"
	"judou/comma/internal/lexicon"
	"judou/comma/labels"
	"judou/comma/sentence"
	"judou/internal/script"
	"judou/internal/source"
)

// A folder reads the data folder. After a failure it returns nothing, and err says why.
type folder struct {
	path string
	err  error
}

// lines returns the lines of a file, or of all the members of an archive, without their ends.
func (f *folder) lines(ctx context.Context, name string) (lines []string) {
	reader := source.Reader{Encoding: "utf-8", Text: func(t *source.Text) error {
		text, err := io.ReadAll(t)
		for line := range strings.Lines(string(text)) {
			lines = append(lines, strings.TrimSuffix(line, "\n"))
		}
		return err
	}}
	if f.err == nil {
		f.err = reader.ReadPaths(ctx, []string{filepath.Join(f.path, name)}, nil)
	}
	return lines
}

// modern returns paragraphs in simplified characters. None shares a sentence with the news that is kept for testing.
func (f *folder) modern(ctx context.Context) (paragraphs []string) {
	news, heldOut := f.lines(ctx, labels.News), map[string]bool{}
	split := len(news) * 89 / 100 // short of the last tenth, so that no article lies on both sides
	for s := range sentence.All(strings.Join(news[split:], "\n")) {
		heldOut[lexicon.Key(s.Text)] = true
	}
	all := slices.Concat(news[:split], f.lines(ctx, "modern/gov-reports.txt.xz"), f.lines(ctx, "modern/wiki-cmrc.txt.xz"), f.lines(ctx, "modern/wiki-drcd-traditional.txt.xz"))
	for _, line := range all {
		if !slices.ContainsFunc(sentence.Split(line), func(s sentence.Sentence) bool { return heldOut[lexicon.Key(s.Text)] }) {
			paragraphs = append(paragraphs, script.Simplify(line))
		}
	}
	return paragraphs
}

// labelled returns the model-labelled sentences.
func (f *folder) labelled(ctx context.Context, set labels.Set) (examples []fast.Example) {
	sentences, err := labels.Read(ctx, f.path, set)
	f.err = errors.Join(f.err, err)
	for _, s := range sentences {
		e := fast.Example{Text: script.Simplify(s.Text)}
		for _, c := range s.Commas {
			var classes comma.Distribution
			classes[c.Class] = 1
			e.Commas = append(e.Commas, fast.Comma{Offset: c.Offset, Classes: classes, Clause: fast.Unknown})
		}
		examples = append(examples, e)
	}
	return examples
}

// discourse returns the sentences of GCDT's open documents, where a comma ends a
// clause if a discourse unit starts after it.
func (f *folder) discourse(ctx context.Context) (examples []fast.Example) {
	var e fast.Example
	open := false
	for _, line := range f.lines(ctx, "gcdt/zho.rst.gcdt_train.conllu") {
		if name, ok := strings.CutPrefix(line, "# newdoc id = gcdt_"); ok {
			genre, _, _ := strings.Cut(name, "_")
			open = genre == "news" || genre == "interview" || genre == "bio"
		}
		switch fields := strings.Split(line, "\t"); {
		case open && len(fields) == 10:
			if before, ok := strings.CutSuffix(e.Text, "，"); ok {
				e.Commas = append(e.Commas, fast.Comma{Offset: len(before), Clause: float64(strings.Count(fields[9], "Seg=B-seg"))})
			}
			e.Text += script.Simplify(fields[1])
		case line == "":
			examples, e = append(examples, e), fast.Example{}
		}
	}
	return examples
}

// vectors returns a function that gives a word's fastText vector, at one length for all, or nil.
func (f *folder) vectors(ctx context.Context) func(word string) []float32 {
	const width, length = 300, 3
	file, err := os.ReadFile(filepath.Join(f.path, "vectors/rows.f32"))
	values := make([]float32, len(file)/4)
	if err == nil {
		_, err = binary.Decode(file, binary.LittleEndian, values)
	}
	f.err = errors.Join(f.err, err)
	rows := slices.Collect(slices.Chunk(values, width))
	for _, row := range rows {
		squares := 1e-9
		for _, v := range row {
			squares += float64(v * v)
		}
		for i := range row {
			row[i] *= float32(length / math.Sqrt(squares))
		}
	}
	byWord := map[string][]float32{}
	for _, line := range f.lines(ctx, "vectors/words.tsv.xz") {
		word, number, _ := strings.Cut(line, "\t")
		if row, err := strconv.Atoi(number); err == nil && row >= 0 && row < len(rows) {
			byWord[word] = rows[row]
		}
	}
	return func(word string) []float32 { return byWord[word] }
}
