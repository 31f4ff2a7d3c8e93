package char

import (
	"sort"
	"strings"
)

// Ignored is what [Fold] returns for a character that the index does not see.
const Ignored rune = -1

type foldPair struct{ from, to rune }

// basicFolds has a bit for each character of the basic plane that folding changes.
var basicFolds [1 << 10]uint64

func init() {
	for _, p := range foldPairs {
		if p.from <= 0xFFFF {
			basicFolds[p.from>>6] |= 1 << (p.from & 63)
		}
	}
}

// FoldsToItself reports whether folding leaves a character of the basic plane alone.
func FoldsToItself(r uint16) bool { return FoldBit(r) == 0 }

// FoldBit is 1 if folding changes a character of the basic plane. Several can be tested with one branch.
func FoldBit(r uint16) uint64 { return basicFolds[r>>6] >> (r & 63) & 1 }

// Fold returns the form in which the index sees r, or [Ignored].
func Fold(r rune) rune {
	if r <= 0xFFFF && FoldsToItself(uint16(r)) {
		return r
	}
	if 'Ａ' <= r && r <= 'ｚ' || '０' <= r && r <= '９' { // by far the commonest case
		return r - 'Ａ' + 'A'
	}
	i := sort.Search(len(foldPairs), func(i int) bool { return foldPairs[i].from >= r })
	if i < len(foldPairs) && foldPairs[i].from == r {
		return foldPairs[i].to
	}
	return r
}

// FoldString folds every character of s.
func FoldString(s string) string {
	return strings.Map(Fold, s)
}
