package format

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestRepeatedLinesAreNeverJoined(t *testing.T) {
	line := []byte("春茶（新品）上市")
	if w := (wrapping{width: 16}); w.fills(line, line) || !w.fills(line, []byte("以后，价格不变。")) {
		t.Error("a full line must be joined to the next, unless that repeats it")
	}
}

func TestEncodings(t *testing.T) {
	text := strings.Repeat("小𠮷在河边钓鱼。\n", 200)
	g, _ := read(t, "a.txt", encode(t, text, "gb18030"), Options{})
	same(t, "GB18030", []string{g.docs[0].Encoding, g.texts()}, []string{"gb18030", text})

	g, _ = read(t, "a.txt", encode(t, "学校", "gbk"), Options{Encoding: "gbk"})
	same(t, "GBK that is valid UTF-8 too", []string{g.docs[0].Encoding, g.texts()}, []string{"gb18030", "学校\n"})
}

func TestOneLongLine(t *testing.T) {
	text := "a" + strings.Repeat("江河", 500_000)
	for _, encoding := range []string{"utf-8", "gb18030", "utf-16le"} {
		if g, _ := read(t, "a.txt", encode(t, text, encoding), Options{Encoding: encoding}); g.texts() != text+"\n" {
			t.Errorf("%s: the line has changed", encoding)
		}
	}
}

func TestCharactersStayAsWritten(t *testing.T) {
	const text = "共有３６５天和ＡＢ两班\n二〇年，㐀𠮷𰻞。\n海邊\U000E0100的船\n\u2F2D上的\u2ED3城\n"
	g, _ := read(t, "a.txt", text, Options{})
	same(t, "text", g.texts(), text)
}

func TestBrokenBytes(t *testing.T) {
	const content = sentence + "我们\xff看书。\n"
	g, account := read(t, "a.txt", content, Options{})
	same(t, "text", g.texts(), sentence+"我们\uFFFD看书。\n")
	same(t, "problems", fmt.Sprint(account.Problems), "[a.txt:2: bytes that are not valid utf-8 became U+FFFD]")
	wantError(t, "a.txt", content, Options{Strict: true}, "a.txt:2:", "strict")
}

