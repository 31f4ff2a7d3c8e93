package op

import (
	"io"

	"judou/cmd/judou/output"
	"judou/ingest"
	"judou/internal/wholefile"
	"judou/word"
)

var _ = Add(&Op{
	Name: "tag", Define: tag,
	Summary: "Cut the stored raw text into words, and tag them",
	Help: `The model first learns the names and terms of the store's own text. The store keeps
that model, and later ingests apply it to new text. Words and tags that a source
gave stay as they are. Patterns such as '<才>' and '<把></NOUN></VERB>' then work.`,
	Example: "judou tag\njudou tag --lexicon terms --save-model corpus.model\njudou tag --model corpus.model --adapt=false",
})

func tag(p *Params) Run {
	var req ingest.TagRequest
	var modelPath, savePath string
	var remove bool
	adapt := true
	wordModelParam(p, &modelPath)
	p.Add(&req.Lexicons, "lexicon", "keep the words of this lexicon `NAME` whole; repeatable").From(lexicons)
	p.Add(&adapt, "adapt", "first learn from the store's text; --adapt=false uses the model as it is")
	p.Add(&savePath, "save-model", "write the model that was used to `FILE`").Output("")
	p.Add(&remove, "remove", "remove all predicted words and tags")
	for _, other := range []string{"model", "lexicon", "adapt", "save-model"} {
		p.Exclusive("remove", other)
	}
	return oneRow("words chars model", func(c *Call, t *output.Table) (err error) {
		if remove {
			removed, err := ingest.Untag(c.Ctx, c.Store())
			if err == nil && !removed {
				c.Note("the store has no predicted words")
			}
			t.Int(0).Int(0).Text("")
			return err
		}
		if req.Model, err = readWordModel(modelPath); err != nil {
			return err
		}
		run := func(modelFile io.Writer) error {
			bar := output.NewProgress(c.Err, "tagging")
			req.NoAdapt, req.Progress = !adapt, bar.Update
			done, err := ingest.Tag(c.Ctx, c.Store(), req)
			bar.Close()
			if err != nil {
				return err
			}
			if done.Replaced != "" {
				c.Note("the words from the model %s were replaced", done.Replaced)
			}
			t.Int(done.Words).Int(done.Chars).Text(done.Model.Name())
			_, err = done.Model.WriteTo(modelFile)
			return err
		}
		if savePath == "" {
			return run(io.Discard)
		}
		return wholefile.Write(savePath, run)
	})
}

func wordModelParam(p *Params, path *string) {
	p.Add(path, "model", "a `FILE` from \"segment train\" or \"tag --save-model\" (default: the built-in model)").Input()
}

func readWordModel(path string) (*word.Model, error) {
	if path == "" {
		return word.Builtin(), nil
	}
	return readModel(path, word.ModelFromBytes)
}
