package web_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"judou/cmd/judou/web"
	"judou/ingest"
	"judou/internal/storetest"
	"judou/query"
	"judou/store"
)

// pick chooses files, or a folder, with one of the page's buttons.
func (p tab) pick(button string, paths ...string) {
	p.t.Helper()
	p.is(`document.querySelector('#store-path') !== null && !document.querySelector('.library.busy')`, true)
	p.do(chromedp.SetUploadFiles(button+"-input", paths))
}

// drop drags files and folders onto the page, as from a file manager.
func (p tab) drop(paths ...string) {
	p.t.Helper()
	p.is(`document.querySelector('#store-path') !== null && !document.querySelector('.library.busy')`, true)
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		data := &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: 1}
		_, err := chromedp.Call(p.ctx, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: 600, Y: 300, Data: data})
		storetest.Must(p.t, err)
	}
}

// listsTheDocumentsOf checks the page's first documents and its collections against a store.
func (p tab) listsTheDocumentsOf(s *store.Store) {
	p.t.Helper()
	var cells, sums []string
	storetest.View(p.t, s, func(snapshot *store.Snapshot) {
		documents, err := snapshot.Documents()
		storetest.Must(p.t, err)
		for i, d := range documents {
			if i < 50 {
				cells = append(cells, d.Name, fmt.Sprint(d.Size.Chars))
			}
			if i == 0 || d.Collection() != documents[i-1].Collection() {
				stats, err := query.StatsOf(snapshot, []string{d.Collection()})
				storetest.Must(p.t, err)
				sums = append(sums, d.Collection(), fmt.Sprint(stats.Documents), fmt.Sprint(stats.Chars))
			}
		}
	})
	const texts = `[...document.querySelectorAll('%s')].map(e => e.textContent.replace(/(?<=\d),/g, ''))`
	p.is(fmt.Sprintf(texts, "#documents td:nth-child(odd)"), cells)
	p.is(fmt.Sprintf(texts, "#collections td:not(:last-child)"), sums)
}

func TestTheLibraryView(t *testing.T) {
	inBrowser(t, map[string]func(*testing.T, context.Context){
		"English": func(t *testing.T, chromium context.Context) { buildsACorpus(t, chromium, "en", "not a text") },
		"Chinese": func(t *testing.T, chromium context.Context) { buildsACorpus(t, chromium, "zh", "文本") },
		"mishaps": recoversFromMishaps,
		"reload":  showsARunningJobAfterAReload,
	})
}

func buildsACorpus(t *testing.T, chromium context.Context, language, notText string) {
	dir, want := t.TempDir(), &store.Store{Path: filepath.Join(t.TempDir(), "want.db")}
	at := func(name string) string { return filepath.Join(dir, name) }
	files := map[string]string{
		"茶/a.txt": corpus["a.txt"], "茶/深/100% & b.txt": corpus["b.txt"], "茶/photo.png": picture, "茶/.git/x": "藏。", "gold.txt": "我/r 爱/v 北京/ns 。/w\n", "words.txt": "北京\n茶树\n上海\n",
	}
	for i := range 120 { // more than a folder's reader gives at once
		files[fmt.Sprintf("页/%03d.txt", i)] = fmt.Sprintf("第%d页。\n", i)
	}
	storetest.WriteFiles(t, dir, files)
	ingested := func(names ...string) {
		for _, name := range names {
			_, err := ingest.Files(t.Context(), want, ingest.Request{Paths: []string{at(name)}})
			storetest.Must(t, err)
		}
	}
	p := openTab(chromium, newEmptySite(t), "lang="+language)
	p.shows("#store-path", p.store.Path)
	p.isUnharmed()

	p.pick("#pick-folder", at("茶"))
	p.shows(".counts dd", "2", "1")
	p.shows(".skipped-files td:first-child", "茶/photo.png")
	p.is(fmt.Sprintf(`document.querySelector('.skipped-files td:last-child').textContent.includes(%q)`, notText), true)
	ingested("茶")
	p.listsTheDocumentsOf(want)

	storetest.WriteFiles(t, dir, map[string]string{"茶/a.txt": "改过的茶，真好。\n"})
	p.drop(at("茶"), at("页"), at("gold.txt"))
	p.shows(".counts dd", "121", "1", "1", "1")
	ingested("茶", "页", "gold.txt")
	p.listsTheDocumentsOf(want)
	p.isUnharmed()

	p.press("#documents [name=named]", "11\r")
	p.is(`document.querySelectorAll('#documents tbody tr').length`, 11)
	p.back()
	p.click("#collections tr:last-child .remove")
	p.is(`document.querySelector('.confirm p').textContent.includes('120')`, true)
	p.click(".confirm .no")
	p.listsTheDocumentsOf(want)
	p.click("#collections tr:last-child .remove")
	p.click(".confirm .yes")
	p.is(`document.querySelectorAll('#documents tbody tr').length + document.querySelectorAll('.busy').length`, 3)
	p.press("#documents tr:last-child .remove", "\r")
	p.press(".confirm .yes", "\r")
	_, err := ingest.Remove(t.Context(), want, []string{"页", "茶/深"})
	storetest.Must(t, err)
	p.listsTheDocumentsOf(want)

	p.pick("#pick-lexicon", at("words.txt"))
	p.shows("#lexicons td:not(:last-child)", "words", "3")
	p.click(".library:not(.busy) #derive")
	p.shows("#lexicons td.name", "gold", "words")
	p.click(".library:not(.busy) #lexicons .remove")
	p.click(".confirm .yes")
	p.shows("#lexicons td.name", "words")

	p.click(".library:not(.busy) #annotate")
	commas, err := ingest.Annotate(t.Context(), want, ingest.AnnotateRequest{})
	storetest.Must(t, err)
	p.is(`document.querySelector('#annotate, #tag') ?? document.querySelector('#report strong')?.textContent.replace(/\D/g, '')`, fmt.Sprint(commas.Commas))
	p.is(fmt.Sprintf(`/\p{Script=Han}/u.test(document.querySelector('#report').textContent) === %t`, language == "zh"), true)
}

