package index

// A witness with a line end or a full stop on one side implies every other that has the same neighbour
// on the other side: no character cuts sooner. So a list that is read only while the full stop
// is an SI can leave out the implied witnesses, which are about half of a long one.

// FullStop is the one mark that implies other witnesses. The comma would imply more, but
// then a question that leaves it out would have to scan.
const FullStop = '。'

func endsSentence(u uint16) bool { return u == '\n' || u == FullStop }

// A pruner drops implied witnesses. The zero value is ready.
type pruner struct {
	left, right [1 << 16]uint8 // 1 for a neighbour that has stood opposite the end of a sentence
}

// prune returns the pairs of one word that no other implies, in the same memory.
func (p *pruner) prune(pairs []Pair) []Pair {
	marked, enclosed := 0, false
	for i, x := range pairs {
		switch left, right := endsSentence(x.Left), endsSentence(x.Right); {
		case left && right:
			enclosed = true
		case left && p.right[x.Right] == 0:
			p.right[x.Right] = 1
		case right && p.left[x.Left] == 0:
			p.left[x.Left] = 1
		default:
			continue
		}
		pairs[i], pairs[marked] = pairs[marked], x
		if marked++; enclosed {
			break
		}
	}
	from, to := 0, marked
	if enclosed {
		from = marked - 1
	} else {
		for _, x := range pairs[marked:] {
			pairs[to] = x
			to += int(1 ^ (p.left[x.Left] | p.right[x.Right])) // with no branch to mispredict
		}
	}
	for _, x := range pairs[:marked] {
		p.left[x.Left], p.right[x.Right] = 0, 0
	}
	return pairs[from:to]
}
