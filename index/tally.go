package index

import (
	"judou/internal/blob"
	"judou/internal/units"
)

// A Tally is the per-character statistics of some text.
type Tally struct {
	Freq    Counts // occurrences
	AsWord  Counts // occurrences as a whole word
	InWords Counts // occurrences in any word
}

// Plus returns t + factor × other.
func (t Tally) Plus(other Tally, factor int64) Tally {
	return Tally{t.Freq.Plus(other.Freq, factor), t.AsWord.Plus(other.AsWord, factor), t.InWords.Plus(other.InWords, factor)}
}

// Pack returns the stored form of t.
func (t Tally) Pack() (*blob.Blob, error) {
	return blob.Pack(blob.Totals, blob.Raw(t.Freq), blob.Raw(t.AsWord), blob.Raw(t.InWords))
}

// OpenTally reads what [Tally.Pack] wrote, in place.
func OpenTally(b *blob.Blob) (t Tally, err error) {
	for section, counts := range []*Counts{&t.Freq, &t.AsWord, &t.InWords} {
		if *counts, err = blob.All[Count](b, section); err != nil {
			break
		}
	}
	return t, err
}

// A WordCounter gathers the evidence for IWP. The zero value is ready.
type WordCounter struct{ asWord, inWords Counter }

// Add counts n occurrences of a word.
func (w *WordCounter) Add(word []uint16, n int64) {
	if first := units.At(word, 0); units.Width(first) == len(word) {
		w.asWord.Add(first, n)
	}
	w.inWords.AddText(word, n)
}

// addTokens is Add for each token, with no branch on a token's length.
func (w *WordCounter) addTokens(text []uint16, tokens []Mark) {
	if len(tokens) == 0 {
		return
	}
	w.asWord.prepare()
	from, to := tokens[0].Start, tokens[0].Start // the unbroken run of tokens so far
	for _, token := range tokens {
		if token.Start != to {
			w.inWords.AddText(text[from:to], 1)
			from = token.Start
		}
		to = token.End
		if u := text[token.Start]; !units.IsSurrogate(u) {
			w.asWord.basic[u] += int64((token.End - token.Start - 2) >> 31)
		} else if token.End-token.Start == 2 {
			w.asWord.Add(units.At(text, int(token.Start)), 1)
		}
	}
	w.inWords.AddText(text[from:to], 1)
}

// Tally returns the evidence, with no Freq.
func (w *WordCounter) Tally() Tally {
	return Tally{AsWord: w.asWord.Counts(), InWords: w.inWords.Counts()}
}
