package segment

import (
	"judou/comma/internal/lexicon"
	"judou/internal/char"
)

func hash(values ...rune) uint32 {
	var h uint64
	for _, v := range values {
		h = (h ^ h>>29 + uint64(v) + 1) * 0x9E3779B97F4A7C15
	}
	return uint32(h>>40) % slots
}

func classOf(key rune) rune {
	switch key {
	case '〇', '零', '一', '二', '两', '三', '四', '五', '六', '七', '八', '九', '十', '百', '千', '万', '亿':
		return -1
	case '年', '月', '日', '时', '分':
		return -2
	}
	return rune(char.ClassOf(key))
}

// features returns each unit's slots. The first value hashed names the template.
func features(d *lexicon.Dictionary, units []lexicon.Unit) [][]uint32 {
	n := len(units)
	key := func(i int) rune {
		if i < 0 || i >= n {
			return ' '
		}
		return units[i].Key
	}
	matches, lengths := d.Scan(lexicon.Keys(units))
	alone := func(i int) rune {
		if i < 0 || i >= n {
			return -1
		}
		return rune(matches[i][0].Tag)
	}
	const usual = 32
	all, store := make([][]uint32, n), make([]uint32, n*usual)
	for i := range units {
		a, b, c, e, f := key(i-2), key(i-1), key(i), key(i+1), key(i+2)
		repeats := rune(0)
		for bit, same := range []bool{a == c, b == c, c == e, c == f, b == e} {
			if same {
				repeats |= 1 << bit
			}
		}
		all[i] = append(store[i*usual:][:0:usual],
			hash(0, a), hash(1, b), hash(2, c), hash(3, e), hash(4, f),
			hash(5, a, b), hash(6, b, c), hash(7, c, e), hash(8, e, f), hash(9, b, e),
			hash(10, classOf(b), classOf(c), classOf(e)), hash(11, repeats),
			hash(12, classOf(b), c), hash(13, c, classOf(e)),
			hash(14, alone(i-1), alone(i)), hash(15, alone(i), alone(i+1)))
	}
	for i, found := range matches {
		for last := 1; last < len(found); last++ {
			for at := 0; found[last].Weight > 0 && at <= last; at++ {
				where := rune(last*lexicon.MaxLength + at)
				all[i+at] = append(all[i+at], hash(16, where, rune(found[last].Tag)), hash(17, where, rune(found[last].Weight)))
			}
		}
	}
	// The cut by counts alone is right more often than not; these learn when.
	start, before := 0, rune(-1)
	for w, length := range lengths {
		info, after := matches[start][length-1], rune(-1)
		if w+1 < len(lengths) {
			after = rune(lengths[w+1])<<8 | rune(matches[start+length][lengths[w+1]-1].Tag)
		}
		for at := range length {
			i, where, tag := start+at, rune(length*lexicon.MaxLength+at), rune(info.Tag)
			all[i] = append(all[i], hash(18, where), hash(19, where, tag), hash(20, where, rune(info.Weight)), hash(21, where, key(i)),
				hash(22, where, before), hash(23, where, after), hash(24, where, key(i-1)), hash(25, where, key(i+1)),
				hash(26, where, key(i), before>>8, after>>8))
		}
		start, before = start+length, rune(length)<<8|rune(info.Tag)
	}
	return all
}
