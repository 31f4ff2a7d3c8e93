package cli_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"judou/cmd/judou/cli"
	"judou/cmd/judou/op"
	"judou/cmd/judou/output"
	"judou/internal/storetest"
	"judou/store"
)

// This and greet are all that a new operation needs.
var _ = op.Add(&op.Op{Name: "greet", Define: greet, HTTP: op.Quick, Summary: "Greet the documents"})

func greet(p *op.Params) op.Run {
	var in []string
	word := "你好"
	op.InParam(p, &in)
	p.Add(&word, "word", "greet with this `WORD`").OneOf("你好", "早安")
	p.Add(new(""), "card", "a `FILE` to read").Input()
	return op.OnSnapshot(func(c *op.Call, snapshot *store.Snapshot) error {
		documents, err := snapshot.Match(in)
		if err != nil {
			return err
		}
		c.Note("{param word} changes it; see `{op docs}`")
		return op.List(c, op.Columns("greeting"), documents, func(t *output.Table, d *store.Document) { t.Text(word + " " + d.Name) })
	})
}

func TestAToyOperationIsInEveryFrontEnd(t *testing.T) {
	db := storetest.New(t, map[string]string{"a.txt": "山。\n", "b.txt": "水。\n"}, storetest.Raw).Path
	t.Setenv("JUDOU_DB", db)
	for _, c := range []struct{ args, input, want string }{
		{"help", "", "Greet the documents"},
		{"help greet", "", "greet with this WORD (default \"你好\")"},
		{"greet --word 早安 --in c/a.txt", "", "--word changes it; see `judou docs`\ngreeting\n早安 c/a.txt\n"},
		{"greet --word 再见", "", "--word 再见: use 你好 or 早安; see `judou help greet`"},
		{"__completeNoDesc gre", "", "greet\n"},
		{"__completeNoDesc greet --word 早", "", "早安\n:4"},
		{"__completeNoDesc greet --in c", "", "c\n:4"},
		{"__completeNoDesc greet --card x", "", ":0"},
		{"shell", "in c/b.txt\ngreet", "--word changes it; see `docs`\ngreeting\n你好 c/b.txt\n"},
		{"shell", "greet --word 再见", "line 1: --word 再见: use 你好 or 早安; see `help greet`"},
	} {
		var out strings.Builder
		cli.Run(t.Context(), strings.Fields(c.args), strings.NewReader(c.input), &out, &out)
		if !strings.Contains(out.String(), c.want) {
			t.Errorf("%s with %q: want %q in\n%s", c.args, c.input, c.want, &out)
		}
	}

	address := serve(t)
	for query, want := range map[string]string{
		"word=早安&limit=1&offset=1": `"rows":[{"greeting":"早安 c/b.txt"}]}`,
		"limit=1":                  "{\"more\":true,\"notes\":[\"`word` changes it; see `judou docs`\"],",
		"format=tsv":               "greeting\n你好 c/a.txt\n你好 c/b.txt\n",
		"word=再见":                  "`word` 再见: use 你好 or 早安",
		"card=a.txt":               "greet has no parameter",
	} {
		response, err := http.Get(address + "api/greet?" + query)
		storetest.Must(t, err)
		got, err := io.ReadAll(response.Body)
		response.Body.Close()
		if err != nil || !strings.Contains(string(got), want) {
			t.Errorf("%s: want %s in %s (%v)", query, want, got, err)
		}
	}
}

// serve runs the server until the test ends, and returns its address.
func serve(t *testing.T) string {
	ctx, stop := context.WithCancel(t.Context())
	printed, out := io.Pipe()
	go func() {
		cli.Run(ctx, []string{"serve", "--addr", "0", "--token", "secret"}, nil, out, io.Discard)
		out.Close()
	}()
	t.Cleanup(func() {
		stop()
		_, _ = io.Copy(io.Discard, printed) // waits for the server
	})
	address, err := bufio.NewReader(printed).ReadString('\n')
	storetest.Must(t, err)
	return strings.TrimSpace(address)
}
