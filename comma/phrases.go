package comma

import (
	"slices"
	"strconv"
	"strings"
)

// surroundings are all that a comma's phrase features are made from.
type surroundings struct {
	left, right stretch
	farther
}

// farther describes the stretches beyond the two that touch the comma.
type farther struct {
	firstKind, earlierKind, laterKind          string
	clauseBefore, predicateBefore, clauseAfter bool
}

func (o *outline) near(s site) *surroundings {
	n := &surroundings{left: o.stretchAt(s.stretch), right: o.stretchAt(s.stretch + 1)}
	n.firstKind, n.earlierKind, n.laterKind = o.stretchAt(0).kind, o.stretchAt(s.stretch-1).kind, o.stretchAt(s.stretch+2).kind
	for i := range reach {
		kind := o.stretchAt(s.stretch - i).kind
		n.clauseBefore = n.clauseBefore || kind == "clause"
		n.predicateBefore = n.predicateBefore || kind == "predicate"
		n.clauseAfter = n.clauseAfter || o.stretchAt(s.stretch+2+i).kind == "clause"
	}
	return n
}

func (n *surroundings) equal(other *surroundings) bool {
	return n.farther == other.farther && n.left.equal(&other.left) && n.right.equal(&other.right)
}

func (x *stretch) equal(y *stretch) bool {
	return x.kind == y.kind && x.opening == y.opening && x.verb == y.verb && x.subject == y.subject &&
		slices.Equal(x.tags, y.tags) && slices.Equal(x.words, y.words)
}

// addPhrases adds what the tags and the small phrases show.
func (n *surroundings) addPhrases(f *featureList) {
	kinds := n.left.kind + "+" + n.right.kind
	f.add("phrase.kinds", kinds)
	f.add("phrase.earlier_kinds", n.earlierKind+"+"+kinds)
	f.add("phrase.later_kinds", kinds+"+"+n.laterKind)
	f.add("phrase.first_kind_right_kind", n.firstKind+"+"+n.right.kind)
	f.add("phrase.tags", lastItem(n.left.tags)+"+"+itemAt(n.right.tags, 0))
	f.add("phrase.left_kind_right_tag", n.left.kind+"+"+itemAt(n.right.tags, 0))
	f.add("phrase.clause_before_right_kind", strconv.FormatBool(n.clauseBefore)+"+"+n.right.kind)
	f.flag("phrase.predicate_before", n.predicateBefore)
	f.flag("phrase.clause_after", n.clauseAfter)
	n.left.addPhrases(f, "phrase.left_")
	n.right.addPhrases(f, "phrase.right_")
}

var functionTags = []string{"AD", "CS", "P", "CC", "VC", "VE", "LC", "MSP", "PN", "SP", "AS", "BA"}

func (x *stretch) addPhrases(f *featureList, side string) {
	f.add(side+"kind", x.kind)
	f.add(side+"opening", x.opening)
	f.add(side+"verb", x.verb)
	f.add(side+"subject", x.subject)
	f.add(side+"first_tag", itemAt(x.tags, 0))
	f.add(side+"last_tag", lastItem(x.tags))
	f.add(side+"first_tags", itemAt(x.tags, 0)+"-"+itemAt(x.tags, 1))
	f.add(side+"last_tags", itemAt(x.tags, len(x.tags)-2)+"-"+lastItem(x.tags))
	verbs, start := 0, len(*f)
	for i, tag := range x.tags[:min(len(x.tags), maxBag)] {
		f.add(side+"tag", tag)
		if slices.Contains(functionTags, tag) {
			f.add(side+"function_word", x.words[i])
		}
		if strings.HasPrefix(tag, "V") {
			verbs++
		}
	}
	f.dropRepeats(start)
	f.add(side+"verbs", strconv.Itoa(min(verbs, 3)))
}
