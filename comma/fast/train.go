package fast

import (
	"cmp"
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"judou/comma"
	"judou/comma/internal/lexicon"
	"judou/comma/parser"
	"judou/comma/tree"
	"judou/internal/dictionary"
	"judou/internal/message"
	"judou/internal/nn"
)

// An Example is a sentence to learn from. Not promised.
type Example struct {
	Text   string
	Commas []Comma
	// The model also learns the words' tags, which helps it to find verbs and subjects.
	Tags []string
	Ends []int // of the words, in bytes
}

// NewExample makes an example from a parser's samples for text, or from its one
// gold tree. The trees' words must be those of text, in order. Not promised.
func NewExample(text string, trees tree.KBest) Example {
	words, tags := trees.First().Tagged()
	e, end := Example{Text: text, Tags: tags}, 0
	for _, word := range words {
		end += strings.Index(text[end:], word) + len(word)
		e.Ends = append(e.Ends, end)
	}
	for _, v := range comma.Votes(trees) {
		e.Commas = append(e.Commas, Comma{e.Ends[v.Token] - len(words[v.Token]), v.Classes, v.Clause})
	}
	return e
}

const (
	maxWords         = 1 << 17
	maxWordRows      = 32_000
	maxCharacterRows = 6_000

	batchSize    = 32
	learningRate = 0.005
	weightDecay  = 0.03
	dropShare    = 0.15
	hideShare    = 0.05 // of words, which are shown as unknown
	tagRows      = 48
	tagWeight    = 0.3 // of a word's tag in the loss, where a comma has 1
)

// Options guide training. Not promised.
type Options struct {
	Dictionary []parser.Entry     // its commonest words are kept
	Background *parser.Background // if not nil, its vectors are the first weights
	Epochs     int                // 0 means 5
}

// Train learns a model. The same examples and options give the same model, on processors of one kind. Not promised.
func Train(ctx context.Context, examples []Example, o Options) (*Model, error) {
	examples = slices.DeleteFunc(slices.Clone(examples), func(e Example) bool { return len(e.Commas) == 0 })
	if len(examples) == 0 {
		return nil, message.Errorf("there are no commas to train on")
	}
	d, characters := newDictionary(o.Dictionary, examples)
	m := &Model{dictionary: d, network: newNetwork(min(len(d.Words), maxWordRows), characters)}
	rng := rand.New(rand.NewPCG(1, 1))
	t := trainer{Model: m, rng: rng, tagger: nn.NewLinear(2*stateSize, tagRows), dropout: nn.NewDropout(dropShare, rng), tagNumbers: numberTags(examples)}
	optimizer := nn.NewOptimizer(append(m.params(), t.tagger.Params()...), rng)
	for row := 1; row < m.words.Rows && o.Background != nil; row++ {
		word, character := o.Background.Vectors(d.Words[row])
		nn.Add(m.words.Row(row), word, 1)
		if row < characters {
			nn.Add(m.lasts.Row(row), character, 1)
		}
	}
	schedule := nn.Schedule{Examples: len(examples), BatchSize: batchSize, Epochs: cmp.Or(o.Epochs, 5), Rate: learningRate, Decay: weightDecay}
	if err := optimizer.Train(ctx, schedule, func(i int) { t.learn(examples[i]) }, func() {}); err != nil {
		return nil, err
	}
	// Storing rounds the weights, and a model must answer the same before and after.
	return modelFile.FromBody(modelFile.Body(m))
}

// newDictionary also returns how many of its first words are characters, the unknown one included.
func newDictionary(entries []parser.Entry, examples []Example) (d *dictionary.Dictionary, characters int) {
	characterCounts, counts, tagCounts, tags := map[string]int{}, map[string]int{}, map[string]int{}, map[string]string{}
	for _, e := range examples {
		for _, u := range lexicon.Units(e.Text) {
			characterCounts[string(u.Key)]++
		}
	}
	for _, e := range entries {
		key := lexicon.Key(e.Word)
		if counts[key] == 0 && utf8.RuneCountInString(key) <= lexicon.MaxLength && !strings.ContainsFunc(key, unicode.IsPunct) {
			counts[key], tags[key] = max(e.Count, 1), e.Tag
			tagCounts[e.Tag]++
		}
	}
	keys := append([]string{""}, dictionary.Commonest(characterCounts, 2, maxCharacterRows-1)...)
	characters = len(keys)
	// Words are ranked by their use in the examples too, so that those get rows.
	uses := map[string]int{}
	for _, e := range examples {
		start := 0
		for _, end := range e.Ends {
			uses[lexicon.Key(e.Text[start:end])]++
			start = end
		}
	}
	const countsPerUse = 30
	ranks := map[string]int{}
	for key, count := range counts {
		if utf8.RuneCountInString(key) > 1 {
			ranks[key] = count + countsPerUse*uses[key]
		}
	}
	keys = append(keys, dictionary.Commonest(ranks, 1, maxWords-characters)...)
	numbers := dictionary.NewVocabulary(dictionary.Commonest(tagCounts, 1, lexicon.Tags-1))
	var tagNumbers, weights []byte
	for _, key := range keys {
		tagNumbers = append(tagNumbers, byte(numbers.Number(tags[key])))
		weights = append(weights, byte(min(totalBits, bits.Len(uint(counts[key]+countsPerUse*uses[key])))))
	}
	return dictionary.New(keys, tagNumbers, weights), characters
}

func numberTags(examples []Example) dictionary.Vocabulary {
	counts := map[string]int{}
	for _, e := range examples {
		for _, tag := range e.Tags {
			counts[tag]++
		}
	}
	return dictionary.NewVocabulary(dictionary.Commonest(counts, 1, tagRows-1))
}

type trainer struct {
	*Model
	rng        *rand.Rand
	arena      nn.Arena
	dropout    *nn.Dropout
	tagger     nn.Linear
	tagNumbers dictionary.Vocabulary
}

// learn adds the gradient of the example's cross-entropy.
func (t *trainer) learn(e Example) {
	a, tokens := &t.arena, t.tokens(e.Text)
	a.Reset()
	for i := range tokens {
		if tokens[i].length > 1 && t.rng.Float64() < hideShare {
			tokens[i].word = 0
		}
	}
	p := t.forward(a, tokens, t.dropout)
	dScores, guesses := a.Matrix(len(p.ends), outputSize), p.commas()
	for i, end := range p.ends {
		if !tokens[end].comma {
			continue
		}
		guess, d := guesses[0], dScores.Row(i)
		guesses = guesses[1:]
		if at := slices.IndexFunc(e.Commas, func(c Comma) bool { return c.Offset == guess.Offset }); at >= 0 {
			for class, share := range e.Commas[at].Classes {
				d[class] = float32(guess.Classes[class] - share)
			}
			d[clause] = float32(guess.Clause - e.Commas[at].Clause)
		}
	}
	states := p.wordStates.Output
	dTags, dWords := t.tagger.Forward(a, states), a.Matrix(states.Rows, states.Cols)
	nn.Exp(dTags.Data, dTags.Data)
	for i, token := range tokens {
		d, sum := dTags.Row(i), float32(0)
		for _, v := range d {
			sum += v
		}
		for tag := range d {
			d[tag] *= tagWeight / sum
		}
		word, _ := slices.BinarySearch(e.Ends, int(token.start)+1)
		d[t.tagNumbers.Number(e.Tags[min(word, len(e.Tags)-1)])] -= tagWeight
	}
	t.tagger.Backward(states, dWords, dTags)
	p.backward(dScores, dWords)
}
