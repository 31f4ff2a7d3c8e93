package commacmd

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/cmd/judou/searchcmd"
	"judou/comma"
	"judou/query/commas"
	"judou/query/search"
	"judou/store"
)

func find(c *console.Console) *cobra.Command {
	var req commas.Request
	var classes, sources []string
	var count bool
	cmd := &cobra.Command{
		Use:     "find",
		Short:   "List or count the stored commas, by class and feature",
		Example: "  judou comma find --class SB --feature next_tag=AD\n  judou comma find --count --per collection",
		Args:    cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&classes, "class", nil, "only commas of these `CLASSES`, such as SB or SB,ADJ; repeatable")
	flags.StringArrayVar(&req.Features, "feature", nil, "only commas with this `NAME=VALUE`; repeat it to ask for several at once")
	flags.StringArrayVar(&sources, "source", nil, "only the classes from this `SOURCE`: treebank or predicted")
	flags.BoolVar(&count, "count", false, "count the commas of each class")
	flags.IntVar(&req.Sample, "sample", 0, "list `N` commas of each group, drawn at random")
	flags.Uint64Var(&req.Seed, "seed", 1, "the `NUMBER` that decides the sample")
	cmd.MarkFlagsMutuallyExclusive("count", "sample")
	console.InFlag(flags, &req.In)
	console.PerFlag(flags, &req.Per)
	contextFlags := searchcmd.ContextFlags(flags)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		around, err := contextFlags()
		if err != nil {
			return err
		}
		if req.Classes, err = parseLists(classes, comma.ParseClass); err != nil {
			return wrong("class", err)
		}
		if req.Sources, err = parseLists(sources, commas.ParseSource); err != nil {
			return wrong("source", err)
		}
		return c.View(cmd.Context(), func(snapshot *store.Snapshot) error {
			found, err := commas.Find(cmd.Context(), snapshot, req)
			if err != nil {
				return err
			}
			counts, err := found.Counts()
			if err != nil {
				return err
			}
			if unannotated, err := found.Unannotated(); err != nil {
				return err
			} else if unannotated {
				c.Note("raw text whose commas are not yet classified is left out; `judou comma annotate` adds it")
			}
			if count {
				return printCounts(c, req.Per, counts)
			}
			return printLines(cmd.Context(), c, req, found, around, counts)
		})
	}
	return cmd
}

// parseLists parses every item of some lists, which may have been typed with Chinese commas.
func parseLists[T any](lists []string, parse func(string) (T, error)) (items []T, err error) {
	for _, list := range lists {
		for text := range strings.SplitSeq(strings.NewReplacer("，", ",", "、", ",").Replace(list), ",") {
			item, err := parse(text)
			if err != nil {
				return nil, err
			}
			items = append(items, item)
		}
	}
	return items, nil
}

func printCounts(c *console.Console, per string, counts []commas.Count) error {
	return c.Table(console.WithGroup(per, "class", "count", "share", "source", "chars"), func(t *output.Table) error {
		for _, row := range counts {
			if per != "" {
				t.Text(row.Group.Value)
			}
			if err := t.Text(row.Class.String()).Int(row.N).Float(row.Share).Text(row.Source.String()).Int(row.Group.Chars).End(); err != nil {
				return err
			}
		}
		return nil
	})
}

// listed is how many lines the counted commas give.
func listed(counts []commas.Count, sample int) (total int64) {
	byGroup := map[string]int64{}
	for _, row := range counts {
		byGroup[row.Group.Value] += row.N
	}
	for _, n := range byGroup {
		total += min(n, cmp.Or(int64(sample), n))
	}
	return total
}

func printLines(ctx context.Context, c *console.Console, req commas.Request, found *commas.Result, around search.Context, counts []commas.Count) error {
	per, columns := req.Per, []string{"class", "source"}
	if per != "" {
		group := console.WithGroup(per, "doc", "line", "column", "left", "match", "right", "class", "source", "chars")[0]
		if per != "doc" { // which is there already
			columns = append(columns, group)
		}
		columns = append(columns, "chars")
	}
	return searchcmd.PrintLines(c, columns, func(t searchcmd.Lines) error {
		t.Total = listed(counts, req.Sample)
		for line, err := range found.Lines(ctx, around) {
			if err != nil {
				return err
			}
			t.Add(line.Line).Text(line.Class.String()).Text(line.Source.String())
			if per != "" && per != "doc" {
				t.Text(line.Group.Value)
			}
			if per != "" {
				t.Int(line.Group.Chars)
			}
			if err := t.End(); err != nil || t.Full() {
				return err
			}
		}
		return nil
	})
}
