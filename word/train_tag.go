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

// listTags finds the tags of the gold text.
func (t *trainer) listTags() error {
	counts := map[string]int{}
	for _, e := range t.examples[gold] {
		for _, tag := range e.tags {
			counts[tag]++
		}
	}
	delete(counts, "")
	if len(counts) > maxTags {
		return message.BadRequest("the text has %d different tags, and a model can have %d", len(counts), maxTags)
	}
	t.tags, t.marks = commonestFirst(counts, cmp.Compare), new([maxTags + 1]mark)
	for i, c := range class.OfSet(t.tags) {
		t.marks[i] = mark{keep: 0xFF}
		switch c {
		case class.PUNCT:
			t.marks[i].keep = 0
		case class.VERB:
			t.marks[i] = mark{keep: 0, add: 1}
		case class.ADP:
			t.marks[i] = mark{keep: 1, add: 2}
		case class.AUX:
			t.marks[i] = mark{keep: 1, add: 4}
		case class.PART:
			t.marks[i] = mark{keep: 4, add: 8}
		}
	}
	return nil
}

// eachTagged calls do with each word of an example and its tag, or -1.
func (t *trainer) eachTagged(e *example, numbers map[string]int, do func(symbols []symbol, tag int)) {
	i := 0
	for start, end := range e.words {
		do(e.symbols[start:end], numbers[e.tags[i]]-1)
		i++
	}
}

var (
	commonWord = int(tune("COMMON", 12))
	goldWeight = int(tune("GW", 3))
	rareShare  = int(tune("SHARE", 50))
	tagRate    = float32(tune("TR", 0.05))
	tagDrop    = tune("TD", 0.15)
)

// listChoices gives each common word the tags that it had more than rarely.
func (t *trainer) listChoices(numbers map[string]int) {
	counts := map[uint32]map[uint8]int{}
	for _, e := range slices.Concat(t.examples[:]...) {
		t.eachTagged(e, numbers, func(symbols []symbol, tag int) {
			if i := t.find(keyOf(symbols)); tag >= 0 {
				if counts[i] == nil {
					counts[i] = map[uint8]int{}
				}
				counts[i][uint8(tag)] += 1 + (goldWeight-1)*int(bit(e.source == gold))
			}
		})
	}
	choose := func(counts map[uint8]int, share int) (c choices) {
		tags := commonestFirst(counts, cmp.Compare)
		for _, tag := range tags[:min(len(tags), len(c.tags))] {
			if counts[tag]*share >= counts[tags[0]] {
				c.tags[c.n], c.n = tag, c.n+1
			}
		}
		slices.Sort(c.tags[min(c.n, 1):c.n])
		return c
	}
	rare, byEntry, uses := map[uint8]int{}, map[uint32]choices{}, map[choices]int{}
	for i, tags := range counts {
		total := 0
		for _, n := range tags {
			total += n
		}
		if i != 0 && total >= commonWord {
			byEntry[i] = choose(tags, rareShare)
			uses[byEntry[i]] += total
		}
		for tag, n := range tags {
			rare[tag] += max(n*int(bit(i == 0 || total < commonWord)), 1)
		}
	}
	lists := commonestFirst(uses, func(a, b choices) int { return slices.Compare(a.tags[:a.n], b.tags[:b.n]) })
	t.choices = append([]choices{choose(rare, 1000)}, lists[:min(len(lists), int(choicesField.max()))]...)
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
	numbers := map[string]int{}
	for i, tag := range t.tags {
		numbers[tag] = i + 1
	}
	t.listChoices(numbers)
	m, r, parameters := &Model{parts: t.parts}, newRandom(), make([]parameter, len(tagWeights{}))
	var tokens []token
	var tags []int
	var all tagFeatures
	err := t.each(ctx, r, int(tune("TP", 6)), func(e *example) {
		tokens, tags = append(tokens[:0], token{}, token{}), tags[:0]
		t.eachTagged(e, numbers, func(symbols []symbol, tag int) {
			tokens, tags = append(tokens, m.token(symbols)), append(tags, tag)
		})
		tokens = append(tokens, token{}, token{})
		for i, want := range tags {
			window := (*[5]token)(tokens[i:])
			choices := m.choicesOf(&window[2])
			tag := choices.tags[0]
			if choices.n > 1 {
				all.set(window)
				features := slices.DeleteFunc(all[:], func(uint32) bool { return r.chance(tagDrop) })
				tag = learnTag(parameters, features, choices.tags[:choices.n], want, e.source)
			}
			m.setTag(&window[2], &window[1], tag)
		}
	})
	t.tagWeights = new(tagWeights)
	for i := range parameters {
		t.tagWeights[i] = quantize(parameters[i].value(gold) * 3)
	}
	return err
}

// learnTag returns the best of the tags, and moves the weights towards the wanted
// one if it is among them.
func learnTag(parameters []parameter, features []uint32, tags []uint8, want, source int) uint8 {
	var scores [len(choices{}.tags)]float32
	best := 0
	for i, tag := range tags {
		for _, f := range features {
			scores[i] += parameters[f+uint32(tag)].value(source)
		}
		if scores[i] > scores[best] {
			best = i
		}
	}
	if want < 0 || !slices.Contains(tags, uint8(want)) {
		return tags[best]
	}
	high, sum := scores[best], float32(0)
	for i := range tags {
		scores[i] = float32(math.Exp(float64(scores[i] - high)))
		sum += scores[i]
	}
	for i, tag := range tags {
		gradient := float32(bit(int(tag) == want)) - scores[i]/sum
		if gradient > tiny || gradient < -tiny {
			for _, f := range features {
				parameters[f+uint32(tag)].update(source, gradient, tagRate)
			}
		}
	}
	return tags[best]
}
