//go:build !(amd64 || arm64 || loong64 || ppc64le || riscv64)

package blob

// Stored arrays are read in place, so this refuses to compile elsewhere.
var _ = judouNeedsA64BitLittleEndianMachine
