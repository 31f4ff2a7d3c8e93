package rawtext

// This file chooses where to cut. Each place that could end a sentence gets a
// cost: below zero where the level asks for a break, and otherwise higher the
// worse the place. A sentence that is too short costs too, and one that is too
// long is impossible. Dynamic programming finds the cheapest set of breaks.

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"judou/comma"
	"judou/comma/internal/lexicon"
	"judou/comma/sentence"
	"judou/internal/char"
	"judou/word"
)

// The costs. From shortCost on, each outweighs any likely sum of those before it.
const (
	askedStop      = -30
	askedSemicolon = -20
	askedComma     = -11 // plus doubtCost at most

	unevenCost    = 0.5 // of a sentence of the greatest length; it settles ties
	stopCost      = 1
	semicolonCost = 2
	commaCost     = 5  // plus doubtCost at most
	doubtCost     = 10 // of a comma that surely ends no clause
	shortCost     = 1e2
	markCost      = 1e3
	wordCost      = 1e5
	titleCost     = 1e7 // on top of the place's own
	anywhereCost  = 1e9
	insideCost    = 1e11 // of a number or a run of letters; twice that inside what looks like one character
)

// A place is where one sentence could end and the next start.
type place struct {
	end, next           int // in the bytes of the text; white space lies between
	endChars, nextChars int // the same in characters
	cost                float64
	comma               *Comma
}

// cut divides whole, which is these sentences with the space between them.
func (c *Classifier) cut(ctx context.Context, whole sentence.Sentence, sentences []sentence.Sentence, level Level, lengths Lengths) ([]Sentence, error) {
	if level == PunctLevel && lengths == (Lengths{}) {
		return []Sentence{{Sentence: whole}}, ctx.Err()
	}
	places := []place{{}}
	for _, s := range sentences {
		own, err := c.places(ctx, s, level, lengths)
		if err != nil {
			return nil, err
		}
		for _, p := range own {
			before := places[len(places)-1]
			p.end += s.Start - whole.Start
			p.next = len(whole.Text) - len(strings.TrimLeftFunc(whole.Text[p.end:], isSpace))
			p.endChars = before.nextChars + utf8.RuneCountInString(whole.Text[before.next:p.end])
			p.nextChars = p.endChars + utf8.RuneCountInString(whole.Text[p.end:p.next])
			places = append(places, p)
		}
	}
	var parts []Sentence
	from := places[0]
	for _, to := range cheapest(places, lengths) {
		parts = append(parts, Sentence{sentence.Sentence{
			Text: whole.Text[from.next:to.end], Start: whole.Start + from.next, End: whole.Start + to.end, Line: whole.Line, Column: whole.Column + from.nextChars,
		}, to.comma})
		from = to
	}
	return parts, ctx.Err()
}

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

// cheapest returns the places to cut at, which end with the last. The first is the start of the text.
func cheapest(places []place, lengths Lengths) []place {
	totals, previous := make([]float64, len(places)), make([]int, len(places))
	for j := 1; j < len(places); j++ {
		totals[j] = math.Inf(1)
		// A sentence never spans a break that is asked for and leaves enough on both sides.
		asked := -1
		for i := j - 1; i >= 0; i-- {
			length := places[j].endChars - places[i].nextChars
			if lengths.Max > 0 && length > lengths.Max || asked >= 0 && places[asked].endChars-places[i].nextChars >= lengths.Min {
				break
			}
			total := totals[i] + places[j].cost + lengths.cost(length)
			if total < totals[j] {
				totals[j], previous[j] = total, i
			}
			if asked < 0 && places[i].cost < 0 && length >= lengths.Min {
				asked = i
			}
		}
	}
	var chosen []place
	for j := len(places) - 1; j > 0; j = previous[j] {
		chosen = append(chosen, places[j])
	}
	slices.Reverse(chosen)
	return chosen
}

func (l Lengths) cost(length int) (cost float64) {
	if length < l.Min {
		cost = shortCost
	}
	if l.Max > 0 {
		share := float64(length) / float64(l.Max)
		cost += unevenCost * share * share
	}
	return cost
}

