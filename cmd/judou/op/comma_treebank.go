package op

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"strings"

	"judou/cmd/judou/output"
	"judou/comma"
	"judou/ingest/format"
	"judou/internal/message"
	"judou/internal/wholefile"
	"judou/query/commas"
	"judou/store"
)

var _ = Add(&Op{
	Name:    "comma",
	Summary: "Tell which of seven jobs each comma does",
	Example: "judou comma train train.mrg -o comma.model\njudou comma classify parses.txt --model comma.model",
})

// treeFiles are the parameters that say which trees to read, and how.
type treeFiles struct {
	paths, in        []string
	encoding, labels string
}

func (f *treeFiles) declare(p *Params) {
	filesArg(p, &f.paths)
	f.declareEncoding(p)
}

func (f *treeFiles) declareEncoding(p *Params) {
	encodingParam(p, &f.encoding).set = func(name string) error {
		f.encoding = name
		return format.Options{Encoding: name}.Validate()
	}
}

func (f *treeFiles) declareLabels(p *Params) {
	p.Add(&f.labels, "labels", "a `FILE` of corrected classes, as \"comma label\" writes it").Input()
}

// declareStored declares all that [treeFiles.read] uses.
func (f *treeFiles) declareStored(p *Params) {
	f.declare(p)
	f.declareLabels(p)
	InParam(p, &f.in)
}

const storedTreesHelp = "With no FILE it reads the store's treebanks, or else trees that are piped in.\nWith --in or --db, it always reads the store."

func (f *treeFiles) input(c *Call, paths []string) comma.Input {
	return comma.Input{Paths: paths, Stdin: c.In, Encoding: f.encoding, Note: func(note error) { c.Note("%v", note) }}
}

func (f *treeFiles) treebank(c *Call, paths []string) comma.Treebank {
	return comma.Treebank{Input: f.input(c, paths), Labels: f.labels}
}

// read calls use with the sentences of the files or of the store, which it must not keep.
func (f *treeFiles) read(c *Call, set comma.FeatureSet, use func(iter.Seq2[comma.Labelled, error]) error) error {
	if len(f.paths) > 0 && len(f.in) > 0 {
		return message.BadRequest("{param in} selects documents of the store; give either it or files")
	}
	treebank := f.treebank(c, orStdin(f.paths))
	if len(f.paths) > 0 || !f.wantsStore(c, &treebank) {
		return use(treebank.Label(c.Ctx, set))
	}
	return c.View(func(snapshot *store.Snapshot) error {
		return use(treebank.Correct(commas.Sentences(c.Ctx, snapshot, f.in, set)))
	})
}

// wantsStore decides between the store and standard input, which it may start to read.
func (f *treeFiles) wantsStore(c *Call, treebank *comma.Treebank) bool {
	if len(f.in) > 0 || c.DB != "" {
		return true
	}
	path := c.Store().Path
	if _, err := os.Stat(path); err != nil {
		return false
	}
	if !output.IsTerminal(c.In) && c.In != nil {
		piped := bufio.NewReader(c.In)
		treebank.Stdin = piped
		if _, err := piped.Peek(1); !errors.Is(err, io.EOF) && !errors.Is(err, ErrInputTaken) {
			return false
		}
	}
	c.Note("reading the treebanks in %s", path)
	return true
}

var _ = Add(&Op{
	Name: "comma label", Define: labelCommas,
	Summary: "Label a treebank's commas by rule",
	Example: "judou comma label train.mrg --context -o labels.csv",
})

func labelCommas(p *Params) Run {
	const contextWords = 12
	var files treeFiles
	var withContext bool
	files.declare(p)
	files.declareLabels(p)
	p.Add(&withContext, "context", "show the words on each side")
	return func(c *Call) error {
		labelled := files.treebank(c, orStdin(files.paths)).Label(c.Ctx, comma.NoFeatures)
		return printLabelled(c, columnIf(withContext, "left right"), labelled, func(t *output.Table, words []string, one comma.Comma) {
			if withContext {
				const left = 4
				t.AlignRight(left)
				t.Text(comma.Text(words[max(0, one.Token-contextWords) : one.Token+1]))
				t.Text(comma.Text(words[one.Token+1 : min(len(words), one.Token+1+contextWords)]))
			}
		})
	}
}

// printLabelled prints a row for each comma: its place and class, and then more columns.
func printLabelled(c *Call, more string, labelled iter.Seq2[comma.Labelled, error], cells func(*output.Table, []string, comma.Comma)) error {
	return c.Table(Columns("sentence token column class "+more), func(t *output.Table) error {
		for s, err := range labelled {
			if err != nil {
				return err
			}
			for _, one := range s.Commas {
				cells(t.Int(int64(s.Number)).Int(int64(one.Token)).Int(int64(one.Column)).Text(one.Class.String()), s.Words, one)
				if !t.End() {
					return nil
				}
			}
		}
		return nil
	})
}

var _ = Add(&Op{
	Name: "comma features", Define: commaFeatures, Formats: []string{"libsvm", "mallet"},
	Summary: "Print each comma's features, or export them with --format libsvm or mallet",
	Help:    storedTreesHelp,
	Example: "judou comma features train.mrg --set paper\njudou comma features --in train --format mallet\n" +
		"judou comma features train.mrg --format libsvm --dictionary features.txt -o train.svm",
})

func commaFeatures(p *Params) Run {
	var files treeFiles
	var dictionary string
	set := comma.TreeFeatures
	files.declareStored(p)
	convert(p.Add(&set, "set", "the `SET` of features: paper, tree or all"), comma.ParseFeatureSet).Suggest("paper", "tree", "all").Default = "tree"
	p.Add(&dictionary, "dictionary", "keep libsvm's feature numbers in `FILE`, so that several exports agree").Output("")
	return func(c *Call) error {
		if dictionary != "" && c.Format != "libsvm" {
			return message.BadRequest("{param dictionary} needs {param format} libsvm")
		}
		return files.read(c, set, func(labelled iter.Seq2[comma.Labelled, error]) error {
			switch instances := firstRows(c.Limit, comma.Instances(labelled)); c.Format {
			case "mallet":
				return c.Text(func(w *output.Text) error { return comma.ExportMALLET(w, instances) })
			case "libsvm":
				return exportLIBSVM(c, instances, dictionary)
			}
			return printLabelled(c, "features", labelled, func(t *output.Table, _ []string, one comma.Comma) {
				if c.Format == output.JSONL {
					t.List(one.Features)
				} else { // a feature can hold a comma, but no space
					t.Text(strings.Join(one.Features, " "))
				}
			})
		})
	}
}

func exportLIBSVM(c *Call, instances iter.Seq2[comma.Instance, error], path string) error {
	dictionary := &comma.Dictionary{}
	if path == "" {
		c.Note("feature numbers hold for this export alone; pass one {param dictionary} to exports that must agree")
	} else if saved, err := comma.LoadDictionary(path); err == nil {
		dictionary = saved
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return c.Text(func(w *output.Text) error {
		if err := cmp.Or(comma.ExportLIBSVM(w, instances, dictionary), w.Flush()); err != nil || path == "" {
			return err
		}
		return wholefile.Write(path, func(w io.Writer) error {
			_, err := dictionary.WriteTo(w)
			return err
		})
	})
}
