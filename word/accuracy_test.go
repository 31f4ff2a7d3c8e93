package word_test

import (
	"testing"

	"judou/internal/realdata"
	"judou/word"
	"judou/word/internal/corpus"
)

func TestAccuracyOnDevelopmentData(t *testing.T) {
	f := corpus.Folder{Path: realdata.Path(t, ".")}
	trees := word.Builtin().Evaluate(f.Trees("trees/dev.mrg"))
	gcdt := word.Builtin().Evaluate(f.CoNLLU("gcdt/zho.rst.gcdt_train.conllu", "academic", "whow"))
	if f.Err != nil {
		t.Skip(f.Err)
	}
	if trees.F1() < 0.943 || trees.TagF1() < 0.868 || gcdt.F1() < 0.94 {
		t.Errorf("F1 is %.4f on the trees, %.4f with tags, and %.4f on GCDT", trees.F1(), trees.TagF1(), gcdt.F1())
	}
}
