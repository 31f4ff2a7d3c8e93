package comma

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The text, bag and phrase features describe the stretches around a comma, and say
// nothing of where the comma is attached in the tree. A classifier that learns them
// from gold trees is therefore still of use on a parser's wrong ones.

// reach is how many stretches on each side of a comma are looked at.
const reach = 6

// maxBag is how many words of a stretch, from its start, go into a bag.
const maxBag = 40

// sides calls add for the stretch on each side of the comma.
func (o *outline) sides(s site, add func(side string, x stretch)) {
	add("left_", o.stretchAt(s.stretch))
	add("right_", o.stretchAt(s.stretch+1))
}

// addText adds what the words show with no tags or tree.
func (o *outline) addText(f *featureList, s site) {
	earlier, left := o.stretchAt(s.stretch-1), o.stretchAt(s.stretch)
	right, later := o.stretchAt(s.stretch+1), o.stretchAt(s.stretch+2)
	f.add("text.mark", left.mark)
	f.add("text.marks_around", earlier.mark+"+"+right.mark)
	f.add("text.position", strconv.Itoa(min(s.stretch, 3))+"+"+strconv.Itoa(min(len(o.stretches)-s.stretch, 5)))
	f.add("text.sentence_first", o.words[0])
	f.add("text.sentence_last", lastItem(o.words))
	f.add("text.earlier_first", itemAt(earlier.words, 0))
	f.add("text.later_first", itemAt(later.words, 0))
	f.flag("text.same_length", len(left.words) == len(right.words))
	f.flag("text.same_first", itemAt(left.words, 0) == itemAt(right.words, 0))
	f.flag("text.same_last", lastItem(left.words) == lastItem(right.words))
	o.sides(s, func(side string, x stretch) {
		first, last := []rune(itemAt(x.words, 0)), []rune(lastItem(x.words))
		f.add("text."+side+"first", string(first))
		f.add("text."+side+"second", itemAt(x.words, 1))
		f.add("text."+side+"last", string(last))
		f.add("text."+side+"first_char", string(first[:min(1, len(first))]))
		f.add("text."+side+"last_char", string(last[max(0, len(last)-1):]))
		f.add("text."+side+"size", sizeClass(len(x.words)))
		f.add("text."+side+"shape", sizeClass(utf8.RuneCountInString(strings.Join(x.words, "")))+"+"+strconv.Itoa(min(len(first), 5)))
	})
	defer f.dropRepeats(len(*f))
	for i := range reach {
		f.add("text.mark_before", o.stretchAt(s.stretch-1-i).mark)
		f.add("text.mark_after", o.stretchAt(s.stretch+2+i).mark)
	}
}

// addBags adds every word and character of the stretches on each side.
func (o *outline) addBags(f *featureList, s site) {
	defer f.dropRepeats(len(*f))
	o.sides(s, func(side string, x stretch) {
		for _, word := range x.words[:min(len(x.words), maxBag)] {
			f.add("bag."+side+"word", word)
			for _, r := range firstFew([]rune(word)) {
				f.add("bag."+side+"char", string(r))
			}
		}
	})
}

// dropRepeats keeps one of each feature from position start on.
func (f *featureList) dropRepeats(start int) {
	tail := (*f)[start:]
	slices.Sort(tail)
	*f = (*f)[:start+len(slices.Compact(tail))]
}

func lastItem(items []string) string { return itemAt(items, len(items)-1) }

// sizeClass is 0 for 0, 1 for 1, 2 for 2 to 3, 3 for 4 to 7, and so on.
func sizeClass(n int) string { return strconv.Itoa(bits.Len(uint(n))) }

// surroundings decide a comma's phrase features: trees that agree on them give the same ones.
type surroundings struct {
	left, right                                string // the keys of the stretches that touch the comma
	firstKind, earlierKind, laterKind          string
	clauseBefore, predicateBefore, clauseAfter bool
}

func (o *outline) near(s site) surroundings {
	n := surroundings{left: o.stretchAt(s.stretch).key(), right: o.stretchAt(s.stretch + 1).key()}
	n.firstKind, n.earlierKind, n.laterKind = o.stretchAt(0).kind, o.stretchAt(s.stretch-1).kind, o.stretchAt(s.stretch+2).kind
	for i := range reach {
		kind := o.stretchAt(s.stretch - i).kind
		n.clauseBefore = n.clauseBefore || kind == "clause"
		n.predicateBefore = n.predicateBefore || kind == "predicate"
		n.clauseAfter = n.clauseAfter || o.stretchAt(s.stretch+2+i).kind == "clause"
	}
	return n
}

// key joins all that the stretch's phrase features are made from.
func (x stretch) key() string {
	return strings.Join(slices.Concat(x.words, x.tags, []string{x.kind, x.opening, x.verb, x.subject}), "\n")
}

// addPhrases adds what the tags and the small phrases show.
func (o *outline) addPhrases(f *featureList, s site) {
	n, left, right := o.near(s), o.stretchAt(s.stretch), o.stretchAt(s.stretch+1)
	kinds := left.kind + "+" + right.kind
	f.add("phrase.kinds", kinds)
	f.add("phrase.earlier_kinds", n.earlierKind+"+"+kinds)
	f.add("phrase.later_kinds", kinds+"+"+n.laterKind)
	f.add("phrase.first_kind_right_kind", n.firstKind+"+"+right.kind)
	f.add("phrase.tags", lastItem(left.tags)+"+"+itemAt(right.tags, 0))
	f.add("phrase.left_kind_right_tag", left.kind+"+"+itemAt(right.tags, 0))
	f.add("phrase.clause_before_right_kind", strconv.FormatBool(n.clauseBefore)+"+"+right.kind)
	f.flag("phrase.predicate_before", n.predicateBefore)
	f.flag("phrase.clause_after", n.clauseAfter)
	left.addPhrases(f, "phrase.left_")
	right.addPhrases(f, "phrase.right_")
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
