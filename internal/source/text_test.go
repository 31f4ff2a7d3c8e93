package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"
)

const prose = "我們在河邊的圖書館看書，孩子們在外面的草地上玩。今天的天氣很好，大家都不想回家。\n"

func encode(t *testing.T, text, name string) string {
	t.Helper()
	enc, _ := lookup(name)
	encoded, err := enc.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

// decode returns the text, the encoding and the repaired lines, as one string.
func decode(stdin io.Reader, encoding string, strict bool) (got string, err error) {
	lines := []int{}
	r := Reader{Encoding: encoding, Strict: strict, Note: func(p Problem) { lines = append(lines, p.Line) }}
	r.Text = func(text *Text) error {
		content, err := io.ReadAll(text)
		got = fmt.Sprint(string(content), text.Encoding(), lines)
		return err
	}
	err = r.ReadPaths(context.Background(), []string{"-"}, stdin)
	return got, err
}

func TestDecoding(t *testing.T) {
	gbk, big5, ascii := encode(t, prose, "gbk"), encode(t, prose, "big5"), strings.Repeat("ascii\n", 30_000)
	for _, c := range []struct{ content, encoding, want string }{
		{"", "", "utf-8[]"},
		{"\uFEFF", "", "utf-8[]"},
		{"\uFEFFa\r\nb\r\r\nc\rd\r\re\r", "", "a\nb\nc\nd\n\ne\nutf-8[]"},
		{gbk, "", prose + "gb18030[]"},
		{encode(t, strings.Repeat("小𠮷在河边钓鱼。", 785), "gb18030"), "", strings.Repeat("小𠮷在河边钓鱼。", 785) + "gb18030[]"},
		{big5, "", prose + "big5[]"},
		{ascii + gbk, "", ascii + prose + "gb18030[]"},
		{ascii + prose, "", ascii + prose + "utf-8[]"},
		{encode(t, "\uFEFF𠮷\r\n", "utf-16le"), "", "𠮷\nutf-16le[]"},
		{encode(t, "\uFEFF𠮷", "utf-16be"), "utf-16", "𠮷utf-16be[]"},
		{encode(t, "abc一", "utf-16le"), "UTF_16LE", "abc一utf-16le[]"},
		{encode(t, "\uFEFF𠮷", "gb18030"), "", "𠮷gb18030[]"},
		{encode(t, "学校", "gbk"), "cp936", "学校gb18030[]"},
		{"\xff\r" + prose + prose[:4], "", "\uFFFD\n" + prose + "我\uFFFDutf-8[1 3]"},
		{"\xff\n" + gbk, "", "\uFFFD\n" + prose + "gb18030[1]"},
		{big5 + "\xa4\n", "", prose + "\uFFFD\nbig5[2]"},
		{encode(t, "学校\n", "gbk") + gbk, "", "学校\n" + prose + "gb18030[]"},
		{ascii + "café", "", ascii + "caféutf-8[]"},
		{ascii[:chunkSize-9] + gbk, "", ascii[:chunkSize-9] + prose + "gb18030[]"},
		{ascii[:40_000] + big5, "", ascii[:40_000] + prose + "big5[]"},
		{encode(t, "\uFEFF𠮷\r\n", "utf-32le"), "", "𠮷\nutf-32le[]"},
		{encode(t, "\uFEFF𠮷", "utf-32be"), "", "𠮷utf-32be[]"},
		{encode(t, `<meta charset="gb2312">目录`, "gbk"), "", `<meta charset="gb2312">目录gb18030[]`},
		{`<meta charset="gb2312">目录`, "", `<meta charset="gb2312">目录utf-8[]`},
		{`<meta charset="utf-8">` + gbk, "", `<meta charset="utf-8">` + prose + "gb18030[]"},
		{encode(t, `<?xml version="1.0" encoding='Big5'?>目錄`, "big5"), "", `<?xml version="1.0" encoding='Big5'?>目錄big5[]`},
		{"written \uFFFD", "", "written \uFFFDutf-8[]"},
		{encode(t, "written \uFFFD", "gb18030"), "gb18030", "written \uFFFDgb18030[]"},
	} {
		for _, source := range []io.Reader{strings.NewReader(c.content), iotest.DataErrReader(strings.NewReader(c.content))} {
			if got, err := decode(source, c.encoding, false); got != c.want || err != nil {
				t.Errorf("%.60q: got %.200q and %v, want %.200q", c.content, got, err, c.want)
			}
		}
	}
}

func TestErrors(t *testing.T) {
	gbk, ascii := encode(t, prose, "gbk"), strings.Repeat("ascii\n", 30_000)
	for _, c := range []struct {
		content, encoding string
		strict            bool
		want              string
	}{
		{"a", "ebcdic", false, `unknown encoding "ebcdic"`},
		{"a\nun caf\xe9 \xe0 la cr\xe8me", "", false, "input:2: not valid UTF-8, and its encoding is unclear; pass encoding"},
		{encode(t, strings.Repeat("これは日本語の文章です。", 9), "shift_jis"), "", false, "encoding"},
		{ascii + encode(t, "河边", "gbk"), "", false, "input:30001: not valid UTF-8, and its encoding is unclear"},
		{strings.Repeat(prose, 6) + gbk, "", false, "input:7: UTF-8 turns into gb18030"},
		{"\xa6", "", false, "encoding"},
		{prose + "\xff", "", true, "input:2: not valid utf-8"},
		{strings.Repeat(prose, 600) + strings.Repeat(gbk, 600), "", false, "input:601: UTF-8 turns into gb18030"},
		{"\x7fELF\x02\x01\x01\x00\x00\x00", "", false, "input: not a text file"},
		{"%PDF-1.7\n", "utf-8", false, "input: not a text file"},
		{encode(t, prose, "utf-16le"), "", false, "encoding"},
	} {
		if _, err := decode(strings.NewReader(c.content), c.encoding, c.strict); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %q", c.content, err, c.want)
		}
	}
	if _, err := decode(io.MultiReader(strings.NewReader(prose), iotest.ErrReader(io.ErrClosedPipe)), "", false); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a failing source: got %v", err)
	}
}

