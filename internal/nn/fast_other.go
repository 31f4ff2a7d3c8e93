//go:build !(amd64 || arm64) || purego

package nn

const fast = false

var (
	fastProduct    = plainProduct
	fastAdd        = plainAdd
	fastAddMul     = plainAddMul
	fastMaxSum     = plainMaxSum
	fastGate       = plainGate
	fastClamp      = plainClamp
	fastExp        = plainExp
	fastLSTMCell   = plainLSTMCell
	fastRowProduct func(dst, a, b []float32)
	fastAdam       = plainAdam
)
