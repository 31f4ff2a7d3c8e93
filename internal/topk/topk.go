// Package topk finds the first few of many items without sorting them all.
package topk

import "slices"

// A Selector holds the best k items so far, and rejects items worse than the kth.
type Selector[T any] struct {
	items   []T
	limit   int
	trimmed bool
	compare func(a, b T) int
}

// Held returns the most items that a selector holds at once.
func Held(total, limit int) int {
	if limit > 0 && limit < total {
		return min(total, 2*limit+2)
	}
	return total
}

// New returns a selector of the first limit among total items; a limit of 0 keeps all.
func New[T any](total, limit int, compare func(a, b T) int) *Selector[T] {
	if limit == 0 || limit > total {
		limit = total
	}
	return &Selector[T]{items: make([]T, 0, Held(total, limit)), limit: limit, compare: compare}
}

// Admits reports whether [Selector.Add] would keep an item, for now.
func (s *Selector[T]) Admits(item T) bool {
	return !s.trimmed || s.compare(item, s.items[s.limit-1]) < 0
}

// Add offers an item.
func (s *Selector[T]) Add(item T) {
	if !s.Admits(item) {
		return
	}
	s.items = append(s.items, item)
	if len(s.items)/2 > s.limit {
		s.items, s.trimmed = s.Sorted(), true
	}
}

// Sorted returns the first of the items so far, in order.
func (s *Selector[T]) Sorted() []T {
	slices.SortFunc(s.items, s.compare)
	return s.items[:min(len(s.items), s.limit)]
}
