package lexicon

import (
	"context"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"judou/internal/dictionary"
	"judou/internal/modelfile"
	"judou/internal/nn"
)

const (
	// Width is the number of values in a vector.
	Width = 48

	maxVectors = 30_000
)

// Vectors place keys that are used alike near each other.
type Vectors struct {
	keys   dictionary.Vocabulary
	values nn.Matrix // row 0, of zeros, stands for unknown keys
}

func newVectors(keys []string) *Vectors {
	return &Vectors{dictionary.NewVocabulary(keys), nn.NewMatrix(len(keys)+1, Width)}
}

// Of returns a key's vector, or zeros and false.
func (v *Vectors) Of(key string) ([]float32, bool) {
	n := v.keys.Number(key)
	return v.values.Row(n), n > 0
}

// Write writes the vectors.
func (v *Vectors) Write(w *modelfile.Writer) {
	w.Strings(v.keys.Keys)
	w.Matrix(v.values)
}

// ReadVectors reads what Write wrote.
func ReadVectors(r *modelfile.Reader) *Vectors {
	v := newVectors(r.Strings(maxVectors))
	r.Matrix(v.values)
	return v
}

const (
	neighbours    = 1024 // kinds of neighbour told apart on each side
	leastUses     = 8    // for a word to get a vector
	maxCharacters = 6000
	roleWidth     = 16 // values of a character's vector that come from the dictionary's tags
)

// LearnVectors makes vectors from the neighbours that words and characters have
// in the lines of text, and from the tags of the words that a character is in.
func LearnVectors(ctx context.Context, d *Dictionary, text iter.Seq[string]) (words, characters *Vectors, err error) {
	var wordText, characterText stream
	for line := range text {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		keys := Keys(Units(line))
		characterText.add(append(Characters(string(keys)), "")...)
		for _, word := range d.Cut(keys) {
			wordText.add(string(keys[:word.Length]))
			keys = keys[word.Length:]
		}
		wordText.add("")
	}
	for _, word := range d.Words[1:] {
		characterText.add(append(Characters(word), "")...)
	}
	words = newVectors(dictionary.Commonest(wordText.counts(), leastUses, maxVectors))
	characters = newVectors(dictionary.Commonest(characterText.counts(), 3, maxCharacters))
	tag := func(key string) int { return int(d.Tags[d.Find([]rune(key)...)]) }
	reduce(ctx, wordText.neighbours(words, tag), words.values)
	reduce(ctx, characterText.neighbours(characters, tag), characters.values.Columns(roleWidth, Width-roleWidth))
	reduce(ctx, d.roles(characters), characters.values.Columns(0, roleWidth))
	return words, characters, ctx.Err()
}

// A stream is a long sequence of keys, each stored once.
type stream struct {
	dictionary.Vocabulary
	text []int32 // indexes into Keys
}

func (s *stream) add(keys ...string) {
	for _, key := range keys {
		s.text = append(s.text, int32(s.Add(key)-1))
	}
}

func (s *stream) counts() map[string]int {
	byNumber := make([]int, len(s.Keys))
	for _, n := range s.text {
		byNumber[n]++
	}
	counts := map[string]int{}
	for n, key := range s.Keys {
		counts[key] = byNumber[n]
	}
	return counts
}

// neighbours counts what stands before and after each key of v. A rare
// neighbour counts as its tag.
func (s *stream) neighbours(v *Vectors, tag func(string) int) nn.Matrix {
	rows, columns := make([]int, len(s.Keys)), make([]int, len(s.Keys))
	for n, key := range s.Keys {
		rows[n] = v.keys.Number(key)
		columns[n] = Tags + rows[n] - 1
		if rows[n] == 0 || columns[n] >= neighbours {
			columns[n] = tag(key)
		}
	}
	counts := nn.NewMatrix(v.values.Rows, 2*neighbours)
	for i := 1; i < len(s.text); i++ {
		a, b := s.text[i-1], s.text[i]
		counts.Row(rows[b])[columns[a]]++
		counts.Row(rows[a])[neighbours+columns[b]]++
	}
	return counts
}

