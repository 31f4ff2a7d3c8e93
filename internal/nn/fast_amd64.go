//go:build !purego

package nn

import "golang.org/x/sys/cpu"

var (
	fast = cpu.X86.HasAVX2 && cpu.X86.HasFMA
	wide = cpu.X86.HasAVX512F
)

//go:noescape
func tile4x64(k int, a *float32, aRow, aCol int, b *float32, bRow int, c *float32, cRow int)

//go:noescape
func tile1x128(k int, a *float32, aRow, aCol int, b *float32, bRow int, c *float32, cRow int)

//go:noescape
func fastAdam(dst, g, mean, square []float32, s *adamStep)