func TestDoesNotWaitForMoreOfAPipe(t *testing.T) {
	for _, line := range []string{"a\n", "好。\n", "\uFEFF好。\r\n"} {
		r := Reader{Text: func(text *Text) error {
			buffer := make([]byte, 100)
			if n, err := text.Read(buffer); err != nil || !strings.HasSuffix(string(buffer[:n]), "\n") {
				t.Errorf("%q: got %q and %v", line, buffer[:n], err)
			}
			return nil
		}}
		if err := r.ReadPaths(t.Context(), []string{"-"}, io.MultiReader(strings.NewReader(line), iotest.ErrReader(errors.New("would wait")))); err != nil {
			t.Error(err)
		}
	}
}

func TestCancellingEndsTheWaitForAPipe(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stdin, writer := io.Pipe()
	defer writer.Close()
	r := Reader{Waiting: func() error { cancel(); return nil }}
	if err := r.ReadPaths(ctx, []string{"-"}, stdin); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

type choppy struct {
	io.Reader
	rng *rand.Rand
}

func (c choppy) Read(p []byte) (int, error) { return c.Reader.Read(p[:min(len(p), 1+c.rng.IntN(9))]) }

func TestAnyChunksGiveTheReferenceText(t *testing.T) {
	parts := []string{"a", "河", "𠮷", "。", "\r", "\n", "\r\n"}
	lineEnd := regexp.MustCompile(`\r*\n|\r`)
	for seed := range uint64(400) {
		rng := rand.New(rand.NewPCG(seed, 1))
		text := ""
		for range rng.IntN(60) {
			text += parts[rng.IntN(len(parts))]
		}
		name := []string{"utf-8", "gb18030", "utf-16le", "utf-16be"}[seed%4]
		got, err := decode(choppy{strings.NewReader(encode(t, "\uFEFF"+text, name)), rng}, "", true)
		if want := lineEnd.ReplaceAllString(text, "\n") + name + "[]"; got != want || err != nil {
			t.Fatalf("seed %d: got %q and %v, want %q", seed, got, err, want)
		}
	}
}
