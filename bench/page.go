package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

func init() { suites["page"] = page }

// A firstAnswer is what a view of the web page waits for before it shows anything.
type firstAnswer struct {
	view     string
	requests []string // which the page sends together
	command  string
	runs     int
	// The first request's column must be the command's.
	ourColumn, theirColumn string
}

const searchRequest = "kwic?pattern=提高&context=chars&width=30&limit=50"

var firstAnswers = []firstAnswer{
	{"Search", []string{searchRequest}, "kwic 提高 --width 30 --limit 50", 21, "left", "left"},
	{"Word", []string{"sketch?word=发展&collocates=8&limit=2000"}, "sketch 发展 --collocates 8", 11, "count", "count"},
	{"Word list", []string{"wordlist?min-count=1&limit=1000"}, "wordlist --min-count 1 --limit 1000", 11, "count", "count"},
	{"Keywords", []string{"keywords?unit=word&score=ll&min-count=3&in=laws&limit=1000"}, "keywords --in laws --limit 1000", 11, "count", "count"},
	{"Terms", []string{"words?by=term&in=laws&limit=1000"}, "words --by term --in laws --limit 1000", 3, "word", "word"},
	{"Trends", []string{"chart/trend?pattern=互联网&pattern=人工智能&per=year&limit=100000&width=1100"}, "trend 互联网 人工智能", 21, "count", "count"},
	{"New words", []string{"trend?new=true&per=year&each=15&in=news&limit=3000"}, "trend --new --each 15 --in news", 3, "word", "word"},
	{"Commas", []string{"comma/shares?limit=280"}, "comma find --count", 21, "count", "count"},
	{
		"Recall", []string{"chart/top?top=10&si=punct,digit,latin&power=2&lexicon=pku&reach=500&measure=recalled", "recall?lexicon=pku"},
		"recall --top 0-500", 11, "count", "recalled",
	},
}

func page(b *bench) {
	tagged, _ := b.taggedStore()
	db := b.path("page.db")
	writeFile(db, must(os.ReadFile(tagged)))
	defer remove(db)
	b.deriveLexicon(db)
	b.judou(db, "comma", "annotate", "--in", "laws") // all the corpus would take long
	settle()
	for _, job := range firstAnswers {
		b.timeFirstAnswer(db, job)
	}
	b.searchDuringUpload(db)
}

// asThePage sends a request in the page's way, and returns the answer and how long it took.
func (s liveServer) asThePage(request string) result {
	path, query, _ := strings.Cut(request+"&lang=zh", "?")
	start := time.Now()
	body, _ := s.get(http.DefaultClient, path+"?"+must(url.ParseQuery(query)).Encode())
	return result{took: time.Since(start), output: body}
}

// timeFirstAnswer starts a new server for each run, so that it has kept nothing from an earlier question.
func (b *bench) timeFirstAnswer(db string, job firstAnswer) {
	inThePage := func() result {
		server := b.startServer(db)
		defer server.stop()
		server.asThePage("overview?") // the page has this before any view asks
		var asking sync.WaitGroup
		start := time.Now()
		for _, request := range job.requests[1:] {
			asking.Go(func() { server.asThePage(request) })
		}
		answer := server.asThePage(job.requests[0])
		asking.Wait()
		answer.took = time.Since(start)
		return answer
	}
	medians := inTurns(job.runs, inThePage, func() result { return b.judou(db, strings.Fields(job.command)...) })
	ours, theirs := medians[0], medians[1]
	cells := jsonColumn(ours.output, job.ourColumn)
	agree("the rows of "+job.view, len(cells) > 0 && slices.Equal(cells, column(theirs.output, job.theirColumn)), true)
	b.within(job.view+": the first answer", ours.took, "`"+job.command+"`", theirs.took, 1.2)
}

// jsonColumn is like column, for an answer of the API.
func jsonColumn(answer, name string) (cells []string) {
	var table struct{ Rows []map[string]any }
	decoder := json.NewDecoder(strings.NewReader(answer))
	decoder.UseNumber()
	check(decoder.Decode(&table))
	for _, row := range table.Rows {
		cells = append(cells, fmt.Sprint(row[name]))
	}
	return cells
}

// formOf returns a folder's files as the page uploads them, under another name for the folder.
// Each gains a line, or judou would know it as one that it has.
func formOf(dir, name string) (contentType string, body *bytes.Buffer) {
	body = new(bytes.Buffer)
	form := multipart.NewWriter(body)
	paths, _ := filesIn(dir)
	for _, path := range paths {
		part := must(form.CreateFormFile(url.PathEscape(name+"/"+filepath.ToSlash(must(filepath.Rel(dir, path)))), "file"))
		must(part.Write(append(must(os.ReadFile(path)), "\n完\n"...)))
	}
	check(form.Close())
	return form.FormDataContentType(), body
}

// searchDuringUpload searches ten times a second while a collection is sent, ingested and tagged.
func (b *bench) searchDuringUpload(db string) {
	server := b.startServer(db)
	defer server.stop()
	idle := median(21, func(int) result { return server.asThePage(searchRequest) }).took
	documentsIn := func(collection string) string {
		return column(b.judou(db, "stats", "--in", collection).output, "documents")[0]
	}
	contentType, form := formOf(b.collections()[0], "again")
	megabytes, start, ended := float64(form.Len())/1e6, time.Now(), make(chan struct{})
	go func() {
		defer close(ended)
		response := must(http.Post(server.address+"api/ingest", contentType, form))
		check(response.Body.Close())
		var answer struct{ Job struct{ State, Error string } }
		check(json.Unmarshal([]byte(server.asThePage("job?wait").output), &answer))
		if answer.Job.State != "done" {
			log.Fatalf("the upload failed: %s: %s", response.Status, answer.Job.Error)
		}
	}()
	var times []time.Duration
	for uploading := true; uploading; {
		times = append(times, server.asThePage(searchRequest).took)
		select {
		case <-ended:
			uploading = false
		case <-time.After(100 * time.Millisecond):
		}
	}
	took, slowest := time.Since(start), slices.Max(times)
	agree("the documents of the upload", documentsIn("again"), documentsIn(filepath.Base(b.collections()[0])))
	b.row(fmt.Sprintf("The slowest of %d searches, during an upload of %.1f MB that took %s", len(times), megabytes, show(took)),
		show(slowest), "with no upload, "+show(idle), "", "under 1 s", slowest < time.Second)
}
