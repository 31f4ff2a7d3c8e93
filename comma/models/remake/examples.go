package main

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"judou/comma"
	"judou/comma/fast"
	"judou/comma/parser"
	"judou/comma/sentence"
	"judou/internal/parallel"
)

const (
	samples      = 16 // trees that vote on each example
	longestText  = 90 // characters; the parser's cost grows with the cube
	swappedShare = 0.2
)

// label has the parser label a round of sentences. Few of the laws and novels
// read like everyday modern Chinese, so half are remixed from the treebank.
func (s sources) label(ctx context.Context, p *parser.Model, round int) ([]fast.Example, error) {
	const size = 10_000
	rng := rand.New(rand.NewPCG(uint64(round), 0))
	remix := newRemixer(s, rng)
	from := func(lines []string) func() string {
		return func() string {
			if all := sentence.Split(lines[rng.IntN(len(lines))]); len(all) > 0 {
				return all[rng.IntN(len(all))].Text
			}
			return ""
		}
	}
	draws := []func() string{remix.sentence, from(s.laws), remix.sentence, from(s.novels)}
	var texts []string
	for len(texts) < size {
		if text := draws[len(texts)%len(draws)](); strings.ContainsAny(text, "，,") && utf8.RuneCountInString(text) <= longestText {
			texts = append(texts, text)
		}
	}
	examples := make([]fast.Example, size)
	return examples, parallel.Each(ctx, size, func(_, i int) error {
		trees, err := p.Sample(ctx, p.Segment(texts[i]), samples)
		examples[i] = fast.NewExample(texts[i], trees)
		return err
	})
}

// A remixer makes new sentences of the treebank's stretches.
type remixer struct {
	rng       *rand.Rand
	sentences [][][]string      // by stretch and word
	kinds     map[string]kind   // of the words that may be swapped
	alike     map[kind][]string // the commoner a word, the more often it is listed
}

type kind struct {
	tag    string
	length int
}

func newRemixer(s sources, rng *rand.Rand) *remixer {
	r := &remixer{rng: rng, kinds: map[string]kind{}, alike: map[kind][]string{}}
	for _, e := range s.dictionary {
		k := kind{e.Tag, utf8.RuneCountInString(e.Word)}
		if k.length > 1 && e.Count >= 20 {
			r.kinds[e.Word] = k
			r.alike[k] = append(r.alike[k], slices.Repeat([]string{e.Word}, int(math.Pow(float64(e.Count)/20, 0.7)))...)
		}
	}
	for _, labelled := range s.treebank {
		var stretches [][]string
		start := 0
		for _, c := range labelled.Commas {
			stretches, start = append(stretches, labelled.Words[start:c.Token+1]), c.Token+1
		}
		if len(stretches) > 0 {
			r.sentences = append(r.sentences, append(stretches, labelled.Words[start:]))
		}
	}
	return r
}

// sentence joins some stretches of one sentence to the end of a neighbour,
// which is likely of the same domain, and swaps some words for others of their kind.
func (r *remixer) sentence() string {
	const reach = 30
	at := r.rng.IntN(len(r.sentences))
	head, tail := r.sentences[at], r.sentences[(at+r.rng.IntN(reach))%len(r.sentences)]
	head = head[:1+r.rng.IntN(len(head)-1)]
	if r.rng.IntN(3) == 0 {
		head = head[r.rng.IntN(len(head)):]
	}
	words := slices.Concat(slices.Concat(head, tail[r.rng.IntN(len(tail)):])...)
	for i, word := range words {
		if k, ok := r.kinds[word]; ok && r.rng.Float64() < swappedShare {
			words[i] = r.alike[k][r.rng.IntN(len(r.alike[k]))]
		}
	}
	return comma.Text(words)
}
