//go:build unix

package ingest_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"judou/ingest"
	"judou/internal/storetest"
	"judou/store"
)

// The model knows which file is which, as its user does and judou does not. It follows the
// manual: an ingest stores the files that it reaches, and only pruning, excluding and removing drop any.
type (
	history struct {
		*desk
		r       *rand.Rand
		folders []*modelFolder
		serial  int
	}
	modelFolder struct {
		path       string
		files      []*modelFile
		excludes   []string
		dropsAds   bool
		unmounted  bool // its sub-folder "disk"
		markerText string
	}
	modelFile struct {
		name, target   string // target is set for a link
		onDisk, stored string // "" if deleted, or not in the store
	}
)

// The marker lies in the mount point, and shows only while the disk is not mounted.
const advert, marker = "广告\n", "disk/marker.txt"

func TestUsersHistoriesLoseAndDoubleNoText(t *testing.T) {
	seeds := 12
	if os.Getenv("JUDOU_SOAK") != "" {
		seeds = 400
	}
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			h := &history{desk: newDesk(t), r: rand.New(rand.NewPCG(seed, 14))}
			for range 2 {
				f := &modelFolder{path: h.fresh("home") + "/" + h.fresh("corpus")}
				h.folders = append(h.folders, f)
				for _, sub := range []string{"", "", "", "sub/", "disk/"} { // these five stay as they are
					h.add(f, sub)
				}
				h.sync(f, "", false)
			}
			steps := []func(*modelFolder){
				h.addFile, h.addFile, h.addLink, h.edit, h.edit, h.delete, h.renameFile, h.renameAndEdit, h.moveFolder, h.copyFolder, h.linkAcross,
				h.ingestWhole, h.ingestWhole, h.ingestPart, h.ingestFile, h.toggleMount, h.unplug, h.exclude, h.toggleAds, h.remove, h.twoWriters,
			}
			for range 60 {
				step := h.r.IntN(len(steps))
				t.Log("step", step)
				steps[step](h.folders[h.r.IntN(2)])
				h.check()
			}
			_, err := ingest.Verify(t.Context(), h.store)
			storetest.Must(t, err)
		})
	}
}

func (h *history) fresh(prefix string) string {
	h.serial++
	return fmt.Sprint(prefix, h.serial)
}

func (h *history) check() {
	h.t.Helper()
	var want []string
	for _, f := range h.folders {
		for _, file := range f.files {
			if file.stored != "" {
				want = append(want, file.stored)
			}
		}
	}
	slices.Sort(want)
	if got := h.texts(); !slices.Equal(got, want) {
		h.t.Fatalf("the store holds\n%q, not\n%q", got, want)
	}
}

func (f *modelFolder) reaches(file *modelFile) bool {
	return file.onDisk != "" && (!strings.HasPrefix(file.name, "disk/") || f.unmounted == (file.name == marker))
}

// pick returns a file that is at hand and free to change, or nil.
func (h *history) pick(f *modelFolder) *modelFile {
	free := slices.DeleteFunc(slices.Clone(f.files[5:]), func(file *modelFile) bool {
		return !f.reaches(file) || file.name == marker || slices.Contains(f.excludes, filepath.Base(file.name))
	})
	if len(free) == 0 {
		return nil
	}
	return free[h.r.IntN(len(free))]
}

func (h *history) add(f *modelFolder, sub string) *modelFile {
	file := &modelFile{name: sub + h.fresh("f") + ".txt"}
	f.files = append(f.files, file)
	h.rewrite(f, file)
	return file
}

func (h *history) rewrite(f *modelFolder, file *modelFile) {
	file.onDisk = h.fresh("这是文章") + "。\n" + advert
	h.write(f.path+"/"+file.name, file.onDisk)
}

// expect applies the manual's rules for an ingest of the files whose names start with part.
func (h *history) expect(f *modelFolder, part string, prune bool) (missing int64) {
	for _, file := range f.files {
		switch {
		case f.reaches(file) && strings.HasPrefix(file.name, part) && !slices.Contains(f.excludes, filepath.Base(file.name)):
			file.stored = file.onDisk
			if f.dropsAds {
				file.stored = strings.TrimSuffix(file.stored, advert)
			}
		case f.reaches(file) || file.stored == "":
		case prune && file.name != marker && (!f.unmounted || !strings.HasPrefix(file.name, "disk/")):
			file.stored = ""
		default:
			missing++
		}
	}
	return missing
}

func (h *history) sync(f *modelFolder, part string, prune bool, options ...option) {
	h.t.Helper()
	want := h.expect(f, part, prune)
	if prune {
		options = append(options, pruning)
	}
	if got := h.ingest(f.path+"/"+part, options...).Missing; got != want {
		h.t.Fatalf("%d documents are missing, not %d", got, want)
	}
}

func (h *history) ingestWhole(f *modelFolder) { h.sync(f, "", h.r.IntN(2) == 0) }
func (h *history) ingestPart(f *modelFolder)  { h.sync(f, "sub/", h.r.IntN(2) == 0) }
func (h *history) addFile(f *modelFolder) {
	h.add(f, []string{"", "sub/", "sub/", "disk/"}[h.r.IntN(map[bool]int{true: 3, false: 4}[f.unmounted])])
}

func (h *history) addLink(f *modelFolder) {
	file := h.add(f, "")
	file.target = h.fresh("elsewhere") + "/" + h.fresh("real") + ".txt"
	h.move(f.path+"/"+file.name, file.target)
	h.link(file.target, f.path+"/"+file.name)
}