// roles counts how often a character starts, continues, ends or is a word of each tag.
func (d *Dictionary) roles(v *Vectors) nn.Matrix {
	counts := nn.NewMatrix(v.values.Rows, 4*Tags)
	for i, key := range d.Words {
		word, weight := Characters(key), float32(d.Weights[i])
		for at, c := range word {
			counts.Row(v.keys.Number(c))[int(PlaceIn(at, len(word)))*Tags+int(d.Tags[i])] += weight * weight / float32(len(word))
		}
	}
	return counts
}

// A Place is where a character stands in its word.
type Place uint8

// The places.
const (
	First Place = iota
	Middle
	Last
	Alone
)

// PlaceIn returns the place of character i in a word of n.
func PlaceIn(i, n int) Place {
	switch {
	case n == 1:
		return Alone
	case i == 0:
		return First
	case i == n-1:
		return Last
	}
	return Middle
}

// reduce writes to dst the rows' main components, found by subspace iteration.
func reduce(ctx context.Context, counts, dst nn.Matrix) {
	associate(counts)
	rng := rand.New(rand.NewPCG(1, 1))
	basis, byRow := nn.RandomMatrix(counts.Cols, dst.Cols, 1, rng), nn.NewMatrix(dst.Cols, counts.Cols)
	variance := make([]float64, dst.Cols)
	for round := 0; round < 10 && ctx.Err() == nil; round++ {
		next := nn.NewMatrix(basis.Rows, basis.Cols)
		for i := 0; i < counts.Rows; i += 64 {
			block := counts.Slice(i, min(64, counts.Rows-i))
			projected := nn.NewMatrix(block.Rows, basis.Cols)
			nn.AddProduct(projected, block, basis)
			nn.AddTransposedProduct(next, block, projected)
		}
		next.Transpose(byRow)
		for i := range byRow.Rows {
			for j := range i {
				nn.Add(byRow.Row(i), byRow.Row(j), -dot(byRow.Row(i), byRow.Row(j)))
			}
			variance[i] = setLength(byRow.Row(i), 1)
		}
		byRow.Transpose(basis)
	}
	nn.AddProduct(dst, counts, basis)
	for i := range dst.Rows {
		row := dst.Row(i)
		for j := range row {
			row[j] /= float32(math.Pow(variance[j]+1e-3, 0.35)) // gives the lesser components more weight
		}
		setLength(row, 0.5*math.Sqrt(float64(len(row))))
		for j, v := range row {
			row[j] = float32(math.Round(float64(v)*8)) / 8 // coarse values compress well, and lose nothing measurable
		}
	}
}

// associate turns counts into centred rows of positive pointwise mutual
// information, and row 0 into zeros.
func associate(m nn.Matrix) {
	clear(m.Row(0))
	columns, total := make([]float64, m.Cols), 0.0
	for i := range m.Rows {
		for j, n := range m.Row(i) {
			columns[j] += float64(n)
		}
	}
	for j := range columns {
		columns[j] = math.Pow(columns[j], 0.75)
		total += columns[j]
	}
	mean := make([]float32, m.Cols)
	for i := range m.Rows {
		row := m.Row(i)
		sum := float64(dot(row, slices.Repeat([]float32{1}, len(row))))
		for j, n := range row {
			if n > 0 {
				row[j] = float32(max(0, math.Log(float64(n)/sum*total/columns[j])))
			}
		}
		setLength(row, 1)
		nn.Add(mean, row, 1/float32(m.Rows))
	}
	for i := 1; i < m.Rows; i++ {
		nn.Add(m.Row(i), mean, -1)
	}
}

func dot(a, b []float32) (sum float32) {
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}

// setLength scales v, unless it is about zero, and returns the length that it had.
func setLength(v []float32, length float64) float64 {
	had := math.Sqrt(float64(dot(v, v)))
	for i := range v {
		v[i] *= float32(length / max(had, 1e-6))
	}
	return had
}
