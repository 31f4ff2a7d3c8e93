// Package commacmd is the `judou comma` command.
package commacmd

import (
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"judou/cmd/judou/console"
	"judou/comma"
	"judou/comma/models"
	"judou/internal/message"
	"judou/internal/textenc"
)

// New returns the command, with its subcommands.
func New(c *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "comma",
		Short:   "Tell which of seven jobs each comma does",
		Example: "  judou comma train train.mrg -o comma.model\n  judou comma classify parses.txt --model comma.model",
	}
	cmd.AddCommand(label(c), features(c), train(c), classify(c), eval(c), experiment(c), find(c), annotate(c))
	return cmd
}

// wrong makes an error in a flag's value a wrong call.
func wrong(flag string, err error) error {
	if err == nil {
		return nil
	}
	return message.BadRequest("--%s: %v", flag, err)
}

// A reader turns arguments and flags into the library's inputs.
type reader struct {
	c        *console.Console
	encoding string
	labels   string
}

func (r *reader) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&r.encoding, "encoding", "", "the input's encoding `NAME` (default: recognise it)")
	cmd.PreRunE = func(*cobra.Command, []string) error { return wrong("encoding", textenc.Check(r.encoding)) }
}

func (r *reader) addTreebankFlags(cmd *cobra.Command) {
	r.addFlags(cmd)
	cmd.Flags().StringVar(&r.labels, "labels", "", "a `FILE` of corrected classes, as \"comma label\" writes it")
}

// input returns the files of a flag, which may be none.
func (r *reader) input(paths []string) comma.Input {
	r.c.Reads(paths...)
	return comma.Input{Paths: paths, Stdin: r.c.In, Encoding: r.encoding, Warn: func(note string) { r.c.Note("%s", note) }}
}

func (r *reader) treebank(paths []string, labels string) comma.Treebank {
	if labels != "" {
		r.c.Reads(labels)
	}
	return comma.Treebank{Input: r.input(paths), Labels: labels}
}

func orStdin(args []string) []string {
	if len(args) == 0 {
		return []string{"-"}
	}
	return args
}

// modelFlags choose a model, and a file for the trees that it chooses.
type modelFlags struct {
	flags       *pflag.FlagSet
	path, trees string
	alpha       float64
}

func (f *modelFlags) add(flags *pflag.FlagSet) {
	f.flags = flags
	flags.StringVar(&f.path, "model", "", "the model's `FILE`, from \"comma train\" (default: the built-in one)")
	flags.Float64Var(&f.alpha, "alpha", 0, "the parser's weight in the method joint, 0 to 1, which it makes the default (default: the model's)")
	flags.StringVar(&f.trees, "trees", "", "also write each sentence's chosen tree to `FILE`")
}

// defaultMethod returns the method to use when none is named.
func (f *modelFlags) defaultMethod() comma.Method {
	if f.flags.Changed("alpha") {
		return comma.Joint
	}
	return comma.Auto
}

// load returns the model that is named, or else the built-in one if it is needed, or else nil.
func (f *modelFlags) load(c *console.Console, needed bool) (m *comma.Model, err error) {
	if err := comma.CheckAlpha(f.alpha); err != nil {
		return nil, wrong("alpha", err)
	}
	if f.path != "" {
		c.Reads(f.path)
		m, err = comma.LoadModel(f.path)
	} else if needed {
		m = models.Trees()
	}
	if m == nil || !f.flags.Changed("alpha") {
		return m, err
	}
	return m.WithAlpha(f.alpha)
}

// withTrees calls use with the file of --trees, or with a writer that discards.
func (f *modelFlags) withTrees(c *console.Console, use func(io.Writer) error) error {
	if f.trees == "" {
		return use(io.Discard)
	}
	if f.trees == c.Output {
		return message.BadRequest("--trees and -o name the same file")
	}
	return c.WriteFile(f.trees, use)
}

func noteCensus(c *console.Console, census comma.Census) {
	if census.Failed > 0 || census.NonFinite > 0 {
		c.Note("sentences: %d; failed parses: %d; trees with no finite score: %d", census.Sentences, census.Failed, census.NonFinite)
	}
}
