package web

import (
	"context"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/cmd/judou/textsource"
	"judou/comma/models"
	"judou/comma/sentence"
	"judou/internal/char"
	"judou/query/scope"
	"judou/query/si"
	"judou/query/split"
	"judou/store"
)

// wholeAnswer marks a command whose rows are of use only all together.
const wholeAnswer = "whole"

// question returns a command that prints one table from the call's snapshot.
func (c *call) question(columns string, fill func(context.Context, *store.Snapshot, *output.Table) error) *cobra.Command {
	return &cobra.Command{RunE: func(cmd *cobra.Command, _ []string) error {
		return c.View(cmd.Context(), func(snapshot *store.Snapshot) error {
			return c.Table(strings.Fields(columns), func(t *output.Table) error { return fill(cmd.Context(), snapshot, t) })
		})
	}}
}

func whole(cmd *cobra.Command) *cobra.Command {
	cmd.Annotations = map[string]string{wholeAnswer: "yes"}
	return cmd
}

// overviewCommand gives what the page needs to offer its choices.
func overviewCommand(c *call) *cobra.Command {
	return whole(c.question("collection documents chars", func(_ context.Context, snapshot *store.Snapshot, t *output.Table) error {
		documents, err := snapshot.Match(nil)
		if err != nil {
			return err
		}
		keys := map[string]string{}
		for _, d := range documents {
			maps.Copy(keys, d.Meta)
		}
		all := scope.Of(snapshot, documents)
		groups, err := all.Groups("collection")
		if err != nil {
			return err
		}
		maps.Copy(c.extra, map[string]any{
			"store": filepath.Base(c.DB), "documents": all.Count, "chars": all.Size.Chars,
			"lexicons": snapshot.LexiconNames(), "keys": append([]string{}, slices.Sorted(maps.Keys(keys))...),
		})
		return output.AddRows(t, groups, func(g scope.Group) { t.Text(g.Value).Int(int64(g.Count)).Int(g.Size.Chars) })
	}))
}

func passageCommand(c *call) *cobra.Command {
	var req split.PassageRequest
	cmd := c.question("doc line text cut_from si_from", func(ctx context.Context, snapshot *store.Snapshot, t *output.Table) error {
		passage, err := split.SamplePassage(ctx, snapshot, req)
		if err != nil {
			return err
		}
		return output.AddRows(t, passage.Pieces, func(p split.GradedPiece) {
			if t.Text(passage.Document).Int(int64(p.Line)).Text(p.Text).Int(int64(p.CutFrom)); p.SIFrom == si.Never {
				t.None()
			} else {
				t.Int(int64(p.SIFrom))
			}
		})
	})
	console.SIFlags(cmd.Flags(), &req.Set, nil)
	console.InFlag(cmd.Flags(), &req.In)
	cmd.Flags().StringVar(&req.Document, "doc", "", "")
	cmd.Flags().Uint64Var(&req.Seed, "seed", 1, "")
	return whole(cmd)
}

// parseCommand gives each tree a row, which `judou parse` does not.
func parseCommand(c *call) *cobra.Command {
	source := textsource.Source{Console: &c.Console}
	cmd := &cobra.Command{RunE: func(cmd *cobra.Command, _ []string) error {
		if err := source.Open(nil); err != nil {
			return err
		}
		parser := models.Parser()
		parse := func(s sentence.Sentence) (string, error) {
			trees, err := parser.ParseAnyScript(cmd.Context(), s.Text, 1, parser.Segment)
			return trees.First().String(), err
		}
		return c.Table([]string{"doc", "line", "column", "text", "tree"}, func(t *output.Table) error {
			return textsource.Each(cmd.Context(), &source, parse, func(s textsource.Sentence, tree string) error {
				line, column := s.Place(s.Start)
				return source.EndRow(t.Text(s.Doc).Int(int64(line)).Int(int64(column)).Text(s.Text).Text(tree))
			}, t.Flush)
		})
	}}
	source.AddFlags(cmd.Flags())
	source.AddEncodingFlag(cmd.Flags())
	return cmd
}

// foldCommand lets the page compare what the user typed with the characters of the index.
func foldCommand(c *call) *cobra.Command {
	return &cobra.Command{RunE: func(*cobra.Command, []string) error {
		text, _ := io.ReadAll(c.In) // it is in memory
		return c.Table([]string{"text"}, func(t *output.Table) error { return t.Text(char.FoldString(string(text))).End() })
	}}
}
