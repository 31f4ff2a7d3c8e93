package op

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"sync"

	"judou/cmd/judou/output"
	"judou/comma/sentence"
	"judou/ingest"
	"judou/ingest/format"
	"judou/ingest/format/sentences"
	"judou/ingest/wordlist"
	"judou/internal/message"
	"judou/word"
	"judou/word/class"
)

var _ = Add(&Op{
	Name: "segment", Define: segment, HTTP: OnText,
	Summary: "Cut text into words, and tag them",
	Help: `It prints each line with spaces between its words, and needs no store. With
--format, each word is a row with its place, tag and class.`,
	Example: "judou segment essay.txt --tags\njudou segment reviews.jsonl --field text --lexicon brands.txt --format csv",
})

func segment(p *Params) Run {
	in := sentences.Input{Lines: true}
	var modelPath string
	var lists []string
	var withTags bool
	rawTextParams(p, &in)
	p.Find("unwrap").Default = "never"
	p.Add(&withTags, "tags", "print each word as word/TAG")
	wordModelParam(p, &modelPath)
	dictionaryParam(p, &lists)
	return func(c *Call) error {
		model, err := wordModelWith(c, modelPath, lists)
		if err != nil {
			return err
		}
		if withTags && len(model.Tags()) == 0 {
			return message.BadRequest("{param tags}: %s was trained on words that had no tags", modelPath)
		}
		s := &segmenter{tags: model.Tags(), cutters: sync.Pool{New: func() any { return model.NewCutter() }}}
		if c.Format != "" {
			return s.printWords(c, in)
		}
		in.Blank = true
		return printLines(c, in, func(line sentence.Sentence) ([]string, error) {
			return []string{s.spell(line.Text, withTags)}, nil
		}, func(line string) string { return line })
	}
}

func dictionaryParam(p *Params, lists *[]string) {
	p.Add(lists, "lexicon", "keep the words of the word list in this `FILE` whole; repeatable").Input()
}

// wordModelWith returns a model that keeps the words of some lists whole.
func wordModelWith(c *Call, path string, lists []string) (*word.Model, error) {
	model, err := readWordModel(path)
	if err != nil || len(lists) == 0 {
		return model, err
	}
	var words []word.Word
	for _, list := range lists {
		account, err := wordlist.ReadFile(c.Ctx, list, wordlist.Options{}, func(e wordlist.Entry) { words = append(words, ingest.DictionaryWord(e.Word, e.Tags)) })
		if err != nil {
			return nil, err
		}
		noteWordList(c, account, 1)
	}
	return model.WithDictionary(words)
}

// A segmenter cuts lines on any goroutine.
type segmenter struct {
	tags    []string
	cutters sync.Pool
}

func (s *segmenter) spell(line string, withTags bool) string {
	cutter := s.cutters.Get().(*word.Cutter)
	defer s.cutters.Put(cutter)
	cut, size := cutter.Cut, len(line)*5/4
	if withTags {
		cut, size = cutter.CutAndTag, len(line)*2
	}
	var out strings.Builder
	out.Grow(size)
	for i, w := range cut(line) {
		if i > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(line[w.Start:w.End])
		if withTags {
			out.WriteByte('/')
			out.WriteString(s.tags[w.Tag])
		}
	}
	return out.String()
}

func (s *segmenter) printWords(c *Call, in sentences.Input) error {
	var classes []string
	for _, one := range class.OfSet(s.tags) {
		classes = append(classes, one.String())
	}
	cut := func(line sentence.Sentence) ([]word.Span, error) {
		cutter := s.cutters.Get().(*word.Cutter)
		defer s.cutters.Put(cutter)
		return slices.Clone(cutter.CutAndTag(line.Text)), nil
	}
	return printItems(c, in, "doc line column word tag class", cut, func(t *output.Table, line sentences.Sentence, w word.Span) {
		placeCells(t.Text(line.Doc), line, line.Start+int(w.Start)).Text(line.Text[w.Start:w.End])
		if len(s.tags) == 0 {
			t.None(2)
			return
		}
		t.Text(s.tags[w.Tag]).Text(classes[w.Tag])
	})
}

