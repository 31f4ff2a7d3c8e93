// Package wordscmd has the command words, which finds them in raw text.
package wordscmd

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/index"
	"judou/ingest"
	"judou/ingest/wordlist"
	"judou/internal/message"
	"judou/query/scope"
	"judou/query/words"
	"judou/store"
)

type wordsCall struct {
	*console.Console
	request         words.Request
	per, gold, save string
}

// Words returns the command words.
func Words(c *console.Console) *cobra.Command {
	call := &wordsCall{Console: c}
	req := &call.request
	cmd := &cobra.Command{
		Use:   "words",
		Short: "Find the corpus's words without a dictionary, best first",
		Long: `Find the corpus's words without a dictionary, best first. The score is roughly
the chance that a string is a word. --format also takes jieba, rime and hanlp.`,
		Example: `  judou words --exclude jieba --limit 100
  judou words --in 'news/2026' --against news
  judou words --min-score 0.5 --format jieba > user.dict`,
		Annotations: map[string]string{"formats": strings.Join(console.DictionaryFormats, " ")},
		Args:        cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if req.MinScore < 0 {
				return message.BadRequest("--min-score %v: scores lie in 0 to 1", req.MinScore)
			}
			if req.MinScore == 0 && cmd.Flags().Changed("min-score") {
				req.MinScore = -1
			}
			if c.WantsDictionary() && call.per+call.gold != "" {
				return message.BadRequest("a dictionary has no room for --per or --gold")
			}
			// A terminal's page must not cut short what is scored, saved or grouped.
			if call.per == "" && (call.gold+call.save == "" || cmd.Flags().Changed("limit")) {
				req.Limit = c.Limit()
			}
			if cmd.Flags().Changed("save") {
				return call.saveLexicon(cmd.Context())
			}
			return c.View(cmd.Context(), func(snapshot *store.Snapshot) error { return call.print(cmd.Context(), snapshot) })
		},
	}
	flags := cmd.Flags()
	console.InFlag(flags, &req.In)
	console.PerFlag(flags, &call.per)
	console.MemoryFlag(flags, &req.Memory)
	flags.Lookup("memory").Usage = "keep to this `SIZE` of memory, by reading the text more often"
	flags.StringArrayVar(&req.Against, "against", nil, fmt.Sprintf("keep the words that are %d times rarer in this `PATTERN`; repeatable", words.Particular))
	flags.StringArrayVar(&req.Exclude, "exclude", nil, "leave out the words of this `LEXICON`; repeatable")
	flags.StringVar(&req.Evidence, "evidence", "", "the word `EVIDENCE` for IWP: builtin, corpus or a lexicon (default: corpus from 100,000 tokens)")
	flags.Int64Var(&req.MinCount, "min-count", 0, "keep the words that occur at least `N` times (default: 3, and more in a large corpus)")
	flags.Float64Var(&req.MinScore, "min-score", 0, fmt.Sprintf("keep the words that score at least `X` (default: %v, and terms that stand free)", words.DefaultMinScore))
	flags.IntVar(&req.MinLen, "min-len", 0, "keep the words of at least `N` characters")
	flags.IntVar(&req.MaxLen, "max-len", 0, "keep the words of at most `N` characters")
	flags.BoolVar(&req.OnlyHan, "han", false, "keep the words that are all Han")
	flags.StringVar(&call.gold, "gold", "", "score the list, up to --limit, against this `LEXICON`")
	flags.StringVar(&call.save, "save", "", "put the list into the store as the lexicon `NAME`")
	cmd.MarkFlagsMutuallyExclusive("per", "gold", "save")
	return cmd
}

func (c *wordsCall) find(ctx context.Context, snapshot *store.Snapshot) (*words.Result, error) {
	defer console.KeepTo(cmp.Or(c.request.Memory, words.DefaultMemory))()
	result, err := words.Find(ctx, snapshot, c.request)
	if err == nil && result.Total > 0 {
		c.NoteEvidence(result.Evidence)
		c.Note("found %s with a count of %d or more", console.Plural(result.Total, "word"), result.MinCount)
	}
	return result, err
}

