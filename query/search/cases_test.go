package search_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"judou/ingest"
	"judou/internal/message"
	"judou/internal/storetest"
	"judou/query/search"
	"judou/store"
)

func over(t *testing.T, text string, read func(*store.Snapshot)) {
	t.Helper()
	storetest.View(t, storetest.New(t, map[string]string{"a.txt": text}, storetest.Raw), read)
}

func count(ctx context.Context, snapshot *store.Snapshot, pattern string) (int64, error) {
	counts, err := search.Count(ctx, snapshot, search.CountRequest{Patterns: []string{pattern}})
	if err != nil {
		return 0, err
	}
	return counts.Rows[0].Count, nil
}

func TestWhatPatternsMatch(t *testing.T) {
	for _, c := range []struct{ text, pattern, want string }{
		{"哈哈哈哈", "哈哈", "哈哈 哈哈 哈哈"},
		{"甲𠮷乙", "甲.乙", "甲𠮷乙"},
		{"甲𠮷乙", "甲..乙", ""},
		{"甲 乙\n甲\n乙", "甲.乙", ""},
		{"甲\u3000乙", "甲 乙", "甲\u3000乙"},
		{"共有３６５天", "365", "３６５"},
		{"海邊\U000E0100的船", "邊的", "邊\U000E0100的"},
		{"\u2F2D上的\u2ED3城", "山上|长城", "\u2F2D上 \u2ED3城"},
		{"把书给他给我。把门。给", "把$10给", "把书给"},
		{"把书﹗给，把笔︒给，把纸﹖给，把茶‼给，把水⁉给，把信给他", "把$3给", "把信给"},
		{"把书给他给我", "把$[2-5]给", "把书给他给"},
		{"所以慢，因为远", "因为#10所以", "所以慢，因为"},
		{"洗了个澡，洗手，泡澡", "洗*澡", "洗了个澡"},
		{"把握，把书", "把(?!握).", "把书"},
		{"不好，很好", "(?<!不)好.?", "好"},
		{"高高兴兴，哈哈哈哈", "@A@A@B@B", "高高兴兴"},
		{"看一看，𠮷一𠮷，看一下，，一，", "@V一@V", "看一看 𠮷一𠮷"},
		{"研究研究", `(..)\1`, "研究研究"},
		{"在1998年", `\b\d+年`, "1998年"},
	} {
		over(t, c.text, func(snapshot *store.Snapshot) {
			var got []string
			for _, line := range concordance(t, snapshot, search.KWICRequest{Pattern: c.pattern}) {
				got = append(got, line.Match)
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("%s in %q: got %q, want %q", c.pattern, c.text, got, c.want)
			}
		})
	}
}

func TestOneVeryLongLine(t *testing.T) {
	over(t, "a"+strings.Repeat("江河", 500_000)+"，海", func(snapshot *store.Snapshot) {
		// Without memos, the last three would be refused.
		for pattern, want := range map[string]int64{"江河": 500_000, "河江": 499_999, "江*.海": 500_000, "江*河河": 0, "河.+海": 500_000} {
			if got, err := count(t.Context(), snapshot, pattern); got != want || err != nil {
				t.Errorf("%s: got %d, %v; want %d", pattern, got, err, want)
			}
		}
		if _, err := count(t.Context(), snapshot, "(江河)+a"); !message.IsBadRequest(err) {
			t.Errorf("a group repeated without end: got %v", err)
		}
	})
}

func TestRefusals(t *testing.T) {
	over(t, strings.Repeat("哈", 60)+"。", func(snapshot *store.Snapshot) {
		for pattern, want := range map[string]string{"((哈|.)(哈|.)?)+.。.": "too costly", "((哈.){999}){999}": "smaller counts"} {
			if _, err := count(t.Context(), snapshot, pattern); !message.IsBadRequest(err) || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v", pattern, err)
			}
		}
		if _, err := count(t.Context(), snapshot, "</v>"); !errors.Is(err, search.ErrNotSegmented) {
			t.Errorf("a tag in raw text: got %v", err)
		}
	})
}

