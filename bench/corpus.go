package main

import (
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"judou/internal/char"
)

// prepared returns a path in the work folder, which build fills unless an earlier run did.
func (b *bench) prepared(name string, build func(path string)) string {
	if _, err := os.Stat(b.path(name)); err != nil {
		log.Printf("preparing %s", name)
		remove(b.path(name + ".part"))
		build(b.path(name + ".part"))
		check(os.Rename(b.path(name+".part"), b.path(name)))
	}
	return b.path(name)
}

// corpus returns the folder of the benchmark corpus.
func (b *bench) corpus() string {
	return b.prepared("corpus", func(dir string) {
		archives := must(filepath.Glob(filepath.Join(b.data, "bench", "*.tar.xz")))
		if len(archives) == 0 {
			log.Fatalf("no corpus in %s; name its folder with -data", filepath.Join(b.data, "bench"))
		}
		check(os.MkdirAll(dir, 0o777))
		for _, archive := range archives {
			run("tar", "-xf", archive, "-C", dir)
		}
	})
}

// collections returns the folders in the corpus.
func (b *bench) collections() []string { return must(filepath.Glob(filepath.Join(b.corpus(), "*"))) }

// filesIn returns the files under a folder, and their total size.
func filesIn(dir string) (paths []string, bytes int64) {
	check(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths, bytes = append(paths, path), bytes+size(path)
		}
		return err
	}))
	return paths, bytes
}

func writeFile(path string, data []byte) {
	check(os.MkdirAll(filepath.Dir(path), 0o777))
	check(os.WriteFile(path, data, 0o666))
}

func (b *bench) pku() string { return filepath.Join(b.data, "pku", "199801.txt") }

// ingest makes a new store, and times that.
func (b *bench) ingest(db string, args ...string) result {
	remove(db)
	settle()
	return b.judouWatched(db, append([]string{"ingest"}, args...)...)
}

func (b *bench) deriveLexicon(db string) result {
	return b.judouWatched(db, "lexicon", "derive", "pku", b.pku())
}

// store returns a store of the corpus with the lexicon pku. Suites leave it as it is.
func (b *bench) store() string {
	return once(b, "store", func() string {
		b.ingest(b.path("corpus.db"), b.collections()...)
		b.deriveLexicon(b.path("corpus.db"))
		return b.path("corpus.db")
	})
}

// oneFile returns the corpus as one file, with its wraps joined and its
// characters folded, so that the peers need do neither.
func (b *bench) oneFile() string {
	return once(b, "one file", func() string {
		writeFile(b.path("corpus.txt"), []byte(char.FoldString(b.judou(b.store(), "export").output)))
		return b.path("corpus.txt")
	})
}

// commonPiece draws a common string of two or three Han characters from a store.
func (b *bench) commonPiece(db string) string {
	pieces := column(b.judou(db, "split", "--top", "100", "--si", "punct,digit,latin", "--min-len", "2", "--max-len", "3", "--limit", "300").output, "text")
	pieces = slices.DeleteFunc(pieces, func(piece string) bool { return strings.TrimFunc(piece, char.IsHan) != "" })
	return pieces[b.random.IntN(len(pieces))]
}
