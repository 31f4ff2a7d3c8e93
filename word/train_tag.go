package word

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"judou/internal/message"
	"judou/word/class"
)

// commonestFirst returns the keys of counts, by falling count and then in order.
func commonestFirst[K comparable](counts map[K]int, compare func(a, b K) int) []K {
	return slices.SortedFunc(maps.Keys(counts), func(a, b K) int { return cmp.Or(counts[b]-counts[a], compare(a, b)) })
}

// listTags finds the gold tags, and orders them by how many different words have each.
func (t *trainer) listTags() error {
	type tagged struct {
		word key
		tag  string
	}
	counts, seen := map[string]int{}, map[tagged]bool{}
	for _, e := range t.examples[gold] {
		for symbols, tag := range e.words {
			if w := (tagged{keyOf(symbols), tag}); e.tagSource == gold && tag != "" && !seen[w] {
				seen[w] = true
				counts[tag]++
			}
		}
	}
	if len(counts) > maxTags {
		return message.BadRequest("the text has %d different tags, and a model can have %d", len(counts), maxTags)
	}
	t.tags, t.effects = commonestFirst(counts, cmp.Compare), new([maxTags + 1]effect)
	const verb, preposition, auxiliary, particle = 1, 2, 4, 8
	for i, c := range class.OfSet(t.tags) {
		switch c {
		case class.PUNCT:
		case class.VERB:
			t.effects[i] = effect{add: verb}
		case class.ADP:
			t.effects[i] = effect{keep: verb, add: preposition}
		case class.AUX:
			t.effects[i] = effect{keep: verb, add: auxiliary}
		case class.PART:
			t.effects[i] = effect{keep: auxiliary, add: particle}
		default:
			t.effects[i] = effect{keep: 0xFF}
		}
	}
	return nil
}

const (
	tagPasses     = 4
	tagRounds     = 3 // over automatic text
	tagRate       = 0.035
	tagDropChance = 0.1 // of each feature
	tagScale      = 3   // how much finer the stored weights are than the cutter's

	goldWeight = 3   // how many automatic tags a gold one counts for
	commonWord = 11  // a word with more tags than this has its own choices
	rareShare  = 300 // a tag is very rare for a word if another is this many times commoner
	openTags   = 6   // this many tags are open to most words
	sureCount  = 60  // a word that always had one tag, this often, has no other
)

// tagCounts says how often a word has each tag.
type tagCounts map[uint8]int

func (counts tagCounts) total() (sum int) {
	for _, n := range counts {
		sum += n
	}
	return sum
}

// choices keeps the tags that are not very rare. A word with one of the first few
// tags, which most words have, may have any of them, unless it is common and never did.
func (counts tagCounts) choices(allTags int) choices {
	tags := commonestFirst(counts, cmp.Compare)
	most := counts[tags[0]]
	tags = slices.DeleteFunc(tags, func(tag uint8) bool { return counts[tag]*rareShare < most })
	c := choices{first: tags[0] + 1}
	if len(tags) > 1 && counts[tags[1]]*16 >= most {
		c.second, c.near = tags[1]+1, level(int64(counts[tags[1]]), int64(most), 5)
	}
	if int(tags[0]) < openTags && (len(tags) > 1 || most < sureCount) {
		for tag := range uint8(min(openTags, allTags)) {
			if !slices.Contains(tags, tag) {
				tags = append(tags, tag)
			}
		}
	}
	c.n = uint8(copy(c.tags[:], tags))
	slices.Sort(c.tags[:c.n])
	return c
}

// listChoices gives each common word its choices. Other words share the first.
func (t *trainer) listChoices(numbers map[string]uint8) {
	counts := map[uint32]tagCounts{}
	for _, e := range slices.Concat(t.examples[:]...) {
		for symbols, name := range e.words {
			if tag, ok := numbers[name]; ok {
				i := t.find(keyOf(symbols))
				if counts[i] == nil {
					counts[i] = tagCounts{}
				}
				counts[i][tag] += 1 + (goldWeight-1)*int(bit(e.tagSource == gold))
			}
		}
	}
	rare, byEntry, uses := tagCounts{}, map[uint32]choices{}, map[choices]int{}
	for i, tags := range counts {
		common := i != 0 && tags.total() > commonWord
		if common {
			byEntry[i] = tags.choices(len(t.tags))
			uses[byEntry[i]] += tags.total()
		}
		for tag := range tags {
			rare[tag] += 1 + 99*int(bit(!common))
		}
	}
	lists := commonestFirst(uses, func(a, b choices) int {
		return slices.Compare(append(a.tags[:], a.first, a.second, a.near), append(b.tags[:], b.first, b.second, b.near))
	})
	t.choices = append([]choices{rare.choices(len(t.tags))}, lists[:min(len(lists), int(choicesField.max()))]...)
	places := map[choices]uint32{}
	for i, c := range t.choices {
		places[c] = uint32(i)
	}
	for i, c := range byEntry {
		t.entries[i].traits.set(choicesField, places[c])
	}
}

// trainTagger fits a logistic model of each word's tag, given the tags that the
// model itself chose for the words before.
func (t *trainer) trainTagger(ctx context.Context) error {
	if len(t.tags) == 0 {
		return nil
	}
	numbers := map[string]uint8{}
	for i, tag := range t.tags {
		numbers[tag] = uint8(i)
	}
	t.listChoices(numbers)
	m, r, parameters := &Model{parts: t.parts}, newRandom(), make([]parameter, len(tagWeights{}))
	var tokens []token
	var all tagFeatures
	err := t.each(ctx, r, tagPasses, tagRounds, func(e *example) {
		tokens = append(tokens[:0], token{}, token{})
		for symbols := range e.words {
			tokens = m.appendToken(tokens, symbols)
		}
		tokens = m.finish(tokens)
		for i, name := range e.tags {
			w := (*window)(tokens[i:])
			choices := m.choicesOf(&w[2])
			tags, best := choices.tags[:choices.n], 0
			if len(tags) > 1 {
				all.set(w)
				want, known := numbers[name]
				features := slices.DeleteFunc(all[:], func(uint32) bool { return r.chance(tagDropChance) })
				best = learnTag(parameters, features, tags, want, known, e.tagSource)
			}
			m.setTag(w, tags[best])
		}
	})
	t.tagWeights = new(tagWeights)
	for i := range parameters {
		t.tagWeights[i] = uint8(quantize(parameters[i].value(gold)*tagScale)) + 128
	}
	return err
}

// learnTag returns the index of the best of the tags. If the wanted tag is known and
// among them, it moves the weights that way.
func learnTag(parameters []parameter, features []uint32, tags []uint8, want uint8, known bool, source int) (best int) {
	var scores [len(choices{}.tags)]float32
	for i, tag := range tags {
		for _, f := range features {
			scores[i] += parameters[f+uint32(tag)].value(source)
		}
		if scores[i] > scores[best] {
			best = i
		}
	}
	if !known || !slices.Contains(tags, want) {
		return best
	}
	high, sum := scores[best], float32(0)
	for i := range tags {
		scores[i] = float32(math.Exp(float64(scores[i] - high)))
		sum += scores[i]
	}
	for i, tag := range tags {
		step(parameters, features, int(tag), source, float32(bit(tag == want))-scores[i]/sum, tagRate)
	}
	return best
}
