package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// standardLibrary stands for the path of the module that Go itself is.
const standardLibrary = "go"

// A module is one that is linked into the program.
type module struct {
	path, dir string
	packages  []string // the folders of those that are linked, under dir
}

// linked returns the modules in the target's program, by their paths.
func (t target) linked(ctx context.Context, root string) (map[string]*module, error) {
	const fields = "{{.Dir}}\t{{with .Module}}{{.Path}}\t{{.Dir}}{{else}}" + standardLibrary + "\t{{.Root}}{{end}}"
	listing, err := t.goOutput(ctx, root, "list", "-deps", "-f", fields, mainPackage)
	if err != nil {
		return nil, err
	}
	modules := map[string]*module{}
	for line := range strings.Lines(listing) {
		cells := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if modules[cells[1]] == nil {
			modules[cells[1]] = &module{path: cells[1], dir: cells[2]}
		}
		m := modules[cells[1]]
		folder, err := filepath.Rel(m.dir, cells[0])
		if err != nil {
			return nil, err
		}
		m.packages = append(m.packages, filepath.ToSlash(folder))
	}
	return modules, nil
}

var (
	licenceName = regexp.MustCompile(`(?i)^((un|icu-)?licen[cs]e|copying)([-._].*)?$`)
	noticeName  = regexp.MustCompile(`(?i)^(notice|patents|authors|third_party_licenses)(\.txt|\.md)?$`)
)

// addLicences adds a module's licence and notices, and those of code that it
// took from others, which lie in or above the packages that are linked.
func (a *archive) addLicences(m *module) error {
	source, seen, licensed := os.DirFS(m.dir), map[string]bool{}, false
	for _, folder := range m.packages {
		for ; !seen[folder]; folder = path.Dir(folder) {
			seen[folder] = true
			entries, err := fs.ReadDir(source, folder)
			if err != nil {
				return err
			}
			for _, entry := range entries {
				isLicence := licenceName.MatchString(entry.Name()) && path.Ext(entry.Name()) != ".go"
				if !isLicence && !noticeName.MatchString(entry.Name()) {
					continue
				}
				if err := a.add(source, path.Join(folder, entry.Name()), "licenses/"+m.path); err != nil {
					return err
				}
				licensed = licensed || isLicence && folder == "."
			}
		}
	}
	if !licensed {
		return fmt.Errorf("%s has no licence file in %s, so it cannot be shipped", m.path, m.dir)
	}
	return nil
}
