// Package comma tells which of seven jobs each comma of a Chinese sentence
// does, after Kong and Zhou, "Chinese Comma Disambiguation on K-best Parse Trees".
//
// [Analyze] labels the commas of a gold (correct) tree by rule, and gives their
// features. [TrainRequest] learns a [Model] from files of such trees,
// [ClassifyRequest] applies one to a parser's K best trees, and [EvalRequest]
// scores it. For raw text, see package models.
//
// Names marked "Not promised" serve judou's own commands, and may change in any release.
package comma

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"judou/comma/tree"
	"judou/internal/message"
)

// An Instance is a comma as training sees it.
type Instance struct {
	Class    Class
	Features []string // each as name=value, with no white space and no repeats
}

// A Position is a comma's place in its sentence.
type Position struct {
	Token  int // among the words, from 0
	Column int // among the characters of the sentence's [Text], from 1
}

// A Comma is a labelled comma of a sentence.
type Comma struct {
	Position
	Instance
}

// An Analysis is what a tree says about its sentence.
type Analysis struct {
	Words, Tags []string
	Commas      []Comma
}

// A FeatureSet chooses features. Each set holds those before it.
type FeatureSet uint8

// The sets of features.
const (
	NoFeatures    FeatureSet = iota
	PaperFeatures            // those of Xue and Yang, and the paper's Table 2
	TreeFeatures             // and pattern.*: all that the tree classifier uses
	AllFeatures              // and text.*, bag.* and phrase.*, which [Blend] needs
)

// ParseFeatureSet returns the set named paper, tree or all. Not promised.
func ParseFeatureSet(name string) (FeatureSet, error) {
	if i := slices.Index([]string{"paper", "tree", "all"}, strings.ToLower(name)); i >= 0 {
		return PaperFeatures + FeatureSet(i), nil
	}
	return 0, message.BadRequest("%q is not a set of features; use paper, tree or all", name)
}

// group returns the part of a feature's name before its dot, if it has one.
func group(feature string) string {
	if end := strings.IndexAny(feature, ".="); end >= 0 && feature[end] == '.' {
		return feature[:end]
	}
	return ""
}

// Has reports whether a feature, or a feature's name, belongs to the set. A
// name that this package does not give counts as one of the paper's. Not promised.
func (set FeatureSet) Has(feature string) bool {
	switch group(feature) {
	case "pattern":
		return set >= TreeFeatures
	case "text", "bag", "phrase":
		return set >= AllFeatures
	}
	return set >= PaperFeatures
}

// Analyze returns a tree's words and tags, and its commas with their class by
// rule and their features. A nil tree has none of them.
func Analyze(root *tree.Node, set FeatureSet) Analysis {
	o := outlineOf(root)
	a := Analysis{Words: o.words, Tags: o.tags}
	var f featureList
	for i, position := range o.positions() {
		s := o.sites[i]
		f = f[:0]
		o.addFeatures(&f, s, set)
		a.Commas = append(a.Commas, Comma{position, Instance{s.ruleClass(), slices.Clone(f)}})
	}
	return a
}

// Text joins words as running text: with no spaces, except where one word
// ends and the next starts with an ASCII letter or digit.
func Text(words []string) string {
	var text strings.Builder
	for i, word := range words {
		if spaceBefore(words, i) {
			text.WriteByte(' ')
		}
		text.WriteString(word)
	}
	return text.String()
}

func spaceBefore(words []string, i int) bool {
	return i > 0 && strings.TrimRightFunc(words[i-1], isASCIIWord) != words[i-1] && strings.TrimLeftFunc(words[i], isASCIIWord) != words[i]
}

func isASCIIWord(r rune) bool {
	return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

func (o *outline) positions() []Position {
	positions := make([]Position, len(o.sites))
	token, column := 0, 1
	for i, s := range o.sites {
		for ; token < s.token; token++ {
			column += utf8.RuneCountInString(o.words[token])
			if spaceBefore(o.words, token) {
				column++
			}
		}
		positions[i] = Position{token, column}
	}
	return positions
}
