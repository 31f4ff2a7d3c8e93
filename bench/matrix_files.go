package main

import (
	"context"
	"os"
	"strings"

	"judou/comma"
	"judou/comma/models"
	"judou/comma/rawtext"
	"judou/comma/sentence"
)

// fileJobs need no store. Those on raw text take the start of the subject's.
// Those on trees do not depend on it, and run with the sample.
func (b *bench) fileJobs(s *subject) []job {
	excerpt := func(name string, bytes int64) (path, text string) {
		text = strings.ToValidUTF8(string(must(os.ReadFile(s.text))[:min(size(s.text), bytes)]), "")
		writeFile(b.path("every", name), []byte(text))
		return b.path("every", name), text
	}
	on := func(command, path string, http bool, library func(context.Context) error, flags ...string) job {
		return job{command: command, args: []string{path}, flags: flags, reads: []string{path}, http: http, library: library}
	}
	long, longText := excerpt("long.txt", 250_000)
	short, shortText := excerpt("short.txt", 25_000)
	jobs := []job{
		on("sentences", long, true, func(context.Context) error { sentence.Split(longText); return nil }),
		on("comma classify", long, true, func(ctx context.Context) error {
			return errOf(models.Classifier(rawtext.Fast).Commas(ctx, longText))
		}, "method=fast"),
		on("parse", short, true, func(ctx context.Context) (err error) {
			for one := range sentence.All(shortText) {
				must(models.Parser().ParseAnyScript(ctx, one.Text, 1, models.Parser().Segment))
			}
			return nil
		}),
	}
	if !strings.HasPrefix(s.about, "sample") {
		return jobs
	}
	trees := b.trees("train.mrg")
	treebank := comma.Treebank{Input: comma.Input{Paths: []string{trees}}}
	eval := on("comma eval", trees, false, func(ctx context.Context) error {
		return errOf(comma.EvalRequest{Gold: treebank, Model: models.Trees()}.Run(ctx))
	}, "gold="+trees)
	eval.args = nil
	return append(jobs, eval,
		on("comma label", trees, false, func(ctx context.Context) error { return drain(treebank.Label(ctx, comma.NoFeatures)) }),
		on("comma features", trees, false, func(ctx context.Context) error { return drain(treebank.Label(ctx, comma.AllFeatures)) }),
		on("comma train", trees, false, func(ctx context.Context) error {
			return errOf(comma.TrainRequest{Treebank: treebank, Options: comma.DefaultTraining()}.Run(ctx))
		}, "output="+b.path("every", "comma.model")),
	)
}
