package trend_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"judou/internal/char"
	"judou/internal/storetest"
	"judou/query/trend"
	"judou/store"
)

func TestSeriesEqualAPlainCount(t *testing.T) {
	storetest.Shrink(t, 300)
	r := rand.New(rand.NewPCG(3, 4))
	files := map[string]string{"undated.txt": "中国\n", "2020/year.txt": "中国\n", "20191101.txt": "中国\n", "20210201.txt": "山\n"}
	for range 12 {
		files[fmt.Sprintf("2020%02d%02d.txt", 1+r.IntN(12), 1+r.IntN(28))] = storetest.Document(r)
	}
	storetest.View(t, storetest.New(t, files, storetest.Raw), func(snapshot *store.Snapshot) {
		result, err := trend.Count(t.Context(), snapshot, trend.Request{Patterns: []string{"中国", "山"}, Per: "month"})
		storetest.Must(t, err)
		if result.Undated != 4 || len(result.Periods) != 16 || result.Periods[2] != "2020-01" {
			t.Fatalf("%d characters are undated, and the periods are %q", result.Undated, result.Periods)
		}
		for _, series := range result.Series {
			for i, row := range series {
				want := 0
				for name, text := range files {
					if strings.HasPrefix(name, strings.ReplaceAll(row.Group, "-", "")) {
						want += strings.Count(char.FoldString(text), row.Query)
					}
				}
				if row.Count != int64(want) || row.Group != result.Periods[i] {
					t.Errorf("got %+v, want %d", row, want)
				}
			}
		}
	})
}

func TestNewWordsAreThoseThatRose(t *testing.T) {
	use := func(word string, times int) (text string) {
		for i, r := range []rune("买找看说卖送挑选拿带问提想要爱换借还存运收寄留藏抢查订尝品夸")[:times] {
			text += fmt.Sprintf("%c%s%c。\n", r, word, rune('山')+rune(i))
		}
		return text
	}
	s := storetest.New(t, map[string]string{
		"2020/a.txt": use("绿茶", 30) + use("云栖谷", 1),
		"2021/a.txt": use("绿茶", 10) + use("云栖谷", 25),
		"2022/a.txt": use("云栖谷", 10) + use("冷泡乌龙", 20) + use("桂花", 5),
	}, storetest.Raw)
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		var got []string
		for period, err := range trend.New(t.Context(), snapshot, trend.NewRequest{}) {
			storetest.Must(t, err)
			for _, w := range period.Words {
				got = append(got, fmt.Sprint(period.Name, w.Text, w.Count, w.Before))
			}
		}
		if want := "2021云栖谷25 1,2022冷泡乌龙20 0,2022桂花5 0"; strings.Join(got, ",") != want {
			t.Errorf("got %q, want %s", got, want)
		}
	})
}
