package cli

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/comma"
	"judou/ingest/format"
	"judou/ingest/wordlist"
	"judou/store"
)

// fixedValues gives the values of a flag, by its name, or by a command's and its
// own. Commas part those that can be given as a list.
func fixedValues() map[string]string {
	return map[string]string{
		"by": "iws iwp", "category": "total name place org", "context": "chars sentence",
		"encoding": "utf-8 gb18030 big5 utf-16le utf-16be", "evidence": "builtin corpus", "level": "punct comma clause",
		"per": "collection doc", "power": "1 2", "set": "paper tree all", "si": "punct,digit,latin,none",
		"sort": "left right match", "source": "treebank,predicted", "unwrap": "auto always never", "words": "missed recalled",

		"method": "fast parse", "classify method": "fast parse rules top joint blend",
		"eval method": "gold,rules,top,joint,blend,fast,parse,all",

		"collocates score": "ll mi t logdice logratio", "keywords score": "ll logratio mi t",
	}
}

func flagValues(cmd *cobra.Command, c *console.Console, flag, placeholder string) (values []string, isList bool) {
	fixed := fixedValues()
	listed := cmp.Or(fixed[cmd.Name()+" "+flag], fixed[flag])
	values, isList = strings.Fields(strings.ReplaceAll(listed, ",", " ")), strings.Contains(listed, ",")
	switch {
	case flag == "format":
		for _, f := range output.Formats {
			values = append(values, string(f))
		}
		values = append(values, strings.Fields(cmd.Annotations["formats"])...)
	case flag == "input-format" && (cmd.Name() == "add" || cmd.Name() == "count"):
		values = wordlist.Formats()
	case flag == "input-format":
		values = format.Names()
	case flag == "class":
		for class := range comma.Class(comma.NumClasses) {
			values, isList = append(values, class.String()), true
		}
	case flag == "lexicon" || flag == "evidence" || placeholder == "LEXICON":
		values = append(values, storedNames(cmd, c, lexicons)...)
	case flag == "in" || flag == "against" || flag == "collection":
		values = storedNames(cmd, c, collections)
	case flag == "per":
		values = append(values, storedNames(cmd, c, metadataKeys)...)
	}
	return values, isList
}

// storedNames returns the names that list finds in the store, or none if it cannot be read at once.
func storedNames(cmd *cobra.Command, c *console.Console, list func(*store.Snapshot) []string) (names []string) {
	ctx, cancel := context.WithTimeout(cmd.Root().Context(), time.Second)
	defer cancel()
	_ = c.View(ctx, func(snapshot *store.Snapshot) error {
		names = list(snapshot)
		return nil
	})
	// A name comes from the corpus, and cobra's scripts evaluate the line that it is put into.
	return slices.DeleteFunc(names, func(name string) bool {
		return strings.ContainsAny(name, "$`\\") || strings.ContainsFunc(name, unicode.IsControl)
	})
}

func lexicons(snapshot *store.Snapshot) []string { return snapshot.LexiconNames() }

func collections(snapshot *store.Snapshot) []string {
	documents, _ := snapshot.Documents() // of a damaged store, those that can be read
	names := map[string]bool{}
	for i := range documents {
		names[documents[i].Collection()] = true
	}
	return slices.Sorted(maps.Keys(names))
}

func metadataKeys(snapshot *store.Snapshot) []string {
	documents, _ := snapshot.Documents()
	keys := map[string]bool{}
	for i := range documents {
		for key := range documents[i].Meta {
			keys[key] = true
		}
	}
	return slices.Sorted(maps.Keys(keys))
}
