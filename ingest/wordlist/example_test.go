package wordlist_test

import (
	"context"
	"log"
	"os"
	"slices"
	"strings"

	"judou/ingest/wordlist"
)

// This turns a spreadsheet's word list into a dictionary for jieba.
func Example() {
	var entries []wordlist.Entry
	file := strings.NewReader("词语,词性,词频\n年画,n,4\n剪纸,n,9\n")
	_, err := wordlist.Read(context.Background(), file, "words.csv", wordlist.Options{}, func(e wordlist.Entry) {
		entries = append(entries, e)
	})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := wordlist.Write(os.Stdout, "jieba", "words", slices.Values(entries)); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 年画 4 n
	// 剪纸 9 n
}
