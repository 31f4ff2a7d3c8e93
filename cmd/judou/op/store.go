package op

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"judou/cmd/judou/output"
	"judou/ingest"
	"judou/internal/message"
	"judou/internal/seq"
	"judou/query"
	"judou/query/export"
	"judou/query/scope"
	"judou/store"
)

// oneRow returns work that prints the row whose cells do adds, unless do fails.
func oneRow(columns string, do func(*Call, *output.Table) error) Run {
	return func(c *Call) error {
		return c.Table(Columns(columns), func(t *output.Table) error {
			defer t.End()
			return do(c, t)
		})
	}
}

var _ = Add(&Op{
	Name: "stats", Define: perGroup(stats), HTTP: Quick,
	Summary: "Count the store's documents, characters, tokens and bytes",
	Example: "judou stats\njudou stats --in news",
})

func stats(p *Params) Run {
	var in []string
	InParam(p, &in)
	return OnSnapshot(func(c *Call, snapshot *store.Snapshot) error {
		s, err := query.StatsOf(snapshot, in)
		if err != nil {
			return err
		}
		return List(c, Columns("documents chars tokens bytes"), []query.Stats{s}, func(t *output.Table, s query.Stats) {
			t.Int(int64(s.Documents)).Int(s.Chars).Int(s.Tokens).Int(s.Bytes)
		})
	})
}

var _ = Add(&Op{
	Name: "docs", Define: docs, HTTP: Quick,
	Summary: "List the documents",
	Example: "judou docs --in 'news/2019*'",
})

func docs(p *Params) Run {
	var in []string
	InParam(p, &in)
	return OnSnapshot(func(c *Call, snapshot *store.Snapshot) error {
		selected, err := scope.New(snapshot, in)
		if err != nil {
			return err
		}
		documents, err := selected.FirstDocuments(c.Limit)
		if err != nil {
			return err
		}
		rows := seq.Of(func(emit func(*store.Document) error) error { return seq.EachOf(documents, emit) })
		return Stream(c, Columns("name collection format encoding chars tokens meta"), int64(selected.Count), rows, func(t *output.Table, d *store.Document) {
			var meta []string
			for _, key := range slices.Sorted(maps.Keys(d.Meta)) {
				meta = append(meta, key+"="+d.Meta[key])
			}
			t.Text(d.Name).Text(d.Collection()).Text(d.Format).Text(d.Encoding).Int(d.Size.Chars).Int(d.Size.Tokens).List(meta)
		})
	})
}

var _ = Add(&Op{
	Name: "remove", Define: remove,
	Summary: "Remove documents or collections",
	Help:    "A PATTERN is what --in takes. The removed text stays in the file's free space\nuntil `judou compact`.",
	Example: "judou remove news\njudou remove 'news/2019*'",
})

func remove(p *Params) Run {
	var patterns []string
	p.Arg(&patterns, "pattern", "a collection or a pattern").From(collections)
	return oneRow("removed", func(c *Call, t *output.Table) error {
		removed, err := ingest.Remove(c.Ctx, c.Store(), patterns)
		t.Int(int64(removed))
		return err
	})
}

var _ = Add(&Op{
	Name: "verify", Define: verify,
	Summary: "Check every checksum, and every index against the text",
	Example: "judou verify --db corpus.db",
})

func verify(*Params) Run {
	return oneRow("status documents chars", func(c *Call, t *output.Table) error {
		total, err := ingest.Verify(c.Ctx, c.Store())
		t.Text("ok").Int(int64(total.Documents)).Int(total.Size.Chars)
		return err
	})
}

var _ = Add(&Op{
	Name: "compact", Define: compact,
	Summary: "Give free space back, and leave no removed text in the file",
	Help:    "It writes a new file beside the store, so it needs that much free disk.",
	Example: "judou remove drafts && judou compact",
})

func compact(*Params) Run {
	return oneRow("bytes_before bytes", func(c *Call, t *output.Table) error {
		before, after, err := ingest.Compact(c.Ctx, c.Store())
		t.Int(before).Int(after)
		return err
	})
}

var _ = Add(&Op{
	Name: "export", Define: exportText,
	Summary: "Write the documents out as UTF-8 text",
	Help: `They go one file each into FOLDER, which must be new or empty, or else one after
another to standard output. With --format, each document is a row with its name.
Ingesting FOLDER gives the same names, metadata and words back.

From a damaged store it writes all that can still be read, lists what is lost,
and exits with status 1.`,
	Example: "judou export --in news > news.txt\njudou export --tokens rescued/",
})

func exportText(p *Params) Run {
	var req export.Request
	var folder string
	p.Arg(&folder, "folder", "a folder").Optional().Folder()
	InParam(p, &req.In)
	p.Add(&req.Tokens, "tokens", "write segmented documents as word/tag, with their compounds in brackets")
	p.Add(&req.Predicted, "predicted", "like --tokens, with the words and tags from \"tag\" too")
	return func(c *Call) error {
		if folder != "" && c.Output != "" {
			return message.BadRequest("give a FOLDER or -o, not both")
		}
		if info, err := os.Stat(c.Output); err == nil && info.IsDir() || c.Output != "" && os.IsPathSeparator(c.Output[len(c.Output)-1]) {
			folder = c.Output
		}
		req.Lost = func(err error) { c.Note("lost: %v", err) }
		return c.Store().Salvage(c.Ctx, func(snapshot *store.Snapshot) error {
			e, err := export.New(snapshot, req)
			if err != nil {
				return err
			}
			if c.textLimit > 0 {
				e.Documents = e.Documents[:min(c.textLimit, len(e.Documents))]
			}
			if folder != "" {
				return cmp.Or(e.ToFolder(c.Ctx, folder), e.Losses())
			}
			if req.Predicted {
				c.Note("predicted words look like gold ones here, so do not ingest this text; an export into a FOLDER keeps them apart")
			}
			return cmp.Or(printDocuments(c, e), e.Losses())
		})
	}
}

func printDocuments(c *Call, e *export.Export) error {
	if c.Format == "" {
		return c.Text(func(w *output.Text) error {
			for _, d := range e.Documents {
				if err := e.Write(c.Ctx, w, d); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return c.Table(Columns("name text"), func(t *output.Table) error {
		for _, d := range e.Documents {
			var text strings.Builder
			if err := e.Write(c.Ctx, &text, d); err != nil || !t.Text(d.Name).Text(text.String()).End() {
				return err
			}
		}
		return nil
	})
}
