package console

import "iter"

// pageRows is how many rows a terminal gets when --limit is not given.
const pageRows = 40

// Limit returns how many rows to print; 0 is all.
func (c *Console) Limit() int {
	if !c.flags.Changed("limit") && c.ToTerminal() {
		return pageRows
	}
	return c.limit
}

// A Countdown counts what is printed outside a table. Converted from a limit of 0, it never ends.
type Countdown int

// Countdown returns one for running text, which a terminal gets all of unless --limit is given.
func (c *Console) Countdown() Countdown { return Countdown(c.limit) }

// Last counts one more, and reports whether that reaches the limit.
func (left *Countdown) Last() bool {
	*left--
	return *left == 0
}

// Limited ends a sequence of rows at the limit.
func Limited[T any](c *Console, rows iter.Seq2[T, error]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		left := Countdown(c.Limit())
		rows(func(row T, err error) bool { return yield(row, err) && !left.Last() })
	}
}
