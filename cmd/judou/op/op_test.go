package op

import (
	"regexp"
	"strings"
	"testing"
)

// A parameter's help lists its values too, so the two must agree.
func TestChoicesAreInTheHelp(t *testing.T) {
	for _, o := range All() {
		if o.Define == nil {
			continue
		}
		for _, p := range o.NewRequest().List {
			for _, choice := range p.Choices {
				if !strings.Contains(p.Usage+p.Default, choice) && !strings.Contains(p.Usage, "such as") {
					t.Errorf("the help of %s in %s does not name %s", p.Name, o.Name, choice)
				}
			}
		}
	}
}

// A path that is not marked would be open to the API, and unknown to the guard on outputs.
func TestEveryPathIsMarked(t *testing.T) {
	namesPath := regexp.MustCompile("`(FILE|PATH|DIR|FOLDER)`|^a (file|folder)")
	for _, o := range All() {
		if o.Define == nil {
			continue
		}
		seen := map[string]bool{}
		for _, p := range o.NewRequest().List {
			if namesPath.MatchString(p.Usage) && p.role < inputFile || seen[p.Name] {
				t.Errorf("%s in %s is an unmarked path, or is declared twice", p.Name, o.Name)
			}
			seen[p.Name] = true
		}
	}
}

func TestAnyCase(t *testing.T) {
	if got := anyCase("语料*.Txt"); got != "语料*.[Tt][Xx][Tt]" {
		t.Error(got)
	}
}
