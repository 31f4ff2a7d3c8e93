package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"judou"
	"judou/cmd/judou/cli"
)

// These keep their paths, so that the manual's links and commands work in the unpacked folder.
var shipped = []string{"README*.md", "CHANGELOG.md", "CONTRIBUTING.md", "LICENSE", "NOTICE", "docs", "example_test.go", "testdata/sample", "testdata/trees"}

// The name under which each shell looks for its script.
var completions = map[string]string{"bash": "judou.bash", "zsh": "_judou", "fish": "judou.fish", "powershell": "judou.ps1"}

// An archive is the release for one target.
type archive struct {
	target
	time  time.Time         // of every file
	files map[string][]byte // by their paths
}

// newArchive gathers everything but the program.
func newArchive(ctx context.Context, root string, t target) (*archive, error) {
	a := &archive{target: t, files: map[string][]byte{}}
	checkout := os.DirFS(root)
	for _, pattern := range shipped {
		names, _ := fs.Glob(checkout, pattern)
		if len(names) == 0 {
			return nil, fmt.Errorf("%s is missing from %s", pattern, root)
		}
		for _, name := range names {
			if err := a.add(checkout, name, ""); err != nil {
				return nil, err
			}
		}
	}
	for shell, name := range completions {
		var script, notes bytes.Buffer
		if cli.Run(ctx, []string{"completion", shell}, nil, &script, &notes) != 0 {
			return nil, fmt.Errorf("completion for %s: %s", shell, &notes)
		}
		a.files["completions/"+name] = script.Bytes()
	}
	if err := a.addLaunchers(); err != nil {
		return nil, err
	}
	modules, err := t.linked(ctx, root)
	if err != nil {
		return nil, err
	}
	for _, m := range modules {
		if err := a.addLicences(m); err != nil {
			return nil, err
		}
	}
	return a, nil
}

// add copies a file or a folder, without hidden files, to the same path under another folder.
func (a *archive) add(from fs.FS, name, under string) error {
	return fs.WalkDir(from, name, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.Contains(name, "/.") {
			a.files[path.Join(under, name)], err = fs.ReadFile(from, name)
		}
		return err
	})
}

// pack returns the archive's name and bytes. They depend on nothing but the archive's fields.
func (a *archive) pack() (name string, data []byte, err error) {
	folder := fmt.Sprintf("judou-%s-%s-%s", judou.Version, a.os, a.arch)
	var packed bytes.Buffer
	if a.os == "windows" {
		w := zip.NewWriter(&packed)
		err = a.write(folder, func(name string, mode fs.FileMode, _ int) (io.Writer, error) {
			header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: a.time}
			header.SetMode(mode)
			return w.CreateHeader(header)
		})
		err = cmp.Or(err, w.Close())
		return folder + ".zip", packed.Bytes(), err
	}
	compressed := gzip.NewWriter(&packed)
	w := tar.NewWriter(compressed)
	err = a.write(folder, func(name string, mode fs.FileMode, size int) (io.Writer, error) {
		return w, w.WriteHeader(&tar.Header{Name: name, Mode: int64(mode), Size: int64(size), ModTime: a.time})
	})
	err = cmp.Or(err, w.Close(), compressed.Close())
	return folder + ".tar.gz", packed.Bytes(), err
}

func (a *archive) write(folder string, create func(name string, mode fs.FileMode, size int) (io.Writer, error)) error {
	for _, name := range slices.Sorted(maps.Keys(a.files)) {
		mode := fs.FileMode(0o644)
		if a.isExecutable(name) {
			mode = 0o755
		}
		w, err := create(folder+"/"+name, mode, len(a.files[name]))
		if err != nil {
			return err
		}
		if _, err := w.Write(a.files[name]); err != nil {
			return err
		}
	}
	return nil
}
