package op

import (
	"io"
	"os"

	"judou/cmd/judou/output"
	"judou/internal/message"
	"judou/query/search"
	"judou/query/sketch"
	"judou/store"
)

var _ = Add(&Op{
	Name: "sketch", Define: perGroup(sketchWord), HTTP: Quick,
	Summary: "List a word's collocates by grammatical relation",
	Help:    "The relations come from patterns of tags, which --show-grammar prints and\n--grammar replaces. The score is logDice. Raw text needs `judou tag` first.",
	Example: "judou sketch 发展 --tag VERB\njudou sketch 改善 --versus 改进",
})

func sketchWord(p *Params) Run {
	var req sketch.Request
	var grammar string
	var show bool
	p.Arg(&req.Word, "word", "a word").Optional()
	InParam(p, &req.In)
	p.Add(&req.Versus, "versus", "contrast it with this `WORD`")
	tagParam(p, &req.Tags)
	p.Add(&req.MinCount, "min-count", "keep the pairs that occur at least `N` times (default: 2)")
	p.Add(&req.Top, "collocates", "print the first `N` of each relation; 0 is all (default: 8 on a terminal, else all)")
	p.Add(&grammar, "grammar", "take the relations from this `FILE`").Input()
	p.Add(&show, "show-grammar", "print the built-in relations, to read or to change").Local()
	p.Exclusive("show-grammar", "per")
	return func(c *Call) (err error) {
		switch {
		case show:
			return c.Text(func(w *output.Text) error {
				_, err := io.WriteString(w, sketch.DefaultGrammar)
				return err
			})
		case req.Word == "":
			return message.BadRequest("sketch needs a word")
		}
		if req.Grammar, err = readGrammar(grammar); err != nil {
			return err
		}
		if c.ToTerminal() && !p.Given("collocates", "per") && !c.Shared.Given("limit") {
			req.Top, c.Limit = 8, 0
			defer c.Note("up to %d of each relation; {param collocates} 0 prints them all", req.Top)
		}
		return c.View(func(snapshot *store.Snapshot) error { return printSketch(c, snapshot, req) })
	}
}

// readGrammar returns nil, which is the built-in one, for no path.
func readGrammar(path string) (*sketch.Grammar, error) {
	if path == "" {
		return nil, nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return sketch.ParseGrammar(path, string(text))
}

func printSketch(c *Call, snapshot *store.Snapshot, req sketch.Request) error {
	result, err := sketch.Of(c.Ctx, snapshot, req)
	if err != nil {
		return err
	}
	c.noteAll(result.Notes)
	noteAbsent := func(word string) {
		if form := inOtherScript(c, snapshot, search.Options{In: req.In, Literal: true}, word); form != "" {
			c.Note("%s is no word of this text, which writes it %s", word, form)
		} else {
			c.Note("%s is no word of this text; `{op kwic} %[1]s {param tags}` shows how it is cut", word)
		}
	}
	if result.Hits == 0 {
		noteAbsent(req.Word)
	} else if len(result.Rows) == 0 {
		c.Note("no pair is frequent enough; {param min-count} 1 keeps them all")
	}
	if req.Versus != "" && result.VersusHits == 0 {
		noteAbsent(req.Versus)
	}
	columns := Columns("relation collocate count score" + columnIf(req.Versus != "", "versus_count versus_score") + "example")
	return List(c, columns, result.Rows, func(t *output.Table, r sketch.Row) {
		t.Text(r.Relation).Text(r.Collocate).Int(r.Count).Float(r.Score)
		if req.Versus != "" {
			t.Int(r.VersusCount).Float(r.VersusScore)
		}
		t.Text(r.Example)
	})
}
