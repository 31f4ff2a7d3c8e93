package web_test

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"judou/cmd/judou/web"
)

var (
	// The values that a message lists have commas between them, and a sentence does not.
	englishWords  = regexp.MustCompile(`\b[a-z]{2,} [a-z]+\b`)
	hanCharacter  = regexp.MustCompile(`\p{Han}`)
	ofTheTerminal = regexp.MustCompile("--[a-z]|judou [a-z]|`|command line|%!|\\{(param|op) ")
)

// checkWording fails unless messages are fit for the page in its language. It returns those that are not empty.
func checkWording(t *testing.T, lang, cause string, messages []string) []string {
	t.Helper()
	messages = slices.DeleteFunc(messages, func(text string) bool { return text == "" })
	for _, text := range messages {
		prose := strings.ReplaceAll(text, "within s", "") // which is CQL
		if ofTheTerminal.MatchString(text) || lang == "zh" && (englishWords.MatchString(prose) || !hanCharacter.MatchString(text)) {
			t.Errorf("%s in %s gives: %s", cause, lang, text)
		}
	}
	return messages
}

// messagesOf returns a request's error and notes in Chinese, having checked them in both languages.
func (s *site) messagesOf(path, body string) []string {
	s.t.Helper()
	in := func(lang string) []string {
		a, _ := s.ask(path+"&lang="+lang, body)
		return checkWording(s.t, lang, path, append(a.Notes, a.Error))
	}
	chinese := in("zh")
	if len(chinese) > 0 {
		in("en")
	}
	return chinese
}

func TestEveryParameterIsRefusedInThePagesWords(t *testing.T) {
	s, seen := newSite(t), map[string]bool{}
	for endpoint, list := range web.Endpoints() {
		names, body := slices.DeleteFunc(strings.Fields(list), func(name string) bool { return name == "lang" }), ""
		if _, status := s.ask(endpoint, ""); status == 405 {
			body = "好。"
		}
		for _, name := range append(names, "limit", "format", "x") {
			for _, value := range []string{"-1", "x"} {
				query := url.Values{}
				for _, needed := range []string{"pattern", "word"} {
					if slices.Contains(names, needed) {
						query.Set(needed, "茶")
					}
				}
				query.Set(name, value)
				for _, text := range s.messagesOf(endpoint+"?"+query.Encode(), body) {
					seen[text] = true
				}
			}
		}
	}
	if len(seen) < 100 {
		t.Errorf("the requests caused only %d different messages", len(seen))
	}
}

func TestWrongPatternsAreExplainedInThePagesWords(t *testing.T) {
	s := newSite(t)
	for syntax, patterns := range map[string]string{
		"judou": `( ) [ [] [z-a] $3 把$[5-2]给 @ 茶#树 \q \p{x} \1 茶{9999} 茶* </> </~(> </n> 茶｜树 把...给 越A越B \y茶`,
		"cql":   `[ [x="茶"] [word=茶] [word=""] "(" "茶"%d <s> 1:[] "茶"::x !"茶" "\b"`,
		"bcc":   `*茶 茶/ (茶){x($1)=1} (茶){$2=$1} (茶){len($1)} 茶^`,
	} {
		for pattern := range strings.FieldsSeq(patterns) {
			if len(s.messagesOf("kwic?"+url.Values{"pattern": {pattern}, "syntax": {syntax}}.Encode(), "")) == 0 {
				t.Errorf("%s in the syntax %s gives no message", pattern, syntax)
			}
		}
	}
}

