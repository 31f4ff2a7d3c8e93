package storecmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/index"
	"judou/ingest"
	"judou/ingest/format"
	"judou/ingest/wordlist"
	"judou/internal/message"
	"judou/query/recall"
	"judou/store"
)

var lexiconColumns = []string{"name", "words", "names", "places", "orgs"}

func lexiconRow(t *output.Table, name string, lexicon *index.Lexicon) error {
	names, places, orgs := recall.Sizes(lexicon)
	return t.Text(name).Int(int64(lexicon.Len())).Int(int64(names)).Int(int64(places)).Int(int64(orgs)).End()
}

// Lexicon returns the command lexicon.
func Lexicon(c *console.Console) *cobra.Command {
	cmd := &cobra.Command{Use: "lexicon", Short: "Keep word lists in the store", Example: "  judou lexicon add places places.txt\n  judou lexicon list"}
	cmd.AddCommand(lexiconAddCommand(c), lexiconDeriveCommand(c), lexiconShowCommand(c),
		&cobra.Command{
			Use:     "list",
			Short:   "List the lexicons",
			Example: "  judou lexicon list",
			Args:    cobra.NoArgs,
			RunE: tableOf(c, lexiconColumns, func(_ *cobra.Command, snapshot *store.Snapshot, t *output.Table) error {
				for _, name := range snapshot.LexiconNames() {
					lexicon, err := snapshot.Lexicon(name)
					if err != nil {
						return err
					}
					if err := lexiconRow(t, name, lexicon.Lexicon); err != nil {
						return err
					}
				}
				return nil
			}),
		},
		&cobra.Command{
			Use:     "remove NAME",
			Short:   "Remove a lexicon and its index",
			Example: "  judou lexicon remove places",
			Args:    cobra.MatchAll(needs("a name"), cobra.MaximumNArgs(1)),
			RunE: func(cmd *cobra.Command, args []string) error {
				return ingest.RemoveLexicon(cmd.Context(), c.Store(), args[0])
			},
		})
	return cmd
}

// putLexicon stores what build returns, and prints its row.
func putLexicon(cmd *cobra.Command, c *console.Console, name string, build func(*store.Snapshot) (*index.Lexicon, error)) error {
	return c.Table(lexiconColumns, func(t *output.Table) error {
		var lexicon *index.Lexicon
		var replaced bool
		err := ingest.PutLexicon(cmd.Context(), c.Store(), name, func(snapshot *store.Snapshot) (_ *index.Lexicon, err error) {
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
		return lexiconRow(t, name, lexicon)
	})
}

func lexiconAddCommand(c *console.Console) *cobra.Command {
	var options wordlist.Options
	cmd := &cobra.Command{
		Use:     "add NAME FILE...",
		Short:   "Read word lists into a lexicon, and index it",
		Long:    "Read word lists into a lexicon, and index it. It replaces any lexicon of that NAME.",
		Example: "  judou lexicon add jieba dict.txt",
		Args:    needs("a name", "a file of words after the name"),
		RunE: func(cmd *cobra.Command, args []string) error {
			c.Reads(args[1:]...)
			// Reading comes first, so that a slow pipe keeps no other writer waiting.
			lexicon, accounts, err := ingest.ReadLexicon(cmd.Context(), args[1:], c.In, options)
			if err != nil {
				return err
			}
			return putLexicon(cmd, c, args[0], func(*store.Snapshot) (*index.Lexicon, error) {
				noteLists(c, accounts)
				return lexicon, nil
			})
		},
	}
	cmd.Flags().StringVar(&options.Format, "input-format", "", "read the files as this `FORMAT`, such as words, jieba, rime or cedict")
	cmd.Flags().StringVar(&options.Encoding, "encoding", "", "read the files in this `ENCODING`")
	return cmd
}

func noteLists(c *console.Console, accounts []ingest.ListAccount) {
	for _, a := range accounts {
		c.NoteProblems("skipped ", a.Skipped, listedProblems)
		c.NoteProblems("", a.Notes, listedProblems)
		c.Note("%s: read %s as %s (%s), and skipped %s", a.Path, console.Plural(a.Words, "word"), a.Format, a.Encoding, console.Plural(len(a.Skipped), "line"))
	}
}

func lexiconDeriveCommand(c *console.Console) *cobra.Command {
	var options format.Options
	var in []string
	cmd := &cobra.Command{
		Use:   "derive NAME [FILE...]",
		Short: "Make a lexicon of the words in segmented or tagged text, and index it",
		Long: `Make a lexicon of the words in segmented or tagged text, and index it. The text
is the store's, or that of FILEs, which are not ingested. It replaces any lexicon
of that NAME.`,
		Example: "  judou lexicon derive gold\n  judou lexicon derive pku 199801.txt",
		Args:    needs("a name"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				return putLexicon(cmd, c, args[0], func(snapshot *store.Snapshot) (*index.Lexicon, error) {
					return ingest.DeriveFromStore(cmd.Context(), snapshot, in)
				})
			}
			if len(in) > 0 {
				return message.BadRequest("--in selects documents of the store, so it does not go with FILEs")
			}
			c.Reads(args[1:]...)
			lexicon, problems, err := ingest.DeriveFromFiles(cmd.Context(), args[1:], c.In, options)
			if err != nil {
				return err
			}
			c.NoteProblems("", problems, listedProblems)
			return putLexicon(cmd, c, args[0], func(*store.Snapshot) (*index.Lexicon, error) { return lexicon, nil })
		},
	}
	readerFlags(cmd.Flags(), &options)
	console.InFlag(cmd.Flags(), &in)
	return cmd
}

func lexiconShowCommand(c *console.Console) *cobra.Command {
	return &cobra.Command{
		Use:         "show NAME",
		Short:       "Print a lexicon's words",
		Long:        "Print a lexicon's words, by code point. --format also takes jieba, rime and hanlp.",
		Example:     "  judou lexicon show gold -o gold.csv\n  judou lexicon show gold --format jieba > user.dict",
		Annotations: map[string]string{"formats": strings.Join(console.DictionaryFormats, " ")},
		Args:        cobra.MatchAll(needs("a name"), cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.View(cmd.Context(), func(snapshot *store.Snapshot) error {
				lexicon, err := snapshot.Lexicon(args[0])
				if err != nil {
					return err
				}
				freqs, err := lexicon.Freqs()
				if err != nil {
					return err
				}
				entries := func(yield func(wordlist.Entry) bool) {
					for w := 0; w < lexicon.Len() && yield(wordlist.Entry{Word: lexicon.Word(w), Tags: lexicon.TagSets()[lexicon.TagSetOf(w)], Freq: freqs[w]}); w++ {
					}
				}
				if c.WantsDictionary() {
					return c.Dictionary(args[0], entries)
				}
				return c.Table([]string{"word", "tags", "freq"}, func(t *output.Table) error {
					for e := range entries {
						if err := t.Text(e.Word).List(e.Tags).Int(e.Freq).End(); err != nil {
							return err
						}
					}
					return nil
				})
			})
		},
	}
}
