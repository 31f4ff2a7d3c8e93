package ingest_test

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"judou/ingest"
	"judou/internal/storetest"
	"judou/query/export"
	"judou/store"
)

func TestAnUnpluggedDiskIsNotTakenForAMove(t *testing.T) {
	d := newDesk(t)
	d.write("usb/corpus/README", "说明", "usb/corpus/a.txt", "甲", "usb/corpus/b.txt", "乙", "home/corpus/README", "说明", "home/corpus/c.txt", "丙")
	d.ingest("usb/corpus")
	d.move("usb/corpus", "unplugged")
	d.counts("1 0 1 0 2", "home/corpus", pruning)
	d.counts("0 0 2 0 2", "home/corpus", pruning)
	d.move("unplugged", "usb/corpus")
	d.counts("0 0 3 0 0", "usb/corpus", pruning)
	d.holds("corpus/README=说明 corpus/a.txt=甲 corpus/b.txt=乙 corpus/c.txt=丙")
}

func TestPruningSparesAnUnmountedDiskButNotADeletedFolder(t *testing.T) {
	d := newDesk(t)
	d.write("c/a.txt", "甲", "c/disk/x/b.txt", "乙", "c/old/deep/c.txt", "丙")
	d.ingest("c")
	d.erase("c/old")
	d.erase("c/disk/x")
	d.counts("0 0 1 1 1", "c", pruning)
	d.write("c/disk/marker.txt", "未挂载")
	d.counts("1 0 1 0 1", "c", pruning)
	d.counts("0 0 2 0 1", "c", pruning) // the marker is known by now, and still proves nothing
	d.erase("c")
	d.write("c/marker.txt", "整个未挂载")
	d.counts("1 0 0 0 3", "c", pruning)
	d.counts("0 0 1 0 3", "c", pruning)
}

func TestExclusionsAddUpAndStayWithTheirRoot(t *testing.T) {
	d := newDesk(t)
	d.write("x/c/p1.txt", "甲", "x/c/p2.txt", "乙", "x/c/p3.txt", "丙", "x/c/s/p3.txt", "丁", "x/c/s/p4.txt", "戊", "y/c/t/p1.txt", "己")
	d.ingest("x/c")
	d.counts("0 0 4 1 0", "x/c", excluding("p1.txt"))
	d.counts("0 0 3 1 0", "x/c", excluding("p2.txt"))
	d.counts("0 0 1 1 0", "x/c/s", excluding("p3.txt"))
	d.counts("0 0 2 0 0", "x/c")
	d.counts("1 0 0 0 0", "y/c")
	d.holds("c/p3.txt=丙 c/s/p4.txt=戊 c/t/p1.txt=己")
}

func TestAFileIsOneDocumentByWhateverPathItIsIngested(t *testing.T) {
	d := newDesk(t)
	d.write("c/sub/a.txt", "甲", "real/b.txt", "乙", "outer/inner/c.txt", "丙")
	d.link("real/b.txt", "c/link.txt")
	d.link("c/sub/a.txt", "c/again.txt")
	d.link("c", "shortcut")
	d.counts("2 0 0 0 0", "c")
	for i, path := range []string{"c/sub", "shortcut/sub/a.txt", "c/again.txt", "c/link.txt", "real/b.txt", "real"} {
		d.write([]string{"c/sub/a.txt", "real/b.txt"}[i/3], fmt.Sprint("改", i))
		d.counts("0 1 0 0 0", path)
	}
	d.ingest("outer/inner")
	d.write("outer/inner/d.txt", "丁", "outer/e.txt", "戊")
	d.counts("2 0 1 0 0", "outer")
	d.holds("c/link.txt=改5 c/sub/a.txt=改2 inner/c.txt=丙 inner/d.txt=丁 outer/e.txt=戊")
	d.counts("1 0 0 0 0", "c/sub", into("apart"))
}

func TestACopyTakesOverFromItsDeletedOriginal(t *testing.T) {
	d := newDesk(t)
	for _, home := range []string{"x", "y"} {
		d.write(home+"/c/a.txt", "甲", home+"/c/b.txt", "乙", home+"/c/c.txt", "丙")
		d.ingest(home + "/c")
	}
	d.write("y/c/a.txt", "改")
	if _, err := d.try("y/c"); err == nil || !strings.Contains(err.Error(), "both would be named c/a.txt") {
		t.Errorf("two different files: %v", err)
	}
	d.erase("x")
	d.erase("y/c/b.txt")
	d.counts("0 1 1 1 0", "y/c", pruning)
	d.holds("c/a.txt=改 c/c.txt=丙")
}

