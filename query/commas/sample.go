package commas

import "math/rand/v2"

// A draw picks some of a known number of commas as they pass, each with the same chance.
type draw struct {
	random       *rand.Rand
	wanted, left int64
}

// draws returns one for each group's value, or none if the request is for every comma.
func (r *Result) draws() (map[string]*draw, error) {
	if r.request.Sample == 0 {
		return nil, nil
	}
	counts, err := r.Counts()
	draws, random := map[string]*draw{}, rand.New(rand.NewPCG(r.request.Seed, 0))
	for _, row := range counts {
		if draws[row.Group.Value] == nil {
			draws[row.Group.Value] = &draw{random: random, wanted: int64(r.request.Sample)}
		}
		draws[row.Group.Value].left += row.N
	}
	return draws, err
}

// takes decides on the next comma. A nil draw takes them all.
func (d *draw) takes() bool {
	if d == nil {
		return true
	}
	taken := d.random.Int64N(d.left) < d.wanted
	if d.left--; taken {
		d.wanted--
	}
	return taken
}