// check refuses a mistyped --gold or --per before the search, not after it.
func (c *wordsCall) check(snapshot *store.Snapshot) (*store.Lexicon, error) {
	if c.gold != "" {
		return snapshot.Lexicon(c.gold)
	}
	s, err := scope.New(snapshot, c.request.In)
	if err == nil {
		_, err = s.Groups(c.per)
	}
	return nil, err
}

func (c *wordsCall) print(ctx context.Context, snapshot *store.Snapshot) error {
	gold, err := c.check(snapshot)
	if err != nil {
		return err
	}
	result, err := c.find(ctx, snapshot)
	if err != nil {
		return err
	}
	if result.Total == 0 {
		c.Note("no words: %s", result.Reason)
	}
	switch {
	case gold != nil:
		return c.printGrades(snapshot, result, gold.Lexicon)
	case c.WantsDictionary():
		return c.Dictionary("words", func(yield func(wordlist.Entry) bool) {
			for i := 0; i < len(result.Words) && yield(wordlist.Entry{Word: result.Words[i].Text, Freq: result.Words[i].Count}); i++ {
			}
		})
	}
	return c.Table(c.columns(), func(t *output.Table) error {
		if c.per == "" {
			t.Total = int64(result.Total)
			return c.rows(t, words.Group{Words: result.Words})
		}
		for group, err := range result.Per(ctx, snapshot, c.per) {
			if err = cmp.Or(err, c.rows(t, group)); err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *wordsCall) columns() []string {
	columns := []string{"word", "count", "score", "adjunction", "first_iwp", "last_iwp", "cohesion", "left_entropy", "right_entropy"}
	if len(c.request.Against) > 0 {
		columns = append(columns, "against")
	}
	if c.per != "" {
		columns = append(columns, "chars")
	}
	return console.WithGroup(c.per, append(columns, "example")...)
}

func (c *wordsCall) rows(t *output.Table, group words.Group) error {
	for i := range group.Words {
		w := &group.Words[i]
		if c.per != "" {
			t.Text(group.Value)
		}
		t.Text(w.Text).Int(w.Count).Rounded(float64(w.Score), 4).Int(w.Adjunction)
		for _, signal := range [...]float32{w.FirstIWP, w.LastIWP, w.Cohesion, w.LeftEntropy, w.RightEntropy} {
			t.Rounded(float64(signal), 3)
		}
		if len(c.request.Against) > 0 {
			t.Int(w.Against)
		}
		if c.per != "" {
			t.Int(group.Chars)
		}
		if err := t.Text(w.Example).End(); err != nil {
			return err
		}
	}
	return nil
}

func (c *wordsCall) printGrades(snapshot *store.Snapshot, result *words.Result, gold *index.Lexicon) error {
	grades, err := result.Grade(snapshot, gold)
	if err != nil {
		return err
	}
	return c.Write(func(w io.Writer) error { // --limit has cut the list, and must not cut its scores
		t := output.NewTable(w, c.TableFormat(), 0, "length", "found", "correct", "precision", "gold", "recall")
		for _, g := range grades {
			length := strconv.Itoa(g.Length)
			if g.Length == 0 {
				length = "total"
			}
			if err := t.Text(length).Int(int64(g.Found)).Int(int64(g.Correct)).Float(g.Precision()).Int(int64(g.Gold)).Float(g.Recall()).End(); err != nil {
				return err
			}
		}
		return t.Flush()
	})
}

func (c *wordsCall) saveLexicon(ctx context.Context) error {
	if c.Output != "" || c.WantsDictionary() {
		return message.BadRequest("--save prints nothing; `judou lexicon show %s` then writes the words", c.save)
	}
	var saved int
	verb := "saved as"
	err := ingest.PutLexicon(ctx, c.Store(), c.save, func(snapshot *store.Snapshot) (*index.Lexicon, error) {
		if _, err := snapshot.Lexicon(c.save); err == nil {
			verb = "replaced"
		}
		result, err := c.find(ctx, snapshot)
		if err != nil {
			return nil, err
		}
		if saved = len(result.Words); saved == 0 {
			return nil, fmt.Errorf("no words to save: %s", result.Reason)
		}
		return words.Lexicon(result.Words)
	})
	if err == nil {
		c.Note("%s the lexicon %s: %s", verb, c.save, console.Plural(saved, "word"))
	}
	return err
}
