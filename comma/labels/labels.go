// Package labels holds the classes of commas in news, encyclopedia articles,
// official texts and novels. They are model-labelled: a language model chose
// them by reading each sentence, and no person checked them.
//
// The package holds only places and classes. [Read] fetches the sentences from
// the data folder. It serves the making and scoring of judou's models, and is not promised.
package labels

import (
	"context"
	"embed"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"judou/comma"
	"judou/internal/source"
)

// A Set names a file of labels.
type Set string

// The two test sets are the same sentences, labelled twice. They come from the
// last tenth of the lines of [News], which no model may learn from.
const (
	Train Set = "train"
	Dev   Set = "dev" // an eighth of the same sources, for choosing settings
	TestA Set = "test-a"
	TestB Set = "test-b"
)

// News is the file of news articles in the data folder.
const News = "modern/voa.txt.xz"

//go:embed *.tsv
var files embed.FS

// A Sentence is a labelled stretch of one line.
type Sentence struct {
	File                 string // under the data folder, and then "!" and the member if it is an archive
	Line, Column, Length int    // in characters; the first two count from 1
	Text                 string
	Commas               []Comma
}

// A Comma is a labelled ，.
type Comma struct {
	Offset int // in the bytes of the sentence
	Class  comma.Class
}

// Read returns the sentences of a set, with their text from the data folder.
func Read(ctx context.Context, data string, set Set) ([]Sentence, error) {
	table, err := files.ReadFile(string(set) + ".tsv")
	if err != nil {
		return nil, err
	}
	sentences, err := parse(string(table))
	if err != nil {
		return nil, fmt.Errorf("%s.tsv:%w", set, err)
	}
	return sentences, fetch(ctx, data, sentences)
}

func parse(table string) (sentences []Sentence, err error) {
	for i, row := range strings.Split(table, "\n") {
		if row == "" || row[0] == '#' {
			continue
		}
		file, rest, _ := strings.Cut(row, "\t")
		s := Sentence{File: file}
		if _, err := fmt.Sscan(rest, &s.Line, &s.Column, &s.Length); err != nil || min(s.Line, s.Column, s.Length) < 1 {
			return nil, fmt.Errorf("%d: want a file, a line, a column and a length", i+1)
		}
		for _, name := range strings.Fields(rest)[3:] {
			class, err := comma.ParseClass(name)
			if err != nil {
				return nil, fmt.Errorf("%d: %w", i+1, err)
			}
			s.Commas = append(s.Commas, Comma{Class: class})
		}
		sentences = append(sentences, s)
	}
	return sentences, nil
}

// fetch reads each file or archive once.
func fetch(ctx context.Context, data string, sentences []Sentence) error {
	byFile, outer := map[string][]*Sentence{}, map[string]bool{}
	for i, s := range sentences {
		name, _, _ := strings.Cut(s.File, "!")
		byFile[s.File], outer[name] = append(byFile[s.File], &sentences[i]), true
	}
	for _, name := range slices.Sorted(maps.Keys(outer)) {
		reader := source.Reader{Encoding: "utf-8", Text: func(t *source.Text) error {
			wanted := byFile[name+t.Member]
			if len(wanted) == 0 {
				return nil
			}
			text, err := io.ReadAll(t)
			lines := strings.Split(string(text), "\n")
			for _, s := range wanted {
				s.setText(lines)
			}
			return err
		}}
		if err := reader.ReadPaths(ctx, []string{filepath.Join(data, name)}, nil); err != nil {
			return err
		}
	}
	for _, s := range sentences {
		if s.Text == "" {
			return fmt.Errorf("%s:%d: no sentence with %d commas starts at column %d; this is not the text that was labelled", s.File, s.Line, len(s.Commas), s.Column)
		}
	}
	return nil
}

// setText leaves the text empty unless it has a comma for each label.
func (s *Sentence) setText(lines []string) {
	if s.Line > len(lines) {
		return
	}
	line := []rune(lines[s.Line-1])
	if s.Column-1+s.Length > len(line) {
		return
	}
	text := string(line[s.Column-1:][:s.Length])
	if strings.Count(text, "，") != len(s.Commas) {
		return
	}
	s.Text = text
	commas := s.Commas
	for at, r := range text {
		if r == '，' {
			commas[0].Offset, commas = at, commas[1:]
		}
	}
}
