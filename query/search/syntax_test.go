package search_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"judou/ingest"
	"judou/internal/message"
	"judou/internal/storetest"
	"judou/query/pattern"
	"judou/query/search"
	"judou/store"
)

// taggedStore holds random sentences of a few tagged words.
func taggedStore(t *testing.T) *store.Store {
	r, vocabulary := rand.New(rand.NewPCG(5, 6)), strings.Fields("把/p 书/n 书本/n 打/v 打/p 打开/v 打击/vn 不/d 爱/v 𠮷/nr 。/w ，/w Ok/n")
	var text strings.Builder
	for range 400 {
		for range 12 {
			text.WriteString(vocabulary[r.IntN(len(vocabulary))] + " ")
		}
		text.WriteString("\n")
	}
	return storetest.New(t, map[string]string{"a.txt": text.String()}, func(o *ingest.Options) { o.Reader.Format = "tagged" })
}

func TestOtherLanguagesEqualTheirNativeTwins(t *testing.T) {
	twins := map[pattern.Syntax][][2]string{
		"": {{`[word="把"][pos="n"]`, `<把></n>`}, {` ( [ !word = '把' ] ) "书"`, `<!把><书>`}},
		pattern.CQL: {
			{`"把" []{1,2} [tag="v.*"];`, `<把><>{1,2}</v*>`}, {`[word="打.?" & pos!="p"]`, `<打.?/!p>`}, {`[pos="VERB|n"]+ "。"`, `</VERB|n>+<。>`},
			{`[word="书|书本|把" | pos="d"]`, `<书|书本|把>|</d>`}, {`[!(word="打" & pos="v")] "不"`, `(?!<打/v>)<><不>`}, {`"ok"%c`, `<Ok>`},
			{`[word="打.*" & word!=".*开"]`, `<打|打击>`}, {`("把" | "不" "爱")? "[^打把]本?" [word=="。"]`, `(<把>|<不><爱>)?<[^打把]本?><。>`},
			{`"把" []* "。" within s`, `<把><!。>{0,}<。>`}, {`[]{3} within <s/>`, `<!。>{2}<>`}, {`"^书$" [pos="v."]`, `<书></vn>`},
		},
		pattern.BCC: {
			{`把n v`, `把</n></v>`}, {`把+n+v`, `把</n></v>`}, {`打/v`, `<打/v>`}, {`把 ../v`, `把<../v>`}, {`打*书`, `打*书`}, {`不~@`, `不<><>`}, {`[把 不爱][n vn]`, `(把|不爱)(</n>|</vn>)`},
			{`[打 打击]/[v vn]w`, `<打|打击/v|vn></w>`}, {`(v)不(v){$1=$2}`, `(</v>)不<\1/v>`}, {`(.)不(.){$2!=$1}`, `(.)不(?!\1).`},
			{`(v)(n){len($1)>1; $2=[书 𠮷]}`, `<..+/v><书/n>`}, {`(~){begin($1)=[打];end($1)!=[开]}`, `<打|打击>`}, {`把 ns`, `把</PROPN>`},
		},
	}
	storetest.View(t, taggedStore(t), func(snapshot *store.Snapshot) {
		lines := func(syntax pattern.Syntax, text string) (all []search.Line) {
			concordance, err := search.KWIC(t.Context(), snapshot, search.KWICRequest{Options: search.Options{Syntax: syntax}, Pattern: text})
			storetest.Must(t, err)
			for line, err := range concordance.All(t.Context()) {
				storetest.Must(t, err)
				all = append(all, line)
			}
			return all
		}
		for syntax, pairs := range twins {
			for _, pair := range pairs {
				if got, want := lines(syntax, pair[0]), lines(pattern.Native, pair[1]); len(want) == 0 || !reflect.DeepEqual(got, want) {
					t.Errorf("%s has %d hits, and %s has %d", pair[0], len(got), pair[1], len(want))
				}
			}
		}
	})
}

func TestWhatIsUnsupportedIsNamed(t *testing.T) {
	for syntax, cases := range map[pattern.Syntax]map[string]string{
		pattern.CQL: {
			`[lemma="a"]`: `"lemma"`, `1:[] "a"`: "labels", `a:[]`: "labels", `[] [] :: a.word`: "global", `<s> []`: "structures", `[] within p`: "within p",
			`[] containing []`: "containing", `(meet "a" "b")`: "meet", `"a"%d`: "%d", `[word="a"`: "] is missing", `[word=a]`: "quotes", `"("`: "closing", `[]*`: "without taking",
		},
		pattern.BCC: {`(v){count($1)>2}`: "count()", `我^你`: "^", `(v){$2=[a]}`: "$2", `(v n){len($1)=2}`: "one word", `打/`: "tag is missing", `[打`: "missing", `*打`: "both sides"},
	} {
		for text, want := range cases {
			if _, err := pattern.ParseAs(syntax, text); !message.IsBadRequest(err) || !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%s: got %v, want %s", text, err, want)
			}
		}
	}
}

func TestAnyTextIsAnsweredOrRefused(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	pieces := map[pattern.Syntax][]string{
		pattern.CQL: strings.Fields(`[ ] [] "打" "打|" "(书|)本?" [pos="v"] word= pos!= "v" ( ) ! & | * + ? {2} {0,2} " \ %c within s`),
		pattern.BCC: append(strings.Fields(`打 v n . ~ * / ( ) (v) (.) [ ] [打] { } {$1=$2} {$1=[打]} {len($1)<2} $1 = ! ;`), " "),
	}
	storetest.View(t, taggedStore(t), func(snapshot *store.Snapshot) {
		for _, syntax := range []pattern.Syntax{pattern.CQL, pattern.BCC} {
			for range 5000 {
				text := ""
				for range 1 + r.IntN(5) {
					text += pieces[syntax][r.IntN(len(pieces[syntax]))]
				}
				_, err := search.Count(t.Context(), snapshot, search.CountRequest{Options: search.Options{Syntax: syntax}, Patterns: []string{text}})
				if err != nil && !message.IsBadRequest(err) {
					t.Errorf("%s: %v", text, err)
				}
			}
		}
	})
}

func TestAdviceSaysWhatToType(t *testing.T) {
	for text, want := range map[string]string{"不但…而且": "'不但$20而且'", "一……就……": "'一$20就'", "越X越Y": "'越.越.'", "不但￥10而且": "'不但$10而且'", "把 n v": "bcc", "把n": "bcc", "<把> </NOUN>": "'<把></NOUN>'", "<把><NOUN>": "'<把></NOUN>'", "＜把＞": "'<把>'", "'把'": "quotes", "下载app": "<nil>", "没有": "<nil>", "USB接口": "<nil>"} {
		if got := fmt.Sprint(pattern.Advice(text)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
