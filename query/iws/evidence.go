package iws

import (
	"cmp"
	_ "embed"
	"strings"
	"sync"
	"unicode/utf8"

	"judou/index"
	"judou/internal/message"
	"judou/store"
)

//go:generate go run ./gen -data ../../../shared/data

// The kinds of word evidence. Any other name is that of a lexicon.
const (
	Builtin = "builtin"
	Corpus  = "corpus"
)

// EnoughTokens is how many tokens make the store's own segmented text the default evidence.
const EnoughTokens = 100_000

// Evidence is how often each character is a whole word, and how often it is in any word.
type Evidence struct {
	Name            string // Builtin, Corpus, or a lexicon's
	AsWord, InWords index.Counts
}

// IWP returns the independent word probability of r.
func (e Evidence) IWP(r rune) float64 {
	return float64(e.AsWord.Of(r)) / float64(max(1, e.InWords.Of(r)))
}

// DescribeEvidence says in a few words what the named evidence is.
func DescribeEvidence(name string) string { return EvidenceNote(name).Error() }

// EvidenceNote is DescribeEvidence for judou's own front ends. It is not promised to other programs.
func EvidenceNote(name string) *message.Message {
	switch name {
	case Builtin:
		return message.Note("the built-in table")
	case Corpus:
		return message.Note("the corpus's own segmented text")
	}
	return message.Note("the lexicon %s", name)
}

// EvidenceOf returns the named evidence, or the default for "".
func EvidenceOf(snapshot *store.Snapshot, name string) (Evidence, error) {
	tokens := snapshot.Total().Size.Tokens
	if name == "" && tokens >= EnoughTokens {
		name = Corpus
	}
	var tally index.Tally
	var err error
	name = cmp.Or(name, Builtin)
	switch name {
	case Builtin:
		tally = builtin()
	case Corpus:
		if tokens == 0 {
			return Evidence{}, message.Errorf("{param evidence} %s: the store has no segmented text", name)
		}
		tally, err = snapshot.Tally()
	default:
		tally, err = lexiconTally(snapshot, name)
	}
	return Evidence{name, tally.AsWord, tally.InWords}, err
}

func lexiconTally(snapshot *store.Snapshot, name string) (index.Tally, error) {
	lexicon, err := snapshot.Lexicon(name)
	if err != nil {
		return index.Tally{}, message.Errorf("{param evidence}: %w", err)
	}
	freqs, err := lexicon.Freqs()
	var counter index.WordCounter
	for w, freq := range freqs {
		counter.Add(lexicon.Units(w), min(max(1, freq), 1<<40)) // the cap keeps the sums from overflowing
	}
	return counter.Tally(), err
}

//go:embed builtin.tsv
var builtinTable string

var builtin = sync.OnceValue(func() (t index.Tally) {
	rows := strings.Count(builtinTable, "\n")
	t.AsWord, t.InWords = make(index.Counts, 0, rows), make(index.Counts, 0, rows)
	for rest := builtinTable; rest != ""; { // a test checks the table
		if strings.HasPrefix(rest, "# ") {
			_, rest, _ = strings.Cut(rest, "\n")
			continue
		}
		r, size := utf8.DecodeRuneInString(rest)
		var asWord, inWords int64
		asWord, rest = cutNumber(rest[size+1:])
		inWords, rest = cutNumber(rest)
		t.AsWord, t.InWords = append(t.AsWord, index.Count{Char: r, N: asWord}), append(t.InWords, index.Count{Char: r, N: inWords})
	}
	return t
})

// cutNumber returns the number that starts a text, and what follows the tab or line end after it.
func cutNumber(text string) (n int64, rest string) {
	for ; text[0] >= '0'; text = text[1:] {
		n = 10*n + int64(text[0]-'0')
	}
	for text != "" && text[0] <= '\r' {
		text = text[1:]
	}
	return n, text
}
