package op

import (
	"slices"
	"strconv"
	"strings"

	"judou/cmd/judou/output"
	"judou/internal/message"
	"judou/query/iws"
	"judou/query/recall"
	"judou/query/search"
	"judou/query/si"
	"judou/store"
)

// This file declares the parameters that several operations have.

// InParam declares in.
func InParam(p *Params, in *[]string) {
	p.Add(in, "in", "only this collection, glob of names, or key=value `PATTERN`; repeatable").From(collections)
}

// PerParam declares per.
func PerParam(p *Params, per *string) {
	p.Add(per, "per", "a group of rows for each collection, folder, doc, year, month, day, or value of a metadata `KEY`").Once().
		Suggest("collection", "folder", "doc", "year", "month", "day").From(func(snapshot *store.Snapshot) []string {
		return slices.DeleteFunc(MetadataKeys(snapshot), func(key string) bool { return store.PeriodFields(key) > 0 || key == "folder" })
	})
}

// withGroup puts the column of per, if any, before the others. It is named
// after the key, unless another column has that name.
func withGroup(per string, columns []string) []string {
	if per == "" {
		return columns
	}
	if slices.Contains(columns, per) {
		per = "meta_" + per
	}
	return slices.Concat([]string{per}, columns)
}

// groupCell fills the column of [withGroup].
func groupCell(t *output.Table, per, value string) *output.Table {
	if per != "" {
		t.Text(value)
	}
	return t
}

// columnIf returns the name of an optional column, for a list of [Columns].
func columnIf(present bool, name string) string {
	if !present {
		return " "
	}
	return " " + name + " "
}

func evidenceParam(p *Params, evidence *string) {
	p.Add(evidence, "evidence", "the word `EVIDENCE` for IWP: builtin, corpus or a lexicon (default: corpus from 100,000 tokens)").
		Suggest("builtin", "corpus").From(lexicons)
}

func rankingParams(p *Params, options *iws.Options) {
	p.Add(&options.Power, "power", "the `POWER` of frequency in IWS: 1 or 2").OneOf("1", "2").Default = "2"
	evidenceParam(p, &options.Evidence)
}

// SIParams declares the parameters that describe an SI set, and returns their names.
func SIParams(p *Params, set *si.Set) (names []string) {
	gather := func(chars *string, name, usage string) {
		p.Add(chars, name, usage).Parse(func(more string) error {
			*chars += more
			return nil
		})
	}
	first := len(p.List)
	p.Add(&set.Classes, "si", "the `CLASSES` that are SIs, or none").Suggest("punct", "digit", "latin", "none").Commas().Default = "punct,digit,latin"
	p.Add(&set.Top, "top", "add the first `N` IIWs")
	gather(&set.With, "with", "add each of these `CHARS`; repeatable")
	p.Add(&set.Strings, "with-string", "add a whole `STRING`; repeatable")
	gather(&set.Without, "without", "leave out each of these `CHARS`; repeatable")
	rankingParams(p, &set.Ranking)
	for _, param := range p.List[first:] {
		names = append(names, param.Name)
	}
	return names
}

// RecallParams declares what recall is measured on: an SI set, a lexicon and documents.
func RecallParams(p *Params, req *recall.Request) {
	SIParams(p, &req.Set)
	lexiconParam(p, &req.Lexicon)
	InParam(p, &req.In)
	anyScriptParam(p, &req.AnyScript)
}

func lexiconParam(p *Params, name *string) {
	p.Add(name, "lexicon", "the lexicon's `NAME`, if the store has several").From(lexicons)
}

// CategoryParam declares category.
func CategoryParam(p *Params, category *string) {
	*category = "total"
	p.Add(category, "category", "the `CATEGORY` of words to recall: total, name, place or org").Suggest("total", "name", "place", "org")
}

func anyScriptParam(p *Params, anyScript *bool) {
	p.Add(anyScript, "any-script", "match simplified and traditional forms together")
}

// SearchParams declares the options of every search, and returns the names of those that describe the SI set.
func SearchParams(p *Params, options *search.Options) []string {
	InParam(p, &options.In)
	p.Add(&options.Literal, "fixed-strings", "take a pattern as a plain string").Short = "F"
	p.Add(&options.Syntax, "syntax", "the `LANGUAGE` of patterns: judou, cql or bcc (default: judou, unless it is plainly cql)").OneOf("judou", "cql", "bcc")
	p.Exclusive("fixed-strings", "syntax")
	anyScriptParam(p, &options.AnyScript)
	return SIParams(p, &options.SI)
}

// contextParams declares width and context.
func contextParams(p *Params, around *search.Context) {
	around.Width = search.DefaultWidth
	p.Add(&around.Width, "width", "show `N` characters on each side").Parse(func(text string) error {
		width, err := strconv.Atoi(text)
		if err != nil || width < 0 {
			return message.BadRequest("use 0 to %d characters", search.MaxWidth)
		}
		if width == 0 {
			width = -1 // to the library, 0 is the default
		}
		around.Width = width
		return nil
	})
	unit := p.Add(new("chars"), "context", "show `chars`, or the whole sentence").Suggest("chars", "sentence")
	unit.Parse(func(text string) error {
		around.Sentence = text == "sentence"
		if !slices.Contains(unit.Choices, text) {
			return message.BadRequest("use chars or sentence")
		}
		return nil
	})
}

// SeedParam declares seed.
func SeedParam(p *Params, seed *uint64) {
	*seed = 1
	p.Add(seed, "seed", "the `NUMBER` that decides the sample")
}

func memoryParam(p *Params, bytes *int64, how string) {
	p.Add(bytes, "memory", "keep to this `SIZE` of memory, "+how).Local().Parse(func(text string) error {
		number, shift := strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(text), "B"), "I"), 0
		if i := strings.IndexAny(number, "KMGT"); i >= 0 && i == len(number)-1 {
			number, shift = number[:i], 10*(1+strings.IndexByte("KMGT", number[i]))
		}
		n, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		n *= float64(int64(1) << shift)
		if err != nil || !(n >= 1 && n < 1<<60) {
			return message.BadRequest("use a size such as 500MB or 4GB")
		}
		*bytes = int64(n)
		return nil
	}).Default = "2GB"
}

func encodingParam(p *Params, encoding *string) *Param {
	return p.Add(encoding, "encoding", "the input's `ENCODING`, such as utf-8, gb18030 or big5 (default: recognise it)").
		Suggest("utf-8", "gb18030", "big5", "utf-16le", "utf-16be")
}

// filesArg declares the files of an operation that reads standard input if it has none.
func filesArg(p *Params, paths *[]string) { p.Arg(paths, "file", "a file").Optional().Input() }
