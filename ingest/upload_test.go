package ingest_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"judou/index"
	"judou/ingest"
	"judou/internal/storetest"
	"judou/store"
	"judou/word"
)

// An uploader adds text to one store, from the page and from disk.
type uploader struct {
	*testing.T
	store *store.Store
	dir   string
}

func newUploader(t *testing.T) uploader {
	return uploader{t, &store.Store{Path: filepath.Join(t.TempDir(), "test.db")}, t.TempDir()}
}

func (u uploader) try(req ingest.UploadRequest, files map[string]string) (ingest.Summary, error) {
	var upload ingest.Upload
	defer upload.Close()
	for name, text := range files {
		storetest.Must(u, upload.Add(name, strings.NewReader(text)))
	}
	return upload.Ingest(u.Context(), u.store, req)
}

// counted gives added, replaced, unchanged, removed, skipped and missing.
func (u uploader) counted(s ingest.Summary, err error) string {
	u.Helper()
	storetest.Must(u, err)
	return fmt.Sprint(s.Added, s.Replaced, s.Unchanged, s.Removed, s.Skipped, s.Missing)
}

func (u uploader) upload(files map[string]string) string {
	u.Helper()
	return u.counted(u.try(ingest.UploadRequest{}, files))
}

func (u uploader) fromDisk(path string) (ingest.Summary, error) {
	return ingest.Files(u.Context(), u.store, ingest.Request{Paths: []string{filepath.Join(u.dir, path)}, Prune: true})
}

func (u uploader) expect(got, counts, names string) {
	u.Helper()
	var stored []string
	storetest.View(u, u.store, func(snapshot *store.Snapshot) {
		documents, err := snapshot.Documents()
		storetest.Must(u, err)
		for _, d := range documents {
			stored = append(stored, d.Name)
		}
	})
	if got != counts || strings.Join(stored, " ") != names {
		u.Fatalf("got %s and %v, want %s and %s", got, stored, counts, names)
	}
}

func news(changes ...string) map[string]string {
	files := map[string]string{"news/a.txt": "山上的花开了。\n", "news/2019/b.txt": "河里的鱼多了。\n", "news/2019/c.txt": "村里的人来了。\n"}
	for i := 0; i < len(changes); i += 2 {
		files[changes[i]] = changes[i+1]
	}
	return files
}

const newsNames = "news/2019/b.txt news/2019/c.txt news/a.txt"

func TestAFolderUploadedAgainReplacesOnlyWhatChanged(t *testing.T) {
	u := newUploader(t)
	u.expect(u.upload(news("news/.hidden/x.txt", "藏。", "news/photo.png", "\x89PNG\r\n\x1a\n\x00\x00\x00")), "3 0 0 0 1 0", newsNames)
	u.expect(u.upload(news()), "0 0 3 0 0 0", newsNames)
	u.expect(u.upload(news("news/a.txt", "山上的花谢了。\n", "news/d.txt", "新的。\n")), "1 1 2 0 0 0", newsNames+" news/d.txt")
	_, err := ingest.Remove(t.Context(), u.store, []string{"news/2019/b.txt", "news/d.txt"})
	storetest.Must(t, err)
	u.expect(u.upload(news()), "1 1 1 0 0 0", newsNames)
	_, err = ingest.Verify(t.Context(), u.store)
	storetest.Must(t, err)
}

func TestAFolderUploadedAgainFollowsRenamesAndKeepsWhatItLacks(t *testing.T) {
	u, files := newUploader(t), news("news/r.csv", "title,body\n短题,很长很长的正文在这里。\n")
	u.counted(u.try(ingest.UploadRequest{Options: func(o *ingest.Options) { o.Reader.Field = "title" }}, map[string]string{"news/r.csv": files["news/r.csv"]}))
	u.upload(files)
	files["news/s.csv"] = files["news/r.csv"]
	delete(files, "news/r.csv")
	delete(files, "news/a.txt")
	s, err := u.try(ingest.UploadRequest{}, files)
	u.expect(u.counted(s, err), "0 1 2 0 0 1", newsNames+" news/s.csv#1")
	if s.Chars != 2 || !strings.Contains(fmt.Sprint(s.Notes), "news/a.txt") {
		t.Errorf("read %d characters, and noted %v", s.Chars, s.Notes)
	}
	leaveOut := ingest.UploadRequest{Options: func(o *ingest.Options) { o.Exclude = []string{"*.csv"} }}
	u.expect(u.counted(u.try(leaveOut, news("news/s.csv", files["news/s.csv"]))), "0 0 3 1 0 0", newsNames)
}

