package commacmd

import (
	"errors"
	"io"
	"io/fs"
	"iter"
	"strings"

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/comma"
	"judou/internal/message"
)

func features(c *console.Console) *cobra.Command {
	r := treebankReader{reader: reader{c: c}}
	var setName, dictionary string
	cmd := &cobra.Command{
		Use:         "features [FILE...]",
		Short:       "Print each comma's features, or export them with --format libsvm or mallet",
		Example:     "  judou comma features train.mrg --set paper\n  judou comma features --in train --format mallet\n  judou comma features train.mrg --format libsvm --dictionary features.txt -o train.svm",
		Annotations: map[string]string{"formats": "libsvm mallet"},
		RunE: func(cmd *cobra.Command, args []string) error {
			set, err := comma.ParseFeatureSet(setName)
			if err != nil {
				return wrong("set", err)
			}
			if dictionary != "" && (c.Format != "libsvm" || dictionary == c.Output) {
				return message.BadRequest("--dictionary needs --format libsvm, and a file of its own")
			}
			return r.read(cmd, args, set, func(sentences iter.Seq2[comma.Labelled, error]) error {
				return printFeatures(c, sentences, set, dictionary)
			})
		},
	}
	r.addFlags(cmd)
	cmd.Flags().StringVar(&setName, "set", "tree", "the features: paper, tree or all")
	cmd.Flags().StringVar(&dictionary, "dictionary", "", "keep libsvm's feature numbers in `FILE`, so that several exports agree")
	return cmd
}

func printFeatures(c *console.Console, sentences iter.Seq2[comma.Labelled, error], set comma.FeatureSet, dictionary string) error {
	switch c.Format {
	case "mallet":
		return c.Write(func(w io.Writer) error {
			return comma.ExportMALLET(w, console.Limited(c, comma.Instances(sentences)), set)
		})
	case "libsvm":
		return exportLIBSVM(c, console.Limited(c, comma.Instances(sentences)), set, dictionary)
	}
	return printCommas(c, []string{"sentence", "token", "column", "class", "features"}, sentences, func(t *output.Table, _ []string, one comma.Comma) {
		if t.Format() == output.JSONL {
			t.List(one.Features)
		} else { // a feature can hold a comma, but no space
			t.Text(strings.Join(one.Features, " "))
		}
	})
}

func exportLIBSVM(c *console.Console, instances iter.Seq2[comma.Instance, error], set comma.FeatureSet, path string) error {
	dictionary := &comma.Dictionary{}
	if path == "" {
		c.Note("feature numbers hold for this export alone; pass one --dictionary to exports that must agree")
	} else if saved, err := comma.LoadDictionary(path); err == nil {
		dictionary = saved
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return c.Write(func(w io.Writer) error {
		if err := comma.ExportLIBSVM(w, instances, set, dictionary); err != nil || path == "" {
			return err
		}
		return c.WriteFile(path, writerOf(dictionary))
	})
}

func writerOf(content io.WriterTo) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := content.WriteTo(w)
		return err
	}
}
