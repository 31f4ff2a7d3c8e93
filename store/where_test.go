package store_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"judou/index"
	"judou/internal/message"
	"judou/internal/storetest"
	"judou/store"
)

func TestConditionsOnMetadata(t *testing.T) {
	var documents []store.Document
	for i, meta := range []map[string]string{{"n": "9", "who": "甲", "seen": "2020-3-1"}, {"n": "10", "who": "乙", "seen": "2020-11-01"}, {"n": "十"}, {"year": "元年"}} {
		name := fmt.Sprintf("c/2001/%d", i)
		documents = append(documents, store.Document{Document: &index.Document{Name: name, SourceLen: len(name), Meta: meta}})
	}
	for conditions, want := range map[string]string{
		"n<10": "0", "n>=9": "01", "n=9.0": "0", "n==9.0": "", "n!=9": "123", "n>9;n<11": "1", "who=": "23", "who != 甲": "123", "who<甲": "1",
		"seen<2020-04": "0", "seen=2020": "01", "year=2001": "012", "year=元年": "3", "doc=**/[01]": "01", "collection!=c": "",
		"seen=2020/3": "0", "seen=20200301": "0", "seen=2020年3月1日 10:30": "0", "seen=2020-03-01T10:30:00+08:00": "0", "seen=20200301T1030": "0", "seen=2019-2020": "",
		"year={2001,2002}": "012", "year=民国3年": "", "year!=1990s": "0123", "folder=2001": "0123", "folder!=2001": "",
	} {
		patterns, err := store.Where(nil, strings.Split(conditions, ";")...)
		storetest.Must(t, err)
		found, err := store.Match(documents, patterns)
		got := ""
		for _, d := range found {
			got += d.Name[len("c/2001/"):]
		}
		if got != want || (want == "") != errors.Is(err, store.ErrNoMatch) {
			t.Errorf("%s selects %q, %v; want %q", conditions, got, err, want)
		}
	}
	for _, wrong := range []string{"date", "=1", "a!1", "date>soon", "", "year=2013-2016", "year!=2013,2016", "date=2013..2016", "date>=2019-13", "date>=2019-02-31",
		"date>=3/1/2019", "month=2019-01-2019-03", "year>=2016 and year<=2019", "n<>9", "year>=２０１９"} {
		if _, err := store.Where(nil, wrong); !message.IsBadRequest(err) {
			t.Errorf("%q gives %v", wrong, err)
		}
	}
}

// A date meets a condition if each of its days does.
func TestConditionsOnDatesEqualThoseOnDays(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	draw := func() string {
		return fmt.Sprintf("%d-%02d-%02d", 2019+r.IntN(3), []int{1, 2, 12}[r.IntN(3)], []int{1, 28}[r.IntN(2)])[:4+3*r.IntN(3)]
	}
	files := map[string]string{}
	for range 40 {
		files[strings.ReplaceAll(draw(), "-", "/")+"/a.txt"] = "字\n"
	}
	var calendar []string
	for day := time.Date(2019, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() < 2022; day = day.AddDate(0, 0, 1) {
		calendar = append(calendar, day.Format(time.DateOnly))
	}
	storetest.View(t, storetest.New(t, files, storetest.Raw), func(snapshot *store.Snapshot) {
		for operator, orders := range map[string][]int{"<": {-1}, "<=": {-1, 0}, "=": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}} {
			for range 12 {
				bound := draw()
				var want, got []string
				for name := range files {
					date := strings.ReplaceAll(strings.TrimSuffix(name, "/a.txt"), "/", "-")
					if !slices.ContainsFunc(calendar, func(day string) bool {
						return strings.HasPrefix(day, date) && !slices.Contains(orders, strings.Compare(day[:len(bound)], bound))
					}) {
						want = append(want, "c/"+name)
					}
				}
				patterns, err := store.Where([]string{"c"}, "date"+operator+bound)
				storetest.Must(t, err)
				documents, _ := snapshot.Match(patterns)
				for _, d := range documents {
					got = append(got, d.Name)
				}
				slices.Sort(want)
				if !slices.Equal(got, want) {
					t.Errorf("date%s%s selects %q; want %q", operator, bound, got, want)
				}
			}
		}
	})
}

func TestAFolderHoldsTheFilesUnderIt(t *testing.T) {
	r, files := rand.New(rand.NewPCG(3, 4)), map[string]string{}
	folders := []string{"", "a", "ab", "a.b", "b"}
	for i := range 80 {
		files[path.Join(folders[r.IntN(5)], folders[r.IntN(5)], fmt.Sprintf("a%d.txt", i))] = "字\n"
	}
	storetest.View(t, storetest.New(t, files, storetest.Raw), func(snapshot *store.Snapshot) {
		for _, folder := range folders {
			want := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool {
				return !strings.HasPrefix(name, folder+"/") && (folder != "" || strings.Contains(name, "/"))
			})
			patterns, err := store.Where(nil, "folder=="+folder)
			storetest.Must(t, err)
			documents, _ := snapshot.Match(patterns)
			if !slices.EqualFunc(documents, want, func(d *store.Document, name string) bool { return d.Name == "c/"+name }) {
				t.Errorf("the folder %q has %d documents; want %q", folder, len(documents), want)
			}
		}
	})
}
