package recall

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"judou/index"
	"judou/internal/message"
)

// categories gives the start of the tags of each.
var categories = [...]struct{ name, tag string }{{"total", ""}, {"name", "nr"}, {"place", "ns"}, {"org", "nt"}}

// categoryMasks returns, for each tag set, a bit for each of its categories.
func categoryMasks(lexicon *index.Lexicon) []uint8 {
	masks := make([]uint8, len(lexicon.TagSets()))
	for i, tags := range lexicon.TagSets() {
		for c, category := range categories {
			if c == 0 || slices.ContainsFunc(tags, func(tag string) bool { return strings.HasPrefix(tag, category.tag) }) {
				masks[i] |= 1 << c
			}
		}
	}
	return masks
}

// Sizes returns the number of words that are names, places and organisations.
func Sizes(lexicon *index.Lexicon) (names, places, orgs int) {
	masks := categoryMasks(lexicon)
	for w := range lexicon.Len() {
		mask := int(masks[lexicon.TagSetOf(w)])
		names, places, orgs = names+mask>>1&1, places+mask>>2&1, orgs+mask>>3&1
	}
	return names, places, orgs
}

// WordsOf returns the words of a category; "" is "total". It fails if there are none.
func WordsOf(lexicon *index.Lexicon, category string) (index.WordSet, error) {
	category = cmp.Or(strings.ToLower(category), "total")
	c := slices.IndexFunc(categories[:], func(c struct{ name, tag string }) bool { return c.name == category })
	if c < 0 {
		return nil, message.BadRequest("--category %s: use total, name, place or org", category)
	}
	words, masks := index.NewWordSet(lexicon), categoryMasks(lexicon)
	for w := range lexicon.Len() {
		if masks[lexicon.TagSetOf(w)]>>c&1 != 0 {
			words.Add(w)
		}
	}
	if words.Empty() {
		return nil, fmt.Errorf("--category %s: no word of the lexicon has a tag that starts with %s", category, categories[c].tag)
	}
	return words, nil
}
