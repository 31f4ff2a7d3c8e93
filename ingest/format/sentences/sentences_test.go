package sentences

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"judou/comma/sentence"
	"judou/ingest/format"
)

// collect shows each sentence with its place.
func collect(t *testing.T, in Input, flush func() error) (got []string, account format.Account, err error) {
	account, err = Each(t.Context(), in, func(s sentence.Sentence) (string, error) { return s.Text, nil },
		func(s Sentence, text string) error {
			line, column := s.Place(s.Start)
			got = append(got, fmt.Sprintf("%s %d:%d %d %s", filepath.Base(s.Doc), line, column, s.Offset+s.Start, text))
			return nil
		}, flush)
	return got, account, err
}

// converse sends each line only when the one before is answered, so a reader that holds one back hangs.
func converse(t *testing.T, options format.Options, lines ...string) ([]string, format.Account, error) {
	stdin, writer := io.Pipe()
	flushed := make(chan bool, len(lines))
	go func() {
		defer writer.Close()
		for i, line := range lines {
			if i > 0 {
				<-flushed
			}
			_, _ = io.WriteString(writer, line)
		}
	}()
	return collect(t, Input{Stdin: stdin, Options: options}, func() error { flushed <- true; return nil })
}

func TestAnswersEachLineBeforeTheNextArrives(t *testing.T) {
	for _, c := range []struct {
		options     format.Options
		lines, want []string
	}{
		{format.Options{}, []string{"天黑了。\r\n", "\n 好\n", "走\n"}, []string{"- 1:1 0 天黑了。", "- 3:2 15 好", "- 4:1 19 走"}},
		{format.Options{Format: "text", Unwrap: "never"}, []string{"a\n", "好\n"}, []string{"- 1:1 0 a", "- 2:1 2 好"}},
		{
			format.Options{},
			[]string{`{"text":"天黑了。","tags":["a"]}` + "\n", `{"text":"好"}` + "\n", `{"text":"走"}` + "\n"},
			[]string{"-#1 1:1 0 天黑了。", "-#2 2:1 0 好", "-#3 3:1 0 走"},
		},
	} {
		if got, _, err := converse(t, c.options, c.lines...); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("got %q and %v, want %q", got, err, c.want)
		}
	}
}

func TestProblemsInLiveInputNameTheirLines(t *testing.T) {
	_, _, err := converse(t, format.Options{}, `{"text":"天黑了。"}`+"\n", "\n{\"text\":\n")
	_, account, _ := converse(t, format.Options{}, "天黑了。\n", "\n街上已经没有一个人了\xff。\n")
	for _, got := range append(account.Problems, format.Problem{File: "", Err: err}) {
		if !strings.Contains(got.Error(), "standard input:3: ") || account.ProblemCount != 1 {
			t.Errorf("got %v among %d problems", got, account.ProblemCount)
		}
	}
}

func TestAnswersDoNotDependOnHowAPipeIsFilled(t *testing.T) {
	const wrapped = "清晨的小镇还没有醒来。我们沿着河\n边慢慢地走，一直走到了镇上的图书\n馆。门还关着，台阶上坐着几个等开\n门的孩子。\n"
	for _, c := range []struct {
		content string
		asFile  bool
	}{
		{wrapped, true},
		{"天黑了。\n" + wrapped, false},
		{strings.Repeat("1\t这家店的菜很好吃。\n", 6), true},
		{"label,text\n1,好吃。\n", true},
		{`{"data":[{"text":"甲。"},{"text":"乙。"}]}` + "\n", true},
		{`{"title":"标题","content":""}` + "\n" + `{"title":"","content":"正文比标题长得多。"}` + "\n", true},
		{`{"text":"甲。"}` + "\n" + `{"text":"乙。","body":"另一个很长很长很长很长很长很长很长很长很长的字段。"}` + "\n", false},
	} {
		file, _, _ := collect(t, Input{Stdin: strings.NewReader(c.content)}, nil)
		atOnce, _, _ := collect(t, Input{Stdin: io.MultiReader(strings.NewReader(c.content))}, nil)
		slowly, _, err := collect(t, Input{Stdin: iotest.OneByteReader(strings.NewReader(c.content))}, nil)
		if err != nil || len(slowly) == 0 || !slices.Equal(atOnce, slowly) || slices.Equal(file, slowly) != c.asFile {
			t.Errorf("as a file: %q\nat once: %q\nslowly: %q and %v", file, atOnce, slowly, err)
		}
	}
}

func TestFolderWithATreebankFileKeepsItsTexts(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"a.txt": "天黑了。", "chtb_0001.fid": "(IP (NP (PN 他)) (VP (VV 来)))", "~$a.txt": "不算。", "b.bin": "\x00\x01\x02\x03",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got, account, err := collect(t, Input{Paths: []string{dir}}, nil)
	if want := []string{"a.txt 1:1 0 天黑了。", "chtb_0001.fid 1:1 0 他来"}; err != nil || !slices.Equal(got, want) || account.SkippedCount != 1 {
		t.Errorf("got %q, %v and %v, want %q", got, account.Skipped, err, want)
	}
}
