package word

import "encoding/binary"

// This file tags the words of one line, from left to right, with a linear model.
// Each word chooses from a short list of tags. A word with only one costs nothing.

// tagWeights holds a weight, plus 128, for each feature and tag, at the feature's
// hash plus the tag's number. The tags that compete most have the smallest numbers,
// so that one load reads the weights of eight of them.
type tagWeights [1<<tagBits + maxTags + 1]uint8

const (
	tagBits = 20
	maxTags = 255
)

// choices describes the tags that a word may have.
type choices struct {
	// Its commonest tag plus one; the next, unless that is rare; and how near the two are.
	first, second, near uint8
	n                   uint8
	tags                [20]uint8 // in order
}

// A clause sums up a stretch of tags in a few bits: which kinds of verb,
// preposition and particle it has had since its last mark.
type clause uint8

// An effect says how a tag changes a clause.
type effect struct{ keep, add clause }

func (c clause) after(e effect) clause { return c&e.keep | e.add }

// A token is a word as the tagger sees it. Two empty tokens pad each end of a line.
type token struct {
	key         key
	traits      traits
	first, last symbol
	tail        key    // of its last two symbols, if it has more
	outline     uint32 // what is known of its tag beforehand
	guess       uint8  // the same, more roughly
	length      uint8
	tag         uint8
	fixed       bool   // its tag is given
	behind      clause // of the tags up to it
	ahead       clause // of the likeliest tags from it on, read backwards
}

// appendToken appends the token of a word.
func (m *Model) appendToken(tokens []token, symbols []symbol) []token {
	tokens = append(tokens, token{})
	t, n := &tokens[len(tokens)-1], len(symbols)
	t.key, t.first, t.last, t.length = keyOf(symbols), symbols[0], symbols[n-1], uint8(min(n, 6))
	t.traits = m.entries[m.find(t.key)].traits
	if n > 2 {
		t.tail = keyOf(symbols[n-2:])
	}
	if t.traits.get(choicesField) == 0 {
		t.guess = 128 + uint8(t.traits.get(partField))
		t.outline = uint32(t.guess)<<3 | uint32(t.length)
	} else {
		c := m.choicesOf(t)
		t.guess, t.outline = c.first, uint32(c.first)<<16|uint32(c.second)<<8|uint32(c.near)
	}
	return tokens
}

func (m *Model) choicesOf(t *token) *choices {
	return &m.choices[min(int(t.traits.get(choicesField)), len(m.choices)-1)]
}

// finish appends the last two pads to a line's tokens, and notes what is ahead of each.
func (m *Model) finish(tokens []token) []token {
	var ahead clause
	for i := len(tokens) - 1; i >= margin; i-- {
		ahead = ahead.after(m.effects[m.choicesOf(&tokens[i]).first-1])
		tokens[i].ahead = ahead
	}
	return append(tokens, token{}, token{})
}

// A window is a word to tag, between two others on each side.
type window [2*margin + 1]token

func (m *Model) setTag(w *window, tag uint8) {
	w[2].tag, w[2].behind = tag, w[1].behind.after(m.effects[tag])
}

type tagFeatures [26]uint32 // an even number

func tagHash(feature, a, b uint32) uint32 { return hash(feature, a, b) >> (32 - tagBits) }

func (f *tagFeatures) set(t *window) {
	before, w, after := &t[1], &t[2], &t[3]
	word, length, tag, guess := uint32(w.key), uint32(w.length), uint32(before.tag), uint32(after.guess)
	f[0] = tagHash(0, word, 0)
	f[1] = tagHash(1, word, tag)
	f[2] = tagHash(2, word, guess)
	f[3] = tagHash(3, word, uint32(before.behind))
	f[4] = tagHash(4, uint32(w.first.code), length)
	f[5] = tagHash(5, uint32(w.last.code), 0)
	f[6] = tagHash(6, uint32(w.tail), length)
	f[7] = tagHash(7, w.traits.get(partField)<<8|length, uint32(w.first.kind)<<8|uint32(w.last.kind))
	f[8] = tagHash(8, w.traits.get(clusterField), 0)
	f[9] = tagHash(9, uint32(before.key), 0)
	f[10] = tagHash(10, uint32(after.key), 0)
	f[11] = tagHash(11, uint32(t[0].key), 0)
	f[12] = tagHash(12, uint32(t[4].key), 0)
	f[13] = tagHash(13, before.traits.get(clusterField), 0)
	f[14] = tagHash(14, after.traits.get(clusterField), 0)
	f[15] = tagHash(15, tag, uint32(t[0].tag))
	f[16] = tagHash(16, tag, after.outline)
	f[17] = tagHash(17, tag, w.outline)
	f[18] = tagHash(18, tag, uint32(after.key))
	f[19] = tagHash(19, tag, guess<<8|uint32(t[4].guess))
	f[20] = tagHash(20, tag, uint32(before.length)<<16|length<<8|uint32(after.length))
	f[21] = tagHash(21, tag, uint32(before.behind)<<8|uint32(after.ahead))
	f[22] = tagHash(22, w.outline, guess)
	f[23] = tagHash(23, uint32(w.guess), uint32(before.behind)<<8|uint32(after.ahead))
	f[24] = tagHash(24, uint32(w.first.code), 0)
	f[25] = tagHash(25, uint32(w.last.code), length)
}

// best returns the best of some tags, and the first of equals. It adds the weights
// of eight tags at a time, in 16-bit lanes: the odd tags' sums, taken from the
// sum of all, leave the even ones'.
func (w *tagWeights) best(f *tagFeatures, tags []uint8) uint8 {
	const lanes = 0x00FF00FF00FF00FF
	best := uint64(0)
	for len(tags) > 0 {
		group := tags[0] &^ 7
		weights := (*[1<<tagBits + 8]uint8)(w[group:])
		var all, odd uint64
		for i := 0; i < len(f)-1; i += 2 {
			at, next := int(f[i]%(1<<tagBits)), int(f[i+1]%(1<<tagBits))
			a, b := binary.LittleEndian.Uint64(weights[at:at+8]), binary.LittleEndian.Uint64(weights[next:next+8])
			all += a + b
			odd += a>>8&lanes + b>>8&lanes
		}
		sums := [2]uint64{all - odd<<8, odd}
		for ; len(tags) > 0 && tags[0]&^7 == group; tags = tags[1:] {
			best = max(best, sums[tags[0]&1]>>(tags[0]&6*8)&0xFFFF<<8|uint64(^tags[0]))
		}
	}
	return ^uint8(best)
}

// tagLine tags c.tokens, and copies the tags to words.
func (c *Cutter) tagLine(words []Span) {
	m := c.model
	c.tokens = m.finish(c.tokens)
	var f tagFeatures
	for i := range words {
		w := (*window)(c.tokens[i:])
		choices := m.choicesOf(&w[2])
		tag := choices.tags[0]
		if w[2].fixed {
			tag = w[2].tag
		} else if choices.n > 1 {
			f.set(w)
			tag = m.tagWeights.best(&f, choices.tags[:choices.n])
		}
		m.setTag(w, tag)
		words[i].Tag = tag
	}
}
