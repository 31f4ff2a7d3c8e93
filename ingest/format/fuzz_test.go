package format

import (
	"archive/zip"
	"bytes"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// FuzzRead leaves the checking to the gatherer, which refuses any malformed passage.
func FuzzRead(f *testing.F) {
	for i, e := range examples {
		f.Add(e.content, uint8(0), uint8(0), e.opts.Field)
		f.Add(e.content, uint8(i), uint8(i), "")
	}
	for _, content := range []string{wrapped, gzipped(sentence), tarred("a.csv", "text\n好"), zipped("word/document.xml", wordDocument)} {
		f.Add(content, uint8(0), uint8(0), "")
	}
	lower(f, &passageSize, 64)
	formats := append([]string{"auto"}, Names()...)
	f.Fuzz(func(t *testing.T, content string, format, flags uint8, field string) {
		opts := Options{
			Format:   formats[int(format)%len(formats)],
			Unwrap:   []string{"auto", "always"}[flags&1],
			Encoding: []string{"auto", "utf-8", "gb18030", "utf-16le"}[flags>>1&3],
			ID:       []string{"", "id"}[flags>>3&1],
			Field:    field,
		}
		if flags&16 != 0 {
			opts.DropLines = []string{"好|a"}
		}
		if flags&32 != 0 {
			opts.Meta = []string{"id"}
		}
		readAnything(t, content, opts)
	})
}

func readAnything(t *testing.T, content string, opts Options) {
	if _, _, err := tryRead(t, "name", content, opts); err != nil && !strings.HasPrefix(err.Error(), "name") {
		t.Errorf("the error names no file: %v", err)
	}
}

// fuzzExamples reads each input in its example's format, and as it is recognised.
func fuzzExamples(f *testing.F, examples []example) {
	for i, e := range examples {
		f.Add(e.content, uint8(i))
	}
	lower(f, &passageSize, 64)
	f.Fuzz(func(t *testing.T, content string, i uint8) {
		readAnything(t, content, Options{Format: examples[int(i)%len(examples)].format, Encoding: "utf-8"})
		readAnything(t, content, Options{Encoding: "utf-8", DropLines: []string{"^他"}})
	})
}

func FuzzEditions(f *testing.F)    { fuzzExamples(f, editions) }
func FuzzTokenFiles(f *testing.F)  { fuzzExamples(f, tokenFiles) }
func FuzzTranscripts(f *testing.F) { fuzzExamples(f, transcripts) }
func FuzzRecordFiles(f *testing.F) { fuzzExamples(f, recordFiles) }

// FuzzPackages changes the parts, which zip's checksums would otherwise shield.
func FuzzPackages(f *testing.F) {
	f.Add(strings.Join(bookParts, "\x00"))
	f.Add(strings.Join(workbookParts(sharedStrings, sheetRows, sheetRows), "\x00"))
	for body := range wordBodies {
		f.Add(strings.Join(wordParts(body), "\x00"))
	}
	f.Fuzz(func(t *testing.T, joined string) {
		var content bytes.Buffer
		archive := zip.NewWriter(&content)
		for part := range slices.Chunk(strings.Split(joined, "\x00"), 2) {
			if w, err := archive.CreateHeader(&zip.FileHeader{Name: part[0]}); err == nil {
				_, _ = io.WriteString(w, part[len(part)-1]) // a folder takes none
			}
		}
		must(t, archive.Close())
		readAnything(t, content.String(), Options{})
	})
}

func FuzzPDF(f *testing.F) {
	f.Add(set(72, 720, 12, ">春天来了，我们一起去借书。图书", "馆在河的对岸，a-", "b c")+set(280, 40, 9, "1"), 0, "")
	f.Fuzz(func(t *testing.T, page string, at int, patch string) {
		file := []byte(pdfOf(page, page))
		copy(file[uint(at)%uint(len(file)):], patch)
		readAnything(t, string(file), Options{})
	})
}

// TestMangledFiles cuts, repeats and swaps stretches of the examples.
func TestMangledFiles(t *testing.T) {
	lower(t, &passageSize, 64)
	rng := rand.New(rand.NewPCG(1, 2))
	mangle := func(content string) string {
		text := []rune(content)
		for range 1 + rng.IntN(3) {
			at, from := rng.IntN(len(text)+1), rng.IntN(len(text)+1)
			taken := slices.Clone(text[from:min(len(text), from+rng.IntN(20))])
			text = slices.Replace(text, at, min(len(text), at+rng.IntN(8)), taken[:len(taken)*rng.IntN(2)]...)
		}
		return string(text)
	}
	for range 100 {
		for _, e := range slices.Concat(editions, tokenFiles, transcripts, recordFiles) {
			readAnything(t, mangle(e.content), Options{Format: e.format})
			readAnything(t, mangle(e.content), Options{DropLines: []string{"^他"}})
		}
		packages := [][]string{slices.Clone(bookParts), workbookParts(sharedStrings, sheetRows, sheetRows)}
		for _, body := range slices.Sorted(maps.Keys(wordBodies)) {
			packages = append(packages, wordParts(body))
		}
		for _, parts := range packages {
			i := rng.IntN(len(parts)) | 1
			parts[i] = mangle(parts[i])
			readAnything(t, zipped(parts...), Options{})
		}
	}
}
