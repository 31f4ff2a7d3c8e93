package main

import (
	"embed"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
	"unicode"
)

// conda finds a program on the PATH, or else installs its conda-forge package into the work folder.
func (b *bench) conda(program, pkg string, flags ...string) string {
	if path, err := exec.LookPath(program); err == nil {
		return path
	}
	path := b.path("peers", pkg, "bin", program)
	if _, err := os.Stat(path); err != nil {
		if _, err := exec.LookPath("micromamba"); err != nil {
			log.Fatalf("needs %s on the PATH, or micromamba to install it", program)
		}
		run("micromamba", append([]string{"create", "-y", "-q", "-p", b.path("peers", pkg), "-c", "conda-forge", pkg}, flags...)...)
	}
	return path
}

// debian finds a file by a pattern, and installs its Debian package first if need be.
func debian(pattern, pkg string) string {
	if len(must(filepath.Glob(pattern))) == 0 {
		if _, err := exec.LookPath("apt-get"); err != nil || os.Geteuid() != 0 {
			log.Fatalf("needs %s: install the Debian package %s", pattern, pkg)
		}
		run("apt-get", "update", "-qq")
		run("apt-get", "install", "-y", "-qq", pkg)
	}
	return must(filepath.Glob(pattern))[0]
}

//go:embed lucene/*.java
var javaSources embed.FS

// lucene runs one of the programs in lucene/.
func (b *bench) lucene(class string, args ...string) result {
	classPath := once(b, "class path", func() string {
		jar := debian("/usr/share/java/lucene-core-8*.jar", "liblucene8-java")
		if _, err := exec.LookPath("javac"); err != nil {
			debian("/usr/bin/javac", "default-jdk-headless")
		}
		remove(b.path("java"))
		check(os.CopyFS(b.path("java"), must(fs.Sub(javaSources, "lucene"))))
		run("javac", append([]string{"-encoding", "UTF-8", "-cp", jar}, must(filepath.Glob(b.path("java", "*.java")))...)...)
		return jar + string(os.PathListSeparator) + b.path("java")
	})
	return run("java", append([]string{"-Xmx4g", "-XX:+UseParallelGC", "-Dfile.encoding=UTF-8", "-cp", classPath, class}, args...)...)
}

// luceneBuild is Lucene's time to index the corpus into b.path("lucene").
func (b *bench) luceneBuild() time.Duration {
	return once(b, "lucene build", func() time.Duration {
		built := b.indexWithLucene("Build", b.oneFile(), b.path("lucene"))
		b.checkLucene(b.path("lucene"))
		return built.took
	})
}

func (b *bench) indexWithLucene(class, text, dir string) result {
	remove(dir)
	settle()
	return b.lucene(class, text, dir)
}

// checkLucene compares an index of the corpus with judou's, on one character.
func (b *bench) checkLucene(dir string) {
	ranks := b.judou(b.store(), "iws", "--iiw", "--limit", "1").output
	char := column(ranks, "char")[0]
	agree("the count of "+char, column(ranks, "freq")[0], strings.TrimSpace(b.lucene("TermCount", dir, fmt.Sprint([]rune(char)[0])).output))
}

// duckSplit returns DuckDB's query for the pieces at the top 100, in judou's order.
func (b *bench) duckSplit() string { return b.duckSplitOf(b.store(), b.oneFile()) }

func (b *bench) duckSplitOf(db, text string) string {
	top := strings.Join(column(b.judou(db, "iws", "--iiw", "--limit", "100").output, "char"), "")
	var latin strings.Builder // \p{Latin} would also take the Roman numerals, which are no letters
	for _, c := range column(b.judou(db, "iws").output, "char") {
		if r := []rune(c)[0]; unicode.Is(unicode.Latin, r) && unicode.IsLetter(r) {
			latin.WriteRune(r)
		}
	}
	marks := `\p{P}\p{S}` + top
	pattern := fmt.Sprintf(`[^\p{Z}\p{Cc}\p{Nd}%s%s]+|\p{Nd}+|[%[1]s]+|—+|…+|[%[2]s]`, &latin, marks)
	return fmt.Sprintf(`SELECT piece, count(*) AS n FROM (SELECT unnest(regexp_extract_all(line, '%s')) AS piece
		FROM read_csv('%s', columns = {line: 'VARCHAR'}, delim = E'\x01', quote = '', escape = '', header = false, auto_detect = false))
		GROUP BY piece ORDER BY n DESC, piece`, pattern, strings.ReplaceAll(text, "'", "''"))
}

func (b *bench) duckdb(sql string) result {
	return run(b.conda("duckdb", "duckdb-cli"), "-list", "-noheader", "-separator", "\t", "-c", sql)
}

// duckRescan is DuckDB splitting the corpus at the top 100, and printing the 1,000 commonest pieces.
func (b *bench) duckRescan() result {
	return once(b, "duckdb rescan", func() result {
		query := b.duckSplit() + " LIMIT 1000"
		return median(3, func(int) result { return b.duckdb(query) })
	})
}

// npm returns the folder of a package, which it first installs into the work folder if need be.
func (b *bench) npm(pkg, version string) string {
	path := b.path("peers", "npm", "node_modules", filepath.FromSlash(pkg))
	if _, err := os.Stat(path); err != nil {
		run(b.conda("npm", "nodejs"), "install", "--prefix", b.path("peers", "npm"), "--ignore-scripts", "--no-audit", "--no-fund", pkg+"@"+version)
	}
	return path
}
