package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

func init() { suites["scale"], suites["huge"] = scale, huge }

const splitBudget = 2 << 30

// tenfold returns a folder with ten copies of the corpus. All but the first map
// the Han characters through a permutation, so that no two share their words.
func (b *bench) tenfold() string {
	return b.prepared("tenfold", func(dir string) {
		const firstHan, hanCount = 0x4E00, 0x9FA6 - 0x4E00
		paths, _ := filesIn(b.corpus())
		for n := range 10 {
			permutation := rand.New(rand.NewPCG(uint64(n), 0)).Perm(hanCount)
			for _, path := range paths {
				text := must(os.ReadFile(path))
				for i, r := range string(text) {
					if n > 0 && r >= firstHan && r < firstHan+hanCount {
						utf8.EncodeRune(text[i:], firstHan+rune(permutation[r-firstHan]))
					}
				}
				writeFile(filepath.Join(dir, fmt.Sprint(n), must(filepath.Rel(b.corpus(), path))), text)
			}
		}
	})
}

// tinyDocuments returns a JSON Lines file of n short records.
func (b *bench) tinyDocuments(n int) string {
	return b.prepared(fmt.Sprint("tiny", n, ".jsonl"), func(path string) {
		text := []rune(strings.NewReplacer("\n", "", `"`, "", `\`, "", "\t", "").Replace(string(b.sample(n * 100))))
		var out bytes.Buffer
		for i := range n {
			fmt.Fprintf(&out, "{\"text\":%q}\n", strings.Map(printable, string(text[30*i:30*i+30])))
		}
		writeFile(path, out.Bytes())
	})
}

func printable(r rune) rune {
	if !strconv.IsPrint(r) {
		return -1
	}
	return r
}

// oneLine returns a file of n bytes with no line end.
func (b *bench) oneLine(n int) string {
	return b.prepared(fmt.Sprint("line", n, ".txt"), func(path string) {
		writeFile(path, bytes.ReplaceAll(b.sample(n), []byte("\n"), []byte(" ")))
	})
}

// sample returns the last n bytes of the corpus, or nearly.
func (b *bench) sample(n int) []byte {
	text := must(os.ReadFile(b.oneFile()))
	return bytes.ToValidUTF8(text[max(0, len(text)-n):], nil)
}

func scale(b *bench) {
	b.grow("ten times the corpus", b.corpus(), b.tenfold())
	b.within("Writing and syncing 6 GB, for comparison", b.writeTime(6000), "a tenth", b.writeTime(600), 0)
	b.grow("500,000 tiny documents", b.tinyDocuments(50_000), b.tinyDocuments(500_000))
	b.grow("one line of 100 MB", b.oneLine(10_000_000), b.oneLine(100_000_000))
}

// huge checks the answers on more than 2³² characters. It needs 10 GB of disk.
func huge(b *bench) {
	const files, linesEach, charsInLine = 44, 100_000, 1000
	dir, db := b.path("huge"), b.path("huge.db")
	defer remove(dir, db)
	remove(dir)
	text := bytes.Repeat([]byte(strings.Repeat("a", charsInLine-1)+",\n"), linesEach)
	writeFile(filepath.Join(dir, "0.txt"), text)
	for i := 1; i < files; i++ {
		check(os.Link(filepath.Join(dir, "0.txt"), filepath.Join(dir, fmt.Sprint(i, ".txt"))))
	}
	writeFile(filepath.Join(dir, "z.txt"), []byte("句读\n"))
	ingest := b.ingest(db, dir, "--input-format", "text", "--unwrap", "never")
	agree("the characters", column(b.judou(db, "stats").output, "chars")[0], fmt.Sprint(files*linesEach*charsInLine+2))
	agree("the frequency of a", slices.Contains(column(b.judou(db, "iws").output, "freq"), fmt.Sprint(files*linesEach*(charsInLine-1))), true)
	agree("the commonest piece", column(b.judou(db, "split", "--limit", "1").output, "count")[0], fmt.Sprint(files*linesEach))
	agree("the last document", b.judou(db, "export", "--in", "huge/z.txt").output, "句读\n")
	b.bytesWithin("Heap of `ingest`, 4.4 billion characters in "+show(ingest.took), ingest.memory, "budget", heapBudget, 1)
}

// writeTime shows how the disk itself scales, since it bounds a large ingest.
func (b *bench) writeTime(megabytes int) time.Duration {
	block := b.sample(1_000_000)
	defer remove(b.path("written"))
	settle()
	start, file := time.Now(), must(os.Create(b.path("written")))
	for range megabytes {
		must(file.Write(block))
	}
	check(file.Sync())
	check(file.Close())
	return time.Since(start)
}

// grow sets each job on an input beside the same job on a tenth of it.
func (b *bench) grow(name, tenth, whole string) {
	jobs := []string{"ingest", "lexicon derive", "iws", "recall --top 100", "recall --top 100 --without 、", "split --limit 1000", "split --top 100 --limit 1000", "split --top 100 -o " + os.DevNull}
	db := b.path("scale.db")
	defer remove(db)
	measure := func(input string) []result {
		results := []result{b.ingest(db, input), b.deriveLexicon(db)}
		for _, job := range jobs[2:] {
			results = append(results, median(3, func(int) result { return b.judouWatched(db, strings.Fields(job)...) }))
		}
		return results
	}
	small, large := measure(tenth), measure(whole)
	for i, job := range jobs {
		job = fmt.Sprintf("`%s`, %s", strings.TrimSuffix(job, " -o "+os.DevNull), name)
		b.within(job, large[i].took, "a tenth", small[i].took, 10)
		if i < 2 {
			b.bytesWithin("Its heap", large[i].memory, "budget", heapBudget, 1)
		} else if strings.Contains(job, "split") {
			b.bytesWithin("Its heap", large[i].memory, "budget", splitBudget, 1)
		}
	}
}
