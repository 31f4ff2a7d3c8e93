// Package iws ranks characters by independent word strength: how often each is a
// word by itself, weighted by how common it is.
package iws

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"slices"

	"judou/index"
	"judou/internal/char"
	"judou/internal/message"
	"judou/internal/topk"
	"judou/query/scope"
	"judou/store"
)

// Options choose the formula. The zero value is the paper's.
type Options struct {
	// Power is the exponent of the relative frequency: 1 or 2. Zero means 2.
	Power int
	// Evidence is Builtin, Corpus or the name of a lexicon. "" chooses by EnoughTokens.
	Evidence string
}

// A Request asks for a ranking.
type Request struct {
	Options
	In      []string // patterns that select documents
	OnlyIIW bool     // keep the characters of class other with IWS > 0
	ByIWP   bool     // order by IWP, then by frequency
}

// A Row is one character. Its rank is its place in the result, counted from 1.
type Row struct {
	Char     rune
	Class    string
	Freq     int64
	IWP, IWS float64

	asWord, inWords int64
}

// A Result is a ranking of every character that is no break.
type Result struct {
	Rows     []Row
	Evidence string // the one that was used
	N        int64
}

// Rank ranks the characters. For the whole store it reads no segment.
func Rank(ctx context.Context, snapshot *store.Snapshot, req Request) (Result, error) {
	s, err := scope.New(snapshot, req.In)
	if err != nil {
		return Result{}, err
	}
	return rank(ctx, s, req, 0)
}

// IIWs returns the intensive independent words of a scope, best first.
func IIWs(ctx context.Context, s *scope.Scope, options Options) (Result, error) {
	return TopIIWs(ctx, s, options, 0)
}

// TopIIWs is like [IIWs] for the first n, which is quicker. For 0 it gives all.
func TopIIWs(ctx context.Context, s *scope.Scope, options Options, n int) (Result, error) {
	return rank(ctx, s, Request{Options: options, OnlyIIW: true}, n)
}

// Validate refuses a power that the formula does not have.
func (o Options) Validate() error {
	if o.Power < 0 || o.Power > 2 {
		return message.BadRequest("{param power} %d: use 1 or 2", o.Power)
	}
	return nil
}

func rank(ctx context.Context, s *scope.Scope, req Request, limit int) (Result, error) {
	if err := req.Validate(); err != nil {
		return Result{}, err
	}
	evidence, err := EvidenceOf(s.Snapshot, req.Evidence)
	if err != nil {
		return Result{}, err
	}
	freq, err := s.Freq(ctx)
	if err != nil {
		return Result{}, err
	}
	power := cmp.Or(req.Power, 2)
	var rows []Row
	if limit == 0 {
		rows = make([]Row, 0, len(freq))
	}
	best := topk.New(len(freq), max(1, limit), func(a, b float64) int { return cmp.Compare(b, a) })
	asWord, inWords := evidence.AsWord, evidence.InWords
	for _, f := range freq {
		class := char.ClassOf(f.Char)
		row := Row{Char: f.Char, Class: class.String(), Freq: f.N, asWord: advance(&asWord, f.Char), inWords: max(1, advance(&inWords, f.Char))}
		if class == char.Break || req.OnlyIIW && (class != char.Other || row.asWord == 0) {
			continue
		}
		share := float64(f.N) / float64(s.Size.N)
		row.IWP = float64(row.asWord) / float64(row.inWords)
		row.IWS = row.IWP * share
		if power == 2 {
			row.IWS *= share
		}
		const rounding = 1e-9 // is more than floating point can be off by
		if limit == 0 || best.Admits(row.IWS*(1+rounding)) {
			rows = append(rows, row)
			best.Add(row.IWS)
		}
	}
	if req.ByIWP {
		power = 0
	}
	return Result{sorted(rows, power)[:min(len(rows), cmp.Or(limit, len(rows)))], evidence.Name, s.Size.N}, nil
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

// sorted orders rows by falling IWP × freq^power. Floating point does most of
// the work; scores that it cannot tell apart are then compared as fractions.
func sorted(rows []Row, power int) []Row {
	score := func(r *Row) float64 {
		if power == 0 {
			return r.IWP
		}
		return r.IWS
	}
	// A key is the score's leading bits, inverted, and then the row's number.
	const numberBits = 21
	keys := make([]uint64, len(rows))
	for i := range rows {
		keys[i] = ^math.Float64bits(score(&rows[i]))>>numberBits<<numberBits | uint64(i)
	}
	slices.Sort(keys)
	ordered := make([]Row, len(rows))
	for i, key := range keys {
		ordered[i] = rows[key&(1<<numberBits-1)]
	}
	for first, end := 0, 1; first < len(keys); first, end = end, end+1 {
		for end < len(keys) && keys[end]>>numberBits-keys[end-1]>>numberBits <= 1 {
			end++
		}
		slices.SortFunc(ordered[first:end], func(a, b Row) int {
			c := compareExactly(&b, &a, power)
			if c == 0 && power == 0 {
				c = cmp.Compare(b.Freq, a.Freq)
			}
			return cmp.Or(c, cmp.Compare(a.Char, b.Char))
		})
	}
	return ordered
}

func compareExactly(a, b *Row, power int) int {
	factors := func(x, y *Row) []int64 { return []int64{x.asWord, y.inWords, x.Freq, x.Freq}[:2+power] }
	left, right := factors(a, b), factors(b, a)
	if l, r := floatProduct(left), floatProduct(right); max(l, r) < 1<<53 { // then nothing was rounded
		return cmp.Compare(l, r)
	}
	return bigProduct(left).Cmp(bigProduct(right))
}

func floatProduct(factors []int64) float64 {
	product := 1.0
	for _, f := range factors {
		product *= float64(f)
	}
	return product
}

func bigProduct(factors []int64) *big.Int {
	product := big.NewInt(1)
	for _, f := range factors {
		product.Mul(product, big.NewInt(f))
	}
	return product
}
