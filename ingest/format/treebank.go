package format

import (
	"sync"

	"judou/comma"
	"judou/comma/tree"
	"judou/internal/parallel"
	"judou/internal/passage"
)

// A CommaSink is a [Sink] that also gets the commas of treebanks, with their
// classes and features. Other sinks are spared the cost of extracting them.
type CommaSink interface {
	Sink
	WantsCommas()
}

// batchWords is about how many words are analysed at a time.
const batchWords = 8 << 10

// A treeBatch is trees that are analysed on all cores while the next are read.
type treeBatch struct {
	sentences []tree.Sentence
	words     int
	analyses  []comma.Analysis
	err       error
	done      sync.WaitGroup
}

func (b *treeBatch) analyse(in *input) {
	set := comma.NoFeatures
	if _, wanted := in.out.sink.(CommaSink); wanted {
		set = comma.AllFeatures
	}
	ctx := in.ctx
	b.analyses = make([]comma.Analysis, len(b.sentences))
	b.done.Go(func() {
		b.err = parallel.Each(ctx, len(b.sentences), func(_, i int) error {
			b.analyses[i] = comma.Analyze(b.sentences[i].Parses.First(), set)
			return nil
		})
	})
}

// write gives each tree a line, even one with no words, so that a sentence's
// number is that of its line.
func (b *treeBatch) write(w *writer) error {
	if b.done.Wait(); b.err != nil {
		return b.err
	}
	for i, a := range b.analyses {
		w.place(b.sentences[i].Line)
		first := len(w.Tokens)
		for token, word := range a.Words {
			w.token([]byte(word), []byte(a.Tags[token]))
		}
		for _, c := range a.Commas {
			w.Commas = append(w.Commas, passage.Comma{
				Offset: w.Tokens[first+c.Token].Start, Token: c.Token, Column: c.Column, Class: uint8(c.Class), Features: c.Features,
			})
		}
		if err := w.endLine(); err != nil {
			return err
		}
	}
	return nil
}

func readTreebank(in *input) error {
	return in.document("", nil, func() error {
		previous, current := new(treeBatch), new(treeBatch)
		defer func() { previous.done.Wait() }()
		advance := func() error {
			ready := previous
			previous, current = current, new(treeBatch)
			previous.analyse(in)
			return ready.write(&in.out)
		}
		for sentence, err := range tree.Read(in, in.Name) {
			if err != nil {
				return err
			}
			current.sentences = append(current.sentences, sentence)
			if current.words += 1 + len(sentence.Parses.First().Leaves()); current.words >= batchWords {
				if err := advance(); err != nil {
					return err
				}
			}
		}
		if err := advance(); err != nil {
			return err
		}
		return previous.write(&in.out)
	})
}
