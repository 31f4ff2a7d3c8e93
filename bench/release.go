package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

func init() { suites["release"] = besideRelease }

// The release that no later one may be much slower than.
const (
	releaseName   = "0.1.0"
	releaseCommit = "0fb1c09"
)

// besideRelease gives each build a store of its own making, and runs the two in turns.
func besideRelease(b *bench) {
	if out, err := exec.Command("git", "cat-file", "-e", releaseCommit+"^{commit}").CombinedOutput(); err != nil {
		fmt.Printf("\nSkipped: it builds %s from commit %s, which git does not find here (%v) %s\n", releaseName, releaseCommit, err, out)
		return
	}
	binaries, stores := [2]string{b.binary(), b.releaseBinary()}, [2]string{b.path("now.db"), b.path("release.db")}
	remove(stores[:]...)
	defer remove(stores[:]...)
	judou := func(build int, args ...string) result {
		return run(binaries[build], append([]string{"--db", stores[build]}, args...)...)
	}
	both := func(n int, args ...string) []result {
		return inTurns(n, func() result { return judou(0, args...) }, func() result { return judou(1, args...) })
	}
	const tenthWorse = 1.1
	compare := func(job string, runs []result) { b.within(job, runs[0].took, releaseName, runs[1].took, tenthWorse) }

	for build := range binaries {
		judou(build, append([]string{"ingest"}, b.collections()...)...)
	}
	bare := [2]int64{size(stores[0]), size(stores[1])}
	b.bytesWithin("The store, with no lexicon", bare[0], releaseName, bare[1], tenthWorse)
	for build := range binaries {
		judou(build, "lexicon", "derive", "pku", b.pku())
	}
	b.bytesWithin("The store, with one lexicon", size(stores[0]), releaseName, size(stores[1]), tenthWorse)
	b.bytesWithin("The lexicon and its index", size(stores[0])-bare[0], releaseName, size(stores[1])-bare[1], tenthWorse)
	settle()

	for _, job := range []string{"split --limit 1000", "split --top 100 --limit 1000", "split --top 100 -o " + os.DevNull} {
		compare("`"+strings.TrimSuffix(job, " -o "+os.DevNull)+"`", both(7, strings.Fields(job)...))
	}
	for _, query := range []string{"的", "中国", b.commonPiece(stores[0])} {
		compare("`count "+query+"`", both(101, "count", query))
	}
	compare("`lexicon derive`, with its index", both(5, "lexicon", "derive", "pku", b.pku()))

	starts := both(201, "version")
	slower := starts[0].took - starts[1].took
	b.row("Start-up, `version`", show(starts[0].took), releaseName+", "+show(starts[1].took),
		fmt.Sprintf("%+.2f ms", slower.Seconds()*1e3), "at most 1 ms slower", slower <= time.Millisecond)
}

func (b *bench) releaseBinary() string {
	return b.prepared("judou-"+releaseName, func(binary string) {
		source := b.path("release-source")
		defer remove(source, source+".tar")
		check(os.MkdirAll(source, 0o777))
		top := strings.TrimSpace(run("git", "rev-parse", "--show-toplevel").output)
		run("git", "-C", top, "archive", "-o", source+".tar", releaseCommit)
		run("tar", "-xf", source+".tar", "-C", source)
		run("env", "CGO_ENABLED=0", "go", "build", "-C", source, "-buildvcs=false", "-o", binary, "./cmd/judou")
	})
}
