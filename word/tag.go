package word

// This file tags the words of one line, from left to right. A common word chooses
// among the tags that it had in training, and most have only one. Any other word
// chooses among the tags of rare words.

// tagWeights holds a weight for each feature and tag, at the feature's hash plus
// the tag's number. Common tags have small numbers, so a feature is one cache line.
type tagWeights [1<<tagBits + maxTags + 1]int8

const (
	tagBits = 20
	maxTags = 255
)

// choices lists the tags that a word may have.
type choices struct {
	n    uint8
	tags [15]uint8
}

// A token is a word as the tagger sees it. Two empty tokens pad each end of a line.
type token struct {
	key         key
	traits      traits
	first, last symbol
	length      uint8
	tag         uint8
	fixed       bool  // its tag is given
	history     uint8 // which kinds of verb and preposition the clause has had, up to this word
}

func (m *Model) token(symbols []symbol) token {
	k := keyOf(symbols)
	return token{key: k, traits: m.entries[m.find(k)].traits, first: symbols[0], last: symbols[len(symbols)-1], length: uint8(min(len(symbols), 6))}
}

// outline returns what is known of a word's tag before it is tagged.
func (t *token) outline() uint32 {
	if n := t.traits.get(choicesField); n != 0 {
		return n << 8
	}
	return t.traits.get(partField)<<3 | uint32(t.length)
}

type tagFeatures [20]uint32

func tagHash(feature, a, b uint32) uint32 { return hash(feature, a, b) >> (32 - tagBits) }

// set finds the features of the middle one of five tokens.
func (f *tagFeatures) set(t *[5]token) {
	before, w, after := &t[1], &t[2], &t[3]
	word, tag1, tag2 := uint32(w.key), uint32(before.tag), uint32(t[0].tag)
	own, next := w.outline(), after.outline()
	f[0] = tagHash(0, word, 0)
	f[1] = tagHash(1, word, tag1)
	f[2] = tagHash(2, word, next)
	f[3] = tagHash(3, uint32(before.key), 0)
	f[4] = tagHash(4, uint32(after.key), 0)
	f[5] = tagHash(5, tag1, tag2)
	f[6] = tagHash(6, tag1, next)
	f[7] = tagHash(7, next, t[4].outline())
	f[8] = tagHash(8, uint32(w.first.code), 0)
	f[9] = tagHash(9, uint32(w.last.code), 0)
	f[10] = tagHash(10, own, tag1)
	f[11] = tagHash(11, w.traits.get(partField)<<8|uint32(w.length), uint32(w.first.kind)<<8|uint32(w.last.kind))
	f[12] = tagHash(12, w.traits.get(clusterField), 0)
	f[13] = tagHash(13, after.traits.get(clusterField), 0)
	f[14] = tagHash(14, before.traits.get(clusterField), 0)
	f[15] = tagHash(15, uint32(before.length)<<16|uint32(w.length)<<8|uint32(after.length), tag1)
	f[16] = tagHash(16, own, next)
	f[17] = tagHash(17, uint32(t[4].key), 0)
	f[18] = tagHash(18, uint32(t[0].key), 0)
	f[19] = tagHash(19, word, uint32(before.history))
}

// tagLine tags c.tokens, which lack their last two pads, and copies the tags to words.
func (c *Cutter) tagLine(words []Span) {
	c.tokens = append(c.tokens, token{}, token{})
	w := c.model.tagWeights
	var f tagFeatures
	for i := range words {
		window := (*[5]token)(c.tokens[i:])
		t := &window[2]
		choices := c.model.choicesOf(t)
		tag := choices.tags[0]
		if t.fixed {
			tag = t.tag
		} else if choices.n > 1 {
			f.set(window)
			best := int32(-1 << 31)
			for _, choice := range choices.tags[:choices.n] {
				row, sum := (*[1 << tagBits]int8)(w[choice:]), int32(0)
				for _, feature := range &f {
					sum += int32(row[feature%(1<<tagBits)])
				}
				best = max(best, sum<<8|int32(^choice))
			}
			tag = ^uint8(best)
		}
		c.model.setTag(t, &window[1], tag)
		words[i].Tag = tag
	}
}

func (m *Model) choicesOf(t *token) *choices {
	return &m.choices[min(int(t.traits.get(choicesField)), len(m.choices)-1)]
}

// setTag tags a token, which follows another.
func (m *Model) setTag(t, before *token, tag uint8) {
	t.tag, t.history = tag, before.history&m.marks[tag].keep|m.marks[tag].add
}

// A mark says how a tag changes a token's history.
type mark struct{ keep, add uint8 }
