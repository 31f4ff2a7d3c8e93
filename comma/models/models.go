// Package models holds the default models, and loads each on first use. A
// program that does not import it carries none of them.
package models

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"judou/comma"
	"judou/comma/fast"
	"judou/comma/parser"
	"judou/comma/rawtext"
	"judou/internal/message"
	"judou/word"
)

var (
	//go:embed fast.model
	fastFile string
	//go:embed parser.model
	parserFile string
	//go:embed trees.model
	treesFile string
)

func lazy[M any](file string, read func(io.Reader) (M, error)) func() M {
	return sync.OnceValue(func() M {
		model, err := read(strings.NewReader(file))
		if err != nil {
			panic(fmt.Sprint("a built-in model does not match the code; remake the models: ", err))
		}
		return model
	})
}

var (
	fastModel   = lazy(fastFile, fast.Read)
	parserModel = lazy(parserFile, parser.Read)
	treesModel  = lazy(treesFile, comma.ReadModel)
)

// Parser returns the default parser.
func Parser() *parser.Model { return parserModel() }

// Trees returns the default model for trees and for any parser's K-best lists.
func Trees() *comma.Model { return treesModel() }

// Fast returns the default network of the method fast.
func Fast() *fast.Model { return fastModel() }

// parseMix was chosen on the development trees and labels.
var parseMix = rawtext.Mix{ParserShare: 0.3, Sharpness: 1.25}

// Classifier returns the default classifier of raw text for a method.
func Classifier(method rawtext.Method) *rawtext.Classifier {
	if method == rawtext.Parse {
		return rawtext.New(builtinParseName(), nil, Fast(), Parser()).WithMix(parseMix)
	}
	return rawtext.New(name(rawtext.Fast, ""), nil, Fast(), nil)
}

// WithParser returns a classifier with the method parse, given a parser's model file.
func WithParser(file []byte) (*rawtext.Classifier, error) {
	p, err := parser.Read(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	return rawtext.New(name(rawtext.Parse, string(file)), file, Fast(), p).WithMix(parseMix), nil
}

// ErrUnavailable means that a classifier needs a model that this program does not have.
var ErrUnavailable = message.Errorf("its model is not in this version of judou")

// Restore returns the classifier that has this Name and ModelFile. Its error is
// [ErrUnavailable] if that classifier was made with other built-in models.
func Restore(classifierName string, modelFile []byte) (*rawtext.Classifier, error) {
	switch {
	case classifierName == name(rawtext.Fast, ""):
		return Classifier(rawtext.Fast), nil
	case classifierName == builtinParseName():
		return Classifier(rawtext.Parse), nil
	case classifierName == name(rawtext.Parse, string(modelFile)):
		return WithParser(modelFile)
	}
	return nil, message.Errorf("comma classifier %s: %w", classifierName, ErrUnavailable)
}

// builtinParseName depends on the built-in word model too, which the parser's file only refers to.
func builtinParseName() string {
	return name(rawtext.Parse, parserFile[len(parserFile)-16:]+word.Builtin().Name())
}

// name needs only the ends of the files, which hold their checksums.
func name(method rawtext.Method, parserFile string) string {
	end := func(file string) string { return file[max(0, len(file)-64):] }
	return fmt.Sprintf("%s-%08x", method, uint32(xxh3.HashString(end(fastFile)+end(parserFile))))
}

// Sentences splits text at a level, by the method fast. It is safe for concurrent use.
func Sentences(text string, level rawtext.Level) []rawtext.Sentence {
	var c *rawtext.Classifier
	if level != rawtext.PunctLevel {
		c = Classifier(rawtext.Fast)
	}
	sentences, _ := c.Sentences(context.Background(), text, level) // only a context can fail it
	return sentences
}
