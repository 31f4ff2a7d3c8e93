package repeats

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"judou/internal/char"
	"judou/internal/parallel"
	"judou/internal/units"
)

// The text is counted as symbols. A symbol is a character of class other, or a
// run of letters and digits such as U or 5G, which a word holds whole or not at all.
const (
	edge        = 0 // a break, punctuation or a number: no word crosses it
	rare        = 1 // any character beyond the 65,533 commonest symbols
	firstSymbol = 2
	irregular   = 0xFFFF // in the table of units: look at the whole run or character
)

// A Symbol is what is known of one symbol.
type Symbol struct {
	Text  string
	Latin bool
	IWP   float32
	// Count is how often it occurs; Starts and Ends, how often after and before an edge.
	Count, Starts, Ends int64
}

// runSymbol supplies the IWP for which there is no evidence: beside Han, a run
// such as U or 5G is seldom a word by itself, and one such as GDP often is.
func runSymbol(run string, count int64) Symbol {
	s := Symbol{Text: run, Latin: true, IWP: 0.1, Count: count}
	if len(run) > 2 {
		s.IWP = 0.4
	}
	return s
}

type alphabet struct {
	symbols         []Symbol
	basic           [1 << 16]uint16
	long            map[string]uint16 // runs, and characters beyond the basic plane
	isSI, isNumeral [1 << 16]uint8
	iwp             [1 << 16]float32
}

func newAlphabet(ctx context.Context, text *Text, req Request) (*alphabet, error) {
	freq, err := text.scope.Freq(ctx)
	if err != nil {
		return nil, err
	}
	symbols, err := latinRuns(ctx, text, req.MinCount)
	if err != nil {
		return nil, err
	}
	for _, f := range freq {
		if char.ClassOf(f.Char) == char.Other {
			symbols = append(symbols, Symbol{Text: string(f.Char), IWP: float32(req.Evidence.IWP(f.Char)), Count: f.N})
		}
	}
	slices.SortFunc(symbols, func(a, b Symbol) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Text, b.Text)) })
	symbols = symbols[:min(len(symbols), irregular-firstSymbol)]

	a := &alphabet{symbols: append(make([]Symbol, firstSymbol), symbols...), long: map[string]uint16{}}
	for u := range a.basic {
		if class := char.ClassOf(rune(u)); class >= char.Digit || units.IsSurrogate(uint16(u)) {
			a.basic[u] = irregular
		} else if class == char.Other {
			a.basic[u] = rare
		}
	}
	a.isSI[edge], a.iwp[edge] = 1, 1
	for code := firstSymbol; code < len(a.symbols); code++ {
		s := &a.symbols[code]
		r := []rune(s.Text)[0]
		if s.Latin || r > 0xFFFF {
			a.long[s.Text] = uint16(code)
		} else {
			a.basic[r] = uint16(code)
		}
		if s.Latin || slices.Contains(req.SIs, r) {
			a.isSI[code] = 1
		}
		if strings.ContainsRune("〇零一二两兩三四五六七八九十百千", r) {
			a.isNumeral[code] = 1
		}
		a.iwp[code], s.Count = s.IWP, 0 // countPairs counts a run wherever it stands
	}
	return a, nil
}

// runAt returns the end of the run of letters and digits at lines[i], and whether it has a letter.
func runAt(lines []uint16, i int) (end int, hasLetter bool) {
	for end = i; ; end += units.Width(units.At(lines, end)) {
		class := char.ClassOf(units.At(lines, end))
		if class < char.Digit {
			return end, hasLetter
		}
		hasLetter = hasLetter || class == char.Latin
	}
}

// continuesNumber reports whether lines[i] is the first digit after a decimal
// point or a thousands comma. The run there, as in 20.0cm, is no symbol.
func continuesNumber(lines []uint16, i int) bool {
	mark := lines[i-1]
	if mark != '.' && mark != '．' && mark != ',' || char.ClassOf(units.Before(lines, i-1)) != char.Digit {
		return false
	}
	digits := 0
	for ; char.ClassOf(units.At(lines, i)) == char.Digit; i += units.Width(units.At(lines, i)) {
		digits++
	}
	return digits == 3 || digits > 0 && mark != ','
}

// latinRuns returns the runs that often touch a character of class other. No other run can be in a word.
func latinRuns(ctx context.Context, text *Text, minCount int64) ([]Symbol, error) {
	counts := make([]map[string]int64, parallel.Workers(len(text.passages)))
	for i := range counts {
		counts[i] = map[string]int64{}
	}
	err := parallel.Each(ctx, len(text.passages), func(worker, p int) error {
		lines, err := text.scope.Lines(text.passages[p].Stretch)
		for i := 1; i < len(lines); i++ {
			if u := lines[i]; u-0x4E00 < 0x5200 || units.IsTrail(u) || char.ClassOf(units.At(lines, i)) < char.Digit {
				continue
			}
			end, hasLetter := runAt(lines, i)
			touches := char.ClassOf(units.Before(lines, i)) == char.Other || char.ClassOf(units.At(lines, end)) == char.Other
			if hasLetter && touches && end-i < MaxLength && !continuesNumber(lines, i) {
				counts[worker][units.String(lines[i:end])]++
			}
			i = end
		}
		return err
	})
	for _, more := range counts[1:] {
		for run, n := range more {
			counts[0][run] += n
		}
	}
	var runs []Symbol
	for run, n := range counts[0] {
		if n >= minCount {
			runs = append(runs, runSymbol(run, n))
		}
	}
	return runs, err
}

// encode returns the symbols of lines, reusing buf, with a window of edges after
// them. Each clause starts at the same place in both.
func (a *alphabet) encode(buf, lines []uint16) []uint16 {
	buf = slices.Grow(buf[:0], len(lines)+window)[:len(lines)+window]
	clear(buf[len(lines):])
	for i := a.encodePlain(buf, lines); i < len(lines); i += a.encodePlain(buf[i:], lines[i:]) {
		i = a.encodeClause(buf, lines, i)
	}
	return buf
}

// encodePlain encodes up to the first irregular unit, and returns where that is.
func (a *alphabet) encodePlain(buf, lines []uint16) int {
	basic, buf := &a.basic, buf[:len(lines)]
	for i, u := range lines {
		code := basic[u]
		if code == irregular {
			return i
		}
		buf[i] = code
	}
	return len(lines)
}

// encodeClause encodes from lines[i] through the next edge, and returns where that ends.
func (a *alphabet) encodeClause(buf, lines []uint16, i int) int {
	for n := i; ; n++ {
		code, end := a.symbolAt(lines, i)
		i = end
		if code == edge {
			clear(buf[n:i])
			return i
		}
		buf[n] = code
	}
}

func (a *alphabet) symbolAt(lines []uint16, i int) (code uint16, end int) {
	code = a.basic[lines[i]]
	if code != irregular {
		return code, i + 1
	}
	end, hasLetter := runAt(lines, i)
	unknown := uint16(edge)
	if end == i {
		end += 2
		if char.ClassOf(units.At(lines, i)) == char.Other {
			unknown = rare
		}
	} else if !hasLetter || end-i >= MaxLength || continuesNumber(lines, i) {
		return edge, end
	}
	var key [4 * MaxLength]byte
	return cmp.Or(a.long[string(units.AppendUTF8(key[:0], lines[i:end]))], unknown), end
}
