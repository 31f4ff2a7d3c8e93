package commacmd

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/cmd/judou/parsecmd"
	"judou/comma"
	"judou/comma/rawtext"
	"judou/comma/tree"
	"judou/internal/message"
)

var partNames = [...]string{"train", "dev", "test"}

func experiment(c *console.Console) *cobra.Command {
	r := reader{c: c}
	var training trainingFlags
	var files [len(partNames)]string
	var devKBest, testKBest []string
	var prepare string
	var confusion, goldOnly bool
	var parsers *parsecmd.Trainer
	cmd := &cobra.Command{
		Use:     "experiment DIR",
		Short:   "Make the paper's Table 4 from a Chinese Treebank folder",
		Example: "  judou comma experiment ctb6\n  judou comma experiment ctb6 --prepare for-parser\n  judou comma experiment ctb6 --dev-kbest dev.kbest --test-kbest test.kbest",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			req := comma.ExperimentRequest{Treebank: r.treebank(args, r.labels), DevKBest: r.input(devKBest), TestKBest: r.input(testKBest)}
			if req.Options, err = training.options(); err != nil {
				return err
			}
			if req.Split, err = splitOf(cmd, files); err != nil {
				return err
			}
			if prepare != "" {
				parts, err := req.Divide(cmd.Context())
				if err != nil {
					return err
				}
				noteParts(c, parts)
				return writeParts(c, parts, prepare)
			}
			if !goldOnly {
				req.TrainParser = parsers.KBest(rawtext.KBest)
			}
			result, err := req.Run(cmd.Context())
			if err != nil {
				return err
			}
			noteParts(c, result.Parts)
			return printEvaluation(c, result.Evaluation, confusion)
		},
	}
	r.addTreebankFlags(cmd)
	flags := cmd.Flags()
	training.add(flags, true)
	for i, name := range partNames {
		flags.StringVar(&files[i], name+"-files", "", "the "+name+" part's file `IDS`, such as 1-40,901 (default: the paper's Table 3)")
	}
	flags.StringArrayVar(&devKBest, "dev-kbest", nil, "a `FILE` of an outside parser's output for the dev part (default: train the built-in kind of parser)")
	flags.StringArrayVar(&testKBest, "test-kbest", nil, "a `FILE` of its output for the test part")
	flags.StringVar(&prepare, "prepare", "", "only write that parser's training trees and input to `DIR`")
	flags.BoolVar(&confusion, "confusion", false, "print only the confusion matrices")
	flags.BoolVar(&goldOnly, "gold-only", false, "score only the gold trees, and train no parser")
	parsers = parsecmd.NewTrainer(c, flags, "parser-")
	cmd.MarkFlagsMutuallyExclusive("gold-only", "test-kbest")
	cmd.MarkFlagsRequiredTogether("dev-kbest", "test-kbest")
	return cmd
}

func splitOf(cmd *cobra.Command, lists [len(partNames)]string) (split comma.Split, err error) {
	split = comma.PaperSplit()
	for i, part := range []*comma.FileIDs{&split.Train, &split.Dev, &split.Test} {
		if flag := partNames[i] + "-files"; cmd.Flags().Changed(flag) {
			if *part, err = comma.ParseFileIDs(lists[i]); err != nil {
				return split, wrong(flag, err)
			}
		}
	}
	if err := split.Check(); err != nil {
		return split, message.BadRequest("%v", err)
	}
	return split, nil
}

func noteParts(c *console.Console, p *comma.Parts) {
	c.Note("sentences: %d in train, %d in dev, %d in test", len(p.Train), len(p.Dev), len(p.Test))
	for i, missing := range []comma.FileIDs{p.Missing.Train, p.Missing.Dev, p.Missing.Test} {
		if len(missing) > 0 {
			c.Note("missing from %s: %s", partNames[i], missing)
		}
	}
}

func writeParts(c *console.Console, p *comma.Parts, dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	words := func(s comma.Labelled) string {
		tokens := make([]string, len(s.Words))
		for i, word := range s.Words {
			tokens[i] = tree.Escape(strings.ReplaceAll(word, " ", ""))
		}
		return strings.Join(tokens, " ")
	}
	for _, file := range []struct {
		name      string
		sentences []comma.Labelled
		line      func(comma.Labelled) string
	}{
		{"train.mrg", p.Train, func(s comma.Labelled) string { return s.Tree.String() }},
		{"dev.txt", p.Dev, words},
		{"test.txt", p.Test, words},
	} {
		if err := c.WriteFile(filepath.Join(dir, file.name), func(w io.Writer) error { return writeLines(w, file.sentences, file.line) }); err != nil {
			return err
		}
	}
	return nil
}
