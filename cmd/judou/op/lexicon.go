package op

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"judou/cmd/judou/output"
	"judou/index"
	"judou/ingest"
	"judou/ingest/format"
	"judou/ingest/wordlist"
	"judou/internal/message"
	"judou/query/recall"
	"judou/store"
)

var _ = Add(&Op{Name: "lexicon", Summary: "Keep word lists in the store", Example: "judou lexicon add places places.txt\njudou lexicon list"})

const lexiconColumns = "name words names places orgs"

func addLexiconRow(t *output.Table, name string, lexicon *index.Lexicon) {
	names, places, orgs := recall.Sizes(lexicon)
	t.Text(name).Int(int64(lexicon.Len())).Int(int64(names)).Int(int64(places)).Int(int64(orgs)).End()
}

func nameArg(p *Params, name *string) { p.Arg(name, "name", "a name").From(lexicons) }

// putLexicon stores what build returns, and prints its row.
func putLexicon(c *Call, name string, build func(*store.Snapshot) (*index.Lexicon, error)) error {
	return c.Table(Columns(lexiconColumns), func(t *output.Table) error {
		var lexicon *index.Lexicon
		var replaced bool
		err := ingest.PutLexicon(c.Ctx, c.Store(), name, func(snapshot *store.Snapshot) (_ *index.Lexicon, err error) {
			replaced = slices.Contains(snapshot.LexiconNames(), name)
			lexicon, err = build(snapshot)
			return lexicon, err
		})
		if err != nil {
			return err
		}
		if replaced {
			c.Note("replaced the lexicon %s", name)
		}
		addLexiconRow(t, name, lexicon)
		return nil
	})
}

var _ = Add(&Op{
	Name: "lexicon add", Define: addLexicon,
	Summary: "Read word lists into a lexicon, and index it",
	Help:    "It replaces any lexicon of that NAME.",
	Example: "judou lexicon add jieba dict.txt",
})

func addLexicon(p *Params) Run {
	var name string
	var paths []string
	var options wordlist.Options
	nameArg(p, &name)
	p.Arg(&paths, "file", "a file of words after the name").Input()
	wordListParams(p, &options)
	return func(c *Call) error {
		// Reading comes first, so that a slow pipe keeps no other writer waiting.
		lexicon, accounts, err := ingest.ReadLexicon(c.Ctx, paths, c.In, options)
		if err != nil {
			return err
		}
		return putWordLists(c, name, lexicon, accounts)
	}
}

// putWordLists stores a lexicon, and says how each of its lists was read.
func putWordLists(c *Call, name string, lexicon *index.Lexicon, accounts []ingest.ListAccount) error {
	return putLexicon(c, name, func(*store.Snapshot) (*index.Lexicon, error) {
		for _, a := range accounts {
			noteWordList(c, a.Account, listedProblems)
			c.Note("%s: read %s as %s (%s), and skipped %s", a.Path, message.Count(a.Words, "word"), a.Format, a.Encoding, message.Count(len(a.Skipped), "line"))
		}
		return lexicon, nil
	})
}

func wordListParams(p *Params, options *wordlist.Options) {
	p.Add(&options.Format, "input-format", "read word lists as this `FORMAT`, such as words, jieba, rime or cedict").Suggest(wordlist.Formats()...).Local()
	encodingParam(p, &options.Encoding).Local()
}

func noteWordList(c *Call, a wordlist.Account, most int) {
	c.noteProblems(format.Account{Problems: a.Notes, Skipped: a.Skipped}, most)
}

var _ = Add(&Op{
	Name: "lexicon derive", Define: deriveLexicon,
	Summary: "Make a lexicon of the words in segmented or tagged text, and index it",
	Help:    "The text is the store's, or that of FILEs, which are not ingested. It replaces\nany lexicon of that NAME.",
	Example: "judou lexicon derive gold\njudou lexicon derive pku 199801.txt",
})

