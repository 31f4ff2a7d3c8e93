// Package foremost finds the first few of many items without sorting them all.
package foremost

import "slices"

// A Keeper holds only the best so far, and the last of them bars the rest.
type Keeper[T any] struct {
	items   []T
	limit   int
	trimmed bool
	compare func(a, b T) int
}

// Held returns the most items that a keeper holds at once.
func Held(total, limit int) int {
	if limit > 0 && limit < total {
		return min(total, 2*limit+2)
	}
	return total
}

// New returns a keeper of the first limit among total items; a limit of 0 keeps all.
func New[T any](total, limit int, compare func(a, b T) int) *Keeper[T] {
	if limit == 0 || limit > total {
		limit = total
	}
	return &Keeper[T]{items: make([]T, 0, Held(total, limit)), limit: limit, compare: compare}
}

// Add offers an item.
func (k *Keeper[T]) Add(item T) {
	if k.trimmed && k.compare(item, k.items[k.limit-1]) >= 0 {
		return
	}
	if k.items = append(k.items, item); len(k.items)/2 > k.limit {
		k.items, k.trimmed = k.Sorted(), true
	}
}

// Sorted returns the first of the items so far, in order.
func (k *Keeper[T]) Sorted() []T {
	slices.SortFunc(k.items, k.compare)
	return k.items[:min(len(k.items), k.limit)]
}
