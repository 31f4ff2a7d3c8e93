package op

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"judou/query/scope"
	"judou/store"
)

// A Completion holds the values that a parameter is known to take.
type Completion struct {
	Choices   []string
	Stored    func(*store.Snapshot) []string // more, from the store
	CommaList bool                           // one value may list several
}

// Suggest names values for completion. The library refuses wrong ones.
func (p *Param) Suggest(values ...string) *Param {
	p.Choices = values
	return p
}

// From completes names that are in the store.
func (p *Param) From(names func(*store.Snapshot) []string) *Param {
	p.Stored = names
	return p
}

// Commas lets one value list several.
func (p *Param) Commas() *Param {
	p.CommaList = true
	return p
}

// Complete returns a parameter's values that start with what is typed or, in a list, with
// its last item. If there are none, isPath says whether the names of files should be offered.
func (o *Op) Complete(c *Call, p *Param, typed string) (choices []string, isPath bool) {
	if p == nil {
		return nil, false
	}
	values := slices.Concat(p.Choices, storedNames(c, p.Stored))
	if p == c.Shared.Find("format") {
		values = append(values, o.Formats...)
	}
	var before string
	if p.CommaList {
		before = typed[:strings.LastIndexByte(typed, ',')+1]
	}
	for _, value := range values {
		if strings.HasPrefix(before+value, typed) && !slices.Contains(strings.Split(before, ","), value) {
			choices = append(choices, before+value)
		}
	}
	return choices, len(choices) == 0 && p.role >= inputFile
}

// storedNames returns none if the store cannot be read at once.
func storedNames(c *Call, list func(*store.Snapshot) []string) (names []string) {
	if list == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(c.Ctx, time.Second)
	defer cancel()
	_ = c.Store().View(ctx, func(snapshot *store.Snapshot) error {
		names = list(snapshot)
		return nil
	})
	// A name comes from the corpus, and a shell's script evaluates the line that it is put into.
	return slices.DeleteFunc(names, func(name string) bool {
		return strings.ContainsAny(name, "$`\\") || strings.ContainsFunc(name, unicode.IsControl)
	})
}

func lexicons(snapshot *store.Snapshot) []string { return snapshot.LexiconNames() }

func collections(snapshot *store.Snapshot) []string {
	all, _ := scope.New(snapshot, nil)    // which reads nothing
	groups, _ := all.Groups("collection") // a damaged store has none to offer
	var names []string
	for _, group := range groups {
		names = append(names, group.Value)
	}
	return names
}

// MetadataKeys returns the keys that any document has, in order.
func MetadataKeys(snapshot *store.Snapshot) []string {
	keys, _ := snapshot.MetadataKeys() // as above
	return keys
}