func TestWhatIsRenamedCountsOnceOrIsReportedMissing(t *testing.T) {
	d := newDesk(t)
	d.write("c/a.txt", "甲", "c/b.txt", "乙", "one.txt", "丙")
	d.ingest("c")
	d.move("c", "d")
	d.write("d/a.txt", "改")
	d.counts("1 1 0 0 1", "d")
	d.holds("c/a.txt=甲 d/a.txt=改 d/b.txt=乙")
	d.move("d/b.txt", "d/sub/e.txt")
	d.counts("0 1 1 0 1", "d")
	d.move("d/a.txt", "d/f.txt")
	d.write("d/f.txt", "再改")
	d.counts("1 0 1 0 2", "d")

	d = newDesk(t)
	d.write("one.txt", "丙")
	d.ingest("one.txt")
	d.move("one.txt", "two.txt")
	d.counts("0 1 0 0 0", "two.txt")
	d.erase("two.txt")
	d.write("three.txt", "丁")
	d.counts("1 0 0 0 1", "three.txt")
}

func TestADuplicateCountsOnceItsOriginalGoes(t *testing.T) {
	d := newDesk(t)
	d.write("c/a.txt", "山高水长。", "c/b.txt", "云淡风轻。", "r/r.jsonl", `{"text": "别的话。", "by": "甲"}`+"\n"+`{"text": "山高水长。", "by": "乙"}`+"\n",
		"e/x.txt", "云淡风轻。", "e/y.txt", "云淡风轻。")
	d.ingest("c")
	d.ingest("r", func(req *ingest.Request) {
		req.Options = func(o *ingest.Options) { o.Dedupe, o.Reader.Meta = true, []string{"by"} }
	})
	d.ingest("e", deduping)
	d.move("r", "unplugged")
	remove := func(pattern string) {
		_, err := ingest.Remove(t.Context(), d.store, []string{pattern})
		storetest.Must(t, err)
	}
	remove("c/a.txt")
	d.write("c/b.txt", "改了。")
	d.ingest("c/b.txt")
	d.holds("c/b.txt=改了。 e/x.txt=云淡风轻。 r/r.jsonl#1=别的话。 r/r.jsonl#2=山高水长。")
	remove("by=乙")
	remove("e") // with its duplicate, which must not take the other's place
	d.holds("c/b.txt=改了。 r/r.jsonl#1=别的话。")
}

func TestNoOutputMayReplaceASource(t *testing.T) {
	d := newDesk(t)
	d.write("c/b.txt", "乙", "c/e.txt", "戊", "real/r.txt", "甲", "c/result.tsv.not", "", "other/b.txt", "乙")
	d.link("real/r.txt", "c/a.txt")
	d.ingest("c")
	check := func(want bool, paths ...string) {
		t.Helper()
		storetest.View(t, d.store, func(snapshot *store.Snapshot) {
			for _, path := range paths {
				if got, err := ingest.IsSource(snapshot, d.at(path)); err != nil || got != want {
					t.Errorf("%s is a source: %t, %v", path, got, err)
				}
			}
		})
	}
	d.write("real/r.txt", "改过了")
	check(true, "c/a.txt", "real/r.txt", "c/b.txt")
	check(false, "other/b.txt", "c/new.tsv")
	d.move("c", "d")
	d.move("d/b.txt", "d/renamed.txt")
	d.write("d/e.txt", "改过了")
	check(true, "d/a.txt", "d/renamed.txt", "d/e.txt")
	d.write("c/b.txt", "新")
	check(true, "d/renamed.txt")
}

func TestGBKNamesAreReadableAndDistinct(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has names that are not Unicode")
	}
	d := newDesk(t)
	d.write("\xd0\xc2\xce\xc5/\xbc\xd7.txt", "一", "\xd0\xc2\xce\xc5/\xd2\xd2.txt", "二")
	d.ingest("\xd0\xc2\xce\xc5")
	d.counts("0 0 1 0 0", "\xd0\xc2\xce\xc5/\xbc\xd7.txt")
	d.holds("新闻/乙.txt=二 新闻/甲.txt=一")
}

