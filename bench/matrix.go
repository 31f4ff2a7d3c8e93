package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log"
	"os/exec"
	"strings"
	"time"
)

// The suites every-* time each command through each interface, on one corpus each.
func init() {
	for name, build := range subjects {
		suites["every-"+name] = func(b *bench) { b.matrix(build(b)) }
	}
}

// A job is one use of a command.
type job struct {
	command string   // as typed, such as "lexicon show"
	args    []string // its patterns or files
	flags   []string // each as name=value, or a name
	label   string   // for the table, if more than the command

	library func(context.Context) error
	http    bool   // whether the API has it; then a file is the body of the request
	before  func() // makes the state that each run starts from
	reads   []string
	peer    peer // if none, the yardstick is reading those files once
}

// A peer is another program that does the same job.
type peer struct {
	name string
	time func() time.Duration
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
	fmt.Printf("\n%s\n\n| Job | Library | CLI | CLI, cold | Shell | HTTP | Beside | CLI ÷ that |\n|---|---|---|---|---|---|---|---|\n", s.about)
	for _, j := range append(b.storeJobs(s), b.fileJobs(s)...) {
		if b.only != "" && !strings.Contains(j.command, b.only) {
			continue
		}
		viaCLI := func() { b.judouUnread(s.db, j.commandLine()...) }
		library := steady(j.before, func() {
			if err := j.library(context.Background()); err != nil {
				log.Fatalf("%s: %v", j.command, err)
			}
		})
		cli, viaShell, viaHTTP := steady(j.before, viaCLI), steady(j.before, func() { shell.run(j) }), ""
		if j.http {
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
			show(library), show(cli), show(cold), show(viaShell), viaHTTP, beside.name, show(theirs), cli.Seconds()/theirs.Seconds())
	}
}

// judouUnread drains a command's output from a pipe. Keeping it would cost more than some commands.
func (b *bench) judouUnread(db string, args ...string) {
	var notes strings.Builder
	cmd := exec.Command(b.binary(), append([]string{"--db", db}, args...)...)
	if cmd.Stdout, cmd.Stderr = io.Discard, &notes; cmd.Run() != nil {
		log.Fatalf("%q: %s", args, &notes)
	}
}

// readOnce reads files, as a whole process.
func readOnce(files []string) { check(exec.Command("cat", files...).Run()) }
