package blob

import (
	"io"
	"slices"

	"judou/internal/tuning"
)

// The first touch of a mapped page costs a fault, which maps its neighbours too,
// and all of them must be unmapped again. For a search, which wants a few
// blocks of each segment once, that is three times the cost of copying them.

const (
	maxLoanBlob = 16 << 20 // a larger one has too many checksums to copy
	loanBytes   = 1 << 20  // between two recyclings; the rest is read from the map
	maxLoanRead = 256 << 10
	minHead     = 4 * blockSize // of the payload, which is copied along with the checksums
	maxHead     = 16 * blockSize
)

// InFile says where the blob's bytes lie in the file that they are mapped from.
func (b *Blob) InFile(file io.ReaderAt, offset int64) *Blob {
	b.file, b.offset = file, offset
	return b
}

// A Loan reads one blob at a time by copying small parts from its file. The zero
// value is ready. It is not safe for concurrent use.
type Loan struct {
	view   Blob
	lender *Blob
	head   []byte // the checksums, and the start of the payload
	copies []byte
}

// Of returns a blob with the content of b, or b itself. What is read from it
// lasts until the next call of Of or Recycle.
func (l *Loan) Of(b *Blob) *Blob {
	if b.loans.Add(1) > tuning.CopiedSearches || b.file == nil || b.Size() > maxLoanBlob {
		return b
	}
	l.view = Blob{id: b.id, data: b.data, payload: b.payload, loan: l}
	l.lender, l.head, l.copies = b, l.head[:0], l.copies[:0]
	return &l.view
}

// Loans returns how often a [Loan] has asked for the blob.
func (b *Blob) Loans() int64 { return b.loans.Load() }

// Recycle ends the life of all that has been read, so that its memory serves again.
func (l *Loan) Recycle() { l.copies = l.copies[:0] }

func (l *Loan) read(from, to int) ([]byte, error) {
	b := l.lender
	if to-from > maxLoanRead {
		return b.read(from, to)
	}
	table := tableSize(b.Size())
	if len(l.head) == 0 || table+from <= len(l.head) && table+to > len(l.head) && to <= maxHead {
		if err := l.extendHead(min(max(minHead, blocksIn(to)*blockSize), maxHead, b.Size())); err != nil {
			return nil, err
		}
	}
	if table+to <= len(l.head) {
		return l.head[table+from : table+to : table+to], nil
	}
	start, end := from/blockSize*blockSize, min(b.Size(), blocksIn(to)*blockSize)
	if l.copies == nil {
		l.copies = make([]byte, 0, loanBytes)
	}
	if len(l.copies)+end-start > loanBytes {
		return b.read(from, to)
	}
	blocks := l.copies[len(l.copies):][:end-start]
	l.copies = l.copies[:len(l.copies)+len(blocks)]
	if err := l.copy(blocks, table+start); err != nil {
		return nil, err
	}
	if err := b.verify(l.head, blocks, start/blockSize); err != nil {
		return nil, err
	}
	return blocks[from-start : to-start : to-start], nil
}

// extendHead makes the head hold the first bytes of the payload, which every look-up needs.
func (l *Loan) extendHead(size int) error {
	table, have := tableSize(l.lender.Size()), len(l.head)
	head := slices.Grow(l.head, table+maxHead-have)[:table+size]
	if err := l.copy(head[have:], have); err != nil {
		return err
	}
	have = max(have, table)
	err := l.lender.verify(head, head[have:], (have-table)/blockSize)
	if err == nil {
		l.head = head
	}
	return err
}

func (l *Loan) copy(dst []byte, at int) error {
	if _, err := l.lender.file.ReadAt(dst, l.lender.offset+int64(at)); err != nil {
		return Damaged("%v could not be read: %v", l.lender.id, err)
	}
	return nil
}
