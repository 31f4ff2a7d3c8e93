// Package seq makes and reads sequences that can end in an error, as plain functions that return one.
package seq

import (
	"errors"
	"iter"
)

var errStopped = errors.New("the loop over a sequence has ended")

// Of returns the items that produce emits, and then its error, if it has one.
// Once the loop over them has ended, emit fails, and produce must return.
func Of[T any](produce func(emit func(T) error) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var stopped error
		err := produce(func(item T) error {
			if stopped == nil && !yield(item, nil) {
				stopped = errStopped
			}
			return stopped
		})
		if err != nil && stopped == nil {
			yield(*new(T), err)
		}
	}
}

// Each calls use for each item, until the sequence or use fails.
func Each[T any](items iter.Seq2[T, error], use func(T) error) error {
	for item, err := range items {
		if err == nil {
			err = use(item)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// EachOf is [Each] for the items of a slice.
func EachOf[T any](items []T, use func(T) error) error {
	for _, item := range items {
		if err := use(item); err != nil {
			return err
		}
	}
	return nil
}
