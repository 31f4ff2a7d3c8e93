// Package iws ranks characters by independent word strength: how often each is a
// word by itself, weighted by how common it is.
package iws

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"slices"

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
	evidence := evidenceName(s.Snapshot, req.Evidence)
	countsOf, err := lookupIn(s.Snapshot, evidence)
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
	for _, f := range freq {
		const rounding = 1e-9 // is more than floating point can be off by
		class, share := char.ClassOf(f.Char), float64(f.N)/float64(s.Size.N)
		second := 1.0
		if power == 2 {
			second = share
		}
		if class == char.Break || limit > 0 && !best.Admits(share*second*(1+rounding)) { // even with an IWP of 1
			continue
		}
		asWord, inWords := countsOf(f.Char)
		if req.OnlyIIW && (class != char.Other || asWord == 0) {
			continue
		}
		row := Row{Char: f.Char, Class: class.String(), Freq: f.N, asWord: asWord, inWords: max(1, inWords)}
		row.IWP = float64(row.asWord) / float64(row.inWords)
		row.IWS = row.IWP * share * second
		if limit == 0 || best.Admits(row.IWS*(1+rounding)) {
			rows = append(rows, row)
			best.Add(row.IWS)
		}
	}
	if req.ByIWP {
		power = 0
	}
	return Result{sorted(rows, power)[:min(len(rows), cmp.Or(limit, len(rows)))], evidence, s.Size.N}, nil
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