func TestSampleIsFairAndIgnoresSegments(t *testing.T) {
	files := map[string]string{}
	for i := range 10 {
		files[fmt.Sprintf("%d.txt", i)] = strings.Repeat("茶水", 2) + "\n"
	}
	draw := func(s *store.Store) (samples [][]search.Line) {
		storetest.View(t, s, func(snapshot *store.Snapshot) {
			for seed := range uint64(400) {
				samples = append(samples, concordance(t, snapshot, search.KWICRequest{Pattern: "茶", Sample: 5, Seed: seed}))
			}
		})
		return samples
	}
	samples := draw(storetest.New(t, files, nil))
	storetest.Shrink(t, 80)
	if !slices.EqualFunc(samples, draw(storetest.New(t, files, nil)), slices.Equal) {
		t.Error("the samples depend on the segments")
	}
	times := map[search.Line]int{}
	for _, sample := range samples {
		if len(slices.Compact(slices.Clone(sample))) != 5 {
			t.Fatalf("not five different lines: %v", sample)
		}
		for _, line := range sample {
			times[line]++
		}
	}
	for line, n := range times {
		if len(times) != 20 || n < 65 || n > 135 { // four standard deviations from 100
			t.Errorf("%v was drawn %d times, of %d lines", line, n, len(times))
		}
	}
}

func TestLinesPointIntoTheSource(t *testing.T) {
	wrapped := "\u200B他们在𠮷城里走了很久才找\n到了那座又高又大的旧图书\n馆。门口有人。她说：“图书\n很多。”于是大家都进去了。\n"
	s := storetest.New(t, map[string]string{"a.txt": wrapped}, func(o *ingest.Options) { o.Reader.Unwrap = "always" })
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		got := concordance(t, snapshot, search.KWICRequest{Pattern: "城|图书.|门口", Context: search.Context{Sentence: true}})
		var places []string
		for _, line := range got {
			places = append(places, fmt.Sprint(line.Line, ":", line.Column))
		}
		if want := []string{"1:6", "2:11", "3:3", "3:12"}; !slices.Equal(places, want) {
			t.Fatalf("got %v, want %v", places, want)
		}
		if line := got[2]; line.Left != "" || line.Right != "有人。" {
			t.Errorf("the sentence is %+v", line)
		}
	})
}

func TestRatesOfWordPatternsCountOnlyTextThatHasWords(t *testing.T) {
	s := storetest.New(t, map[string]string{
		"raw.txt":    strings.Repeat("他才来，天才也来了。\n", 100),
		"tagged.txt": strings.Repeat("他/r 才/d 来/v ，/w 天才/n 也/d 来/v 了/y 。/w\n", 10),
		"words.txt":  strings.Repeat("我们 明天 再 来 看看 他们 。\n", 10),
		"names.bio":  strings.Repeat("李 B-PER\n白 I-PER\n才 O\n来 O\n。 O\n\n", 10),
	}, nil)
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		for _, c := range []struct{ pattern, per, want string }{
			{"<才>", "", " 10/210"},
			{`\y才`, "", " 10/210"},
			{"<才/d>", "", " 10/210"},
			{"<才>|天才", "", " 20/210"},
			{"</nr>", "", " 10/260"},
			{"<才>", "doc", "c/tagged.txt 10/100c/words.txt 0/110"},
			{"<才>", "collection", "c 10/210"},
			{"才", "", " 230/1260"},
		} {
			counts, err := search.Count(t.Context(), snapshot, search.CountRequest{Patterns: []string{c.pattern}, Per: c.per})
			storetest.Must(t, err)
			got := ""
			for _, row := range counts.Rows {
				got += fmt.Sprintf("%s %d/%d", row.Group, row.Count, row.Chars)
			}
			if got != c.want {
				t.Errorf("%s per %q: got %q, want %q", c.pattern, c.per, got, c.want)
			}
		}
	})
}

func TestChoicesInASegmentOfOneLine(t *testing.T) {
	filler := strings.Repeat("山水", 15_000)
	over(t, "乙二。丙三"+filler+"甲一。"+filler, func(snapshot *store.Snapshot) {
		if got, err := count(t.Context(), snapshot, "甲.|乙.|丙.|(?<=甲)一"); got != 4 || err != nil {
			t.Errorf("got %d, %v", got, err)
		}
	})
}