func TestARenameCountsOnceHoweverTheFolderComes(t *testing.T) {
	ways := map[string]func(uploader, map[string]string){
		"disk": func(u uploader, files map[string]string) {
			storetest.Must(u, os.RemoveAll(filepath.Join(u.dir, "news")))
			storetest.WriteFiles(u, u.dir, files)
			u.counted(u.fromDisk("news"))
		},
		"page": func(u uploader, files map[string]string) {
			storetest.Must(u, os.RemoveAll(filepath.Join(u.dir, "news")))
			u.upload(files)
		},
	}
	renamed := news("news/2019/z.txt", news()["news/2019/c.txt"])
	delete(renamed, "news/2019/c.txt")
	ways["sub-folder"] = func(u uploader, files map[string]string) {
		ways["page"](u, map[string]string{"2019/b.txt": files["news/2019/b.txt"], "2019/z.txt": files["news/2019/z.txt"]})
	}
	for _, first := range []string{"disk", "page"} {
		for then, add := range ways {
			t.Run(first+", then "+then, func(t *testing.T) {
				u := newUploader(t)
				ways[first](u, news())
				add(u, renamed)
				u.expect("", "", "news/2019/b.txt news/2019/z.txt news/a.txt")
			})
		}
	}
}

func TestRemovingANameWithGlobCharactersSparesOthers(t *testing.T) {
	for name, left := range map[string]string{"d/[b].txt": "d/[c].txt d/b.txt d/c.txt", "d/[c].txt": "d/[b].txt d/b.txt d/c.txt"} {
		u := newUploader(t)
		files := map[string]string{"d/0.txt": "一。", "d/1.txt": "二。", "d/[b].txt": "三。", "d/b.txt": "一。", "d/[c].txt": "二。", "d/c.txt": "四。"}
		u.counted(u.try(ingest.UploadRequest{Options: func(o *ingest.Options) { o.Dedupe = true }}, files))
		for _, patterns := range [][]string{{name}, {"d/0.txt", "d/1.txt"}} { // the duplicates then take their places
			_, err := ingest.Remove(t.Context(), u.store, patterns)
			storetest.Must(t, err)
		}
		u.expect("", "", left)
	}
}

func TestUploadsLeaveAStoreUntaggedOnceTheUserHasUntaggedIt(t *testing.T) {
	u := newUploader(t)
	u.upload(news())
	_, err := ingest.Untag(t.Context(), u.store)
	storetest.Must(t, err)
	u.upload(news("news/d.txt", "新的。\n"))
	storetest.View(t, u.store, func(snapshot *store.Snapshot) {
		if snapshot.Layer(index.WordLayer) != nil {
			t.Error("it was tagged again")
		}
	})
}

func TestAFolderUploadedAgainFindsTheCollectionThatItWasGiven(t *testing.T) {
	u := newUploader(t)
	u.counted(u.try(ingest.UploadRequest{Collection: "mine"}, news()))
	u.expect(u.upload(news("news/a.txt", "山上的花谢了。\n")), "0 1 2 0 0 0", strings.ReplaceAll(newsNames, "news", "mine"))
}

func TestOtherFilesOfTheSameNamesAreNotMerged(t *testing.T) {
	u := newUploader(t)
	u.upload(news("one.txt", "一。\n", "two.txt", "二。\n"))
	const names = newsNames + " texts/one.txt texts/two.txt"
	for _, files := range []map[string]string{
		{"one.txt": "壹。\n"},
		{"one.txt": "壹。\n", "two.txt": "二。\n"},
		news("news/2019/b.txt", "别的。\n", "news/2019/c.txt", "又一个。\n"),
	} {
		if _, err := u.try(ingest.UploadRequest{}, files); !errors.Is(err, ingest.ErrNameTaken) {
			t.Errorf("%v: got %v", files, err)
		}
	}
	_, err := u.try(ingest.UploadRequest{Collection: "c", Replace: true}, map[string]string{"x/a.txt": "甲。\n", "y/a.txt": "乙。\n"})
	if err == nil || !strings.Contains(err.Error(), "x/a.txt and y/a.txt are different files") {
		t.Errorf("got %v", err)
	}
	u.expect(u.counted(u.try(ingest.UploadRequest{Replace: true}, map[string]string{"one.txt": "壹。\n"})), "0 1 0 0 0 0", names)
	u.expect(u.counted(u.try(ingest.UploadRequest{Collection: "z"}, map[string]string{"two.txt": "贰。\n"})), "1 0 0 0 0 0", names+" z/two.txt")
}

