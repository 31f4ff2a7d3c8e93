// Package optimize searches for the SI characters that recall the most words.
//
// A word is a piece when no SI cuts it and one of its occurrences has an SI on
// each side. So each occurrence asks for at most two more characters, and the
// stored witnesses list those requirements without a scan. The search keeps, for every
// character, how many words adding or dropping it would win. It adds the best
// until the set is full, and then swaps characters while that wins anything. The
// problem is NP-hard (it contains maximum coverage), so the result is good but
// not proven best.
package optimize

import (
	"context"
	"strings"

	"github.com/zeebo/xxh3"

	"judou/index"
	"judou/internal/message"
	"judou/internal/parallel"
	"judou/query/recall"
	"judou/query/scope"
	"judou/query/si"
	"judou/store"
)

// MaxSize is the most characters that a request can ask for.
const MaxSize = 5000

// heldOutShare: one word in this many is hidden from the second search.
const heldOutShare = 5

// A Request asks for characters to add to an SI set.
type Request struct {
	// Set is where the search starts. It may have no Strings, and the characters of Without are never chosen.
	si.Set
	Size int // the most characters to choose
	// Lexicon may be "" if the store has only one.
	Lexicon string
	// Category is "total", which "" means too, "name", "place" or "org".
	Category string
	In       []string // patterns that select documents
}

// A Row is one chosen character, and the effect of the set up to and including it.
type Row struct {
	Char     rune
	Recalled int
	// HeldOut counts the hidden words that as many characters recall, when a
	// second search chooses them for the other words alone.
	HeldOut int
}

// A Result lists the characters, each the best of the set to add to those before it.
// There are fewer than the request allows if more would win nothing.
type Result struct {
	Rows []Row
	// Start is the effect of the request's own set.
	Start Row
	// Size and HeldOutSize count the words of the category, and the hidden ones among them.
	Size, HeldOutSize int
	Lexicon           string
	Evidence          string // the word evidence behind the top N, if any
}

// With returns the chosen characters, as [si.Set.With] takes them.
func (r Result) With() string {
	var with strings.Builder
	for _, row := range r.Rows {
		with.WriteRune(row.Char)
	}
	return with.String()
}

// Choose answers a request. Over the default classes and whole segments, it reads no text.
func Choose(ctx context.Context, snapshot *store.Snapshot, req Request) (Result, error) {
	if req.Size < 1 || req.Size > MaxSize {
		return Result{}, message.BadRequest("{param size} %d: use 1 to %d characters", req.Size, MaxSize)
	}
	if len(req.Strings) > 0 {
		return Result{}, message.BadRequest("{param with-string}: optimize works on sets of single characters")
	}
	lexicon, err := recall.Lexicon(snapshot, req.Lexicon)
	if err != nil {
		return Result{}, err
	}
	category, err := recall.WordsOf(lexicon.Lexicon, req.Category)
	if err != nil {
		return Result{}, err
	}
	s, err := scope.New(snapshot, req.In)
	if err != nil {
		return Result{}, err
	}
	cutter, err := si.New(ctx, s, req.Set)
	if err != nil {
		return Result{}, err
	}
	p, err := newProblem(ctx, s, lexicon, category, cutter, req.Without)
	if err != nil {
		return Result{}, err
	}
	result := Result{Lexicon: lexicon.Name, Evidence: cutter.Evidence}
	hidden := index.NewWordSet(lexicon.Lexicon)
	for w := range category.All() {
		result.Size++
		if isHeldOut(lexicon.Word(w)) {
			result.HeldOutSize++
			hidden.Add(w)
		}
	}
	return result, result.fill(ctx, p, hidden, req.Size)
}

func isHeldOut(word string) bool { return xxh3.HashString(word)%heldOutShare == 0 }

// fill runs the two searches side by side.
func (r *Result) fill(ctx context.Context, p *problem, hidden index.WordSet, size int) error {
	var seen, unseen []target
	for _, g := range p.targets {
		if hidden.Has(g.word) {
			unseen = append(unseen, g)
		} else {
			seen = append(seen, g)
		}
	}
	var chosen [2][]charID
	var recalled [2][]int
	err := parallel.Each(ctx, 2, func(_, i int) (err error) {
		searched, scored := [2][]target{p.targets, seen}[i], [2][]target{p.targets, unseen}[i]
		chosen[i], err = newState(searched, len(p.chars)).search(ctx, size)
		if err == nil {
			recalled[i] = newState(scored, len(p.chars)).replay(chosen[i])
		}
		return err
	})
	if err != nil {
		return err
	}
	r.Start = Row{Recalled: recalled[0][0], HeldOut: recalled[1][0]}
	for i, c := range chosen[0] {
		r.Rows = append(r.Rows, Row{p.chars[c], recalled[0][i+1], recalled[1][min(i+1, len(chosen[1]))]})
	}
	return nil
}
