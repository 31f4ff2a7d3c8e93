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
	Commas []Comma // classes that are all zero, and a Clause that is [Unknown], teach nothing
	// The model also learns the words' tags, if there are any, which helps it to find verbs and subjects.
	Tags []string
	Ends []int // of the words, in bytes
	// With HideMarks, other marks inside the text are shown as commas, and the model learns which was written.
	HideMarks bool
}

// Unknown stands for a Clause that an example does not give. Not promised.
const Unknown = -1

// NewExample makes an example from a parser's samples for text, or from its one
// gold tree, with no clauses. The trees' words must be those of text, in order. Not promised.
func NewExample(text string, trees tree.KBest) Example {
	words, tags := trees.First().Tagged()
	e, end := Example{Text: text, Tags: tags}, 0
	for _, word := range words {
		end += strings.Index(text[end:], word) + len(word)
		e.Ends = append(e.Ends, end)
	}
	for _, v := range comma.Votes(trees) {
		e.Commas = append(e.Commas, Comma{e.Ends[v.Token] - len(words[v.Token]), v.Classes, Unknown})
	}
	return e
}

const (
	maxWords         = 1 << 17
	maxWordRows      = 64_000
	maxCharacterRows = 6_000

	batchSize    = 32
	learningRate = 0.005
	weightDecay  = 0.03
	dropShare    = 0.15
	vectorSize   = 304  // the most values in one of [Options.Vectors]
	hideShare    = 0.05 // of words, which are shown as unknown
	tagRows      = 48
	tagWeight    = 0.3 // of a word's tag in the loss, where a comma has 1
)

// Options guide training. Not promised.
type Options struct {
	Dictionary []parser.Entry     // its commonest words are kept
	Background *parser.Background // if not nil, its vectors are the first weights
	From       *Model             // if not nil, training goes on from its dictionary and weights instead
	// Vectors, if not nil, gives a word's vector or nil. Training learns a map from
	// these to its own, so that a word that no example holds is read as similar words are.
	Vectors func(word string) []float32

	// StateSize, a multiple of 16 up to 128, is the width of the network: by default that of From, or else 48.
	// A network of another width than From starts from its words' and characters' vectors alone.
	StateSize int

	PredictWords bool // the network also learns to predict each word from those on one side of it

	Epochs  int     // 0 means 5
	Rate    float64 // of learning; 0 means 0.005
	Dropout float32 // 0 means 0.15
}

// Train learns a model. The same examples and options give the same model, on processors of one kind. Not promised.
func Train(ctx context.Context, examples []Example, o Options) (*Model, error) {
	examples = slices.DeleteFunc(slices.Clone(examples), func(e Example) bool { return len(e.Commas)+len(e.Tags) == 0 && !e.HideMarks })
	if len(examples) == 0 {
		return nil, message.Errorf("there are no commas to train on")
	}
	rng := rand.New(rand.NewPCG(1, 1))
	m := newModel(examples, o)
	t := trainer{
		Model: m, rng: rng, dropout: nn.NewDropout(cmp.Or(o.Dropout, dropShare), rng),
		tagger: nn.NewLinear(2*m.stateSize, tagRows), tagNumbers: numberTags(examples), projection: nn.NewLinear(vectorSize, slotSize),
	}
	params := slices.Concat(t.params(), t.tagger.Params(), t.projection.Params())
	if o.PredictWords {
		t.predictor = newWordPredictor(m.words.Rows, m.stateSize, rng)
		params = append(params, t.predictor.params()...)
	}
	optimizer := nn.NewOptimizer(params, rng)
	t.setFirstWeights(o)
	schedule := nn.Schedule{Examples: len(examples), BatchSize: batchSize, Epochs: cmp.Or(o.Epochs, 5), Rate: cmp.Or(o.Rate, learningRate), Decay: weightDecay}
	if err := optimizer.Train(ctx, schedule, func(i int) { t.learn(examples[i]) }, func() {}); err != nil {
		return nil, err
	}
	if o.Vectors != nil {
		nn.Add(t.words.Data, t.projection.Forward(&t.arena, t.vectors).Data, 1)
	}
	return t.rounded()
}