func TestAnUploadCountsWhatTheStoreHasOnce(t *testing.T) {
	u := newUploader(t)
	storetest.WriteFiles(t, u.dir, news())
	u.counted(u.fromDisk("news"))
	b, c := news()["news/2019/b.txt"], news()["news/2019/c.txt"]
	u.expect(u.upload(news()), "0 0 3 0 0 0", newsNames)
	u.expect(u.upload(map[string]string{"b.txt": b}), "0 0 1 0 0 0", newsNames)
	u.expect(u.upload(map[string]string{"2019/b.txt": b, "2019/c.txt": c, "2019/d.txt": "新的。\n"}), "1 0 2 0 0 0",
		"news/2019/b.txt news/2019/c.txt news/2019/d.txt news/a.txt")
	const names = "all/x.txt news/2019/b.txt news/2019/c.txt news/2019/d.txt news/a.txt"
	u.expect(u.upload(map[string]string{"all/news/2019/b.txt": b, "all/x.txt": "另。\n", "draft/b.txt": b}), "1 0 1 0 0 1", names)
	u.expect(u.counted(u.fromDisk("news")), "0 0 3 0 0 0", names)
}

// Each case follows an upload of news. A case that asks is then sent again, to replace.
func TestTextThatComesByAnotherWayCountsOnce(t *testing.T) {
	a, b, c, edited := news()["news/a.txt"], news()["news/2019/b.txt"], news()["news/2019/c.txt"], "改过的文字。\n"
	type files = map[string]string
	for name, test := range map[string]struct {
		files               files
		collection          string
		asks                bool
		counts, names, note string
	}{
		"a sub-folder, all changed":    {files{"2019/b.txt": edited, "2019/c.txt": edited}, "", true, "0 2 0 0 0 0", newsNames, "taken for the folder news/2019"},
		"the same, to its collection":  {files{"2019/b.txt": edited, "2019/c.txt": edited}, "news", true, "0 2 0 0 0 0", newsNames, "taken for"},
		"the same, to another":         {files{"2019/b.txt": edited, "2019/c.txt": c}, "z", false, "2 0 0 0 0 0", newsNames + " z/b.txt z/c.txt", ""},
		"a sub-folder that has grown":  {files{"2019/b.txt": b, "2019/x.txt": "甲。", "2019/y.txt": "乙。"}, "", false, "2 0 1 0 0 1", "news/2019/b.txt news/2019/c.txt news/2019/x.txt news/2019/y.txt news/a.txt", "taken for"},
		"one file, changed":            {files{"b.txt": edited}, "", true, "0 1 0 0 0 0", newsNames, "differ"},
		"one file, renamed":            {files{"b (1).txt": b}, "", false, "0 0 1 0 0 0", newsNames, "which is news/2019/b.txt"},
		"a new top name":               {files{"新闻/a.txt": a, "新闻/2019/b.txt": b, "新闻/2019/c.txt": c}, "", false, "0 0 3 0 0 0", newsNames, "taken for the folder news,"},
		"the same, with an edit":       {files{"新闻/a.txt": edited, "新闻/2019/b.txt": b, "新闻/2019/c.txt": c}, "", true, "0 1 2 0 0 0", newsNames, "taken for"},
		"the same, with a rename":      {files{"新闻/z.txt": a, "新闻/2019/b.txt": b, "新闻/2019/c.txt": c}, "", false, "0 1 2 0 0 0", "news/2019/b.txt news/2019/c.txt news/z.txt", "taken for"},
		"a few files among many":       {files{"z/a.txt": a, "z/x.txt": "甲。", "z/y.txt": "乙。"}, "", false, "2 0 1 0 0 0", newsNames + " z/x.txt z/y.txt", "which is news/a.txt"},
		"a folder around, all changed": {files{"all/news/a.txt": edited}, "", true, "0 1 0 0 0 0", newsNames, "differ"},
		"only the files' names alike":  {files{"2020/b.txt": "甲。", "2020/c.txt": "乙。"}, "", false, "2 0 0 0 0 0", "2020/b.txt 2020/c.txt " + newsNames, "though news/2019 has other files of the same names: 2"},
	} {
		t.Run(name, func(t *testing.T) {
			u, req := newUploader(t), ingest.UploadRequest{Collection: test.collection}
			u.upload(news())
			s, err := u.try(req, test.files)
			if req.Replace = errors.Is(err, ingest.ErrNameTaken); req.Replace {
				s, err = u.try(req, test.files)
			}
			u.expect(u.counted(s, err), test.counts, test.names)
			if req.Replace != test.asks || !strings.Contains(fmt.Sprint(s.Notes), test.note) {
				t.Errorf("asked: %t; noted %v", req.Replace, s.Notes)
			}
			s, err = u.try(ingest.UploadRequest{Collection: test.collection}, test.files)
			if err != nil || s.Unchanged != int64(len(test.files)) {
				t.Errorf("once more, %d are unchanged, %v", s.Unchanged, err)
			}
			u.expect("", "", test.names)
		})
	}
}