// describe returns all that the store knows of its documents, but for their lines in their files.
func (d *desk) describe() string {
	var all strings.Builder
	storetest.View(d.t, d.store, func(snapshot *store.Snapshot) {
		documents, err := snapshot.Documents()
		storetest.Must(d.t, err)
		for _, document := range documents {
			fmt.Fprintln(&all, *document.Document, document.Size, document.Hash)
			for _, place := range document.Places {
				p, err := snapshot.Segments()[place.Segment].Passage(place.Part)
				storetest.Must(d.t, err)
				commas, err := snapshot.Segments()[place.Segment].PassageCommas(place.Part, p)
				storetest.Must(d.t, err)
				fmt.Fprintln(&all, string(p.Text), p.Tokens, p.Entities, commas)
			}
		}
	})
	return all.String()
}

func TestExportAndIngestGiveTheSameDocuments(t *testing.T) {
	d := newDesk(t)
	storetest.Must(t, os.CopyFS(d.at(".corpus"), os.DirFS("../testdata/sample")))
	trees, err := os.ReadFile("../testdata/trees/test.mrg")
	storetest.Must(t, err)
	var records strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&records, `{"text": "第%d条，<b>山水</b>", "id": "%s%d", "year": "%d"}`+"\n", i, strings.Repeat("长", 80), 2000-i, 2000+i%3)
	}
	d.write(".corpus/trees.mrg", string(trees), ".corpus/a", "甲", ".corpus/a.txt/b.txt", "乙", ".corpus/looks.html", "<p>我/r 爱/v 北京/ns</p><p>他/r 是/v 学生/n</p>",
		".corpus/names.bio", "北 B-LOC\n京 I-LOC\n很 O\n大 O\n", "r.jsonl", records.String())
	d.ingest(".corpus")
	d.ingest("r.jsonl", func(req *ingest.Request) {
		req.Options = func(o *ingest.Options) { o.Reader.ID, o.Reader.Meta = "id", []string{"year"} }
	})
	for _, tokens := range []bool{false, true} {
		again := newDesk(t)
		storetest.View(t, d.store, func(snapshot *store.Snapshot) {
			e, err := export.New(snapshot, export.Request{Tokens: tokens})
			storetest.Must(t, err)
			storetest.Must(t, e.ToFolder(t.Context(), again.at("out")))
		})
		again.move("out", "backup/out")
		again.counts("1 0 0 0 0", "backup/out/_.corpus/tagged")
		again.counts("2008 0 1 0 0", "backup")
		again.counts("0 2009 0 0 0", "backup/out", dropping("没有这一行"))
		if got, want := again.describe(), d.describe(); got != want {
			at := 0
			for at < min(len(got), len(want)) && got[at] == want[at] {
				at++
			}
			t.Errorf("with tokens: %t; got\n%.300s\nwant\n%.300s", tokens, got[max(0, at-100):], want[max(0, at-100):])
		}
		again.write("backup/out/_.corpus/a.txt", "改")
		again.counts("0 1 2008 0 0", "backup")
		removed, err := ingest.Remove(t.Context(), again.store, []string{"year=2001"})
		storetest.Must(t, err)
		again.counts(fmt.Sprint(removed, 0, 2000-removed, 0, 0), "backup/out/r")
	}
}

func TestAMarkerWithAKnownNameProvesNothing(t *testing.T) {
	d := newDesk(t)
	d.write("c/a.txt", "甲", "c/disk/README", "说明", "c/disk/b.txt", "乙", "c/disk/c.txt", "丙")
	d.ingest("c")
	d.erase("c/disk")
	d.write("c/disk/README", "未挂载")
	d.counts("0 1 1 0 2", "c", pruning)
	d.counts("0 0 2 0 2", "c", pruning)
}

