package message

import (
	"errors"
	"fmt"
	"io/fs"
	"testing"
)

func TestEachFrontEndWordsAMessageForItself(t *testing.T) {
	inner := BadRequest("%q: %w; pass %s, or run `{op lexicon add}`", "{param x} 100%", fs.ErrNotExist, Param("encoding"))
	err := fmt.Errorf("a.txt: %w", Errorf("line %d: %w", 3, inner))
	cli := Wording{
		Param: func(name string) string { return "--" + name },
		Op:    func(name string) string { return "judou " + name },
		Translate: func(format string) string {
			if format == "line %d: %w" {
				return "第 %d 行：%w"
			}
			return format
		},
	}
	for got, want := range map[string]string{
		err.Error(): "a.txt: line 3: \"{param x} 100%\": file does not exist; pass encoding, or run `lexicon add`",
		cli.Of(err): "a.txt: 第 3 行：\"{param x} 100%\": file does not exist; pass --encoding, or run `judou lexicon add`",
	} {
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	if !IsBadRequest(err) || !errors.Is(err, fs.ErrNotExist) || IsBadRequest(Errorf("a failure: %w", fs.ErrNotExist)) {
		t.Error("errors.Is does not see through a message")
	}
}