var _ = Add(&Op{
	Name: "segment train", Define: trainSegmenter,
	Summary: "Learn a standard of words, and its tags, from segmented or tagged text",
	Usage:   "[FILE...] -o MODEL",
	Example: "judou segment train 199801.txt -o pku.model",
})

func trainSegmenter(p *Params) Run {
	var paths []string
	var options format.Options
	filesArg(p, &paths)
	corpusParams(p, &options)
	return func(c *Call) error {
		return c.writeModel(func() (io.WriterTo, error) {
			gold, err := readGold(c, orStdin(paths), options)
			if err != nil {
				return nil, err
			}
			bar := output.NewProgress(c.Err, "training")
			defer bar.Close()
			return word.Train(c.Ctx, gold, word.TrainOptions{Progress: func(done, total int) { bar.Update(int64(done), int64(total)) }})
		})
	}
}

var _ = Add(&Op{
	Name: "segment eval", Define: evaluateSegmenter,
	Summary: "Score a model's words and tags against segmented or tagged text",
	Help: `A word is right if it has exactly the span of a gold word. oov_recall is the recall
of the words that the model's training text lacks, and tag_f1 also asks for the right tag.`,
	Usage:   "--gold FILE",
	Example: "judou segment eval --gold test.txt --model pku.model",
})

func evaluateSegmenter(p *Params) Run {
	var paths, lists []string
	var options format.Options
	var modelPath string
	p.Add(&paths, "gold", "the `FILE` of right words; repeatable").Input()
	wordModelParam(p, &modelPath)
	dictionaryParam(p, &lists)
	corpusParams(p, &options)
	return oneRow("precision recall f1 oov_recall tag_f1", func(c *Call, t *output.Table) error {
		if len(paths) == 0 {
			return message.BadRequest("name the segmented or tagged text with {param gold}")
		}
		model, err := wordModelWith(c, modelPath, lists)
		if err != nil {
			return err
		}
		gold, err := readGold(c, paths, options)
		if err != nil {
			return err
		}
		score := model.Evaluate(gold)
		t.Float(score.Precision()).Float(score.Recall()).Float(score.F1())
		rateCell(t, score.OOVRecall(), score.OOV > 0)
		rateCell(t, score.TagF1(), score.Tagged > 0 && len(model.Tags()) > 0)
		return nil
	})
}

func rateCell(t *output.Table, rate float64, defined bool) {
	if defined {
		t.Float(rate)
	} else {
		t.None(1)
	}
}

// readGold returns the words of each line of segmented or tagged files.
func readGold(c *Call, paths []string, options format.Options) ([][]word.Word, error) {
	gold := new(goldLines)
	account, err := format.ReadPaths(c.Ctx, paths, c.In, options, gold)
	c.noteProblems(account, 10)
	switch {
	case err != nil:
		return nil, err
	case len(gold.lines) == 0:
		return nil, message.Errorf("%s: the text is not cut into words; if it is, {param input-format} segmented or tagged says so", strings.Join(paths, ", "))
	case len(gold.raw) > 0:
		c.Note("left out %s with no words, such as %s", message.Count(len(gold.raw), "document"), gold.raw[0])
	}
	return gold.lines, nil
}

// goldLines is a [format.Sink] that keeps the words.
type goldLines struct {
	lines [][]word.Word
	raw   []string // the documents that had none

	name   string
	before int
}

func (g *goldLines) Begin(d format.Document) error {
	g.name, g.before = d.File+d.Suffix, len(g.lines)
	return nil
}

func (g *goldLines) Text(p format.Passage) error {
	text := string(p.Text)
	for i, token := range p.Tokens {
		if i == 0 || bytes.IndexByte(p.Text[p.Tokens[i-1].End:token.Start], '\n') >= 0 {
			g.lines = append(g.lines, nil)
		}
		line := &g.lines[len(g.lines)-1]
		*line = append(*line, word.Word{Text: text[token.Start:token.End], Tag: strings.Clone(token.Tag)})
	}
	return nil
}

func (g *goldLines) End() error {
	if len(g.lines) == g.before {
		g.raw = append(g.raw, g.name)
	}
	return nil
}
