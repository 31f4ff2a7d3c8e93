package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log"
	"os/exec"
	"slices"
	"strings"
	"time"

	"judou/cmd/judou/cli"
	"judou/cmd/judou/op"
)

// The suites every-* time each command through each interface, on one corpus each.
func init() {
	for name, build := range subjects {
		suites["every-"+name] = func(b *bench) { b.matrix(build(b)) }
	}
}

// A job is one use of an operation. The table says which interfaces have it.
type job struct {
	command string   // as typed, such as "lexicon show"
	args    []string // its patterns or files
	flags   []string // each as name=value, or a name
	label   string   // for the table, if more than the command

	before func() // makes the state that each run starts from
	reads  []string
	peer   peer // if none, the yardstick is reading those files once
}

// A peer is another program that does the same job.
type peer struct {
	name string
	time func() time.Duration
}

func (j job) op() *op.Op {
	all := op.All()
	return all[slices.IndexFunc(all, func(o *op.Op) bool { return o.Name == j.command })]
}

// noteUntimed names the operations that have no job, so that a new one is not forgotten.
func noteUntimed(jobs []job) {
	var names []string
	for _, o := range op.All() {
		if o.Define != nil && !slices.ContainsFunc(jobs, func(j job) bool { return j.command == o.Name }) {
			names = append(names, o.Name)
		}
	}
	fmt.Printf("\nNot timed here: %s.\n", strings.Join(names, ", "))
}

func (j job) commandLine() []string {
	line := strings.Fields(j.command)
	for _, flag := range j.flags {
		line = append(line, "--"+flag)
	}
	return append(append(line, "--"), j.args...)
}

// steady returns the median of as many runs as their length allows. The first
// warms up, and counts only if it is so long that warmth does not matter.
func steady(before func(), do func()) time.Duration {
	one := func(int) result {
		if before != nil {
			before()
		}
		start := time.Now()
		do()
		return result{took: time.Since(start)}
	}
	switch first := one(0).took; {
	case first < 30*time.Millisecond:
		return median(9, one).took
	case first < 300*time.Millisecond:
		return median(3, one).took
	case first < time.Second:
		return one(0).took
	default:
		return first
	}
}

func (b *bench) matrix(s *subject) {
	shell, server := b.startShell(s.db), b.startServer(s.db)
	defer shell.stop()
	defer server.stop()
	fmt.Printf("\n%s\n\n| Job | In process | CLI | CLI, cold | Shell | HTTP | Beside | CLI ÷ that |\n|---|---|---|---|---|---|---|---|\n", s.about)
	jobs := b.jobs(s)
	defer noteUntimed(jobs)
	for _, j := range jobs {
		if !b.only.MatchString(cmp.Or(j.label, j.command)) {
			continue
		}
		viaCLI := func() { b.judouUnread(s.db, j.commandLine()...) }
		inProcess := steady(j.before, func() {
			var notes strings.Builder
			if cli.Run(context.Background(), append([]string{"--db", s.db}, j.commandLine()...), nil, io.Discard, &notes) != 0 {
				log.Fatalf("%s: %s", j.command, &notes)
			}
		})
		warm, viaShell, viaHTTP := steady(j.before, viaCLI), steady(j.before, func() { shell.run(j) }), ""
		if j.op().HTTP != op.NotServed {
			viaHTTP = show(steady(nil, func() { server.ask(j) }))
		}
		if j.before != nil {
			j.before()
		}
		var inputs []string
		for _, path := range j.reads {
			files, _ := filesIn(path)
			inputs = append(inputs, files...)
		}
		evict(append(inputs, s.db))
		start := time.Now()
		viaCLI()
		cold := time.Since(start)
		readOnce(append(inputs, s.db)) // for the next job
		beside := j.peer
		if beside.time == nil {
			beside = peer{"one read", func() time.Duration { return steady(nil, func() { readOnce(inputs) }) }}
		}
		theirs := beside.time()
		fmt.Printf("| `%s` | %s | %s | %s | %s | %s | %s, %s | %.3g |\n", cmp.Or(j.label, j.command),
			show(inProcess), show(warm), show(cold), show(viaShell), viaHTTP, beside.name, show(theirs), warm.Seconds()/theirs.Seconds())
	}
}

// judouUnread drains a command's output from a pipe. Keeping it would cost more than some commands.
func (b *bench) judouUnread(db string, args ...string) {
	var notes strings.Builder
	cmd := exec.Command(b.binary(), append([]string{"--db", db}, args...)...)
	cmd.Stdout, cmd.Stderr = io.Discard, &notes
	if cmd.Run() != nil {
		log.Fatalf("%q: %s", args, &notes)
	}
}

// readOnce reads files, as a whole process.
func readOnce(files []string) { check(exec.Command("cat", files...).Run()) }