// rounded returns the model as its file holds it, so that it answers the same before and after it is stored.
func (m *Model) rounded() (*Model, error) { return modelFile.FromBody(modelFile.Body(m)) }

func newModel(examples []Example, o Options) *Model {
	if o.From != nil {
		return &Model{dictionary: o.From.dictionary, network: newNetwork(min(len(o.From.dictionary.Words), maxWordRows), o.From.lasts.Rows, cmp.Or(o.StateSize, o.From.stateSize))}
	}
	d, characters := newDictionary(o.Dictionary, examples)
	return &Model{dictionary: d, network: newNetwork(min(len(d.Words), maxWordRows), characters, cmp.Or(o.StateSize, firstStateSize))}
}

func (t *trainer) setFirstWeights(o Options) {
	if o.From != nil {
		kept := t.params()
		if t.stateSize != o.From.stateSize {
			kept = t.tables()
		}
		for i, p := range kept {
			p.Set(o.From.params()[i].Matrix)
		}
		for row := o.From.words.Rows; row < t.words.Rows; row++ {
			copy(t.words.Row(row), t.words.Row(0))
		}
	}
	for row := 1; row < t.words.Rows && o.Background != nil; row++ {
		word, character := o.Background.Vectors(t.dictionary.Words[row])
		nn.Add(t.words.Row(row), word, 1)
		if row < t.lasts.Rows {
			nn.Add(t.lasts.Row(row), character, 1)
		}
	}
	if o.Vectors != nil {
		t.projection.Params()[0].Set(nn.NewMatrix(vectorSize, slotSize))
		t.vectors = nn.NewMatrix(t.words.Rows, vectorSize)
		for row := 1; row < t.words.Rows; row++ {
			copy(t.vectors.Row(row), o.Vectors(t.dictionary.Words[row]))
		}
	}
}

// Sharpen returns a copy whose scores for the classes are multiplied by a factor. The
// likeliest class stays the same, but for rounding, and a factor below 1 makes it less sure. Not promised.
func (m *Model) Sharpen(factor float32) (*Model, error) {
	m, err := m.rounded()
	if err != nil {
		return nil, err
	}
	for _, p := range m.output.Params() {
		for row := range p.Rows {
			for class := range comma.NumClasses {
				p.Row(row)[class] *= factor
			}
		}
	}
	return m.rounded()
}

// ShiftClauses returns a copy that adds to the log-odds that a comma ends a clause. Not promised.
func (m *Model) ShiftClauses(by float32) (*Model, error) {
	m, err := m.rounded()
	if err != nil {
		return nil, err
	}
	bias := m.output.Params()[1].Data
	bias[clause] += by
	return m.rounded()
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
	predictor  *wordPredictor // or nil
	vectors    nn.Matrix      // by word; empty if there are none
	projection nn.Linear      // from those to the words' slot
}

// learn adds the gradient of the example's cross-entropy.
func (t *trainer) learn(e Example) {
	a, tokens := &t.arena, t.tokens(e.Text)
	if len(tokens) < 2 { // the recurrent weights learn from pairs
		return
	}
	a.Reset()
	if e.HideMarks {
		t.hideMarks(e.Text, tokens)
	}
	words := make([]int32, len(tokens))
	for i, token := range tokens {
		if int(token.word) < t.words.Rows {
			words[i] = token.word
		}
		if token.length > 1 && t.rng.Float64() < hideShare {
			tokens[i].word = 0
		}
	}
	x, vectors := a.Matrix(len(tokens), inputSize), t.vectorsOf(tokens)
	projected := t.projection.Forward(a, vectors)
	for i := range projected.Rows {
		copy(x.Row(i), projected.Row(i))
	}
	p := t.forward(a, tokens, x, t.dropout)
	dWords := t.tagGradient(p, e)
	if t.predictor != nil {
		t.predictor.learn(a, words, p.wordStates.Output, dWords)
	}
	dx := p.backward(p.commaGradient(e), dWords)
	t.projection.Learn(vectors, dx.Slice(0, vectors.Rows).Columns(0, slotSize))
}