func TestAnUploadNeverGuessesWhatToReplaceOrRemove(t *testing.T) {
	u := newUploader(t)
	u.upload(news("laws/2019/b.txt", "第一条。\n"))
	const names = "laws/2019/b.txt " + newsNames
	for _, name := range []string{"2019/b.txt", "b.txt"} {
		_, err := u.try(ingest.UploadRequest{Replace: true}, map[string]string{name: "改过的。\n"})
		if err == nil || !strings.Contains(err.Error(), "may be a new version of") {
			t.Errorf("%s: got %v", name, err)
		}
	}
	// That laws is unchanged is no sign that its new sub-folder is the collection news.
	if _, err := u.try(ingest.UploadRequest{}, map[string]string{"laws/2019/b.txt": "第一条。\n", "laws/news/a.txt": "新。"}); !errors.Is(err, ingest.ErrNameTaken) {
		t.Errorf("got %v", err)
	}
	_, err := u.try(ingest.UploadRequest{Options: func(o *ingest.Options) { o.Exclude = []string{"a.txt"} }}, map[string]string{"z/a.txt": news()["news/a.txt"], "z/x.txt": strings.Repeat("很长。", 9)})
	storetest.Must(t, err)
	u.expect("", "", names+" z/x.txt")
}

// Two editions of a book may share most of their files.
func TestAFolderOfAnotherNameReplacesNothingUnasked(t *testing.T) {
	const preface = "两个版本都有的很长的序言。\n"
	edition := func(folder, chapter string) map[string]string {
		return map[string]string{folder + "/0.txt": preface, folder + "/1.txt": "第一回。\n", folder + "/2.txt": chapter}
	}
	for _, collection := range []string{"", "甲本"} {
		u, req := newUploader(t), ingest.UploadRequest{Collection: collection}
		u.counted(u.try(req, edition("甲本", "甲本的。\n")))
		for _, folder := range []string{"乙本", "丙/甲本"} {
			if s, err := u.try(req, edition(folder, "别本的。\n")); s.Replaced > 0 || err != nil && !errors.Is(err, ingest.ErrNameTaken) {
				t.Errorf("%s to %q replaced %d, %v", folder, collection, s.Replaced, err)
			}
		}
	}
	u := newUploader(t)
	u.upload(edition("甲本", "甲本的。\n"))
	u.expect(u.upload(map[string]string{"续书/0.txt": preface, "续书/3.txt": "续。\n"}), "1 0 1 0 0 0", "甲本/0.txt 甲本/1.txt 甲本/2.txt 续书/3.txt")
}

func TestAnIngestFromDiskRespectsUploads(t *testing.T) {
	u := newUploader(t)
	u.upload(news("news/only.txt", "只在网页。\n"))
	storetest.WriteFiles(t, u.dir, news("news/a.txt", "别的文字。\n"))
	if _, err := u.fromDisk("news"); err == nil || !strings.Contains(err.Error(), "added in the web page") {
		t.Errorf("another text of the same name: %v", err)
	}
	storetest.WriteFiles(t, u.dir, news())
	u.expect(u.counted(u.fromDisk("news")), "0 0 3 0 0 0", newsNames+" news/only.txt")

	// From then on the files are followed like any others.
	storetest.WriteFiles(t, u.dir, news("news/a.txt", "改过的。\n"))
	storetest.Must(t, os.Remove(filepath.Join(u.dir, "news/2019/b.txt")))
	const names = "news/2019/c.txt news/a.txt news/only.txt"
	u.expect(u.counted(u.fromDisk("news")), "0 1 1 1 0 0", names)

	loose := map[string]string{"one.txt": "一。\n", "two.txt": "二。\n"}
	u.upload(loose)
	storetest.WriteFiles(t, filepath.Join(u.dir, "numbers"), loose)
	u.expect(u.counted(u.fromDisk("numbers")), "0 2 0 0 0 0", names+" numbers/one.txt numbers/two.txt")
}

