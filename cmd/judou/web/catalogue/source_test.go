package catalogue

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// commandLineOnly matches the files that the server imports, but whose messages no request can cause.
var commandLineOnly = regexp.MustCompile(`^judou/(` + strings.Join([]string{
	`report.go`,
	`internal/(message|wholefile)/`,
	`cmd/judou/(chart|output/report)/`,
	`cmd/judou/op/(comma_scores|comma_train|comma_treebank|complete|files|report|wildcard).go`,
	`cmd/judou/web/serve.go`,
	`comma/(blend|ctb|eval|experiment|export|overrides|requests|treebank).go`,
	`(comma/maxent/|comma/parser/train|word/train)`,
	`query/sketch/grammar.go`,
	`comma/rawtext/eval.go`,
	`query/export/`,
	`store/salvage.go`,
}, "|") + `)`)

// A use is a place where the source has text for the user.
type use struct {
	text, place string
	flaw        string // why no entry could translate it
}

type listedPackage struct {
	ImportPath, Dir, Export string
	GoFiles, IgnoredGoFiles []string
}

// usesInSource reads every package of judou that the server imports, with the files of all systems.
func usesInSource(t *testing.T) (uses []use) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("reading the source needs the go command")
	}
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-export", "-json=ImportPath,Dir,Export,GoFiles,IgnoredGoFiles", "..").Output()
	if err != nil {
		t.Fatal("go list: ", err)
	}
	files, exports := token.NewFileSet(), map[string]string{}
	config := types.Config{
		Importer: importer.ForCompiler(files, "gc", func(name string) (io.ReadCloser, error) { return os.Open(exports[name]) }),
		Error:    func(error) {}, // the files of other systems declare the same names
	}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		exports[p.ImportPath] = p.Export
		if !strings.HasPrefix(p.ImportPath+"/", "judou/") {
			continue
		}
		var trees []*ast.File
		names := slices.DeleteFunc(append(p.GoFiles, p.IgnoredGoFiles...), func(name string) bool { return strings.HasSuffix(name, "_test.go") })
		for _, name := range names {
			tree, err := parser.ParseFile(files, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			trees = append(trees, tree)
		}
		info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
		_, _ = config.Check(p.ImportPath, files, trees, info)
		for i, tree := range trees {
			if place := path.Join(p.ImportPath, names[i]); !commandLineOnly.MatchString(place) {
				uses = append(uses, usesInFile(tree, info, strings.TrimPrefix(place, "judou/"))...)
			}
		}
	}
	return uses
}

func usesInFile(tree *ast.File, info *types.Info, place string) (uses []use) {
	text := func(e ast.Expr) string {
		if value := info.Types[e].Value; value != nil && value.Kind() == constant.String {
			return constant.StringVal(value)
		}
		return ""
	}
	add := func(text, flaw string) {
		if hasEnglish(text) || flaw == "" && text != "" && !strings.Contains(text, "%") {
			uses = append(uses, use{text, place, flaw})
		}
	}
	ast.Inspect(tree, func(node ast.Node) bool {
		if e, ok := node.(ast.Expr); ok && text(e) != "" {
			if strings.HasSuffix(info.Types[e].Type.String(), "message.Phrase") {
				add(text(e), "")
			}
			return false
		}
		call, ok := node.(*ast.CallExpr)
		if !ok {
			return true
		}
		switch name, at := types.ExprString(call.Fun), formatIndex(info.TypeOf(call.Fun)); {
		case name == "panic":
			return false
		case name == "errors.New":
			add(text(call.Args[0]), "")
		case name == "message.Count":
			add("%d "+text(call.Args[1]), "")
			add("%d "+text(call.Args[1])+"s", "")
		case name == "fmt.Errorf":
			add(text(call.Args[0]), "use message.Errorf")
		case at < 0 || strings.HasPrefix(name, "fmt."):
		case text(call.Args[at]) != "":
			add(text(call.Args[at]), "")
		default:
			if _, isJoined := call.Args[at].(*ast.BinaryExpr); isJoined {
				add(types.ExprString(call.Args[at]), "make the format a constant")
			}
		}
		return true
	})
	return uses
}

// formatIndex returns where a function that ends in (format string, args ...any) has its format, or -1.
func formatIndex(function types.Type) int {
	if s, ok := function.(*types.Signature); ok && s.Variadic() && s.Params().Len() >= 2 {
		at := s.Params().Len() - 2
		if s.Params().At(at).Type().String() == "string" && s.Params().At(at+1).Type().String() == "[]any" {
			return at
		}
	}
	return -1
}

var word = regexp.MustCompile(`[a-zA-Z]{2}`)

func hasEnglish(format string) bool {
	return word.MatchString(mark.ReplaceAllString(verb.ReplaceAllString(format, " "), " "))
}
