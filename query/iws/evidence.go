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

// evidenceName returns the name, or that of the default for "".
func evidenceName(snapshot *store.Snapshot, name string) string {
	if name == "" && snapshot.Total().Size.Tokens >= EnoughTokens {
		return Corpus
	}
	return cmp.Or(name, Builtin)
}

// EvidenceOf returns the named evidence, or the default for "".
func EvidenceOf(snapshot *store.Snapshot, name string) (Evidence, error) {
	var tally index.Tally
	var err error
	name = evidenceName(snapshot, name)
	switch name {
	case Builtin:
		tally = builtin()
	case Corpus:
		if snapshot.Total().Size.Tokens == 0 {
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

// A lookup gives the evidence for characters that ascend.
type lookup func(r rune) (asWord, inWords int64)

// lookupIn reads the built-in table in place, since a ranking of the first few needs few of its rows.
func lookupIn(snapshot *store.Snapshot, name string) (lookup, error) {
	if name == Builtin {
		return builtinLookup(), nil
	}
	e, err := EvidenceOf(snapshot, name)
	return func(r rune) (int64, int64) { return advance(&e.AsWord, r), advance(&e.InWords, r) }, err
}

// advance returns the count of r, and drops the counts before it.
func advance(counts *index.Counts, r rune) int64 {
	for ; len(*counts) > 0 && (*counts)[0].Char <= r; *counts = (*counts)[1:] {
		if (*counts)[0].Char == r {
			return (*counts)[0].N
		}
	}
	return 0
}

// builtinTable has a line of comment, and then a row for each character, in order. A test checks it.
//
//go:embed builtin.tsv
var builtinTable string

func builtinLookup() lookup {
	_, rest, _ := strings.Cut(builtinTable, "\n")
	return func(r rune) (asWord, inWords int64) {
		wanted := string(r)
		for rest != "" && rest < wanted { // UTF-8 sorts by code point
			rest = rest[strings.IndexByte(rest, '\n')+1:]
		}
		if strings.HasPrefix(rest, wanted) {
			asWord, rest = cutNumber(rest[len(wanted)+1:])
			inWords, rest = cutNumber(rest)
		}
		return asWord, inWords
	}
}

var builtin = sync.OnceValue(func() (t index.Tally) {
	_, rows, _ := strings.Cut(builtinTable, "\n")
	for row := range strings.Lines(rows) {
		r, size := utf8.DecodeRuneInString(row)
		asWord, rest := cutNumber(row[size+1:])
		inWords, _ := cutNumber(rest)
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