// vectorsOf returns a row for each token, or no rows if training has no vectors.
func (t *trainer) vectorsOf(tokens []token) nn.Matrix {
	if t.vectors.Rows == 0 {
		tokens = nil
	}
	vectors := t.arena.Matrix(len(tokens), vectorSize)
	for i, token := range tokens {
		if int(token.word) < t.vectors.Rows {
			copy(vectors.Row(i), t.vectors.Row(int(token.word)))
		}
	}
	return vectors
}

// hiddenMarks are scored in this order, after the clause.
var hiddenMarks = [...]string{"，", "。", "；", "、", "："}

func markAt(text string, start int32) int {
	return slices.IndexFunc(hiddenMarks[:], func(mark string) bool { return strings.HasPrefix(text[start:], mark) })
}

func (t *trainer) hideMarks(text string, tokens []token) {
	const listShare = 0.3 // of 、, which is too common and too easy to hide always
	shown := t.tokens("，")[0]
	for i, token := range tokens[:max(0, len(tokens)-1)] {
		if markAt(text, token.start) > 0 && (token.pause || t.rng.Float64() < listShare) {
			shown.start = token.start
			tokens[i] = shown
		}
	}
}

func (p *pass) commaGradient(e Example) nn.Matrix {
	dScores, guesses := p.arena.Matrix(len(p.ends), outputSize), p.commas()
	for i, end := range p.ends {
		if !p.tokens[end].comma {
			continue
		}
		guess, d := guesses[0], dScores.Row(i)
		guesses = guesses[1:]
		if mark := markAt(e.Text, p.tokens[end].start); e.HideMarks && mark >= 0 {
			marks := d[clause+1:][:len(hiddenMarks)]
			nn.Exp(d, p.scores.Row(i))
			clear(d[:clause+1])
			clear(d[clause+1+len(marks):])
			crossEntropy(marks, mark, 1)
		}
		at := slices.IndexFunc(e.Commas, func(c Comma) bool { return c.Offset == guess.Offset })
		if at < 0 {
			continue
		}
		right := e.Commas[at]
		if right.Classes != (comma.Distribution{}) {
			for class, share := range right.Classes {
				d[class] = float32(guess.Classes[class] - share)
			}
		}
		if right.Clause != Unknown {
			d[clause] = float32(guess.Clause - right.Clause)
		}
	}
	return dScores
}

// crossEntropy turns the exponentials of scores into the scores' gradient.
func crossEntropy(d []float32, right int, weight float32) {
	sum := float32(0)
	for _, v := range d {
		sum += v
	}
	for i := range d {
		d[i] *= weight / sum
	}
	d[right] -= weight
}

// tagGradient trains the tagger, and returns the gradient of the words' states.
func (t *trainer) tagGradient(p *pass, e Example) nn.Matrix {
	states := p.wordStates.Output
	dWords := p.arena.Matrix(states.Rows, states.Cols)
	if len(e.Tags) == 0 {
		return dWords
	}
	dTags := t.tagger.Forward(p.arena, states)
	nn.Exp(dTags.Data, dTags.Data)
	for i, token := range p.tokens {
		word, _ := slices.BinarySearch(e.Ends, int(token.start)+1)
		crossEntropy(dTags.Row(i), t.tagNumbers.Number(e.Tags[min(word, len(e.Tags)-1)]), tagWeight)
	}
	t.tagger.Backward(states, dWords, dTags)
	return dWords
}
