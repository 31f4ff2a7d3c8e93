// Package class maps part-of-speech tags to the 17 word classes of Universal
// Dependencies, so that one question can be asked of corpora with different tags.
package class

import (
	"slices"
	"strings"
	"sync"
)

// A Class is a word class. Its number is stored, and never changes.
type Class uint8

// The classes. X is the zero value, and holds whatever fits no other.
const (
	X     Class = iota
	ADJ         // adjective
	ADP         // preposition or localizer
	ADV         // adverb
	AUX         // auxiliary, copula or aspect marker
	CCONJ       // coordinating conjunction
	DET         // determiner
	INTJ        // interjection
	NOUN        // noun or measure word
	NUM         // number
	PART        // particle or affix
	PRON        // pronoun
	PROPN       // proper noun
	PUNCT       // punctuation
	SCONJ       // subordinating conjunction
	SYM         // symbol
	VERB        // verb
)

// Each class's name, then its tags: the Chinese Treebank's in capitals, PKU's and
// jieba's in small letters, and Sinica's. A tag that is not listed goes by its
// longest listed prefix.
var table = [...]string{
	X:     "X FW URL NOI IC EM INF x xx eng zg Yg",
	ADJ:   "ADJ JJ VA a b z Ag Bg A VH",
	ADP:   "ADP P LC BA LB p f Ng",
	ADV:   "ADV AD d ad vd Dg D",
	AUX:   "AUX VC AS SB ul uz ug ule uzhe uguo vshi vu SHI Di",
	CCONJ: "CCONJ CC c Ca",
	DET:   "DET DT rz Nep Nes Neq",
	INTJ:  "INTJ IJ ON e o I",
	NOUN:  "NOUN NN NT M n t s q j g vn an Tg Qg N",
	NUM:   "NUM CD OD m Mg Neu",
	PART:  "PART DEC DEG DER DEV MSP SP ETC u y h k Ug DE T Cab",
	PRON:  "PRON PN r Rg Nh",
	PROPN: "PROPN NR nr ns nt nz nx Nb Nca",
	PUNCT: "PUNCT PU w",
	SCONJ: "SCONJ CS Cb",
	SYM:   "SYM",
	VERB:  "VERB VV VE VCD VCP VCL VAC VHC v i l V",
}

var byTag = sync.OnceValue(func() map[string]Class {
	classes := map[string]Class{}
	for c, row := range table {
		for tag := range strings.FieldsSeq(row) {
			classes[tag] = Class(c)
		}
	}
	return classes
})

// Of returns the class of a tag from the Chinese Treebank, PKU, jieba, Sinica or
// Universal Dependencies, and X for any other. Three tags are spelled alike in two
// sets: VA and VC are read as the Treebank's, and Ng as Sinica's. [OfSet] tells
// them apart.
func Of(tag string) Class {
	if strings.HasSuffix(tag, "CATEGORY") { // Sinica's marks, such as COMMACATEGORY
		return PUNCT
	}
	for ; tag != ""; tag = tag[:len(tag)-1] {
		if c, ok := byTag()[tag]; ok {
			return c
		}
	}
	return X
}

// OfSet returns the class of each of a corpus's tags. It reads a tag that two
// sets share by the company that it keeps.
func OfSet(tags []string) []Class {
	sinica, pku := slices.Contains(tags, "Na"), slices.Contains(tags, "n")
	classes := make([]Class, len(tags))
	for i, tag := range tags {
		switch {
		case sinica && (tag == "VA" || tag == "VC"):
			classes[i] = VERB
		case pku && tag == "Ng":
			classes[i] = NOUN
		default:
			classes[i] = Of(tag)
		}
	}
	return classes
}

// String returns the class's name, such as NOUN.
func (c Class) String() string {
	if int(c) >= len(table) {
		c = X
	}
	name, _, _ := strings.Cut(table[c], " ")
	return name
}

// Parse returns the class of this name.
func Parse(name string) (Class, bool) {
	c := Of(name)
	return c, c.String() == name
}

// All returns the 17 classes, by number.
func All() []Class {
	all := make([]Class, len(table))
	for i := range all {
		all[i] = Class(i)
	}
	return all
}
