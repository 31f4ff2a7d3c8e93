package console

import (
	"fmt"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// KeepTo makes the collector keep garbage within a budget too, until the returned function is called.
func KeepTo(bytes int64) (restore func()) {
	before := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(before, bytes))
	return func() { debug.SetMemoryLimit(before) }
}

// MemoryFlag adds --memory. It leaves bytes 0 when the flag is not given.
func MemoryFlag(flags *pflag.FlagSet, bytes *int64) {
	flags.Var(funcValue{"2GB", func(s string) error {
		number, shift := strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(s), "B"), "I"), 0
		if i := strings.IndexAny(number, "KMGT"); i >= 0 && i == len(number)-1 {
			number, shift = number[:i], 10*(1+strings.IndexByte("KMGT", number[i]))
		}
		n, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if n *= float64(int64(1) << shift); err != nil || !(n >= 1 && n < 1<<60) {
			return fmt.Errorf("use a size such as 500MB or 4GB")
		}
		*bytes = int64(n)
		return nil
	}}, "memory", "keep to this `SIZE` of memory, and use a temporary file for the rest")
}
