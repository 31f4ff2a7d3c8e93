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
	"judou/comma/tree"
	"judou/internal/parallel"
	"judou/word"
)

const (
	samples      = 16 // trees that vote on each example
	longestText  = 90 // characters; the parser's cost grows with the cube
	swappedShare = 0.2
)

// remixed returns made-up sentences with the parser's votes. No other open text reads like the treebank's domains.
func (s sources) remixed(ctx context.Context, p *parser.Model, size int) ([]fast.Example, error) {
	remix := newRemixer(s, rand.New(rand.NewPCG(1, 9)))
	var texts []string
	for len(texts) < size {
		if text := remix.sentence(); utf8.RuneCountInString(text) <= longestText {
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

// withHiddenMarks returns runs of sentences whose marks a model is to restore.
func withHiddenMarks(paragraphs []string) (examples []fast.Example) {
	const shortest, enough, longest = 16, 60, 160 // characters
	for _, paragraph := range paragraphs {
		text, sentences := "", sentence.Split(paragraph)
		for i, s := range sentences {
			text += s.Text
			n := utf8.RuneCountInString(text)
			if n < enough && i < len(sentences)-1 {
				continue
			}
			if shortest <= n && n <= longest && strings.Contains(text, "，") {
				examples = append(examples, fast.Example{Text: text, HideMarks: true})
			}
			text = ""
		}
	}
	return examples
}

// withCommas returns the sentences that have a comma, with the word model's tags.
func withCommas(paragraphs []string) (examples []fast.Example) {
	const longest = 160 // characters
	cutter, tags := word.Builtin().NewCutter(), word.Builtin().Tags()
	for s := range sentence.All(strings.Join(paragraphs, "\n")) {
		if strings.Contains(s.Text, "，") && utf8.RuneCountInString(s.Text) <= longest {
			e := fast.Example{Text: s.Text}
			for _, w := range cutter.CutAndTag(s.Text) {
				e.Tags, e.Ends = append(e.Tags, tags[w.Tag]), append(e.Ends, int(w.End))
			}
			examples = append(examples, e)
		}
	}
	return examples
}

// taughtBy returns the examples with the model's answers for their commas. Where an
// example has a class of its own, that has a share of the say.
func taughtBy(m *fast.Model, examples []fast.Example, ownShare float64) []fast.Example {
	examples = slices.Clone(examples)
	for i, e := range examples {
		commas := m.Commas(e.Text)
		for _, own := range e.Commas {
			if at := slices.IndexFunc(commas, func(c fast.Comma) bool { return c.Offset == own.Offset }); at >= 0 {
				for class, share := range own.Classes {
					commas[at].Classes[class] += ownShare * (share - commas[at].Classes[class])
				}
			}
		}
		examples[i].Commas = commas
	}
	return examples
}

// clausesByClass returns the examples with clauses that follow from their classes. In GCDT a
// discourse unit ends at nearly every comma of a class but OTHER. Of OTHER, only GCDT can tell.
func clausesByClass(examples []fast.Example) []fast.Example {
	const nearlyAll = 0.95
	examples = slices.Clone(examples)
	for i, e := range examples {
		commas := slices.Clone(e.Commas)
		for j, c := range commas {
			if commas[j].Clause = nearlyAll; c.Classes.Best() == comma.Other {
				commas[j].Clause = fast.Unknown
			}
		}
		examples[i].Commas = commas
	}
	return examples
}

func fromTrees(treebank []comma.Labelled) (examples []fast.Example) {
	for _, gold := range treebank {
		examples = append(examples, fast.NewExample(comma.Text(gold.Words), tree.KBest{{Tree: gold.Tree}}))
	}
	return examples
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
