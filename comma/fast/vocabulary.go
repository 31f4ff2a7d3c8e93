package fast

import (
	"math/bits"
	"slices"
	"unicode/utf8"

	"judou/comma/internal/lexicon"
)

const maxLength = lexicon.MaxLength

// A vocabulary cuts text into its likeliest words, by their counts alone. That
// is rougher than the parser's segmenter, and many times faster.
type vocabulary struct {
	keys    []string // of the words: characters, then the commonest first; word 0 stands for the unknown
	tags    []byte
	weights []byte // the bits in each count

	// The words form a trie. Its edges lie in one table, by open addressing,
	// and a node's number is that of the slot of the edge to it, plus 1.
	edges []edge
	shift int
}

type edge struct {
	from int32
	key  rune
	word int32 // that ends here, or 0
	// Kept beside the edge, these spare the search a miss of the cache each.
	weight byte
	goesOn bool
	used   bool
}

func (v *vocabulary) index() {
	size := 1
	for _, word := range v.keys {
		size += utf8.RuneCountInString(word)
	}
	order := bits.Len(uint(size))
	v.edges, v.shift = make([]edge, 1<<order), 64-order
	for i, word := range v.keys {
		node := int32(0)
		for _, key := range word {
			if node > 0 {
				v.edges[node-1].goesOn = true
			}
			e, next := v.follow(node, key)
			e.from, e.key, e.used, node = node, key, true, next
		}
		if node > 0 {
			v.edges[node-1].word, v.edges[node-1].weight = int32(i), v.weights[i]
		}
	}
}

// follow returns an edge and the node that it leads to, or the free slot for it.
func (v *vocabulary) follow(from int32, key rune) (*edge, int32) {
	for slot := int((uint64(from)<<21 ^ uint64(key)) * 0x9E3779B97F4A7C15 >> v.shift); ; slot = (slot + 1) & (len(v.edges) - 1) {
		if e := &v.edges[slot]; !e.used || e.from == from && e.key == key {
			return e, int32(slot + 1)
		}
	}
}

// A token is a word of a sentence.
type token struct {
	word, first, last int32 // in the vocabulary, where characters are words too
	length            uint8 // in units
	start             int32 // in bytes
	pause, comma      bool
}

// wordCost is about the bits in the sum of a dictionary's counts.
const wordCost = 26

func (v *vocabulary) tokens(text string) []token {
	units := lexicon.Units(text)
	type choice struct{ cost, length, word, character int32 }
	best := make([]choice, len(units)+1)
	for i := range slices.Backward(units) {
		e, node := v.follow(0, units[i].Key)
		best[i] = choice{best[i+1].cost + wordCost - int32(e.weight), 1, e.word, e.word}
		for end := i + 2; e.goesOn && end <= len(units); end++ {
			e, node = v.follow(node, units[end-1].Key)
			if cost := best[end].cost + wordCost - int32(e.weight); e.word > 0 && cost <= best[i].cost {
				best[i] = choice{cost, int32(end - i), e.word, best[i].character}
			}
		}
	}
	tokens := make([]token, 0, len(units))
	for i := 0; i < len(units); i += int(best[i].length) {
		last, u := i+int(best[i].length)-1, units[i]
		t := token{best[i].word, best[i].character, best[last].character, uint8(min(best[i].length, maxLength)), int32(u.Start), false, false}
		switch u.Key {
		case '，':
			t.comma = text[u.Start] != ',' || !lexicon.PartsThousands(text[:u.Start], text[u.Start+1:])
			t.pause = t.comma
		case '；', '：', '。', '！', '？':
			t.pause = true
		}
		tokens = append(tokens, t)
	}
	return tokens
}
