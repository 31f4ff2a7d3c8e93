package index

import (
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"judou/internal/blob"
)

// A Label is what a search needs to know of a [Part].
type Label struct {
	Name  []byte // of its document; shares the segment's bytes
	Seq   int
	Whole bool // whether it is all of its document
}

// Labels steps through the stored parts in place. Decoding them instead would
// take longer than most searches.
type Labels struct {
	data []byte
	part int
}

// Labels returns a cursor before the first part.
func (s *Segment) Labels() (*Labels, error) {
	data, err := blob.All[byte](s.blob, sectionParts)
	if err != nil {
		return nil, err
	}
	l := &Labels{data: data}
	l.value()
	return l, nil
}

// Of returns the label of a part. Parts must be asked for in ascending order, each once.
func (l *Labels) Of(part int) (label Label) {
	l.skip(part - l.part)
	l.part = part + 1
	partFields, _, _ := l.value()
	documentFields, _, _ := l.value()
	_, _, label.Name = l.value()
	l.skip(documentFields - 1)
	_, label.Seq, _ = l.value()
	label.Whole = label.Seq == 0 && l.data[0] == msgpcode.True
	l.skip(partFields - 2)
	return label
}

// decodeParts is several times as fast as the library's decoder, which matters
// to a store of many small documents. Its strings share one copy of the section.
func (s *Segment) decodeParts(parts *[]Part) error {
	data, err := blob.All[byte](s.blob, sectionParts)
	if err != nil {
		return err
	}
	l, all := Labels{data: data}, string(data)
	text := func() string {
		_, _, content := l.value()
		end := len(all) - len(l.data)
		return all[end-len(content) : end]
	}
	number := func() int { _, n, _ := l.value(); return n }
	metas := map[string]map[string]string{} // by their bytes: most documents share theirs with many
	n, _, _ := l.value()
	*parts = make([]Part, n)
	for i := range *parts {
		p := &(*parts)[i]
		l.value() // the part's array
		l.value() // the document's
		p.Document = Document{Name: text(), SourceLen: number(), Format: text(), Encoding: text()}
		meta, start := l, len(all)-len(l.data)
		l.skip(1)
		encoded := all[start : len(all)-len(l.data)]
		if p.Document.Meta = metas[encoded]; p.Document.Meta == nil && encoded[0] != msgpcode.Nil {
			p.Document.Meta = map[string]string{}
			l, metas[encoded] = meta, p.Document.Meta
			for values, _, _ := l.value(); values > 0; values -= 2 {
				key := text()
				p.Document.Meta[key] = text()
			}
		}
		p.Seq = number()
		p.Last = l.take(1)[0] == msgpcode.True
		copy(p.Hash[:], text())
		l.value() // the size's array
		p.Size = Size{Chars: int64(number()), N: int64(number()), Tokens: int64(number())}
	}
	return nil
}

// skip passes over values, and takes the commonest kinds without a call.
func (l *Labels) skip(values int) {
	data := l.data
	for ; values > 0; values-- {
		switch code := data[0]; {
		case code <= msgpcode.PosFixedNumHigh:
			data = data[1:]
		case msgpcode.IsFixedString(code):
			data = data[1+code&msgpcode.FixedStrMask:]
		case msgpcode.IsFixedArray(code):
			data, values = data[1:], values+int(code&msgpcode.FixedArrayMask)
		case code == msgpcode.Nil || code == msgpcode.False || code == msgpcode.True:
			data = data[1:]
		case msgpcode.Uint8 <= code && code <= msgpcode.Uint64:
			data = data[1+1<<(code-msgpcode.Uint8):]
		case code == msgpcode.Str8 || code == msgpcode.Bin8:
			data = data[2+int(data[1]):]
		default:
			l.data = data
			children, _, _ := l.value()
			data, values = l.data, values+children
		}
	}
	l.data = data
}

// value takes the head of one msgpack value, of the kinds that a part holds. It
// returns how many values follow inside it, or its number, or its bytes.
func (l *Labels) value() (children, number int, content []byte) {
	switch code := l.take(1)[0]; {
	case code <= msgpcode.PosFixedNumHigh:
		number = int(code)
	case msgpcode.IsFixedString(code):
		content = l.take(int(code & msgpcode.FixedStrMask))
	case msgpcode.IsFixedArray(code):
		children = int(code & msgpcode.FixedArrayMask)
	case msgpcode.IsFixedMap(code):
		children = 2 * int(code&msgpcode.FixedMapMask)
	case msgpcode.Uint8 <= code && code <= msgpcode.Uint64:
		number = l.number(1 << (code - msgpcode.Uint8))
	case msgpcode.Bin8 <= code && code <= msgpcode.Bin32:
		content = l.take(l.number(1 << (code - msgpcode.Bin8)))
	case msgpcode.Str8 <= code && code <= msgpcode.Str32:
		content = l.take(l.number(1 << (code - msgpcode.Str8)))
	case code == msgpcode.Array16 || code == msgpcode.Array32:
		children = l.number(2 << (code - msgpcode.Array16))
	case code == msgpcode.Map16 || code == msgpcode.Map32:
		children = 2 * l.number(2<<(code-msgpcode.Map16))
	}
	return children, number, content
}

func (l *Labels) take(n int) (taken []byte) {
	taken, l.data = l.data[:n], l.data[n:]
	return taken
}

func (l *Labels) number(size int) (n int) {
	for _, b := range l.take(size) {
		n = n<<8 | int(b)
	}
	return n
}
