//go:build unix

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"judou/cmd/judou/output"
	"judou/internal/storetest"
)

// A language runs scripts. With its variable set, its tests fail where they would skip.
type language struct {
	variable, program, probe string
	// load prints, as JSON, the column text of each file, which it reads with the default settings.
	load string
}

var languages = map[string]language{
	"python": {"JUDOU_PYTHON", "python3", "import pandas, openpyxl", `
import json, pandas as pd
tables = {"jsonl": pd.read_json("t.jsonl", lines=True), "tsv": pd.read_csv("t.tsv", sep="\t"), "csv": pd.read_csv("t.csv"), "xlsx": pd.read_excel("t.xlsx")}
print(json.dumps({name: table.fillna("").to_dict("list") for name, table in tables.items()}))`},
	"r": {"JUDOU_RSCRIPT", "Rscript", "library(jsonlite); library(readxl)", `
tables <- list(jsonl = jsonlite::stream_in(file("t.jsonl"), verbose = FALSE), tsv = read.delim("t.tsv"), csv = read.csv("t.csv"), xlsx = readxl::read_excel("t.xlsx"))
cat(jsonlite::toJSON(tables, dataframe = "columns", digits = NA))`},
}

func (l language) run(r *reader, script string) (string, error) {
	path := filepath.Join(r.dir, "script")
	storetest.Must(r, os.WriteFile(path, []byte(script), 0o666))
	cmd, notes := exec.CommandContext(r.Context(), cmp.Or(os.Getenv(l.variable), l.program), path), new(bytes.Buffer)
	cmd.Dir, cmd.Env, cmd.Stderr = r.dir, append(os.Environ(), "LC_ALL=C.UTF-8", "JUDOU_DB="), notes
	printed, err := cmd.Output()
	if err != nil {
		r.Log(notes)
	}
	return string(printed), err
}

func inEachLanguage(t *testing.T, test func(r *reader, name string, l language)) {
	if testing.Short() {
		t.Skip("it starts Python and R")
	}
	for name, l := range languages {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newReader(t)
			if _, err := l.run(r, l.probe); err != nil && os.Getenv(l.variable) == "" {
				t.Skipf("%s cannot run %q; $%s can name another", l.program, l.probe, l.variable)
			}
			test(r, name, l)
		})
	}
}

func TestTheRecipesForPythonAndRWork(t *testing.T) {
	page := manual(t)["docs/python-and-r.md"]
	inEachLanguage(t, func(r *reader, name string, l language) {
		recipe := regexp.MustCompile("(?s)```" + name + "\n(.*?)```\n\n```text\n(.*?)```").FindStringSubmatch(page)
		if got, err := l.run(r, recipe[1]); err != nil || got != recipe[2] {
			r.Errorf("the recipe prints\n%sbut the page has\n%s%v", got, recipe[2], err)
		}
	})
}

func TestPythonAndRLoadAnyTextWithTheirDefaults(t *testing.T) {
	random, parts := rand.New(rand.NewPCG(2, 1)), strings.Split("茶|𠮷| |\"|\"|'|,|;|#|=|\\|\t|\n|\r|\x1a|\u2028|<|&|_x0041_|\uFFFF", "|")
	var texts []string
	var numbers []int
	for i := range 2000 {
		text := ""
		for range 1 + random.IntN(5) {
			text += parts[random.IntN(len(parts))]
		}
		texts, numbers = append(texts, text), append(numbers, i)
	}
	// What each format changes, as the manual says; and what readxl and openpyxl do to a workbook's text.
	changed := map[string]*regexp.Regexp{
		"jsonl": regexp.MustCompile(`^$`),
		"tsv":   regexp.MustCompile(`[\\\pC\x{2028}]`),
		"csv":   regexp.MustCompile(`^\s*[=']|[\r\x1a\x{2028}]`),
		"xlsx":  regexp.MustCompile(`[\r\x1a\x{2028}]|^\s|\s$|_x|\x{FFFF}`),
	}
	inEachLanguage(t, func(r *reader, _ string, l language) {
		for format := range changed {
			var file bytes.Buffer
			table := output.NewTable(&file, output.Format(format), 0, "text", "n")
			for i, text := range texts {
				table.Text(text).Int(int64(i)).End()
			}
			storetest.Must(r, cmp.Or(table.Close(), os.WriteFile(filepath.Join(r.dir, "t."+format), file.Bytes(), 0o666)))
		}
		printed, err := l.run(r, l.load)
		var tables map[string]struct {
			Text []string
			N    []int
		}
		storetest.Must(r, cmp.Or(err, json.Unmarshal([]byte(printed), &tables)))
		for format, changes := range changed {
			got := tables[format]
			if !slices.Equal(got.N, numbers) || len(got.Text) != len(texts) {
				r.Errorf("%s has %d rows of %d, or other numbers", format, len(got.Text), len(texts))
				continue
			}
			for i, text := range texts {
				if got.Text[i] != text && !changes.MatchString(text) {
					r.Fatalf("%s turned %q into %q", format, text, got.Text[i])
				}
			}
		}
	})
}
