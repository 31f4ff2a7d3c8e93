// Package storetest makes stores and random Chinese-like text for tests.
package storetest

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"judou/index"
	"judou/ingest"
	"judou/internal/char"
	"judou/internal/tuning"
	"judou/store"
)

// Must fails the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Shrink lowers the sizes of segments, batches and partitions for one test, which must not be parallel.
func Shrink(t testing.TB, segmentUnits int) {
	segment, batch, partition := tuning.SegmentUnits, tuning.BatchBytes, tuning.PartitionChars
	tuning.SegmentUnits, tuning.BatchBytes, tuning.PartitionChars = segmentUnits, 64*segmentUnits, segmentUnits
	t.Cleanup(func() { tuning.SegmentUnits, tuning.BatchBytes, tuning.PartitionChars = segment, batch, partition })
}

// WriteFiles writes texts under a folder, by names with slashes.
func WriteFiles(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		Must(t, os.WriteFile(path, []byte(text), 0o666))
	}
}

// Raw makes ingest take files as they stand.
func Raw(o *ingest.Options) {
	o.Reader.Format, o.Reader.Encoding, o.Reader.Unwrap = "text", "utf-8", "never"
}

// New returns a store of the files, in the collection "c". options may be nil.
func New(t testing.TB, files map[string]string, options func(*ingest.Options)) *store.Store {
	t.Helper()
	dir := t.TempDir()
	WriteFiles(t, filepath.Join(dir, "c"), files)
	s := &store.Store{Path: filepath.Join(dir, "test.db")}
	_, err := ingest.Files(t.Context(), s, ingest.Request{Paths: []string{filepath.Join(dir, "c")}, Options: options})
	Must(t, err)
	return s
}

// A Word is an entry of a test's lexicon.
type Word struct {
	Tag  string
	Freq int64
}

// PutLexicon stores a lexicon.
func PutLexicon(t testing.TB, s *store.Store, name string, words map[string]Word) {
	t.Helper()
	Must(t, ingest.PutLexicon(t.Context(), s, name, func(*store.Snapshot) (*index.Lexicon, error) {
		var b index.LexiconBuilder
		for word, w := range words {
			b.Add(word, w.Freq, w.Tag)
		}
		return b.Finish()
	}))
}

// View runs read on a snapshot.
func View(t testing.TB, s *store.Store, read func(*store.Snapshot)) {
	t.Helper()
	Must(t, s.View(t.Context(), func(snapshot *store.Snapshot) error {
		read(snapshot)
		return nil
	}))
}

// alphabet has every class, every kind of run, each way of folding, and both sides of the surrogates.
var alphabet = []rune("的的的了了在在是是中中国国人人山水长一一不不，，，。。、、——……12１9abＢ \u3000𠮷𠮷𰻞😀𝟏𝟐\uFE00\u200B⼭⻓\uE000ｱ")

// Text returns n random characters, with no line end.
func Text(r *rand.Rand, n int) string {
	var b strings.Builder
	letters := alphabet
	if r.IntN(3) == 0 {
		letters = alphabet[:21] // long pieces
	}
	for range n {
		b.WriteRune(letters[r.IntN(len(letters))])
	}
	return b.String()
}

// Document returns a few random lines.
func Document(r *rand.Rand) string {
	var b strings.Builder
	for range 1 + r.IntN(6) {
		b.WriteString(Text(r, r.IntN(1<<r.IntN(8))) + "\n")
	}
	return b.String()
}

// Lexicon returns up to n folded words, most of which are in the texts.
func Lexicon(r *rand.Rand, n int, texts ...string) map[string]Word {
	words := map[string]Word{"的": {Freq: 3}}
	source := []rune(char.FoldString(strings.Join(texts, "") + Text(r, 20)))
	for range n {
		at := r.IntN(len(source))
		word := strings.TrimSpace(string(source[at:min(len(source), at+1+r.IntN(1+r.IntN(6)))]))
		if word != "" && !strings.Contains(word, "\n") {
			words[word] = Word{[]string{"", "n", "nr", "nrf", "ns", "nt"}[r.IntN(6)], int64(r.IntN(4))}
		}
	}
	return words
}
