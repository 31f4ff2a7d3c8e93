package lexicon

import (
	"cmp"
	"slices"
	"strings"
)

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

// Number numbers keys from 1, which leaves 0 for all others.
func Number(keys []string) map[string]int {
	numbers := make(map[string]int, len(keys))
	for i, key := range keys {
		numbers[key] = i + 1
	}
	return numbers
}

// Characters cuts s after each character.
func Characters(s string) []string { return strings.Split(s, "") }
