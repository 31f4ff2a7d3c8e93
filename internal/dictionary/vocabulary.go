package dictionary

import (
	"cmp"
	"slices"
	"strings"
)

// A Vocabulary numbers strings from 1, which leaves 0 for all others. Its zero value is empty.
type Vocabulary struct {
	Keys    []string // string n is Keys[n-1]
	numbers map[string]int
}

// NewVocabulary numbers keys in their order.
func NewVocabulary(keys []string) Vocabulary {
	v := Vocabulary{keys, make(map[string]int, len(keys))}
	for i, key := range keys {
		v.numbers[key] = i + 1
	}
	return v
}

// Size counts the numbers, 0 included.
func (v *Vocabulary) Size() int { return len(v.Keys) + 1 }

// Number returns a key's number, or 0.
func (v *Vocabulary) Number(key string) int { return v.numbers[key] }

// Add returns a key's number, and gives it the next one if it has none.
func (v *Vocabulary) Add(key string) int {
	if n := v.numbers[key]; n > 0 {
		return n
	}
	if v.numbers == nil {
		v.numbers = map[string]int{}
	}
	key = strings.Clone(key) // which may be part of a long text
	v.Keys = append(v.Keys, key)
	v.numbers[key] = len(v.Keys)
	return len(v.Keys)
}

// Commonest returns at most limit keys whose count is least or more, by falling count.
func Commonest(counts map[string]int, least, limit int) []string {
	var keys []string
	for key, n := range counts {
		if n >= least {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	return keys[:min(len(keys), limit)]
}
