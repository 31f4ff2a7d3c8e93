package comma

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"judou/comma/tree"
)

// A featureList gathers features as name=value.
type featureList []string

func (f *featureList) add(name, value string) {
	// Exports part features with white space, which a word can hold.
	if strings.ContainsFunc(value, unicode.IsSpace) {
		value = strings.Join(strings.Fields(value), "_")
	}
	*f = append(*f, name+"="+value)
}

func (f *featureList) flag(name string, on bool) { f.add(name, strconv.FormatBool(on)) }

// maxSequence bounds the labels or marks in one feature, so that a sentence of
// a thousand commas does not give a thousand features a thousand labels each.
const maxSequence = 16

func firstFew[T any](items []T) []T { return items[:min(len(items), maxSequence)] }
func lastFew[T any](items []T) []T  { return items[max(0, len(items)-maxSequence):] }

func joinLabels(nodes []*tree.Node) string {
	labels := make([]string, len(nodes))
	for i, n := range nodes {
		labels[i] = n.Label
	}
	return strings.Join(labels, "-")
}

func itemAt(items []string, i int) string {
	if i < 0 || i >= len(items) {
		return absent.Label
	}
	return items[i]
}

// addFeatures adds those of a set.
func (o *outline) addFeatures(f *featureList, s site, set FeatureSet) {
	if set >= PaperFeatures {
		o.addXueYang(f, s)
		addTable2(f, s)
	}
	if set >= TreeFeatures {
		addPattern(f, s)
	}
	if set >= AllFeatures {
		o.addText(f, s)
		o.addPhrases(f, s)
		o.addBags(f, s)
	}
}

// addXueYang adds the features of Xue and Yang (2011).
func (o *outline) addXueYang(f *featureList, s site) {
	next := itemAt(o.words, s.token+1)
	f.add("prev_tag", itemAt(o.tags, s.token-1))
	f.add("prev_word", itemAt(o.words, s.token-1))
	f.add("next_tag", itemAt(o.tags, s.token+1))
	f.add("next_word", next)
	f.flag("next_starts_sentences", startsSentences(next))

	left, right := nodeAt(s.before(), s.index-1).Label, nodeAt(s.after(), 0).Label
	f.add("left", left)
	f.add("right", right)
	f.add("left_right", left+"+"+right)
	f.add("path_left_right", joinLabels(lastFew(s.ancestors[1:]))+"+"+left+"+"+right)

	start, end := s.token, s.token+1
	for start > 0 && o.tags[start-1] != "PU" && !IsComma(o.words, start-1) {
		start--
	}
	for end < len(o.tags) && o.tags[end] != "PU" && !IsComma(o.words, end) {
		end++
	}
	f.flag("subordinator", slices.Contains(o.tags[start:s.token], "CS"))

	coordinates := s.coordinates("IP")
	f.flag("coordinates_ip", coordinates)
	f.flag("top_level", s.topLevel())
	f.flag("top_level_coordinates_ip", coordinates && s.topLevel())
	f.add("punctuation", o.punctuation)
	difference := (s.token - start) - (end - s.token - 1)
	f.flag("similar_lengths", -7 < difference && difference < 7)
}

func (o *outline) joinMarks() string {
	var marks []string
	for i := 0; i < len(o.words) && len(marks) < maxSequence; i++ {
		if o.tags[i] == "PU" {
			marks = append(marks, o.words[i])
		}
	}
	return strings.Join(marks, "")
}

// coordinates reports whether the comma's parent has this label, as have two or more of its children.
func (s site) coordinates(label string) bool {
	return is(s.parent(), label) && count(s.parent().Children, label) >= 2
}

func count(nodes []*tree.Node, label string) (n int) {
	for _, node := range nodes {
		if node.Label == label {
			n++
		}
	}
	return n
}

// addTable2 adds the nine features of the paper's Table 2, in its order. As in
// the table's example, the siblings of the parent include the parent.
func addTable2(f *featureList, s site) {
	parent, parentSiblings := s.parent(), s.grandparent().Children
	left, right := nodeAt(s.before(), s.index-1), nodeAt(s.after(), 0)
	f.add("siblings", joinLabels(lastFew(s.before()))+"+"+joinLabels(firstFew(s.after())))
	f.add("parent_siblings", joinLabels(firstFew(parentSiblings)))
	f.flag("coordinates_vp", s.coordinates("VP"))
	f.flag("parent_siblings_start_pp", is(nodeAt(parentSiblings, 0), "PP"))
	f.flag("parent_siblings_one_ip", count(parentSiblings, "IP") == 1)
	f.flag("parent_starts_cs_ad", is(firstLeaf(parent), "CS", "AD"))
	subject := slices.IndexFunc(s.after(), func(n *tree.Node) bool { return is(n, "NP") })
	f.flag("right_np_vp", subject >= 0 && has(s.after()[subject:], "VP"))
	f.flag("left_starts_pp", is(nodeAt(left.Children, 0), "PP"))
	f.flag("ip_then_cs_ad", is(nodeAt(s.before(), 0), "IP") && is(firstLeaf(right), "CS", "AD"))
}

func firstLeaf(n *tree.Node) *tree.Node {
	for !n.IsLeaf() {
		n = n.Children[0]
	}
	return n
}

// addPattern adds what the classes are defined by and the papers' features
// cannot see, such as the siblings beyond a quotation mark or a conjunction.
func addPattern(f *featureList, s site) {
	f.add("pattern.parent", s.parent().Label)
	f.add("pattern.nearest_left", clausalLabel(s.left()))
	f.add("pattern.nearest_pair", s.left().Label+"+"+s.right().Label)
	f.flag("pattern.after_verb", is(s.parent(), "VP") && slices.ContainsFunc(s.before(), isVerb))
	f.flag("pattern.in_object", s.inObject())
}

// clausalLabel returns n's label, marked if n is a phrase over a clause.
func clausalLabel(n *tree.Node) string {
	if overClause(n) {
		return n.Label + "/IP"
	}
	return n.Label
}

// The hundred words that most often follow a full stop in each of two large
// corpora, sorted: fiction from luoxuhai/chinese-novel (MIT) and the official
// texts in LawRefBook/Laws, cut by the jieba dictionary (MIT). See ./gen.
//
//go:embed starters.txt
var starterText string

var starters = sync.OnceValue(func() []string { return strings.Fields(starterText) })

func startsSentences(word string) bool {
	_, found := slices.BinarySearch(starters(), word)
	return found
}
