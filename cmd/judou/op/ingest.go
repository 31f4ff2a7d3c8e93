package op

import (
	"cmp"
	"encoding/csv"
	"maps"
	"regexp"
	"slices"
	"strings"

	"judou/cmd/judou/output"
	"judou/ingest"
	"judou/ingest/format"
	"judou/internal/message"
)

var _ = Add(&Op{
	Name: "ingest", Define: ingestFiles,
	Summary: "Add new files to the store, replace changed ones and skip the rest",
	Help: `A PATH is a file, a folder, or - for standard input. Formats and encodings are
recognised by content. Reader options are remembered for the next ingest of the
same PATH, and --exclude and --drop-lines add to those before. Give an option an
empty value, or =false, to forget it.`,
	Example: "judou ingest corpus/news\njudou ingest reviews.csv --field review --meta label",
})

func ingestFiles(p *Params) Run {
	var req ingest.Request
	p.Arg(&req.Paths, "path", "a file or folder").Input()
	req.Options = ingestParams(p)
	p.Add(&req.Collection, "collection", "the collection's `NAME` (default: that of the folder or file)").From(collections)
	p.Add(&req.Prune, "prune", "remove the documents whose files are gone, but for those that may be on an unmounted disk")
	return summarise(func(c *Call) (ingest.Summary, error) {
		bar := output.NewProgress(c.Err, "ingesting")
		defer bar.Close()
		req.Stdin, req.Progress = c.In, bar.Update
		return ingest.Files(c.Ctx, c.Store(), req)
	})
}

// summarise returns work that prints the row and the notes of an ingest.
func summarise(run func(*Call) (ingest.Summary, error)) Run {
	return func(c *Call) error {
		return c.Table(Columns("added replaced unchanged removed skipped chars missing"), func(t *output.Table) error {
			s, err := run(c)
			if err == nil {
				noteSummary(c, s)
				t.Int(s.Added).Int(s.Replaced).Int(s.Unchanged).Int(s.Removed).Int(s.Skipped).Int(s.Chars).Int(s.Missing).End()
			}
			return err
		})
	}
}

// textParams declares how to find the text in any file.
func textParams(p *Params, o *format.Options) {
	names := format.Names()
	p.Add(&o.Format, "input-format", "read files as this `FORMAT`: "+strings.Join(names, ", ")).Suggest(names...)
	encodingParam(p, &o.Encoding)
	p.Add(&o.Field, "field", "the `FIELD` of a record that holds its text; a.b for a nested one, and a,b for two").Once()
	p.Add(&o.Unwrap, "unwrap", "`WHEN` to join hard-wrapped lines: auto, always or never").Suggest("auto", "always", "never").Default = "auto"
}

func idParam(p *Params, o *format.Options) { p.Add(&o.ID, "id", "name each record by this `FIELD`") }

func dropLinesParam(p *Params, o *format.Options) {
	p.Add(&o.DropLines, "drop-lines", "leave out the lines that match this `REGEX`; repeatable")
}

// corpusParams declares how to read a file of a corpus.
func corpusParams(p *Params, o *format.Options) {
	textParams(p, o)
	dropLinesParam(p, o)
	p.Add(&o.Strict, "strict", "refuse a file with broken bytes, instead of replacing them")
}

// optionParams declares the options that an ingest remembers.
func optionParams(p *Params, o *ingest.Options) {
	corpusParams(p, &o.Reader)
	idParam(p, &o.Reader)
	p.Add(&o.Reader.Meta, "meta", "keep these `FIELDS` of each record as metadata").Parse(func(text string) error {
		if text == "" {
			return nil
		}
		fields, err := csv.NewReader(strings.NewReader(text)).Read() // a field's name may hold a comma
		o.Reader.Meta = append(o.Reader.Meta, fields...)
		return err
	})
	p.Add(&o.MetaFromPath, "meta-from-path", "take metadata from the named groups of this `REGEX` on each path")
	p.Add(&o.Dedupe, "dedupe", "skip documents whose text is already in the store")
	p.Add(&o.Exclude, "exclude", "leave out the files and folders that match this `GLOB`, even if they are stored; repeatable")
}

// ingestParams declares those options, and returns what applies the given ones to the remembered ones.
func ingestParams(p *Params) func(*ingest.Options) {
	var given ingest.Options
	optionParams(p, &given)
	return func(o *ingest.Options) {
		dropLines, exclude := addPatterns(o.Reader.DropLines, given.Reader.DropLines), addPatterns(o.Exclude, given.Exclude)
		var remembered Params
		optionParams(&remembered, o)
		for _, param := range p.List {
			if param.Given {
				remembered.Inherit(param)
			}
		}
		o.Reader.DropLines, o.Exclude = dropLines, exclude
	}
}

// addPatterns adds to the remembered patterns. An empty one forgets those before it.
func addPatterns(remembered, given []string) []string {
	patterns := slices.Clone(remembered)
	for _, pattern := range given {
		if pattern == "" {
			patterns = nil
		} else if !slices.Contains(patterns, pattern) {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

// listedProblems is how many problems of one kind an operation that writes the store spells out.
const listedProblems = 50

func noteSummary(c *Call, s ingest.Summary) {
	for _, move := range s.Moves {
		c.Note("collection %s has moved from %s to %s", move.Collection, move.From, move.To)
	}
	for _, note := range s.Notes {
		c.Note("%v", note)
	}
	c.noteProblems(s.Account, listedProblems)
	var kinds *message.Message
	for _, k := range slices.SortedFunc(maps.Keys(s.Kinds), func(a, b ingest.Kind) int {
		return cmp.Or(cmp.Compare(s.Kinds[b], s.Kinds[a]), cmp.Compare(a.Format, b.Format), cmp.Compare(a.Encoding, b.Encoding))
	}) {
		kind := message.Note("%s as %s (%s)", message.Count(s.Kinds[k], "document"), k.Format, k.Encoding)
		if kinds != nil {
			kind = message.Note("%v, %v", kinds, kind)
		}
		kinds = kind
	}
	if kinds != nil {
		c.Note("read %v", kinds)
	}
	if s.WithoutPathMeta > 0 {
		c.Note("{param meta-from-path} found nothing in the path of %s", message.Count(s.WithoutPathMeta, "file"))
	}
	if s.Unwrapped > 0 {
		c.Note("joined the hard-wrapped lines of %s; {param unwrap} never keeps them", message.Count(s.Unwrapped, "document"))
	}
	if s.DroppedLines > 0 {
		c.Note("dropped %s", message.Count(s.DroppedLines, "line"))
	}
	if copied, original := s.DuplicateExample[0], s.DuplicateExample[1]; s.DuplicatesSkipped > 0 {
		c.Note("skipped %s (%s repeats %s)", message.Count(s.DuplicatesSkipped, "duplicate"), copied, original)
	} else if s.Duplicates > 0 {
		c.Note("found %s (%s repeats %s); {param dedupe} skips duplicates", message.Count(s.Duplicates, "duplicate"), copied, original)
	}
	for _, b := range s.Boilerplate {
		share := message.Note("%.0f%% of the files sampled in %s", 100*b.Share, b.Collection)
		if b.WholeLine {
			c.Note(`%s have the line “%s”; {param drop-lines} '^[\s\pZ]*%s[\s\pZ]*$' removes it`,
				share, b.Text, strings.ReplaceAll(regexp.QuoteMeta(b.Text), "'", `\x27`))
		} else {
			c.Note("%s have a line that opens with “%s”, which will weigh on counts", share, b.Text)
		}
	}
}