func deriveLexicon(p *Params) Run {
	var name string
	var paths, in []string
	var options format.Options
	nameArg(p, &name)
	filesArg(p, &paths)
	corpusParams(p, &options)
	InParam(p, &in)
	return func(c *Call) error {
		if len(paths) == 0 {
			return putLexicon(c, name, func(snapshot *store.Snapshot) (*index.Lexicon, error) {
				return ingest.DeriveFromStore(c.Ctx, snapshot, in)
			})
		}
		if len(in) > 0 {
			return message.BadRequest("{param in} selects documents of the store, so it does not go with FILEs")
		}
		lexicon, problems, err := ingest.DeriveFromFiles(c.Ctx, paths, c.In, options)
		if err != nil {
			return err
		}
		c.noteProblems(format.Account{Problems: problems}, listedProblems)
		return putLexicon(c, name, func(*store.Snapshot) (*index.Lexicon, error) { return lexicon, nil })
	}
}

var _ = Add(&Op{
	Name: "lexicon list", Define: listLexicons, HTTP: Quick, Path: "lexicons",
	Summary: "List the lexicons",
	Example: "judou lexicon list",
})

func listLexicons(*Params) Run {
	return OnSnapshot(func(c *Call, snapshot *store.Snapshot) error {
		return c.Table(Columns(lexiconColumns), func(t *output.Table) error {
			for _, name := range snapshot.LexiconNames() {
				lexicon, err := snapshot.Lexicon(name)
				if err != nil {
					return err
				}
				addLexiconRow(t, name, lexicon.Lexicon)
			}
			return nil
		})
	})
}

var _ = Add(&Op{
	Name: "lexicon remove", Define: removeLexicon,
	Summary: "Remove a lexicon and its index",
	Example: "judou lexicon remove places",
})

func removeLexicon(p *Params) Run {
	var name string
	nameArg(p, &name)
	return func(c *Call) error { return ingest.RemoveLexicon(c.Ctx, c.Store(), name) }
}

var _ = Add(&Op{
	Name: "lexicon show", Define: showLexicon, Formats: dictionaryFormats,
	Summary: "Print a lexicon's words, by code point",
	Help:    "--format also takes jieba, rime and hanlp.",
	Example: "judou lexicon show gold -o gold.csv\njudou lexicon show gold --format jieba > user.dict",
})

func showLexicon(p *Params) Run {
	var name string
	nameArg(p, &name)
	return OnSnapshot(func(c *Call, snapshot *store.Snapshot) error {
		lexicon, err := snapshot.Lexicon(name)
		if err != nil {
			return err
		}
		freqs, err := lexicon.Freqs()
		if err != nil {
			return err
		}
		entry := func(w int) wordlist.Entry {
			return wordlist.Entry{Word: lexicon.Word(w), Tags: lexicon.TagSets()[lexicon.TagSetOf(w)], Freq: freqs[w]}
		}
		if wantsDictionary(c) {
			return printDictionary(c, string(c.Format), name, lexicon.Len(), entry)
		}
		return c.Table(Columns("word tags freq"), func(t *output.Table) error {
			t.Total = int64(lexicon.Len())
			for w := range lexicon.Len() {
				if e := entry(w); !t.Text(e.Word).List(e.Tags).Int(e.Freq).End() {
					break
				}
			}
			return nil
		})
	})
}

// dictionaryFormats are those of other programs' dictionaries.
var dictionaryFormats = []string{"jieba", "rime", "hanlp"}

func wantsDictionary(c *Call) bool { return slices.Contains(dictionaryFormats, string(c.Format)) }

// printDictionary prints the first of n entries, up to the limit.
func printDictionary(c *Call, layout, name string, n int, entry func(int) wordlist.Entry) error {
	if stem, ok := strings.CutSuffix(filepath.Base(c.Output), rimeExtension); ok {
		name = stem // Rime wants the two names to agree
	}
	return c.Text(func(w *output.Text) error {
		skipped, err := wordlist.Write(w, layout, name, func(yield func(wordlist.Entry) bool) {
			for i := 0; i < min(n, cmp.Or(c.Limit, n)) && yield(entry(i)); i++ {
			}
		})
		if skipped > 0 {
			c.Note("left out %s that %s would misread", message.Count(skipped, "word"), c.Format)
		}
		return err
	})
}
