package chart

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"
)

// A detour takes the edge of some rank at the choice numbered at, after the
// detours before it. Every other choice takes its best edge.
type detour struct {
	before   *detour
	at, rank int
	loss     float64 // against the best tree
}

// Best returns the k most probable trees, best first, or all if there are fewer.
//
// Each tree is a list of detours. Its one predecessor, which is no worse, has
// the last detour a rank lower. So a tree needs queueing only once that
// predecessor is taken.
func (c *Chart) Best(k int) []*Node {
	best := c.viterbi()
	f := forest{c, func(it item) float64 { return float64(best.get(it)) }, map[item][]edge{}}
	var trees []*Node
	for queue := []*detour{{}}; len(queue) > 0 && len(trees) < k; {
		last := queue[0]
		queue = queue[1:]
		var path []*detour
		for d := last; d != nil; d = d.before {
			path = append(path, d)
		}
		at, room := 0, k-len(trees)-1
		trees = append(trees, f.build(func(edges []edge) (rank int) {
			for len(path) > 0 && path[len(path)-1].at == at {
				rank, path = path[len(path)-1].rank, path[:len(path)-1]
			}
			if at >= last.at && rank+1 < len(edges) {
				loss := last.loss + edges[rank].score - edges[rank+1].score
				if place := sort.Search(len(queue), func(i int) bool { return queue[i].loss > loss }); place < room {
					queue = slices.Insert(queue, place, &detour{last, at, rank + 1, loss})
					queue = queue[:min(len(queue), room)]
				}
			}
			at++
			return rank
		}))
	}
	return trees
}

// Sample draws n trees, each with its probability.
func (c *Chart) Sample(n int, rng *rand.Rand) []*Node {
	f := forest{c, func(it item) float64 {
		return math.Log(float64(c.sums.get(it))) + math.Ln2*float64(c.power[Span(int(it.i), int(it.j))])
	}, map[item][]edge{}}
	totals := map[*edge]float64{}
	trees := make([]*Node, n)
	for t := range trees {
		trees[t] = f.build(func(edges []edge) int {
			total, ok := totals[&edges[0]]
			if !ok {
				for _, e := range edges {
					total += math.Exp(e.score - edges[0].score)
				}
				totals[&edges[0]] = total
			}
			left := rng.Float64()*total - 1
			rank := 0
			for left > 0 && rank+1 < len(edges) {
				rank++
				left -= math.Exp(edges[rank].score - edges[0].score)
			}
			return rank
		})
	}
	return trees
}
