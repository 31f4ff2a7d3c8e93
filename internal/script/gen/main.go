// Command gen writes variants.tsv from Unicode's Unihan database.
package main

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"flag"
	"log"
	"os"
	"strconv"
	"strings"
)

func main() {
	path := flag.String("unihan", "/usr/share/unicode/Unihan_Variants.txt.bz2", "Unihan's table of variants")
	flag.Parse()
	data, err := os.ReadFile(*path)
	if err != nil {
		log.Fatal(err)
	}
	out := bytes.NewBufferString("# A character and its simplified forms, from kSimplifiedVariant in Unihan 15.0. See NOTICE.\n")
	lines := bufio.NewScanner(bzip2.NewReader(bytes.NewReader(data)))
	for lines.Scan() {
		fields := strings.Fields(lines.Text())
		if len(fields) < 3 || fields[0] == "#" || fields[1] != "kSimplifiedVariant" {
			continue
		}
		out.WriteString(character(fields[0]) + "\t")
		for _, field := range fields[2:] {
			out.WriteString(character(field))
		}
		out.WriteString("\n")
	}
	if err = lines.Err(); err == nil {
		err = os.WriteFile("variants.tsv", out.Bytes(), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func character(codePoint string) string {
	n, err := strconv.ParseInt(strings.TrimPrefix(codePoint, "U+"), 16, 32)
	if err != nil {
		log.Fatal(err)
	}
	return string(rune(n))
}
