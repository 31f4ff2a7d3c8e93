package index

// A witness with a clause mark on one side implies every other that has the same neighbour on
// the other side: no character cuts sooner than the mark. So a list that is read only while those
// marks are SIs can leave out the implied witnesses, which are about half of a long one.

// ClauseMarks are the marks that, like a line end, imply other witnesses. They are part of the format.
// The comma is ASCII's: the Chinese one implies nothing, so a question that leaves it out still reads the summary.
var ClauseMarks = [...]uint16{',', '。'}

func endsClause(u uint16) bool { return u == '\n' || u == ClauseMarks[0] || u == ClauseMarks[1] }

// A pruner drops implied witnesses. The zero value is ready.
type pruner struct {
	left, right [1 << 16]uint8 // 1 for a neighbour that has stood opposite a clause mark
}

// prune returns the pairs of one word that no other implies, in the same memory.
func (p *pruner) prune(pairs []Pair) []Pair {
	marked, enclosed := 0, false
	for i, x := range pairs {
		switch left, right := endsClause(x.Left), endsClause(x.Right); {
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