func TestAnUploadedFileKeepsItsOptions(t *testing.T) {
	u := newUploader(t)
	files := map[string]string{"r/r.csv": "title,body\n短题,很长很长的正文在这里。\n"}
	s, err := u.try(ingest.UploadRequest{Options: func(o *ingest.Options) { o.Reader.Field = "title" }}, files)
	if err != nil || s.Chars != 2 {
		t.Fatalf("got %d characters, %v", s.Chars, err)
	}
	u.expect(u.upload(files), "0 0 1 0 0 0", "r/r.csv#1")
	storetest.WriteFiles(t, u.dir, files)
	u.expect(u.counted(u.fromDisk("r")), "0 0 1 0 0 0", "r/r.csv#1")
}

func TestAnUploadedArchiveIsReadInPlace(t *testing.T) {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	member, err := w.Create("m.txt")
	storetest.Must(t, err)
	fmt.Fprintln(member, "包里的字。")
	storetest.Must(t, w.Close())
	u := newUploader(t)
	u.expect(u.upload(map[string]string{"d/1.zip": packed.String(), "d/2.zip": packed.String(), "d/3.txt": "字。\n"}), "3 0 0 0 0 0", "d/1.zip!m.txt d/2.zip!m.txt d/3.txt")
}

func TestUploadsTagWordsAndLearnAsTheCorpusGrows(t *testing.T) {
	if testing.Short() {
		t.Skip("tagging this much is slow under the race detector")
	}
	u, r := newUploader(t), rand.New(rand.NewPCG(1, 1))
	var models []string
	add := func(name string, chars int) {
		var text strings.Builder
		for range chars / 50 {
			text.WriteString(storetest.Text(r, 50) + "\n")
		}
		u.counted(u.try(ingest.UploadRequest{Options: storetest.Raw}, map[string]string{name: text.String()}))
		storetest.View(t, u.store, func(snapshot *store.Snapshot) { models = append(models, snapshot.Layer(index.WordLayer).Model) })
	}
	add("tiny.txt", 100)
	if info, err := os.Stat(u.store.Path); err != nil || info.Size() > 1<<20 || models[0] != word.Builtin().Name() {
		t.Errorf("a tiny store has the model %s, and is %v, %v", models[0], info, err)
	}
	add("large.txt", 300_000)
	add("small.txt", 1000)
	add("double.txt", 300_000)
	if models[1] == models[0] || models[2] != models[1] || models[3] == models[2] {
		t.Errorf("the models are %v", models)
	}
	_, err := ingest.Verify(t.Context(), u.store)
	storetest.Must(t, err)

	_, err = ingest.Tag(t.Context(), u.store, ingest.TagRequest{NoAdapt: true})
	storetest.Must(t, err)
	if add("later.txt", 1000); models[4] != models[0] {
		t.Errorf("the user's choice of model gave way to %s", models[4])
	}

	u, models = newUploader(t), nil
	add("tiny.txt", 100)
	_, err = ingest.Tag(t.Context(), u.store, ingest.TagRequest{NoAdapt: true})
	storetest.Must(t, err)
	if add("large.txt", 300_000); models[1] != models[0] {
		t.Errorf("the user chose the model that the uploads had, and it gave way to %s", models[1])
	}
}

func TestOnlyRelativeNamesAreUploaded(t *testing.T) {
	var upload ingest.Upload
	defer upload.Close()
	for _, name := range []string{"", ".", "/a.txt", "../a.txt", "a/../b", "a//b", "a/", "a\x00", ".../a", strings.Repeat("长", 400)} {
		if upload.Add(name, strings.NewReader("字")) == nil {
			t.Errorf("%q was accepted", name)
		}
	}
	odd := map[string]string{`d/CON`: "一。", `d/a:b*?"<>|.txt`: "二。", "d/A.txt": "三。", "d/a.txt": "四。", `d/a\b`: "五。", "d/Icon\r": ""}
	u := newUploader(t)
	u.expect(u.upload(odd), "6 0 0 0 0 0", strings.Join(slices.Sorted(maps.Keys(odd)), " "))
	u = newUploader(t)
	u.expect(u.upload(map[string]string{"d/\xd6\xd0.txt": "中。"}), "1 0 0 0 0 0", "d/中.txt")
}