// places returns the ends and costs of a sentence's places, in order. Its own end is the last.
func (c *Classifier) places(ctx context.Context, s sentence.Sentence, level Level, lengths Lengths) ([]place, error) {
	text := s.Text
	tooLong := lengths.Max > 0 && utf8.RuneCountInString(text) > lengths.Max
	var places []place
	if level != PunctLevel || tooLong || lengths.Max > 0 && lengths.Min > 0 {
		commas, err := c.commasAs(ctx, s, wholeNumbers(text))
		if err != nil {
			return nil, err
		}
		for i, one := range commas {
			if at := one.Offset - s.Start; utf8.RuneStart(text[at]) { // and so not one that was hidden
				places = append(places, place{end: char.AfterMarks(text, at, (char.Pause | char.Stop).Has), cost: one.cost(level), comma: &commas[i]})
			}
		}
		places = appendMarks(places, text, level)
	}
	if tooLong {
		places = appendWords(places, text)
	}
	titles := titlesOf(text)
	for i := range places {
		p := &places[i]
		p.end = len(strings.TrimRightFunc(text[:p.end], isSpace))
		if slices.ContainsFunc(titles, func(t [2]int) bool { return t[0] < p.end && p.end < t[1] }) {
			p.cost = titleCost + max(p.cost, 0)
		}
	}
	places = slices.DeleteFunc(places, func(p place) bool { return p.end == 0 || p.cost > 0 && lengths.Max == 0 })
	places = append(places, place{end: len(text), cost: askedStop})
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Or(a.end-b.end, cmp.Compare(a.cost, b.cost)) })
	return slices.CompactFunc(places, func(a, b place) bool { return a.end == b.end }), nil
}

func (c Comma) cost(level Level) float64 {
	likelihood := c.Clause / 2
	if c.Class == comma.SB {
		likelihood += c.Probability / 2
	}
	if _, breaks := c.Breaks(level); breaks {
		return askedComma + doubtCost*(1-likelihood)
	}
	return commaCost + doubtCost*(1-likelihood)
}

// trailing marks stay with the text before them.
const trailing = char.Pause | char.Stop | char.Closer | char.Ellipsis

func isTrailing(r rune) bool { return trailing.Has(r) || r == '—' }

func isOpening(r rune) bool {
	return char.OpeningQuote.Has(r) || strings.ContainsRune("（([［【〔〖《〈", r)
}

// appendMarks adds the places beside punctuation. A comma's own place is cheaper, if it has one.
func appendMarks(places []place, text string, level Level) []place {
	for at, r := range text {
		if isOpening(r) && !char.IsStraightQuote(r) {
			places = append(places, place{end: len(strings.TrimRightFunc(text[:at], isOpening)), cost: markCost})
		}
		if !isTrailing(r) || insideToken(text, at, r) {
			continue
		}
		p := place{end: char.AfterMarks(text, at, isTrailing), cost: markCost}
		closes := strings.ContainsFunc(text[at:p.end], char.MayClose)
		switch {
		case char.Semicolon.Has(r) && level == ClauseLevel:
			p.cost = askedSemicolon
		case char.Semicolon.Has(r):
			p.cost = semicolonCost
		case char.Stop.Has(r) && level != PunctLevel && !closes && !strings.ContainsFunc(text[at:p.end], char.Pause.Has):
			p.cost = askedStop // these levels break at the commas of a quotation, and so at its stops
		case r == '。', char.Stop.Has(r) && !closes: // a quoted cry is often part of a clause
			p.cost = stopCost
		}
		places = append(places, p)
	}
	return places
}

func isASCII(r rune) bool { return ' ' < r && r <= '~' }

// insideToken reports whether a mark is part of a number or an address, as in 10:30 and a?b=1.
func insideToken(text string, at int, mark rune) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at+utf8.RuneLen(mark):])
	return isASCII(before) && isASCII(mark) && isASCII(after) || strings.ContainsRune("，：", mark) && unicode.IsDigit(before) && unicode.IsDigit(after)
}

// appendWords adds a place before every character, which is cheapest at the edge of a word.
func appendWords(places []place, text string) []place {
	wordEdge, unitEdge := make([]bool, len(text)+1), make([]bool, len(text)+1)
	end := 0
	for _, w := range word.Builtin().Words(text) {
		end += max(0, strings.Index(text[end:], w.Text)+len(w.Text))
		wordEdge[end] = true
	}
	for _, u := range lexicon.Units(wholeNumbers(text)) {
		unitEdge[u.End] = true
	}
	last := ' '
	for at, next := range text {
		p := place{end: at, cost: anywhereCost}
		switch {
		case isSpace(last): // the place before the space stands for it
		case last == zeroWidthJoiner || unicode.In(next, unicode.M, unicode.Sk) || next == zeroWidthJoiner:
			p.cost = 2 * insideCost
		case !unitEdge[at]:
			p.cost = insideCost
		case wordEdge[at] && !isOpening(last) && !unicode.IsPunct(next) && (!isASCII(last) || !isASCII(next)): // an address stays whole
			p.cost = wordCost
			if unicode.IsDigit(last) { // a number is read with its measure word
				p.cost += wordCost / 2
			}
		}
		places, last = append(places, p), next
	}
	return places
}

const zeroWidthJoiner = '\u200D'

// titlesOf returns the start and end of each title whose marks are paired.
func titlesOf(text string) (titles [][2]int) {
	var open []int
	for at, r := range text {
		switch last := len(open) - 1; {
		case r == '《' || r == '〈':
			open = append(open, at)
		case (r == '》' || r == '〉') && last >= 0:
			titles, open = append(titles, [2]int{open[last], at + utf8.RuneLen(r)}), open[:last]
		}
	}
	return titles
}
