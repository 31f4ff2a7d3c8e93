package format

import (
	"bytes"
	"regexp"
	"sync"

	"judou/comma"
	"judou/comma/tree"
	"judou/internal/char"
	"judou/internal/parallel"
	"judou/internal/passage"
)

// A CommaSink (not promised) is a [Sink] that also gets the commas of treebanks, with their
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
	b.done.Wait()
	if b.err != nil {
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
			current.words += 1 + len(sentence.Parses.First().Leaves())
			if current.words >= batchWords {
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

// treePatterns hold what the lines of a treebank look like.
type treePatterns struct{ start, leaf, phrase, lowerPhrase *regexp.Regexp }

var treeRegexps = sync.OnceValue(func() treePatterns {
	const space, rest = `[\s\x{3000}]`, `([-=][\w=-]*)?`
	return treePatterns{
		start:       regexp.MustCompile(`^(<[^>]*>\s*|([-+][\w.,+-]+\s+|(NaN|\d[\d.,eE+-]*)\t)*)[()]`), // after a tag or a parser's scores
		leaf:        regexp.MustCompile(`\(` + space + `*[!-'*-~]+` + space + `+[^()]*\)?`),
		phrase:      regexp.MustCompile(`\(\s*([A-Z][A-Z1]*` + rest + `)?` + space + `*\(\s*[A-Z]{2,}` + rest + space + `+[^()\s]`),
		lowerPhrase: regexp.MustCompile(`(?i)\(\s*(top|root|[cinpqv]p)` + rest + space + `*\(\s*[a-z]+` + rest + space + `+\p{Han}`),
	}
})

// hasPhrase looks for a phrase over a tagged word, such as (NP (NN 山.
func hasPhrase(text []byte) bool {
	return treeRegexps().phrase.Match(text) || treeRegexps().lowerPhrase.Match(text)
}

// isTreebank takes text that is nearly all lines of brackets, with words only
// in (TAG word). It does not parse them, so that a broken tree gets its error.
func isTreebank(sample []byte) bool {
	const titleLines, headerLines, treesPerStrayLine, enoughTrees = 3, 20, 10, 40
	if bytes.Count(sample, []byte("(")) < 2 {
		return false
	}
	var treeBytes, trees, depth, hanOutside, plain, stray int
	markup := false
	for line := range filledLines(sample) {
		line = bytes.TrimPrefix(line, []byte("\uFEFF"))
		switch {
		case len(line) == 0 || trees >= enoughTrees || hasAnyPrefix(line, "SENTENCE_SKIPPED_OR_UNPARSABLE"):
			continue
		case isTreeLine(line) || depth > 0 && line[len(line)-1] == ')': // a word may be on the line after its tag
			if depth <= 0 {
				depth, trees = 0, trees+1
			}
			depth += bytes.Count(line, []byte("(")) - bytes.Count(line, []byte(")"))
			treeBytes += len(line)
			continue
		case hasAnyPrefix(line, "<html", "<HTML", "<!DOCTYPE html", "<!doctype html"):
			return false
		case line[0] == '<':
			markup = true
		case line[0] == '#':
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
	return stray*treesPerStrayLine <= trees && treeBytes > 4*hanOutside && hasPhrase(sample)
}

// isTreeLine judges a line by its start.
func isTreeLine(line []byte) bool {
	start := line[:min(len(line), 200)]
	if line[0] >= 0x80 || !bytes.ContainsAny(start, "()") || line[0] == '<' && bytes.Count(start, []byte("(")) < 2 {
		return false
	}
	opens, closes := treeRegexps().start.Match(start), bytes.HasSuffix(line, []byte(")"))
	if !opens && !closes {
		return false
	}
	bare := char.HasHan(treeRegexps().leaf.ReplaceAll(start, nil))
	// A tree that has lost a bracket or a tag still shows the rest.
	return opens && !bare || closes && (opens || !bare) && hasPhrase(start)
}
