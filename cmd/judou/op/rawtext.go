package op

import (
	"fmt"
	"os"

	"judou/cmd/judou/output"
	"judou/comma"
	"judou/comma/models"
	"judou/comma/rawtext"
	"judou/comma/sentence"
	"judou/ingest/format/sentences"
	"judou/internal/message"
)

// This file holds what the operations on raw text share. They need no store.

func rawTextParams(p *Params, in *sentences.Input) {
	filesArg(p, &in.Paths)
	textParams(p, &in.Options)
	idParam(p, &in.Options)
}

// eachSentence calls work for the sentences on all cores, and show for them in order, until
// show reports that no more are wanted. It calls flush whenever it is about to wait for input.
func eachSentence[T any](c *Call, in sentences.Input, work func(sentence.Sentence) (T, error), show func(sentences.Sentence, T) bool, flush func() error) error {
	in.Stdin = c.In
	account, err := sentences.Each(c.Ctx, in, work, func(s sentences.Sentence, result T) error {
		if !show(s, result) {
			return sentences.ErrEnough
		}
		return nil
	}, flush)
	c.noteProblems(account, 10)
	return err
}

// printLines prints the lines that work makes of each sentence, up to the limit.
func printLines[T any](c *Call, in sentences.Input, work func(sentence.Sentence) ([]T, error), text func(T) string) error {
	return c.Text(func(w *output.Text) error {
		printed := 0
		return eachSentence(c, in, work, func(_ sentences.Sentence, items []T) bool {
			for _, item := range items {
				printed++
				if w.Line(text(item)) != nil || printed == c.textLimit { // a flush reports the failure
					return false
				}
			}
			return true
		}, w.Flush)
	})
}

// printItems prints a row for each item that work makes of each sentence.
func printItems[T any](c *Call, in sentences.Input, columns string, work func(sentence.Sentence) ([]T, error), cells func(*output.Table, sentences.Sentence, T)) error {
	return c.Table(Columns(columns), func(t *output.Table) error {
		return eachSentence(c, in, work, func(s sentences.Sentence, items []T) bool {
			for _, item := range items {
				cells(t, s, item)
				if !t.End() {
					return false
				}
			}
			return true
		}, t.Flush)
	})
}

func placeCells(t *output.Table, s sentences.Sentence, offset int) *output.Table {
	line, column := s.Place(offset)
	return t.Int(int64(line)).Int(int64(column))
}

func parserParam(p *Params, path *string) {
	p.Add(path, "parser", "a `FILE` from \"parse train\", to parse raw text with (default: the built-in parser)").Input()
}

// newClassifier returns the classifier that a method's name, a parser's file and
// a comma model ask for, and the method's name. Any of them may be absent.
func newClassifier(name, parserPath string, model *comma.Model) (*rawtext.Classifier, string, error) {
	method, notRaw := rawtext.ParseMethod(name)
	onTrees, notTrees := comma.ParseMethod(name)
	own := parserPath != "" || model != nil
	switch {
	case notRaw != nil && notTrees != nil:
		return nil, "", message.BadRequest("{param method}: %q is not a method; use fast or parse, or rules, top, joint or blend", name)
	case method == rawtext.Fast && own:
		return nil, "", message.BadRequest("the method fast has only its built-in model; with {param model} or {param parser}, use {param method} parse")
	case method == rawtext.Fast || name == "" && !own:
		return models.Classifier(rawtext.Fast), string(rawtext.Fast), nil
	}
	classifier, err := withParser(parserPath)
	if err != nil || model == nil && onTrees == comma.Auto {
		return classifier, string(rawtext.Parse), err
	}
	if model == nil && onTrees != comma.Rules {
		model = models.Trees()
	}
	classifier, err = classifier.WithTreeModel(model, onTrees)
	if onTrees == comma.Auto {
		return classifier, string(rawtext.Parse), wrong("method", err)
	}
	return classifier, string(onTrees), wrong("method", err)
}

func withParser(path string) (*rawtext.Classifier, error) {
	if path == "" {
		return models.Classifier(rawtext.Parse), nil
	}
	return readModel(path, models.WithParser)
}

func readModel[M any](path string, decode func(file []byte) (*M, error)) (*M, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	model, err := decode(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return model, nil
}