func TestAMessageNamesThePagesControlAndKeepsWhatWasTyped(t *testing.T) {
	s := newSite(t)
	const typed = "no such lexicon {param in} %s"
	for query, want := range map[string]string{
		"kwic?pattern=$3&lang=zh":                   "请勾选“" + web.Label("literal", 1) + "”",
		"kwic?pattern=$3&lang=en":                   "“" + web.Label("literal", 0) + "” takes a string",
		"kwic?pattern=$3":                           "`fixed-strings` takes a string",
		"sketch?word=茶":                             "run `judou tag` first",
		"sketch?word=茶&lang=fr":                     "use en or zh",
		"docs?lang=zh&in=" + url.QueryEscape(typed): `没有文档符合 "` + typed + `"`,
		"recall?lang=zh&lexicon=text":               `没有这个词表："text"`,
		"count?pattern=茶&per=line&lang=zh":          "元数据 line",
	} {
		if a, _ := s.ask(query, ""); !strings.Contains(a.Error, want) {
			t.Errorf("%s gives %q, want %q in it", query, a.Error, want)
		}
	}
}

func TestOnlyProgramsGetRoutineNotes(t *testing.T) {
	s := newSite(t)
	for _, path := range []string{"iws?", "words?min-count=2", "collocates?pattern=红茶&unit=char"} {
		all := len(s.get(path).Notes)
		if en, zh := s.get(path+"&lang=en").Notes, s.get(path+"&lang=zh").Notes; all == 0 || len(en)+len(zh) > 0 {
			t.Errorf("%s has %d notes for a program, and for the page %q and %q", path, all, en, zh)
		}
	}
}

func TestUploadsAreExplainedInThePagesWords(t *testing.T) {
	const text = "今天天气很好，我们去公园。\n"
	flawed := map[string]string{
		"good.txt": text, "copy.txt": text, "picture.png": picture, "old.doc": "\xD0\xCF\x11\xE0", "paper.tex": `\documentclass{ctexart}`,
		"bytes.txt": strings.Repeat(text, 40) + "\xff" + text, "fields.jsonl": `{"text":"` + strings.TrimSpace(text) + `好","title":"天气"}`,
	}
	s := newEmptySite(t)
	for _, c := range []struct {
		path  string
		files map[string]string
	}{
		{"ingest?", flawed},
		{"ingest?", flawed}, // whose reasons the store remembers
		{"ingest?", map[string]string{"good.txt": "另一篇。"}},
		{"ingest?", map[string]string{"../a.txt": text}},
		{"ingest?", nil},
		{"ingest?", map[string]string{"a.zip": "PK\x03\x04 and no more"}},
		{"ingest?", map[string]string{"a.gz": "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x00\xff\xff\xff"}},
		{"ingest?", map[string]string{"a.json": `[{"text":"你好。"},{"text":}]`}},
		{"ingest?", map[string]string{"a.mrg": "(IP (NP (PN 他)) (VP (VV 来)))\n(IP (NP (PN 他)) (VP (VV 来))"}},
		{"ingest?field=x", map[string]string{"a.csv": "id,text\n1,你好。\n"}},
		{"ingest?drop-lines=(", map[string]string{"a.txt": text}},
		{"ingest?meta-from-path=(", map[string]string{"a.txt": text}},
		{"ingest?encoding=x", map[string]string{"a.txt": text}},
		{"ingest?collection=a/b", map[string]string{"a.txt": text}},
		{"lexicon/add?name=a", map[string]string{"a.txt": "<html><body></body></html>"}},
		{"lexicon/add?name=a", map[string]string{"a.json": `["天气", }`}},
		{"lexicon/add?name=a", map[string]string{"a.csv": "word,freq\n天气,多\n,3\n"}},
		{"lexicon/add?name=corpus", map[string]string{"a.txt": "天气\n"}},
		{"lexicon/derive?name=b", nil},
		{"lexicon/remove?name=b", nil},
	} {
		for _, lang := range []string{"zh", "en"} {
			j := s.jobAt(c.path+"&lang="+lang, form(c.files))
			if j.ID != 0 {
				j = s.jobAt("job?wait&lang="+lang, "")
			}
			said := append(j.Notes, j.Error)
			for _, file := range j.Skipped {
				said = append(said, file.Reason)
			}
			if len(checkWording(t, lang, c.path, said)) == 0 {
				t.Errorf("%s with %q gives no message", c.path, c.files)
			}
		}
	}
}
