package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A result is one run of a program.
type result struct {
	took   time.Duration
	output string
	memory int64 // the most seen, if it was watched
}

func execute(watch bool, program string, args ...string) result {
	var out, errOut bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Stdout, cmd.Stderr = &out, &errOut
	start := time.Now()
	check(cmd.Start())
	done, peak := make(chan struct{}), make(chan int64, 1)
	if watch {
		go func() { peak <- watchMemory(cmd.Process.Pid, done) }()
	} else {
		peak <- 0
	}
	err := cmd.Wait()
	took := time.Since(start)
	close(done)
	if err != nil {
		log.Fatalf("%s %.300q: %v\n%s", program, args, err, &errOut)
	}
	return result{took, out.String(), <-peak}
}

// run runs a program as a whole process.
func run(program string, args ...string) result { return execute(false, program, args...) }

// watchMemory samples a process's anonymous memory: its heap and stacks, without
// the mapped store. It needs Linux, and gives 0 elsewhere.
func watchMemory(pid int, done <-chan struct{}) (peak int64) {
	for {
		select {
		case <-done:
			return peak
		case <-time.After(10 * time.Millisecond):
		}
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		if _, rest, found := strings.Cut(string(status), "RssAnon:"); found {
			peak = max(peak, must(strconv.ParseInt(strings.Fields(rest)[0], 10, 64))<<10)
		}
	}
}

// median returns the run with the middle time of n, with the most memory of any.
func median(n int, do func(i int) result) result {
	results := make([]result, n)
	var memory int64
	for i := range results {
		results[i] = do(i)
		memory = max(memory, results[i].memory)
	}
	slices.SortFunc(results, func(a, b result) int { return int(a.took - b.took) })
	results[n/2].memory = memory
	return results[n/2]
}

// inTurns runs some jobs one after the other, n times over, so that a busy spell slows them alike. It returns the median of each.
func inTurns(n int, jobs ...func() result) (medians []result) {
	runs := make([][]result, len(jobs))
	for range n {
		for i, job := range jobs {
			runs[i] = append(runs[i], job())
		}
	}
	for _, results := range runs {
		medians = append(medians, median(n, func(i int) result { return results[i] }))
	}
	return medians
}

// binary builds judou from this checkout, as a release does: without cgo.
func (b *bench) binary() string {
	return once(b, "binary", func() string {
		run("env", "CGO_ENABLED=0", "go", "build", "-o", b.path("judou"), "judou/cmd/judou")
		return b.path("judou")
	})
}

// judou runs one command on a store.
func (b *bench) judou(db string, args ...string) result {
	return run(b.binary(), append([]string{"--db", db}, args...)...)
}

// judouWatched is like judou, and also watches the memory.
func (b *bench) judouWatched(db string, args ...string) result {
	return execute(true, b.binary(), append([]string{"--db", db}, args...)...)
}

// warm returns the median of n runs of a query, after one that is not counted.
func (b *bench) warm(n int, db string, args ...string) result {
	b.judou(db, args...)
	return median(n, func(int) result { return b.judou(db, args...) })
}

// column returns one column of judou's TSV.
func column(tsv, name string) (cells []string) {
	header, rows, _ := strings.Cut(tsv, "\n")
	i := slices.Index(strings.Split(header, "\t"), name)
	for row := range strings.Lines(rows) {
		cells = append(cells, plainCell(strings.Split(strings.TrimSuffix(row, "\n"), "\t")[i]))
	}
	return cells
}

// plainCell takes the quotes and the doubled backslashes out of a cell of TSV.
func plainCell(cell string) string {
	if strings.HasPrefix(cell, `"`) {
		cell = strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`)
	}
	return strings.ReplaceAll(cell, `\\`, `\`)
}

func size(path string) int64 { return must(os.Stat(path)).Size() }

func remove(paths ...string) {
	for _, path := range paths {
		check(os.RemoveAll(path))
	}
}

// settle lets the disk finish earlier work, so that it is not charged to the next job.
func settle() { run("sync") }
