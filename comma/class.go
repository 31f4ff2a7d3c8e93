package comma

import (
	"fmt"
	"slices"
	"strings"

	"judou/comma/internal/lexicon"
	"judou/internal/message"
)

// A Class is the job that a comma does.
type Class uint8

// The classes, in the order of the paper's tables.
const (
	SB      Class = iota // ends a sentence
	CoordIP              // joins clauses below the top of the sentence
	CoordVP              // joins verb phrases that share a subject
	SentObj              // joins clauses inside a verb's object
	Comp                 // parts a verb from its complement clause
	Adj                  // parts a subordinate clause from its main clause
	Other

	NumClasses = 7
)

var classNames = [NumClasses]string{"SB", "COORDIP", "COORDVP", "SentOBJ", "COMP", "ADJ", "OTHER"}

// String returns the name of the class, such as COORDIP.
func (c Class) String() string {
	if c >= NumClasses {
		return fmt.Sprintf("Class(%d)", uint8(c))
	}
	return classNames[c]
}

// ParseClass returns the class with this name, in any letter case.
func ParseClass(name string) (Class, error) {
	for c, known := range classNames {
		if strings.EqualFold(strings.TrimSpace(name), known) {
			return Class(c), nil
		}
	}
	return 0, message.BadRequest("%.20q is not a class of comma; use one of %s", name, strings.Join(classNames[:], ", "))
}

// A Distribution gives each class a probability.
type Distribution [NumClasses]float64

// Best returns the likeliest class; of equals, the first.
func (d Distribution) Best() Class { return Class(slices.Index(d[:], slices.Max(d[:]))) }

// CheckMinProbability returns an error unless p is from 0 to 1. Not promised.
func CheckMinProbability(p float64) error {
	if p >= 0 && p <= 1 {
		return nil
	}
	return message.BadRequest("{param min-probability} must be from 0 to 1, such as 0.8")
}

// IsComma reports whether words[i] is a comma to classify: ， or an ASCII comma
// that does not part a digit from exactly three digits, as in 12,480. Not promised.
func IsComma(words []string, i int) bool {
	if words[i] != "," {
		return words[i] == "，"
	}
	const lookAhead = 4 // words, which hold a fourth digit if there is one
	return i == 0 || !lexicon.PartsThousands(words[i-1], strings.Join(words[i+1:min(len(words), i+1+lookAhead)], ""))
}