func TestNotText(t *testing.T) {
	g, _, err := tryRead(t, "a.png", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x01", Options{})
	if !errors.Is(err, ErrNotText) || len(g.docs) > 0 {
		t.Errorf("got %d documents and %v", len(g.docs), err)
	}
}

func TestEmptyFile(t *testing.T) {
	for _, name := range []string{"a.txt", "a.csv", "a.json", "a.xml"} {
		g, _ := read(t, name, "", Options{})
		same(t, name, g.texts(), "")
	}
}

func TestValidate(t *testing.T) {
	for flag, opts := range map[string]Options{
		"input-format": {Format: "djvu"}, "encoding": {Encoding: "klingon"}, "unwrap": {Unwrap: "yes"}, "drop-lines": {DropLines: []string{"("}},
	} {
		wantError(t, "a.txt", sentence, opts, flag)
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Read(ctx, strings.NewReader(sentence), "a.txt", Options{}, discard{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestDropLines(t *testing.T) {
	opts := Options{DropLines: []string{"^责任编辑", "广告"}}
	for _, content := range []string{
		"责任编辑\n我们看书\n一个广告\n他们写字\n",
		"责任/n 编辑/n\n我们/r 看书/v\n[一个/m 广告/n]nz\n他们/r 写字/v\n",
		"<p>责任编辑\n<p>我们看书\n<p>一个广告\n<p>他们写字\n",
		"text,id\n\"责任编辑\n我们看书\n一个广告\n他们写字\",1\n",
	} {
		g, account := read(t, "a.txt", content, opts)
		d, header := g.docs[0], strings.Count(content, "text,id")
		same(t, content, []any{d.text, account.DroppedLines, d.placeOf("他们")[0], d.entities}, []any{"我们看书\n他们写字\n", 2, 4 + header, []string{}})
	}
}

func TestLineLimit(t *testing.T) {
	lower(t, &maxLine, 1<<20)
	long := strings.Repeat("江河", 400_000)
	for name, content := range map[string]string{
		"a.txt": "一\n" + long, "a.csv": "text\n" + long, "a.json": "{\"text\":\n\"" + long + "\"}", "a.xml": "<doc>一</doc>\n<doc>" + long, "a.html": "<p>一\n<p>" + long,
	} {
		wantError(t, name, content, Options{}, name+":2:", "limit of 1 MiB")
	}
}

// paragraph returns random prose of at least some length.
func paragraph(rng *rand.Rand, length int) string {
	words := strings.Fields("我们 图书馆 在 的 河边 孩子们 看见 一座 古老 石桥 慢慢 走过 春天 了 和 村里 老人 说起 往事 “好”")
	var text strings.Builder
	for utf8.RuneCountInString(text.String()) < length {
		for range 3 + rng.IntN(6) {
			text.WriteString(words[rng.IntN(len(words))])
		}
		text.WriteString([]string{"，", "，", "。"}[rng.IntN(3)])
	}
	return text.String() + "完了。"
}

func TestWrappedProseIsJoined(t *testing.T) {
	lower(t, &passageSize, 16<<10)
	for seed := range uint64(150) {
		rng := rand.New(rand.NewPCG(seed, 1))
		width, margin := 16+rng.IntN(45), strings.Repeat(" ", rng.IntN(2)*13)
		opening, closing := "\u3000\u3000", ""
		if rng.IntN(2) == 0 {
			opening, closing = "", "\n"
		}
		var source, want strings.Builder
		for range 4 + rng.IntN(100) {
			text := []rune(opening + paragraph(rng, width+rng.IntN(300)))
			want.WriteString(margin + string(text) + "\n" + closing)
			for ; len(text) > 0; text = text[min(width, len(text)):] {
				source.WriteString(margin + string(text[:min(width, len(text))]) + "\n")
			}
			source.WriteString(closing)
		}
		g, account := read(t, "a.txt", source.String(), Options{})
		if g.texts() != want.String() || account.Unwrapped != 1 {
			got, want := strings.Split(g.texts(), "\n"), strings.Split(want.String(), "\n")
			for len(got) > 1 && len(want) > 1 && got[0] == want[0] {
				got, want = got[1:], want[1:]
			}
			t.Fatalf("seed %d: got\n%s\nwant\n%s", seed, got[0], want[0])
		}
		lines := strings.Split(source.String(), "\n")
		for i, r := range []rune(g.texts()) {
			if at := g.docs[0].places[i]; i%7 == 0 && r != '\n' && []rune(lines[at.Line-1])[at.Column-1] != r {
				t.Fatalf("seed %d: %c is not at %v", seed, r, at)
			}
		}
		g, _ = read(t, "a.txt", source.String(), Options{Unwrap: "never"})
		same(t, "never", g.texts(), source.String())
	}
}

const wrapped = "清晨的小镇还没有醒来。我们沿着河\n边慢慢地走，一直走到了镇上的图书\n馆。门还关着，台阶上坐着几个等开\n门的孩子。\n"

func TestUnwrap(t *testing.T) {
	joined := strings.ReplaceAll(wrapped, "\n", "") + "\n"
	const verse = "朝辞白帝彩云间，千里江陵一日还。\n两岸猿声啼不住，轻舟已过万重山。\n"
	for _, c := range []struct{ unwrap, content, want string }{
		{"auto", wrapped, joined},
		{"auto", strings.ReplaceAll(wrapped, "\n", "\n\n"), joined + "\n"},
		{"auto", "# 标题\n" + wrapped + wrapped + verse, "# 标题\n" + joined + joined + verse},
		{"auto", wrapped + wrapped + wrapped + "这一段的长短正好和页面的宽一样。\n" + joined, joined + joined + joined + "这一段的长短正好和页面的宽一样。\n" + joined},
		{"auto", "为了保护河流，改善两岸居民的生活\n环境，制定本办法。\n沿河的单位和个人，都应当爱护河边\n的树木。\n", "为了保护河流，改善两岸居民的生活环境，制定本办法。\n沿河的单位和个人，都应当爱护河边的树木。\n"},
		{"auto", "<doc>\n" + wrapped + "</doc>", joined},
		{"always", "图书\n馆在 New\nYork 的 19\n98 号。\n\n下一段\n  再一段\n", "图书馆在 New York 的 1998 号。\n\n下一段\n  再一段\n"},
		{"auto", strings.Repeat(verse, 20), ""},
		{"auto", strings.Repeat("朝辞白帝彩云间，千里江陵一日还\n两岸猿声啼不住，轻舟已过万重山\n", 20), ""},
		{"auto", strings.Repeat("朝辞白帝彩云间 千里江陵一日还\n", 20), ""},
		{"auto", strings.Repeat("中华人民共和国教育部\n中华人民共和国外交部\n", 20), ""},
	} {
		if c.want == "" {
			c.want = c.content
		}
		g, _ := read(t, "a.txt", c.content, Options{Unwrap: c.unwrap})
		same(t, c.content, g.texts(), c.want)
	}
}
