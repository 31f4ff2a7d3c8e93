package commacmd

import (
	"bufio"
	"errors"
	"io"
	"iter"
	"os"

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/comma"
	"judou/internal/message"
	"judou/query/commas"
	"judou/store"
)

// A treebankReader reads labelled sentences from files, or from the store's treebanks.
type treebankReader struct {
	reader
	in []string
}

func (r *treebankReader) addFlags(cmd *cobra.Command) {
	r.addTreebankFlags(cmd)
	console.InFlag(cmd.Flags(), &r.in)
	cmd.Long = cmd.Short + ".\n\nWith no FILE it reads the store's treebanks, or else trees that are piped in. With --in or --db, it always reads the store."
}

// read calls use with the sentences, which it must not keep.
func (r *treebankReader) read(cmd *cobra.Command, args []string, set comma.FeatureSet, use func(iter.Seq2[comma.Labelled, error]) error) error {
	if len(args) > 0 && len(r.in) > 0 {
		return message.BadRequest("--in selects documents of the store; give either it or files")
	}
	treebank := r.treebank(orStdin(args), r.labels)
	if len(args) > 0 || !r.wantsStore(&treebank) {
		return use(treebank.Label(cmd.Context(), set))
	}
	return r.c.View(cmd.Context(), func(snapshot *store.Snapshot) error {
		return use(treebank.Correct(commas.Sentences(cmd.Context(), snapshot, r.in, set)))
	})
}

// wantsStore decides between the store and standard input, which it may start to read.
func (r *treebankReader) wantsStore(treebank *comma.Treebank) bool {
	if len(r.in) > 0 || r.c.DB != "" {
		return true
	}
	path := r.c.Store().Path
	if _, err := os.Stat(path); err != nil {
		return false
	}
	if !console.IsTerminal(r.c.In) && r.c.In != nil {
		piped := bufio.NewReader(r.c.In)
		treebank.Stdin = piped
		if _, err := piped.Peek(1); !errors.Is(err, io.EOF) && !errors.Is(err, console.ErrInputTaken) {
			return false
		}
	}
	r.c.Note("reading the treebanks in %s", path)
	return true
}
