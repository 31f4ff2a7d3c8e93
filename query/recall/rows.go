package recall

import "slices"

// A tally counts words by each measure.
type tally struct{ recalled, cumulative, oneSide int32 }

// A curve is a difference array: for each level, and each set of the categories
// other than the total, how the measures of the words in just that set change there.
type curve [][1 << (len(categories) - 1)]tally

// add counts a word as a piece, and as having one side, at some levels. It returns 1 if the piece has any.
// The last level takes all that is beyond the tops, and an empty span cancels itself, so there is no branch.
func (c curve) add(set uint8, piece, side span, isCumulated int32) int32 {
	last := len(c) - 1
	to, sideTo := upTo(int(piece.to), last), upTo(int(side.to), last)
	from := upTo(int(piece.from), to)
	isPiece := int32(uint(from-to) >> 63)
	c[from][set].recalled++
	c[to][set].recalled--
	c[from][set].cumulative += isPiece &^ isCumulated
	c[upTo(int(side.from), sideTo)][set].oneSide++
	c[sideTo][set].oneSide--
	return isPiece
}

func (s *search) newCurve() curve {
	c := make(curve, len(s.cutter.IIWs)+2)
	var pieces, sides []span
	for w := range s.words.Len() {
		set := s.masks[s.words.TagSetOf(w)] >> 1
		if s.spellingsOf == nil || len(s.spellingsOf(w)) == 1 {
			both, one, bothEnd, oneEnd := s.spans(w)
			c.add(set, span{both, bothEnd}, span{one, oneEnd}, 0)
			continue
		}
		pieces, sides = s.spelledSpans(w, pieces[:0], sides[:0])
		var isCumulated int32
		for _, piece := range pieces {
			isCumulated |= c.add(set, piece, span{}, isCumulated)
		}
		for _, side := range sides {
			c.add(set, span{}, side, 0)
		}
	}
	return c
}

// appendRows adds rows like template, for the text so far.
func (s *search) appendRows(rows []Row, template Row) []Row {
	changes := s.newCurve()
	sums := make([][len(categories)]tally, len(changes))
	for level := range changes {
		sums[level] = sums[max(0, level-1)]
		for set, change := range changes[level] {
			for c := range categories {
				if sum := &sums[level][c]; (set<<1|1)>>c&1 != 0 {
					*sum = tally{sum.recalled + change.recalled, sum.cumulative + change.cumulative, sum.oneSide + change.oneSide}
				}
			}
		}
	}
	rows = slices.Grow(rows, len(s.tops)*len(s.reported))
	for _, top := range s.tops {
		for _, c := range s.reported {
			row, sum := template, sums[s.level(top)][c]
			row.Top, row.Category, row.Size = top, categories[c].name, s.sizes[c]
			row.Recalled, row.Cumulative, row.OneSide = int(sum.recalled), int(sum.cumulative), int(sum.oneSide)
			rows = append(rows, row)
		}
	}
	return rows
}
