package index

// The tokens of a segment are an array of Marks, which is searched in place. At
// twelve bytes each, those of one huge line would take twice the line's size, so
// a segment with very many has them packed: a zero uint32, where no Mark starts,
// then three uvarints for each token: its gap from the last, its length, its tag.

import (
	"encoding/binary"

	"judou/internal/blob"
)

// maxPlainTokens is more than a segment of ordinary lines holds. Tests lower it.
var maxPlainTokens = 2 << 20

const packedHeader = 4

// A tokenList gathers the tokens of a segment.
type tokenList struct {
	marks  []Mark // those not packed
	packed []byte
	end    uint32 // of the last packed token
	words  *WordCounter
	plain  bool // never pack, as store formats 1 and 2 did not
}

func (l *tokenList) packIfMany(text []uint16) {
	if l.plain || l.packed == nil && len(l.marks) <= maxPlainTokens {
		return
	}
	if l.packed == nil {
		l.packed, l.words = make([]byte, packedHeader), new(WordCounter)
	}
	l.words.addTokens(text, l.marks)
	for _, m := range l.marks {
		for _, n := range [...]uint32{m.Start - l.end, m.End - m.Start, m.Tag} {
			l.packed = binary.AppendUvarint(l.packed, uint64(n))
		}
		l.end = m.End
	}
	l.marks = l.marks[:0]
}

// finish returns the section, and the word evidence in it.
func (l *tokenList) finish(text []uint16) ([]byte, Tally) {
	if l.packed != nil {
		return l.packed, l.words.Tally()
	}
	var words WordCounter
	words.addTokens(text, l.marks)
	return blob.Raw(l.marks), words.Tally()
}

// Tokens returns the words that start from one position up to another.
func (s *Segment) Tokens(from, to int) ([]Mark, error) {
	packed := s.packedTokens()
	if packed == nil {
		return within(s, sectionTokens, from, to, markStart)
	}
	all, err := s.unpacked.get(func() ([]Mark, error) { return unpackTokens(packed) })
	return between(all, from, to, markStart), err
}

// packedTokens returns nil if the tokens are plain, or damaged.
func (s *Segment) packedTokens() []byte {
	section, _ := blob.All[byte](s.blob, sectionTokens)
	if len(section) < packedHeader || binary.LittleEndian.Uint32(section) != 0 {
		return nil
	}
	return section[packedHeader:]
}

func unpackTokens(packed []byte) ([]Mark, error) {
	marks, end := make([]Mark, 0, len(packed)/3), uint32(0)
	for len(packed) > 0 {
		var fields [3]uint32
		for i := range fields {
			n, size := binary.Uvarint(packed)
			if size <= 0 {
				return nil, blob.Damaged("a segment's tokens are cut short")
			}
			fields[i], packed = uint32(n), packed[size:]
		}
		start := end + fields[0]
		end = start + fields[1]
		marks = append(marks, Mark{Start: start, End: end, Tag: fields[2]})
	}
	return marks, nil
}
