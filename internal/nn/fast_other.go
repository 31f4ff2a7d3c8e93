//go:build !(amd64 || arm64) || purego

package nn

const fast = false

var (
	fastProduct = plainProduct
	fastAdd     = plainAdd
	fastAddMul  = plainAddMul
	fastMaxSum  = plainMaxSum
	fastGate    = plainGate
	fastClamp   = plainClamp
	fastExp     = plainExp
	fastSigmoid = plainSigmoid
	fastAdam    = plainAdam
)
