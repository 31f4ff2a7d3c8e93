package dictionary

import (
	"math/rand/v2"
	"slices"
	"testing"
)

const totalBits = 26

func randomText(rng *rand.Rand, n int) (text []rune) {
	for range n {
		text = append(text, []rune("山江云𠮷\u4c71")[rng.IntN(5)]) // the first and last share a trie
	}
	return text
}

func randomDictionary(rng *rand.Rand) *Dictionary {
	words, weights := []string{""}, []byte{0}
	for range rng.IntN(80) {
		if word := string(randomText(rng, 1+rng.IntN(4))); !slices.Contains(words, word) {
			words, weights = append(words, word), append(weights, byte(rng.IntN(totalBits)))
		}
	}
	return New(words, make([]byte, len(words)), weights)
}

func plainPrefixes(d *Dictionary, text []rune) (matches []Match) {
	for n := 1; n <= len(text); n++ {
		if word := slices.Index(d.Words, string(text[:n])); word > 0 {
			matches = append(matches, Match{int32(word), int32(n), d.Weights[word]})
		}
	}
	return matches
}

// plainCut tries every cut, and keeps the last of the cheapest.
func plainCut(d *Dictionary, text []rune) (best []Match, least int) {
	if len(text) == 0 {
		return nil, 0
	}
	for i, m := range append([]Match{{Length: 1}}, plainPrefixes(d, text)...) {
		rest, cost := plainCut(d, text[m.Length:])
		cost += totalBits - int(m.Weight)
		if i == 0 || cost <= least {
			best, least = append([]Match{m}, rest...), cost
		}
	}
	return best, least
}

func TestTheTrieAgreesWithAPlainSearch(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		d, text := randomDictionary(rng), randomText(rng, rng.IntN(9))
		if got, want := slices.Collect(d.Prefixes(text)), plainPrefixes(d, text); !slices.Equal(got, want) {
			t.Fatalf("%q starts with %v, want %v", string(text), got, want)
		}
		word := text[:len(text)/2]
		if got, want := d.Find(word...), max(0, slices.Index(d.Words, string(word))); int(got) != want {
			t.Fatalf("%q is word %d, want %d", string(word), got, want)
		}
		want, _ := plainCut(d, text)
		if got := d.Cut(text, totalBits); !slices.Equal(got, want) {
			t.Fatalf("%q is cut as %v, want %v", string(text), got, want)
		}
	}
}
