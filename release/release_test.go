package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"judou"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestNoticeListsWhatIsLinked(t *testing.T) {
	listed := map[string]string{}
	for _, line := range regexp.MustCompile(`(?m)^  (\w+\.\S+/\S+) +(MIT|BSD|Apache)`).FindAllStringSubmatch(string(must(os.ReadFile("../NOTICE"))), -1) {
		listed[line[1]] = line[2]
	}
	linked := map[string]*module{}
	for _, target := range targets {
		maps.Copy(linked, must(target.linked(t.Context(), "..")))
	}
	delete(linked, "judou")
	delete(linked, standardLibrary)
	phrases := map[string]string{"MIT": "Permission is hereby granted", "BSD": "Redistribution and use", "Apache": "Apache License"}
	for path, m := range linked {
		a := archive{files: map[string][]byte{}}
		if err := a.addLicences(m); err != nil {
			t.Error(err)
		}
		own := func(name string) bool {
			return licenceName.MatchString(strings.TrimPrefix(name, "licenses/"+path+"/")) && bytes.Contains(a.files[name], []byte(phrases[listed[path]]))
		}
		if listed[path] == "" {
			t.Errorf("NOTICE does not list %s", path)
		} else if !slices.ContainsFunc(slices.Collect(maps.Keys(a.files)), own) {
			t.Errorf("%s is not under the %s licence", path, listed[path])
		}
		delete(listed, path)
	}
	for path := range listed {
		t.Errorf("NOTICE lists %s, which is not linked", path)
	}
}

func TestTheChangelogHasThisVersion(t *testing.T) {
	if !regexp.MustCompile(`(?m)^## ` + regexp.QuoteMeta(judou.Version) + `\b`).Match(must(os.ReadFile("../CHANGELOG.md"))) {
		t.Errorf("CHANGELOG.md has no section for %s", judou.Version)
	}
}

func TestAModuleWithoutALicenceIsRefused(t *testing.T) {
	m := &module{path: "example.com/m", dir: t.TempDir(), packages: []string{"."}}
	for _, name := range []string{"license.go", "AUTHORS"} {
		if err := os.WriteFile(filepath.Join(m.dir, name), nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	a := archive{files: map[string][]byte{}}
	if err := a.addLicences(m); err == nil || !strings.Contains(err.Error(), "example.com/m has no licence") {
		t.Errorf("got %v", err)
	}
}

func TestChooseTargets(t *testing.T) {
	if got := must(chooseTargets("darwin/arm64, linux/amd64,darwin/arm64")); !slices.Equal(got, []target{{"darwin", "arm64"}, {"linux", "amd64"}}) {
		t.Errorf("got %v", got)
	}
	if _, err := chooseTargets("linux/386"); err == nil {
		t.Error("a 32-bit target was accepted")
	}
}

func TestArchivesAreWholeAndRepeatable(t *testing.T) {
	for target, executables := range map[target][]string{
		{"linux", "amd64"}: {"judou", "start-judou.desktop", "start-judou.sh"}, {"darwin", "arm64"}: {"judou", "start-judou.command"}, {"windows", "arm64"}: {"judou.exe"},
	} {
		pack := func() (*archive, string, []byte) {
			a := must(newArchive(t.Context(), "..", target))
			a.files[target.program()], a.time = []byte("program"), time.Unix(1e9, 0).UTC()
			name, data, err := a.pack()
			return a, name, must(data, err)
		}
		a, name, data := pack()
		if _, _, again := pack(); !bytes.Equal(data, again) {
			t.Errorf("%s differs from run to run", name)
		}
		files, programs := unpack(name, data)
		if !maps.EqualFunc(files, a.files, bytes.Equal) || !slices.Equal(programs, executables) {
			t.Errorf("%s unpacks to other files, or has the programs %v", name, programs)
		}
		for want := range strings.FieldsSeq(`README.md README.zh.md NOTICE docs/commands.md docs/images/web.png
			testdata/sample/raw/river.txt testdata/trees/train.mrg completions/_judou
			licenses/go/LICENSE licenses/go.etcd.io/bbolt/LICENSE licenses/judou/internal/script/LICENSE.OpenCC
			licenses/judou/internal/pdftext/LICENSE.PDFium licenses/github.com/tetratelabs/wazero/NOTICE
			licenses/github.com/gogs/chardet/LICENSE licenses/github.com/gogs/chardet/icu-license.html
			licenses/github.com/klauspost/compress/zstd/internal/xxhash/LICENSE.txt`) {
			if len(files[want]) == 0 {
				t.Errorf("%s lacks %s", name, want)
			}
		}
		if _, has := files["licenses/github.com/inconshreveable/mousetrap/LICENSE"]; has != (target.os == "windows") {
			t.Errorf("%s has the licences of another system's program", name)
		}
	}
}

func unpack(name string, data []byte) (files map[string][]byte, programs []string) {
	files = map[string][]byte{}
	add := func(path string, mode fs.FileMode, r io.Reader) {
		path = strings.TrimPrefix(path, strings.TrimSuffix(strings.TrimSuffix(name, ".zip"), ".tar.gz")+"/")
		if files[path] = must(io.ReadAll(r)); mode&0o111 != 0 {
			programs = append(programs, path)
		}
	}
	if strings.HasSuffix(name, ".zip") {
		for _, file := range must(zip.NewReader(bytes.NewReader(data), int64(len(data)))).File {
			add(file.Name, file.Mode(), must(file.Open()))
		}
		return files, programs
	}
	for r := tar.NewReader(must(gzip.NewReader(bytes.NewReader(data)))); ; {
		header, err := r.Next()
		if errors.Is(err, io.EOF) {
			return files, programs
		}
		add(must(header, err).Name, header.FileInfo().Mode(), r)
	}
}