func TestLinksNeitherLoseNorDoubleAFile(t *testing.T) {
	d := newDesk(t)
	d.write("c/a.txt", "甲", "d/b.txt", "乙", "d/s/c.txt", "丙")
	d.link("c/a.txt", "d/link.txt")
	d.ingest("d")
	d.ingest("c")
	d.erase("d/link.txt")
	d.counts("0 0 2 0 1", "d", pruning)
	d.counts("0 1 0 0 0", "c")

	d.move("d/s", "big/s")
	d.link("big/s", "d/s")
	d.counts("0 0 1 0 0", "d/s")
	d.move("d/b.txt", "d/new.txt")
	d.link("d/new.txt", "d/b.txt")
	d.ingest("d")
	d.holds("c/a.txt=甲 d/b.txt=乙 d/s/c.txt=丙")
}

func TestOnlyARelatedFileTakesTheGoneOnesPlace(t *testing.T) {
	d := newDesk(t)
	d.write("usb/law/1.txt", "甲", "news/x.txt", "甲", "news/y.txt", "乙乙")
	d.ingest("usb/law")
	d.erase("usb")
	d.counts("2 0 0 0 1", "news")
	d.move("news/y.txt", "news/x.txt")
	d.counts("0 1 0 1 0", "news")
	d.holds("law/1.txt=甲 news/x.txt=乙乙")
}

func TestAFileIngestedAheadOfItsMovedFolderCountsOnce(t *testing.T) {
	d := newDesk(t)
	d.write("x/c/a.txt", "甲", "x/c/b.txt", "乙", "x/c/c.txt", "丙")
	d.ingest("x/c")
	d.move("x", "y")
	d.write("y/c/a.txt", "改")
	d.ingest("y/c/a.txt")
	d.ingest("y/c")
	d.holds("c/a.txt=改 c/b.txt=乙 c/c.txt=丙")
}

func TestOptionsReachAllThatTheyWereGivenFor(t *testing.T) {
	d := newDesk(t)
	d.write("c/a.txt", "甲", "c/b.txt", "乙", "c/inner/x.txt", "丙", "c/s/d.txt", "丁\n广告")
	d.ingest("c/inner")
	d.counts("3 0 0 1 0", "c", excluding("x.txt"))
	d.counts("0 0 2 1 0", "c", excluding(d.at("c/a.txt")))
	d.ingest("c/s", dropping("广告"))
	d.write("c/s/e.txt", "戊\n广告")
	d.ingest("c")
	d.holds("c/b.txt=乙 c/s/d.txt=丁 c/s/e.txt=戊")
	d.counts("0 0 0 3 0", "c", excluding("*.txt"))
	d.write("c/f.md", "己")
	d.counts("1 0 0 0 0", "c")
}

func TestAFoldersOptionsSpareARootWhoseNameStartsAlike(t *testing.T) {
	d := newDesk(t)
	d.write("c/s/a.txt", "甲\n广告", "c/s2/b.txt", "乙\n广告")
	d.ingest("c/s2")
	d.ingest("c")
	d.ingest("c/s", dropping("广告"))
	d.ingest("c/s2")
	d.holds("c/s/a.txt=甲 s2/b.txt=乙\n广告")
}

func TestExportedLinesAreDroppedAsOthersAre(t *testing.T) {
	d := newDesk(t)
	d.write("c/a.txt", "我们/r 看/v 书/n 。/w\n请/v 看/v 广告/n 。/w\n他/r 来/v 了/u 。/w\n")
	d.ingest("c")
	for _, c := range []struct {
		tokens        bool
		pattern, want string
	}{
		{true, "看广告", "我们看书。\n他来了。\n"},          // which the file's tags stand within
		{false, `。\s请`, "我们看书。\n请看广告。\n他来了。\n"}, // which no one line matches
	} {
		again := newDesk(t)
		storetest.View(t, d.store, func(snapshot *store.Snapshot) {
			e, err := export.New(snapshot, export.Request{Tokens: c.tokens})
			storetest.Must(t, err)
			storetest.Must(t, e.ToFolder(t.Context(), again.at("out")))
		})
		again.ingest("out", dropping(c.pattern))
		storetest.View(t, again.store, func(snapshot *store.Snapshot) {
			text, err := snapshot.Segments()[0].AppendWritten(nil, 1, snapshot.Info(0).Len)
			if err != nil || string(text) != c.want {
				t.Errorf("dropping %s: got %q, %v", c.pattern, text, err)
			}
		})
	}
}
