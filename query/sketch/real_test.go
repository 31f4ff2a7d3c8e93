package sketch_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"judou/comma/tree"
	"judou/ingest"
	"judou/internal/char"
	"judou/internal/realdata"
	"judou/internal/storetest"
	"judou/internal/units"
	"judou/query/sketch"
	"judou/store"
)

// A pair is a relation between two words, each named by where it starts and ends.
type pair struct {
	relation string
	from, to [2]int
}

// goldPairs reads relations off trees.
type goldPairs struct {
	spans map[*tree.Node][2]int
	pairs map[pair]bool
}

func is(n *tree.Node, labels string) bool { return slices.Contains(strings.Fields(labels), n.Label) }

const nouns, verbs = "NN NR NT NP", "VV VA VC VE VRD VCD VSB VCP VPT VNV"

// isVerb also takes a verb with its aspect marker, which some trees bracket before the object.
func isVerb(n *tree.Node) bool {
	return is(n, verbs) || n.Label == "VP" && len(n.Children) == 2 && is(n.Children[0], verbs) && is(n.Children[1], "AS")
}

// conjuncts returns the children of a phrase, if it coordinates them.
func conjuncts(n *tree.Node) (parts []*tree.Node) {
	for i, c := range n.Children {
		if (c.Label == "CC" || c.Word == "、") && i > 0 && i+1 < len(n.Children) {
			parts = append(parts, n.Children[i-1], n.Children[i+1])
		}
	}
	return slices.Compact(parts)
}

// heads returns the last noun of a noun phrase and the verbs of a verb phrase, for each conjunct.
func heads(n *tree.Node) (found []*tree.Node) {
	parts := conjuncts(n)
	switch {
	case n.IsLeaf():
		return []*tree.Node{n}
	case is(n, "VP IP VRD VCD VSB VCP VPT VNV"):
		parts = slices.DeleteFunc(slices.Clone(n.Children), func(c *tree.Node) bool { return !is(c, verbs+" VP") })
	case is(n, "DNP CP DVP"):
		parts = n.Children[:1]
	default:
		for _, c := range slices.Backward(n.Children) {
			if !is(c, "PU ETC PRN") {
				parts = append(parts, c)
				break
			}
		}
	}
	for _, c := range parts {
		found = append(found, heads(c)...)
	}
	return found
}

func (g *goldPairs) link(relation string, from, to *tree.Node) {
	for _, a := range heads(from) {
		for _, b := range heads(to) {
			g.pairs[pair{relation, g.spans[a], g.spans[b]}] = true
		}
	}
}

func (g *goldPairs) read(n *tree.Node) {
	parts := conjuncts(n)
	for i, a := range n.Children {
		g.read(a)
		for _, b := range n.Children[i+1:] {
			switch {
			case slices.Contains(parts, a) && slices.Contains(parts, b):
				g.link("and_or", a, b)
				g.link("and_or", b, a)
			case n.Label == "VP" && isVerb(a) && b.Label == "NP":
				g.link("object", a, b)
			case n.Label == "IP" && a.Label == "NP" && b.Label == "VP":
				g.link("subject_of", a, b)
			case is(n, "VP IP") && is(a, "ADVP DVP AD") && is(b, verbs+" VP"):
				g.link("adverb_of", a, b)
			case n.Label == "NP" && is(a, nouns+" JJ ADJP DNP CP") && is(b, nouns) && slices.ContainsFunc(heads(b), func(h *tree.Node) bool { return slices.Contains(heads(n), h) }):
				g.link("modifies", a, b)
			}
		}
	}
}

// TestRelationsAgreeWithTrees gives the figures of docs/word-studies.md; run it with -v to see them.
// It tags the raw text of the trees. A pair is right if both its words and its relation are the tree's.
func TestRelationsAgreeWithTrees(t *testing.T) {
	grammar, err := sketch.ParseGrammar("built-in", sketch.DefaultGrammar)
	storetest.Must(t, err)
	for _, name := range []string{"dev", "test"} {
		t.Run(name, func(t *testing.T) {
			file, err := os.Open(realdata.Path(t, "trees/"+name+".mrg"))
			storetest.Must(t, err)
			defer file.Close()
			roots, err := tree.ReadAll(file, name)
			storetest.Must(t, err)
			gold, text, at := goldPairs{map[*tree.Node][2]int{}, map[pair]bool{}}, "", 1
			for _, root := range roots {
				for _, leaf := range root.Leaves() {
					gold.spans[leaf] = [2]int{at, at + len(units.Fold(leaf.Word))}
					text, at = text+char.FoldString(leaf.Word), gold.spans[leaf][1]
				}
				text, at = text+"\n", at+1
				gold.read(root)
			}
			s := storetest.New(t, map[string]string{"a.txt": text}, storetest.Raw)
			_, err = ingest.Tag(t.Context(), s, ingest.TagRequest{})
			storetest.Must(t, err)
			found, right, all := map[string]int{}, map[string]int{}, map[string]int{}
			for p := range gold.pairs {
				all[p.relation]++
			}
			storetest.View(t, s, func(snapshot *store.Snapshot) {
				storetest.Must(t, sketch.EachPair(snapshot, grammar, func(relation string, from, to [2]int) {
					found[relation]++
					if gold.pairs[pair{relation, from, to}] {
						right[relation]++
					}
				}))
			})
			for _, relation := range slices.Sorted(maps.Keys(all)) {
				precision := float64(right[relation]) / float64(found[relation])
				t.Logf("%s: %d pairs, precision %.3f, recall %.3f", relation, found[relation], precision, float64(right[relation])/float64(all[relation]))
				if !(precision >= map[string]float64{"dev": 0.75, "test": 0.65}[name]) {
					t.Errorf("%s is too often wrong", relation)
				}
			}
		})
	}
}