func (h *history) ingestFile(f *modelFolder) {
	if file := h.pick(f); file != nil && file.target != "" && file.stored != "" && h.r.IntN(2) == 0 {
		h.expect(f, file.name, false)
		h.ingest([]string{file.target, filepath.Dir(file.target)}[h.r.IntN(2)])
	} else if file != nil {
		h.sync(f, file.name, false)
	}
}

func (h *history) edit(f *modelFolder) {
	if file := h.pick(f); file != nil {
		h.rewrite(f, file)
	}
}

func (h *history) delete(f *modelFolder) {
	if file := h.pick(f); file != nil {
		file.onDisk = ""
		h.erase(f.path + "/" + file.name)
		if file.target != "" { // a target that was ingested too would keep its text in the store
			h.erase(file.target)
		}
	}
}

func (h *history) renameFile(f *modelFolder) {
	h.sync(f, "", false)
	if file := h.pick(f); file != nil {
		old := file.name
		file.name = "sub/" + h.fresh("renamed") + ".txt"
		h.move(f.path+"/"+old, f.path+"/"+file.name)
		h.sync(f, "", false)
	}
}

// To judou, a file that is renamed and edited is a new one, and the old one is missing.
func (h *history) renameAndEdit(f *modelFolder) {
	h.delete(f)
	h.add(f, "")
	h.sync(f, "", false)
}

func (h *history) moveFolder(f *modelFolder) {
	if f.unmounted || f.markerText != "" {
		return
	}
	h.sync(f, "", true)
	old := f.path
	f.path = []string{filepath.Dir(old), h.fresh("home")}[h.r.IntN(2)] + "/" + []string{h.fresh("corpus"), filepath.Base(old)}[h.r.IntN(2)]
	if f.path != old {
		h.move(old, f.path)
	}
	h.edit(f)
	h.sync(f, "", h.r.IntN(2) == 0)
}

func (h *history) copyFolder(f *modelFolder) {
	if f.unmounted || f.markerText != "" {
		return
	}
	h.sync(f, "", true)
	old, collection := f.path, h.collectionOf(f.files[0].stored)
	f.path = h.fresh("home") + "/" + collection
	storetest.Must(h.t, os.CopyFS(h.at(f.path), os.DirFS(h.at(old))))
	h.sync(f, "", false, func(req *ingest.Request) {
		req.Options = func(o *ingest.Options) {
			o.Exclude = f.excludes
			if f.dropsAds {
				o.Reader.DropLines = []string{"^广告"}
			}
		}
	})
	h.check()
	h.erase(old)
	h.edit(f)
	h.delete(f)
	h.sync(f, "", true)
}

func (h *history) linkAcross(f *modelFolder) {
	other := h.folders[1-slices.Index(h.folders, f)]
	h.link(other.path+"/"+other.files[0].name, f.path+"/link.txt")
	h.expect(f, "", false)
	h.ingest(f.path)
	h.erase(f.path + "/link.txt")
}

func (h *history) toggleMount(f *modelFolder) {
	away := "away" + f.files[0].name
	f.unmounted = !f.unmounted
	if !f.unmounted {
		h.erase(f.path + "/disk")
		h.move(away, f.path+"/disk")
		return
	}
	h.move(f.path+"/disk", away)
	storetest.Must(h.t, os.Mkdir(h.at(f.path+"/disk"), 0o777))
	if h.r.IntN(2) == 0 || f.markerText != "" {
		if f.markerText == "" {
			f.markerText = h.fresh("磁盘未挂载") + "。\n"
			f.files = append(f.files, &modelFile{name: marker, onDisk: f.markerText})
		}
		h.write(f.path+"/"+marker, f.markerText)
	}
}

func (h *history) unplug(f *modelFolder) {
	other := h.folders[1-slices.Index(h.folders, f)]
	h.move(filepath.Dir(f.path), "unplugged")
	h.expect(other, "", true)
	h.ingest(other.path, pruning)
	h.move("unplugged", filepath.Dir(f.path))
}

func (h *history) exclude(f *modelFolder) {
	if file := h.pick(f); file != nil {
		file.stored, f.excludes = "", append(f.excludes, filepath.Base(file.name))
		h.sync(f, "", false, excluding(filepath.Base(file.name)))
	}
}

func (h *history) toggleAds(f *modelFolder) {
	f.dropsAds = !f.dropsAds
	h.sync(f, "", false, func(req *ingest.Request) {
		req.Options = func(o *ingest.Options) { o.Reader.DropLines = map[bool][]string{true: {"^广告"}}[f.dropsAds] }
	})
}

func (h *history) remove(f *modelFolder) {
	if file := h.pick(f); file != nil && file.stored != "" {
		file.stored = ""
		_, err := ingest.Remove(h.t.Context(), h.store, []string{"**/" + filepath.Base(file.name)})
		storetest.Must(h.t, err)
	}
}

func (h *history) twoWriters(*modelFolder) {
	link := h.at(h.fresh("link") + ".db")
	storetest.Must(h.t, os.Link(h.store.Path, link))
	var writing sync.WaitGroup
	for i, f := range h.folders {
		h.addFile(f)
		h.expect(f, "", false)
		writing.Go(func() {
			s := &store.Store{Path: []string{h.store.Path, link}[i]}
			if _, err := ingest.Files(h.t.Context(), s, ingest.Request{Paths: []string{h.at(f.path)}}); err != nil {
				h.t.Error(err)
			}
		})
	}
	writing.Wait()
	storetest.Must(h.t, os.Remove(link))
}
