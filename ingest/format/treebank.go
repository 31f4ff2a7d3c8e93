package format

import (
	"bytes"
	"regexp"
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

// treePatterns hold what the lines of a treebank look like.
type treePatterns struct{ start, leaf, phrase *regexp.Regexp }

var treeLooks = sync.OnceValue(func() treePatterns {
	return treePatterns{
		start:  regexp.MustCompile(`^(<[^>]*>\s*|([-+][\w.,+-]+\s+|\d[\d.,eE+-]*\t)*)[()]`), // after a tag or a parser's scores
		leaf:   regexp.MustCompile(`\([\s\x{3000}]*[!-'*-~]+[\s\x{3000}]+[^()]*\)?`),
		phrase: regexp.MustCompile(`\(\s*((?i:top|root|s1?|frag|flr|intj|prn|ucp|(ad[jv]|lc|d[nv]|cl|[cdinpqv])p)([-=][\w=-]*)?|[A-Z]*)\s*\(\s*([A-Za-z-][\w=-]*[\s\x{3000}]+[^()\s]|[A-Z]+\()`),
	}
})

// isTreebank takes text that is nearly all lines of brackets, with words only
// in (TAG word). It does not parse them, so that a broken tree gets its error.
func isTreebank(sample []byte) bool {
	const titleLines, headerLines, treesPerStrayLine = 3, 20, 10
	if bytes.Count(sample, []byte("(")) < 2 {
		return false
	}
	var treeBytes, trees, depth, hanOutside, plain, stray int
	markup := false
	for line := range filledLines(sample) {
		line = bytes.TrimPrefix(line, []byte("\uFEFF"))
		switch {
		case len(line) == 0 || hasAnyPrefix(line, "SENTENCE_SKIPPED_OR_UNPARSABLE"):
			continue
		case isTreeLine(line):
			treeBytes += len(line)
			if depth <= 0 {
				depth, trees = 0, trees+1
			}
			depth += bytes.Count(line, []byte("(")) - bytes.Count(line, []byte(")"))
			continue
		case hasAnyPrefix(line, "<html", "<HTML", "<!DOCTYPE html", "<!doctype html"):
			return false
		case line[0] == '<':
			markup = true
		case line[0] == '#':
		case depth > 0 && bytes.HasSuffix(line, []byte(")")): // a word on the line after its tag
			depth += bytes.Count(line, []byte("(")) - bytes.Count(line, []byte(")"))
			continue
		case trees > 0 && !markup:
			stray++
		default:
			plain++
		}
		hanOutside += countHan(line)
		if stray > titleLines || !markup && plain > titleLines || plain > headerLines+trees {
			return false
		}
	}
	return stray*treesPerStrayLine <= trees && treeBytes > 4*hanOutside && treeLooks().phrase.Match(sample)
}

func isTreeLine(line []byte) bool {
	if line[0] >= 0x80 || bytes.IndexAny(line, "()") < 0 {
		return false
	}
	return treeLooks().start.Match(line) && (line[0] != '<' || bytes.Count(line, []byte("(")) > 1) && !hasHan(treeLooks().leaf.ReplaceAll(head(line, 200), nil))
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
	ctx := in.meter.ctx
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
		for sentence, err := range tree.Read(in, in.name) {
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
