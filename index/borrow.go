package index

import (
	"judou/internal/blob"
	"judou/internal/tuning"
)

// A Borrower reads a little of each of many segments, more cheaply than a first
// touch of their mapped bytes. The zero value is ready. It is not safe for concurrent use.
type Borrower struct {
	loan    blob.Loan
	segment Segment
}

// Borrow returns a segment that is equal to s. It, and the slices that it
// returns, last until the next Borrow. The slices also end at the next Recycle.
func (b *Borrower) Borrow(s *Segment) *Segment {
	b.segment = Segment{b.loan.Of(s.blob), s.decoded}
	return &b.segment
}

// Busy reports whether a segment has been borrowed so often that it will pay to
// check and map all of its text.
func (s *Segment) Busy() bool { return s.blob.Loans() > tuning.BusySearches }

// Recycle lets the memory of all that has been read serve again.
func (b *Borrower) Recycle() { b.loan.Recycle() }
