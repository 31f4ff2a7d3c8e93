package main

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"

	"judou/cmd/judou/op"
)

// A child is a judou that keeps running.
type child struct {
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	errOut bytes.Buffer
}

func (b *bench) startChild(args ...string) *child {
	c := &child{cmd: exec.Command(b.binary(), args...)}
	c.in, c.out, c.cmd.Stderr = must(c.cmd.StdinPipe()), bufio.NewReaderSize(must(c.cmd.StdoutPipe()), 1<<20), &c.errOut
	check(c.cmd.Start())
	return c
}

func (c *child) line() string {
	line, err := c.out.ReadString('\n')
	if err != nil {
		log.Fatalf("%v ended: %v\n%s", c.cmd.Args, c.cmd.Wait(), &c.errOut)
	}
	return strings.TrimSuffix(line, "\n")
}

func (c *child) stop() {
	check(c.cmd.Process.Kill())
	_ = c.cmd.Wait() // it reports the kill
}

// A liveShell is `judou shell`, reading a script that grows.
type liveShell struct {
	*child
	version string // the line that marks the end of a command's output
}

func (b *bench) startShell(db string) liveShell {
	return liveShell{b.startChild("--db", db, "shell"), strings.TrimSpace(b.tool("--version").output)}
}

func (s liveShell) run(j job) {
	must(fmt.Fprintf(s.in, "'%s'\n--version\n", strings.Join(j.commandLine(), "' '")))
	for !strings.HasSuffix(s.line(), s.version) { // a workbook ends with no line end
		continue
	}
}

// A liveServer is `judou serve`.
type liveServer struct {
	*child
	address string
}

func (b *bench) startServer(db string) liveServer {
	c := b.startChild("--db", db, "serve", "--addr", "127.0.0.1:0", "--token", rand.Text())
	return liveServer{c, c.line()}
}

// ask requests every row that the command would print, as TSV unless it names a format.
func (s liveServer) ask(j job) {
	query := url.Values{}
	for _, flag := range j.flags {
		name, value, hasValue := strings.Cut(flag, "=")
		if !hasValue {
			value = "true"
		}
		query.Add(name, value)
	}
	if !query.Has("format") {
		query.Set("format", "tsv")
	}
	method, body := http.MethodGet, io.Reader(nil)
	if j.op().HTTP == op.OnText {
		method, body = http.MethodPost, bytes.NewReader(must(os.ReadFile(j.args[0])))
	} else if arg := j.op().NewRequest().ArgAt(0); arg != nil {
		query[arg.Name] = j.args
	}
	response := must(http.DefaultClient.Do(must(http.NewRequest(method, s.address+"api/"+j.op().Endpoint()+"?"+query.Encode(), body))))
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		log.Fatalf("%s over HTTP: %s", j.command, must(io.ReadAll(response.Body)))
	}
	must(io.Copy(io.Discard, response.Body))
}
