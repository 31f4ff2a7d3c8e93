package fast

import (
	"cmp"
	"context"
	"errors"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"judou/comma/internal/lexicon"
	"judou/comma/parser"
	"judou/internal/dictionary"
	"judou/internal/nn"
)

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

// Options guide training.
type Options struct {
	Dictionary []parser.Entry     // its commonest words are kept
	Background *parser.Background // if not nil, its vectors are the first weights
	Epochs     int                // 0 means 5
}

// Train learns a model. The same lessons and options give the same model, on processors of one kind.
func Train(ctx context.Context, lessons []Lesson, o Options) (*Model, error) {
	lessons = slices.DeleteFunc(slices.Clone(lessons), func(l Lesson) bool { return len(l.Commas) == 0 })
	if len(lessons) == 0 {
		return nil, errors.New("there are no commas to train on")
	}
	d, characters := newDictionary(o.Dictionary, lessons)
	m := &Model{dictionary: d, network: newNetwork(min(len(d.Words), maxWordRows), characters)}
	rng := rand.New(rand.NewPCG(1, 1))
	t := trainer{Model: m, rng: rng, tagger: nn.NewLinear(2*stateSize, tagRows), dropout: nn.NewDropout(dropShare, rng), tagNumbers: numberTags(lessons)}
	optimizer := nn.NewOptimizer(append(m.params(), t.tagger.Params()...), rng)
	for row := 1; row < m.words.Rows && o.Background != nil; row++ {
		word, character := o.Background.Vectors(d.Words[row])
		nn.Add(m.words.Row(row), word, 1)
		if row < characters {
			nn.Add(m.lasts.Row(row), character, 1)
		}
	}
	epochs := cmp.Or(o.Epochs, 5)
	step, steps := 0.0, float64(epochs*((len(lessons)+batchSize-1)/batchSize))
	for range epochs {
		for batch := range slices.Chunk(rng.Perm(len(lessons)), batchSize) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			for _, i := range batch {
				t.learn(lessons[i])
			}
			step++
			optimizer.Step(nn.Ramp(learningRate, step, steps), weightDecay)
		}
	}
	// Storing rounds the weights, and a model must answer the same before and after.
	return modelFile.FromBody(modelFile.Body(m))
}

// newDictionary also returns how many of its first words are characters, the unknown one included.
func newDictionary(entries []parser.Entry, lessons []Lesson) (d *dictionary.Dictionary, characters int) {
	characterCounts, counts, tagCounts, tags := map[string]int{}, map[string]int{}, map[string]int{}, map[string]string{}
	for _, l := range lessons {
		for _, u := range lexicon.Units(l.Text) {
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
	keys := append([]string{""}, lexicon.Commonest(characterCounts, 2, maxCharacterRows-1)...)
	characters = len(keys)
	// Words are ranked by their use in the lessons too, so that those get rows.
	uses := map[string]int{}
	for _, l := range lessons {
		start := 0
		for _, end := range l.Ends {
			uses[lexicon.Key(l.Text[start:end])]++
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
	keys = append(keys, lexicon.Commonest(ranks, 1, maxWords-characters)...)
	numbers := lexicon.Number(lexicon.Commonest(tagCounts, 1, lexicon.Tags-1))
	var tagNumbers, weights []byte
	for _, key := range keys {
		tagNumbers = append(tagNumbers, byte(numbers[tags[key]]))
		weights = append(weights, byte(min(totalBits, bits.Len(uint(counts[key]+countsPerUse*uses[key])))))
	}
	return dictionary.New(keys, tagNumbers, weights), characters
}

func numberTags(lessons []Lesson) map[string]int {
	counts := map[string]int{}
	for _, l := range lessons {
		for _, tag := range l.Tags {
			counts[tag]++
		}
	}
	return lexicon.Number(lexicon.Commonest(counts, 1, tagRows-1))
}

type trainer struct {
	*Model
	rng        *rand.Rand
	arena      nn.Arena
	dropout    *nn.Dropout
	tagger     nn.Linear
	tagNumbers map[string]int
}

// learn adds the gradient of the lesson's cross-entropy.
func (t *trainer) learn(l Lesson) {
	a, tokens := &t.arena, t.tokens(l.Text)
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
		if at := slices.IndexFunc(l.Commas, func(c Comma) bool { return c.Offset == guess.Offset }); at >= 0 {
			for class, share := range l.Commas[at].Classes {
				d[class] = float32(guess.Classes[class] - share)
			}
			d[clause] = float32(guess.Clause - l.Commas[at].Clause)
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
		word, _ := slices.BinarySearch(l.Ends, int(token.start)+1)
		d[t.tagNumbers[l.Tags[min(word, len(l.Tags)-1)]]] -= tagWeight
	}
	t.tagger.Backward(states, dWords, dTags)
	p.backward(dScores, dWords)
}
