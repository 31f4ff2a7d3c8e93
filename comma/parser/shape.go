package parser

import (
	"math/bits"

	"judou/comma/parser/internal/chart"
)

// A span's shape is its length, how many commas it holds, whether it holds a
// stronger mark, and whether its brackets pair up. A network that sees only the
// two ends of a span learns these slowly.
const (
	lengthShapes = 12
	shapeRows    = lengthShapes * 3 * 2 * 2
)

// shapes returns each span's shape, by chart.Span.
func shapes(tokens []token) []uint8 {
	all := make([]uint8, chart.Span(0, len(tokens)+1))
	for i := range tokens {
		commas, strong, depth, overdrawn := 0, 0, 0, false
		for j := i; j < len(tokens); j++ {
			switch tokens[j].key {
			case "，":
				commas++
			case "；", "：", "。", "！", "？":
				strong = 1
			case "（", "“", "《", "[", "【", "‘", "『":
				depth++
			case "）", "”", "》", "]", "】", "’", "』":
				depth--
				overdrawn = overdrawn || depth < 0
			}
			unpaired := 0
			if overdrawn || depth != 0 {
				unpaired = 1
			}
			length := min(bits.Len(uint((j-i)*(j-i))), lengthShapes-1)
			all[chart.Span(i, j+1)] = uint8(((length*3+min(commas, 2))*2+strong)*2 + unpaired)
		}
	}
	return all
}
