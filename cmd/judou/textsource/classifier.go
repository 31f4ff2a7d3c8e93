package textsource

import (
	"fmt"
	"os"

	"judou/cmd/judou/console"
	"judou/comma"
	"judou/comma/models"
	"judou/comma/rawtext"
	"judou/internal/message"
)

// ParserUsage describes the flag --parser.
const ParserUsage = "a `FILE` from \"parse train\", to parse raw text with (default: the built-in parser)"

// Classifier returns the classifier that a method's name, a parser's file and
// a comma model ask for, and the method's name. Any of them may be absent.
func Classifier(c *console.Console, name, parserPath string, model *comma.Model) (*rawtext.Classifier, string, error) {
	method, notRaw := rawtext.ParseMethod(name)
	onTrees, notTrees := comma.ParseMethod(name)
	own := parserPath != "" || model != nil
	switch {
	case notRaw != nil && notTrees != nil:
		return nil, "", message.BadRequest("--method: %q is not a method; use fast or parse, or rules, top, joint or blend", name)
	case method == rawtext.Fast && own:
		return nil, "", message.BadRequest("the method fast has only its built-in model; with --model or --parser, use --method parse")
	case method == rawtext.Fast || name == "" && !own:
		return models.Classifier(rawtext.Fast), string(rawtext.Fast), nil
	}
	classifier, err := withParser(c, parserPath)
	if err != nil || model == nil && onTrees == comma.Auto {
		return classifier, string(rawtext.Parse), err
	}
	if model == nil && onTrees != comma.Rules {
		model = models.Trees()
	}
	if classifier, err = classifier.WithTreeModel(model, onTrees); err != nil {
		return nil, "", message.BadRequest("--method: %v", err)
	}
	if onTrees == comma.Auto {
		return classifier, string(rawtext.Parse), nil
	}
	return classifier, string(onTrees), nil
}

func withParser(c *console.Console, path string) (*rawtext.Classifier, error) {
	if path == "" {
		return models.Classifier(rawtext.Parse), nil
	}
	c.Reads(path)
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	classifier, err := models.WithParser(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return classifier, nil
}
