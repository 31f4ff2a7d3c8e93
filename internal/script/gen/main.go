// Command gen writes variants.tsv from OpenCC's tables and Unicode's Unihan
// database. OpenCC knows the everyday variants that Unihan lacks, such as 遊 and
// 佈, and Unihan knows more rare characters. It needs Debian's opencc and unicode-data.
package main

import (
	"bytes"
	"compress/bzip2"
	"flag"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

var (
	unihanPath = flag.String("unihan", "/usr/share/unicode/Unihan_Variants.txt.bz2", "Unihan's table of variants")
	openCCDir  = flag.String("opencc", "/usr/share/opencc", "folder of OpenCC's dictionaries")
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func openCC(name string) map[rune][]rune {
	dir := must(os.MkdirTemp("", "opencc"))
	defer os.RemoveAll(dir)
	text := filepath.Join(dir, name)
	must(exec.Command("opencc_dict", "-i", filepath.Join(*openCCDir, name+".ocd2"), "-f", "ocd2", "-o", text, "-t", "text").Output())
	table := map[rune][]rune{}
	for line := range strings.Lines(string(must(os.ReadFile(text)))) {
		characters := []rune(strings.Join(strings.Fields(line), ""))
		table[characters[0]] = characters[1:]
	}
	return table
}

func unihan() map[rune][]rune {
	character := func(codePoint string) rune { return rune(must(strconv.ParseInt(codePoint[len("U+"):], 16, 32))) }
	table := map[rune][]rune{}
	for line := range strings.Lines(string(must(io.ReadAll(bzip2.NewReader(bytes.NewReader(must(os.ReadFile(*unihanPath)))))))) {
		if fields := strings.Fields(line); len(fields) >= 3 && fields[0] != "#" && fields[1] == "kSimplifiedVariant" {
			for _, field := range fields[2:] {
				table[character(fields[0])] = append(table[character(fields[0])], character(field))
			}
		}
	}
	return table
}

func main() {
	flag.Parse()
	table := openCC("TSCharacters")
	for traditional, forms := range unihan() {
		known := table[traditional] != nil
		for _, form := range forms {
			if !slices.Contains(table[traditional], form) && (form != traditional || !known) {
				table[traditional] = append(table[traditional], form)
			}
		}
	}
	isSimplified := map[rune]bool{}
	for _, forms := range table {
		for _, form := range forms {
			isSimplified[form] = true
		}
	}
	// The forms of Hong Kong and Taiwan lead to OpenCC's own traditional ones.
	for _, name := range []string{"HKVariantsRev", "TWVariantsRev"} {
		for regional, standard := range openCC(name) {
			if forms := table[standard[0]]; table[regional] == nil && !isSimplified[regional] && forms != nil {
				table[regional] = forms
			}
		}
	}

	out := bytes.NewBufferString("# A character and its simplified forms, from OpenCC 1.1.6 and Unihan 15.0. See NOTICE.\n")
	for _, r := range slices.Sorted(maps.Keys(table)) {
		fmt.Fprintf(out, "%c\t%s\n", r, string(table[r]))
	}
	if err := os.WriteFile("variants.tsv", out.Bytes(), 0o644); err != nil {
		log.Fatal(err)
	}
}
