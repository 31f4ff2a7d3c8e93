package web

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/cmd/judou/searchcmd"
	"judou/internal/message"
	"judou/query/recall"
	"judou/query/si"
	"judou/store"
)

func addRecallFlags(flags *pflag.FlagSet, req *recall.Request) {
	console.SIFlags(flags, &req.Set, nil)
	console.InFlag(flags, &req.In)
	searchcmd.AnyScriptFlag(flags, &req.AnyScript)
	flags.StringVar(&req.Lexicon, "lexicon", "", "")
}

// A pair is a request for recall, and a second SI set to compare with.
type pair struct {
	set       recall.Request
	baseSet   si.Set
	baseFlags *pflag.FlagSet
}

// addFlags adds the flags of recall, and the SI flags again with "base-" before them.
func (p *pair) addFlags(flags *pflag.FlagSet) {
	addRecallFlags(flags, &p.set)
	p.baseFlags = pflag.NewFlagSet("base", pflag.ContinueOnError)
	console.SIFlags(p.baseFlags, &p.baseSet, nil)
	p.baseFlags.VisitAll(func(f *pflag.Flag) {
		f.Name = "base-" + f.Name
		flags.AddFlag(f)
	})
}

func (p *pair) hasBase() (given bool) {
	p.baseFlags.VisitAll(func(f *pflag.Flag) { given = given || f.Changed })
	return given
}

func (p *pair) base() recall.Request {
	req := p.set
	req.Set = p.baseSet
	return req
}

// compareCommand lists the words that the set wins from the base, and then those that it loses.
func compareCommand(c *call) *cobra.Command {
	var p pair
	var only string
	cmd := c.question("change "+wordColumns, func(ctx context.Context, snapshot *store.Snapshot, t *output.Table) error {
		if only != "" && only != "won" && only != "lost" {
			return message.BadRequest("words=%s: use won or lost", only)
		}
		comparison, err := recall.Compare(ctx, snapshot, p.base(), p.set, c.Limit())
		if err != nil {
			return err
		}
		c.NoteEvidence(comparison.After.Evidence)
		c.extra["size"], c.extra["recalled"] = comparison.After.Rows[0].Size, comparison.After.Rows[0].Recalled
		list := func(change string, words recall.Changes) error {
			if c.extra[change] = words.Count; only != "" && only != change {
				return nil
			}
			return output.AddRows(t, words.Words, func(w recall.Change) { wordCells(t.Text(change), w) })
		}
		if err := list("won", comparison.Won); err != nil {
			return err
		}
		return list("lost", comparison.Lost)
	})
	p.addFlags(cmd.Flags())
	cmd.Flags().StringVar(&only, "words", "", "")
	return cmd
}

// missedCommand puts the commonest words first, where `recall --words missed` goes by code point.
func missedCommand(c *call) *cobra.Command {
	var req recall.Request
	cmd := c.question(wordColumns, func(ctx context.Context, snapshot *store.Snapshot, t *output.Table) error {
		missed, err := recall.Missed(ctx, snapshot, req, c.Limit())
		if err != nil {
			return err
		}
		c.extra["missed"] = missed.Count
		return output.AddRows(t, missed.Words, func(w recall.Change) { wordCells(t, w) })
	})
	addRecallFlags(cmd.Flags(), &req)
	return cmd
}

const wordColumns = "word tags freq reason cut_by"

func wordCells(t *output.Table, w recall.Change) {
	t.Text(w.Text).List(w.Tags).Int(w.Freq).Text(string(w.Reason)).Text(w.CutBy)
}
