package web_test

import (
	"regexp"
	"strings"
	"testing"
)

func TestTablesSavedFromTheChinesePageHaveChineseHeadings(t *testing.T) {
	s := newTaggedSite(t)
	s.addLexicon()
	key := regexp.MustCompile(`[a-z]`)
	for path := range strings.FieldsSeq(`kwic?pattern=好&meta=date collocates?pattern=好 freq?pattern=好 chart/count?pattern=好 chart/trend?pattern=好
		sketch?word=改善&versus=改进 wordlist?by=tag keywords?in=laws words?by=term trend?new iws? passage? chart/top? recall/words?
		comma/shares? comma/find? comma/text? parse? values?key=doc document?doc=news/2019/index.txt`) {
		body := map[string]string{"comma/text?": "好，走。", "parse?": "好。"}[path]
		saved := func(lang string) (headings, rows string) {
			response, table := s.fetch("/api/"+path+"&format=csv&lang="+lang, body)
			if response.StatusCode != 200 {
				t.Errorf("%s gives %s", path, table)
			}
			headings, rows, _ = strings.Cut(table, "\n")
			return headings, rows
		}
		chinese, rows := saved("zh")
		if english, same := saved("en"); key.MatchString(chinese) || !key.MatchString(english) || rows != same {
			t.Errorf("%s has the headings %s, and in English %s, over\n%s\nand\n%s", path, chinese, english, rows, same)
		}
	}
	if _, lines := s.fetch("/api/freq?pattern=好&format=jsonl&lang=zh", ""); !strings.Contains(lines, `"count":`) {
		t.Errorf("JSON lost its keys: %s", lines)
	}
}
