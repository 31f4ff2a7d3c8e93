// Command bench times judou beside its peers on a real corpus, checks that their
// answers agree, and prints each ratio beside its target.
//
//	go run ./bench [-data DIR] [-work DIR] [SUITE...]
//
// With no SUITE it runs them all. docs/performance.md describes the method.
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"time"
)

// suites maps a name to a suite. Each file adds its own.
var suites = map[string]func(*bench){}

// A bench holds what the suites share. Peers are measured once in a run, when
// first needed. Any failure or disagreement ends the run.
type bench struct {
	data, work string
	only       *regexp.Regexp // of the jobs in the suites every-*
	headed     bool           // whether the suite has printed the head of its table
	random     *rand.Rand
	made       map[string]any
	missed     int
}

func main() {
	log.SetFlags(0)
	data := flag.String("data", filepath.Join("..", "shared", "data"), "folder with bench/*.tar.xz and pku/199801.txt")
	work := flag.String("work", filepath.Join(os.TempDir(), "judou-bench"), "folder for the corpus, the peers and the stores; it is kept")
	seed := flag.Uint64("seed", uint64(time.Now().Unix()), "seed for the queries")
	only := flag.String("only", "", "in the suites every-*, time only the jobs that match this regular expression")
	flag.Parse()
	names := flag.Args()
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(suites))
	}
	for _, name := range names {
		if suites[name] == nil {
			log.Fatalf("no suite %q; there are %v", name, slices.Sorted(maps.Keys(suites)))
		}
	}
	b := &bench{data: must(filepath.Abs(*data)), work: must(filepath.Abs(*work)), only: must(regexp.Compile(*only)), random: rand.New(rand.NewPCG(*seed, 0)), made: map[string]any{}}
	check(os.MkdirAll(b.work, 0o777))
	fmt.Printf("%s, %s/%s, %d cores, seed %d\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), *seed)
	for _, name := range names {
		fmt.Printf("\n## %s\n", name)
		b.headed = false
		suites[name](b)
	}
	fmt.Printf("\n%d targets missed\n", b.missed)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

// agree ends the run if judou and a peer give different answers.
func agree[T comparable](what string, ours, theirs T) {
	if ours != theirs {
		log.Fatalf("the answers differ on %s: judou has %v, the peer %v", what, ours, theirs)
	}
}

// once returns what build returned the first time in this run.
func once[T any](b *bench, key string, build func() T) T {
	if b.made[key] == nil {
		b.made[key] = build()
	}
	return b.made[key].(T)
}

// path returns a path in the work folder.
func (b *bench) path(names ...string) string {
	return filepath.Join(append([]string{b.work}, names...)...)
}

func (b *bench) row(job, ours, beside, ratio, target string, met bool) {
	if !b.headed {
		fmt.Print("\n| Job | judou | Beside | Ratio | Target | |\n|---|---|---|---|---|---|\n")
		b.headed = true
	}
	verdict := "met"
	if target == "" {
		verdict = ""
	} else if !met {
		verdict = "MISSED"
		b.missed++
	}
	fmt.Printf("| %s | %s | %s | %s | %s | %s |\n", job, ours, beside, ratio, target, verdict)
}

func show(d time.Duration) string {
	switch {
	case d >= time.Second:
		return fmt.Sprintf("%.2f s", d.Seconds())
	case d >= time.Millisecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1e3)
	}
	return fmt.Sprintf("%.1f µs", d.Seconds()*1e6)
}

// faster reports a job that should be at least target times as fast as a peer. A target of 0 is none.
func (b *bench) faster(job string, ours time.Duration, peer string, theirs time.Duration, target float64) {
	ratio, goal := theirs.Seconds()/ours.Seconds(), ""
	if target > 0 {
		goal = fmt.Sprintf("%g× as fast", target)
	}
	b.row(job, show(ours), peer+", "+show(theirs), fmt.Sprintf("%.1f× as fast", ratio), goal, ratio >= target)
}

// within reports a job that should take at most target times as long as another. A target of 0 is none.
func (b *bench) within(job string, ours time.Duration, other string, theirs time.Duration, target float64) {
	ratio, goal := ours.Seconds()/theirs.Seconds(), ""
	if target > 0 {
		goal = fmt.Sprintf("at most %g×", target)
	}
	b.row(job, show(ours), other+", "+show(theirs), fmt.Sprintf("%.2f×", ratio), goal, ratio <= target)
}

// bytesWithin reports a size that should be at most target times another.
func (b *bench) bytesWithin(job string, ours int64, other string, theirs int64, target float64) {
	ratio := float64(ours) / float64(theirs)
	b.row(job, fmt.Sprintf("%.0f MB", float64(ours)/1e6), fmt.Sprintf("%s, %.0f MB", other, float64(theirs)/1e6),
		fmt.Sprintf("%.2f×", ratio), fmt.Sprintf("at most %g×", target), ratio <= target)
}