func recoversFromMishaps(t *testing.T, chromium context.Context) {
	dir := t.TempDir()
	storetest.WriteFiles(t, dir, map[string]string{"1/a.txt": "第一个。\n", "2/a.txt": "第二个文件。\n", "r.csv": "title,body\n短题,很长很长的正文。\n"})
	p := openTab(chromium, newEmptySite(t), "lang=en")
	p.is(`document.querySelector('#store-path') !== null && !document.querySelector('.library.busy')`, true)
	p.click("#sample")
	p.shows(".counts dd", "4")

	p.pick("#pick-files", filepath.Join(dir, "1/a.txt"))
	p.shows(".counts dd", "1")
	p.pick("#pick-files", filepath.Join(dir, "2/a.txt"))
	p.is(`document.querySelector('#report p')?.textContent.includes('“Replace them”') ?? false`, true)
	p.click("#replace")
	p.shows(".counts dd", "0", "1")

	p.click("#add summary")
	p.press("#add [name=field]", "nothing")
	p.pick("#pick-files", filepath.Join(dir, "r.csv"))
	p.is(`document.querySelector('#report p')?.textContent.includes('“Text column”') ?? false`, true)
	p.press("#add [name=field]", strings.Repeat("\b", len("nothing"))+"title")
	p.click("#again")
	p.shows("#collections tr:nth-child(2) td:not(:last-child)", "r", "1", "2")
	p.is(`document.querySelector('#add [name=field]').value`, "")
	p.click("#forget")
	p.shows("#collections tr:nth-child(2) td:not(:last-child)", "r", "1", "8")

	storetest.WriteFiles(t, dir, map[string]string{"z/a.txt": "甲。\n", "z/b.txt": "乙。\n", "z/c.txt": "丙。\n", "z/d.txt": "丁。\n"})
	p.pick("#pick-folder", filepath.Join(dir, "z"))
	p.shows(".counts dd", "4")
	p.is(`document.querySelector('#add details').open`, false)
	p.click("#add summary")
	p.press("#add [name=exclude]", "{a,b}.txt, c.txt")
	p.click("#again")
	p.shows(".counts dd", "0", "1", "3")

	web.LimitUploads(p.handler, 10, 10, patience)
	p.pick("#pick-files", filepath.Join(dir, "r.csv"))
	p.is(`document.querySelector('#report p')?.textContent.includes('in several parts') ?? false`, true)
}

func showsARunningJobAfterAReload(t *testing.T, chromium context.Context) {
	p, dir := openTab(chromium, newSite(t), "lang=en&view=library"), t.TempDir()
	storetest.WriteFiles(t, dir, map[string]string{"new.txt": "新的。\n"})
	// Another writer keeps the job running for as long as the test likes.
	storetest.Must(t, p.store.Update(t.Context(), func(*store.Tx) error {
		p.pick("#pick-files", filepath.Join(dir, "new.txt"))
		p.shows("#add .job [role=status]", "Working…")
		p.is(`(e => (dispatchEvent(e), e.defaultPrevented))(new Event('beforeunload', {cancelable: true}))`, false)
		p.do(chromedp.Reload())
		p.listsTheDocumentsOf(p.store)
		p.click("#add .job .cancel")
		p.shows("#report strong", "Cancelled. The corpus is as it was.")
		return nil
	}))
	p.listsTheDocumentsOf(p.store)
	p.shows("#add .job")
}
