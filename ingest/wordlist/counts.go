package wordlist

import (
	"slices"
	"strings"
)

// A table may have many columns of numbers: ranks, ids, levels, strokes. At most one holds the counts.

var (
	countNames = strings.Fields("count counts wcount occurrences hits tokens cnt 词频 频次 频数 次数 出现次数 计数 詞頻 頻次 頻數 次數 出現次數 計數")
	// vagueNames may stand over counts, but beside a column of counts they are rates or weights.
	vagueNames = strings.Fields("freq frequency weight df tf f 频率 权重 数量 頻率 權重 數量")
)

// freqColumn returns the column that a header names as the counts, or -1.
func freqColumn(header []string) int {
	has := func(cell, parts string) bool {
		return slices.ContainsFunc(strings.Fields(parts), func(part string) bool { return strings.Contains(strings.ToLower(cell), part) })
	}
	describedAs := func(parts string) int {
		return slices.IndexFunc(header, func(cell string) bool {
			return len(cell) <= 30 && has(cell, parts) && !has(cell, "rank cum norm rel log per band level % 排 序 累 率 级 級 百 万 萬")
		})
	}
	for _, i := range []int{
		columnNamed(countNames, header), describedAs("wordcount word_count 次数 次數 频次 頻次 频数 頻數"), columnNamed(vagueNames, header), describedAs("freq 频 頻"),
	} {
		if i >= 0 {
			return i
		}
	}
	return -1
}

// guessFreq returns the column of counts in a table with no header, or -1. It also
// returns whether another column could have been taken.
func guessFreq(columns [][]string, word int) (freq int, doubtful bool) {
	var numeric, fit []int
	for i, cells := range columns {
		if i != word && len(cells) > 0 && 2*count(cells, isCount) >= len(cells) {
			numeric = append(numeric, i)
		}
	}
	for _, i := range numeric {
		if !isNumbering(columns[i], i < word, len(numeric) > 1) {
			fit = append(fit, i)
		}
	}
	if len(fit) == 0 {
		return -1, len(numeric) > 0 && numeric[0] > word
	}
	// Lists are often sorted by count, and counts are the widest numbers in most.
	score := func(i int) int64 {
		values := counts(columns[i])
		slices.Reverse(values)
		if slices.IsSorted(values) && len(values) > 2 && values[0] < values[len(values)-1] {
			return 2
		}
		return min(1, max(0, int64(i-word)))
	}
	best := fit[0]
	for _, i := range fit {
		if score(i) > score(best) {
			best = i
		}
	}
	return best, len(fit) > 1
}

func counts(cells []string) (values []int64) {
	for _, cell := range cells {
		if n, ok := parseCount(cell); ok {
			values = append(values, n)
		}
	}
	return values
}

// isNumbering reports whether cells are ranks or ids. Before the word, or beside other numbers, it takes less to tell.
func isNumbering(cells []string, beforeWord, hasRival bool) bool {
	values := counts(cells)
	if count(cells, func(cell string) bool { return len(cell) > 1 && cell[0] == '0' && consistsOf(cell, digits) }) > len(cells)/2 {
		return true
	}
	if len(values) < 2 || !slices.IsSorted(values) {
		return len(values) == 1 && values[0] == 1 && beforeWord && hasRival
	}
	ties, steps, jumps := 0, 0, 0
	for i := 1; i < len(values); i++ {
		switch {
		case values[i] == values[i-1]:
			ties++
		case values[i] == values[i-1]+1:
			steps++
		case values[i] != values[0]+int64(i): // where a rank goes on after a tie
			jumps++
		}
	}
	switch {
	case hasRival && (beforeWord || len(values) > 2):
		return ties == 0 || jumps == 0 && (values[0] <= 1 || ties < steps)
	case jumps > 0: // ids with gaps; so many rising counts would have a tie
		return ties == 0 && len(values) >= 8 && values[len(values)-1]-values[0] < 4*int64(len(values))
	case ties == 0:
		return len(values) > 2 || beforeWord && values[0] <= 1
	}
	return values[0] == 1 && (beforeWord && ties <= steps || values[len(values)-1] == int64(len(values)))
}

func (l *list) noteNumbering() {
	l.note(0, "its numbers look like ranks or ids, and are not taken for counts. A header would settle it")
}
