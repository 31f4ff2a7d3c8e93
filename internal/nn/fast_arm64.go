//go:build !purego

package nn

// Every arm64 processor has NEON, whose registers are too few for the widest tiles.
const fast, wide = true, false

var (
	tile4x64, tile1x128 func(k int, a *float32, aRow, aCol int, b *float32, bRow int, c *float32, cRow int)
	fastAdam            = plainAdam // only training needs it
)
