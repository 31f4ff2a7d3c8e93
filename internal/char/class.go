// Package char classifies and folds characters, by Unicode 15.0.
package char

import (
	"iter"
	"sort"
)

//go:generate go run ./gen

// A Class is the part that a character plays in a split.
type Class uint8

// The classes. Other is the zero value, and holds the Han characters.
const (
	Other Class = iota
	Break       // white space and controls
	Punct       // Unicode P and S
	Digit       // Unicode Nd
	Latin       // letters of the Latin script
)

func (c Class) String() string {
	return [...]string{"other", "break", "punct", "digit", "latin"}[c]
}

type classRange struct {
	first, last rune
	class       Class
}

var basicClass [1 << 16]Class

func init() {
	for _, cr := range classRanges {
		for r := cr.first; r <= min(cr.last, 0xFFFF); r++ {
			basicClass[r] = cr.class
		}
	}
}

// ClassOf returns the class of a folded character.
func ClassOf(r rune) Class {
	if uint32(r) <= 0xFFFF {
		return basicClass[r]
	}
	return searchClass(r)
}

// Breaks yields the characters of class [Break]. All are in the basic plane.
func Breaks() iter.Seq[rune] {
	return func(yield func(rune) bool) {
		for _, cr := range classRanges {
			for r := cr.first; cr.class == Break && r <= cr.last; r++ {
				if !yield(r) {
					return
				}
			}
		}
	}
}

func searchClass(r rune) Class {
	i := sort.Search(len(classRanges), func(i int) bool { return classRanges[i].last >= r })
	if i < len(classRanges) && classRanges[i].first <= r {
		return classRanges[i].class
	}
	return Other
}

// A Run is a kind of character whose neighbours of the same kind stay one
// piece when they are segmentation indicators.
type Run uint8

// The kinds of run.
const (
	NoRun Run = iota
	DigitRun
	LatinRun
	DashRun
	EllipsisRun
)

// RunOf returns the kind of run that a folded character can be part of.
func RunOf(r rune) Run {
	switch class := ClassOf(r); {
	case class == Digit:
		return DigitRun
	case class == Latin:
		return LatinRun
	case r == '—':
		return DashRun
	case r == '…':
		return EllipsisRun
	}
	return NoRun
}
