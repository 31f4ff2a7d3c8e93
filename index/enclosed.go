package index

import (
	"math/bits"

	"judou/internal/char"
)

const outlineBits = 20

// outline hashes the length and three units of a text, to rule out most that are no word.
func outline(text []uint16) int {
	n := len(text)
	return int((uint64(text[0]) | uint64(text[n/2])<<16 | uint64(text[n-1])<<32 | uint64(n)<<48) * goldenRatio >> (64 - outlineBits))
}

// Enclosed returns the words that stand in s between two default SIs, and hold
// none. It is several times quicker than [WitnessFinder.Find], and foretells
// nearly all that Find would settle.
func (f *WitnessFinder) Enclosed(s *Segment) ([]uint32, error) {
	lines, err := s.AllLines()
	if err != nil {
		return nil, err
	}
	var words []uint32
	m, found, start := f.lexicon.matcher(), NewWordSet(f.lexicon), 0
	for base := 0; base < len(lines); base += 64 {
		var indicators uint64
		for i, u := range lines[base:min(len(lines), base+64)] {
			indicators |= (uint64(char.ClassOf(rune(u))) + 0xFF) >> 8 << (i & 63)
		}
		for ; indicators != 0; indicators &= indicators - 1 {
			end := base + bits.TrailingZeros64(indicators)
			if piece := lines[start:end]; len(piece) > 0 && WordSet(f.outlines[:]).Has(outline(piece)) {
				if w := m.find(piece); w >= 0 && !found.Has(w) && !f.unusual.Has(w) {
					found.Add(w)
					words = append(words, uint32(w))
				}
			}
			start = end + 1
		}
	}
	return words, nil
}
