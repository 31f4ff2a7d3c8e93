// Package textenc has moved to package source.
package textenc

import "judou/internal/source"

// Check is [source.CheckEncoding].
func Check(encoding string) error { return source.CheckEncoding(encoding) }
