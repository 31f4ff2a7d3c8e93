package main

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

func init() { suites["serve"] = serve }

func serve(b *bench) {
	b.changesOfSet()
	b.clientsDuringIngests()
}

// get returns an answer, and the version of the store that it is from.
func (s liveServer) get(client *http.Client, path string) (body, version string) {
	response := must(client.Get(s.address + "api/" + path))
	defer response.Body.Close()
	body = string(must(io.ReadAll(response.Body)))
	if response.StatusCode != http.StatusOK {
		log.Fatalf("%s: status %d: %s", path, response.StatusCode, body)
	}
	return body, response.Header.Get("Judou-Version")
}

// argumentsOf returns the command line that a path of the API stands for.
func argumentsOf(path string) []string {
	command, query, _ := strings.Cut(path, "?")
	args := []string{command}
	for name, values := range must(url.ParseQuery(query)) {
		if name == "pattern" {
			args = append(args, values...)
		} else {
			args = append(args, "--"+name+"="+values[0])
		}
	}
	return args
}

// changesOfSet gives each run another added character, so that no answer could be remembered.
func (b *bench) changesOfSet() {
	db := b.store()
	server := b.startServer(db)
	defer server.stop()
	chars := column(b.judou(db, "iws", "--iiw", "--limit", "300").output, "char")[200:]
	for _, job := range []struct{ path, same string }{
		{path: "recall?top=100"},
		{path: "recall?top=0-500&limit=9999"},
		{path: "recall?top=100&without=%E3%80%81"},
		{"chart/top?top=100", "recall?top=0-500"},
		{"chart/size?top=100", "recall?top=0-500&growth=6"},
	} {
		if job.same == "" {
			job.same = job.path
			rows, _ := server.get(http.DefaultClient, job.path+"&format=tsv")
			agree(job.path, rows == b.judou(db, argumentsOf(job.path)...).output, true)
		}
		var ours, theirs []time.Duration
		for _, char := range chars[:21] {
			with, start := "&with="+url.QueryEscape(char), time.Now()
			server.get(http.DefaultClient, job.path+with)
			ours = append(ours, time.Since(start))
			theirs = append(theirs, b.judou(db, argumentsOf(job.same+with)...).took)
		}
		slices.Sort(ours)
		slices.Sort(theirs)
		b.within("`/api/"+must(url.QueryUnescape(job.path))+"&with=…`", ours[len(ours)/2], "the command", theirs[len(theirs)/2], 1)
	}
}

// clientsDuringIngests has another process add a collection and remove it, over and over. So the
// store has two states, and every answer must be the command's in one of them: the same one for a version.
func (b *bench) clientsDuringIngests() {
	const clients, period = 32, time.Minute
	db := b.path("serve.db")
	writeFile(db, must(os.ReadFile(b.store())))
	defer remove(db)
	changes := [2][]string{{"ingest", "--collection", "again", b.collections()[0]}, {"remove", "again"}}
	paths := []string{
		"count?pattern=%E4%BA%BA%E6%B0%91&per=collection", "iws?limit=50", "recall?top=0-100", "recall?top=10&with=%E4%B9%8B",
		"kwic?pattern=%E8%A7%84%E5%AE%9A&limit=50", "collocates?pattern=%E8%8C%B6&limit=50",
	}
	stateOf := map[[2]string]int{}
	for state, change := range changes {
		for _, path := range paths {
			stateOf[[2]string{path, b.judou(db, argumentsOf(path)...).output}] = state
		}
		b.judou(db, change...)
	}
	agree("the number of distinct answers", len(stateOf), 2*len(paths))

	server := b.startServer(db)
	defer server.stop()
	var (
		working         sync.WaitGroup
		versions        sync.Map
		answers, writes atomic.Int64
		slowest         [clients]time.Duration
	)
	end := time.Now().Add(period)
	working.Go(func() {
		for time.Now().Before(end) {
			b.judou(db, changes[writes.Load()%2]...)
			writes.Add(1)
		}
	})
	for i := range clients {
		client := &http.Client{Transport: &http.Transport{}}
		working.Go(func() {
			for n := i; time.Now().Before(end); n++ {
				path, start := paths[n%len(paths)], time.Now()
				rows, version := server.get(client, path+"&format=tsv")
				slowest[i] = max(slowest[i], time.Since(start))
				state, whole := stateOf[[2]string{path, rows}]
				if first, _ := versions.LoadOrStore(version, state); !whole || first != state {
					log.Fatalf("%s mixes two states in version %s:\n%s", path, version, rows)
				}
				answers.Add(1)
			}
		})
	}
	var peaks [3]int64
	for i := range peaks {
		over := make(chan struct{})
		time.AfterFunc(period/time.Duration(len(peaks)), func() { close(over) })
		peaks[i] = watchMemory(server.cmd.Process.Pid, over)
	}
	working.Wait()

	seen := 0
	versions.Range(func(_, _ any) bool { seen++; return true })
	b.row(fmt.Sprintf("%d clients for %v, during %d ingests and removals", clients, period, writes.Load()),
		fmt.Sprintf("%d answers from %d versions; the slowest in %s", answers.Load(), seen, show(slices.Max(slowest[:]))),
		"the commands", "", "no error, none mixed", seen > 1)
	b.bytesWithin("The server's most memory in the last third", peaks[2], "the first third", peaks[0], 1.25)
}
