package judou_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

const bbolt, flags = "go.etcd.io/bbolt", "github.com/spf13"

// layers says what the code in a folder may import of this module, of bbolt and of the libraries for flags,
// besides that folder and internal. The first folder that holds a file decides.
var layers = []struct{ folder, mayImport string }{
	{"judou/internal/storetest", "judou/index judou/store judou/ingest"},
	{"judou/internal", ""},
	{"judou/word", ""},
	{"judou/comma", "judou/word"},
	{"judou/index", ""},
	{"judou/store", "judou/index " + bbolt},
	{"judou/ingest/format", "judou/comma judou/word"},
	{"judou/ingest/wordlist", "judou/ingest/format"},
	{"judou/ingest", "judou/index judou/store judou/comma judou/word"},
	{"judou/query/iws/gen", "judou"}, // the makers of built-in tables read files
	{"judou/query/words/gen", "judou"},
	{"judou/query", "judou/index judou/store judou/comma judou/word"},
	{"judou/cmd/judou/cli", "judou " + flags},
	{"judou", ""},
}

func isUnder(folder, name string) bool { return strings.HasPrefix(name+"/", folder+"/") }

func mayImport(from, to string) bool {
	if !isUnder("judou", to) && !isUnder(bbolt, to) && !isUnder(flags, to) {
		return true
	}
	if isUnder("judou/internal", to) {
		return to != "judou/internal/storetest" // which would bring a store with it
	}
	for _, layer := range layers {
		if isUnder(layer.folder, from) {
			allowed := append(strings.Fields(layer.mayImport), layer.folder)
			return slices.ContainsFunc(allowed, func(folder string) bool { return isUnder(folder, to) })
		}
	}
	return false
}

func TestImportsFollowTheLayout(t *testing.T) {
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			if to := strings.Trim(spec.Path.Value, `"`); !mayImport(path.Join("judou", path.Dir(name)), to) {
				t.Errorf("%s may not import %s", name, to)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
