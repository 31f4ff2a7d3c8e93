package index

import (
	"strconv"
	"strings"
	"time"
)

// A Date is the number yyyymmdd, so dates compare by value. A month or a day that
// is not known is 00, and 0 is no date at all.
type Date uint32

// Fields returns the year, the month and the day, each 0 if it is not known.
func (d Date) Fields() (year, month, day int) {
	return int(d / 10000), int(d / 100 % 100), int(d % 100)
}

// Precision returns how many of the fields are known, from 0 to 3.
func (d Date) Precision() int {
	year, month, day := d.Fields()
	return min(1, year) + min(1, month) + min(1, day)
}

// Date returns the document's "date" metadata or, failing that, the most precise
// date in its path, and among equals the last. A record's id is not in the path.
func (d *Document) Date() Date {
	if date := findDate(d.Meta["date"], false); date != 0 {
		return date
	}
	member, _, _ := strings.Cut(d.Name[d.SourceLen:], "#")
	return findDate(d.Name[:d.SourceLen+len(member)], true)
}

// findDate reads 20240301, 2024-3-1, 2024/03/01, 2024年3月1日 and their starts. In a path,
// a number may be anything, so a year needs 年 or a folder of its own, and 202403 is no date.
func findDate(s string, isPath bool) (best Date) {
	for at := 0; at < len(s); at++ {
		number, rest := cutDigits(s[at:])
		var year, month, day string
		switch n := len(number); {
		case n == 8 || n == 12 || n == 14: // perhaps with a time
			year, month, day = number[:4], number[4:6], number[6:8]
		case n == 6 && !isPath:
			year, month = number[:4], number[4:]
		case n == 4:
			year = number
			month, day = monthAndDay(rest, isPath)
		}
		if year != "" {
			date := newDate(year, month, day)
			isFolder := (at == 0 || s[at-1] == '/' || s[at-1] == '!') && strings.HasPrefix(rest, "/")
			yearWillDo := len(number) == 4 && (!isPath || isFolder || strings.HasPrefix(rest, "年"))
			if p := date.Precision(); p >= best.Precision() && (p == 3 || p == 2 && len(number) < 8 || yearWillDo) {
				best = date
			}
		}
		at += len(number)
	}
	return best
}

func cutDigits(s string) (digits, rest string) {
	n := 0
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return s[:n], s[n:]
}

// monthAndDay reads what follows a year.
func monthAndDay(s string, isPath bool) (month, day string) {
	for _, marks := range [...][2]string{{"-", "-"}, {"/", "/"}, {".", "."}, {"_", "_"}, {"年", "月"}} {
		rest, found := strings.CutPrefix(s, marks[0])
		if !found {
			continue
		}
		month, rest = cutDigits(rest)
		if rest, found := strings.CutPrefix(rest, marks[1]); found {
			day, _ = cutDigits(rest)
		} else if isPath && marks[0] == "/" && len(month) == 1 { // 2024/1.txt is the first file, not January
			return "", ""
		}
	}
	return month, day
}

// newDate keeps as many of the fields as the calendar has.
func newDate(year, month, day string) Date {
	field := func(digits string, most int) int {
		if digits == "" || len(digits) > 4 {
			return 0
		}
		if n, _ := strconv.Atoi(digits); n <= most && (len(digits) <= 2 || n >= 1000) {
			return n
		}
		return 0
	}
	y, m := field(year, 2999), field(month, 12)
	if y == 0 || m == 0 {
		return Date(y * 10000)
	}
	lastDay := time.Date(y, time.Month(m+1), 0, 0, 0, 0, 0, time.UTC).Day()
	return Date(y*10000 + m*100 + field(day, lastDay))
}
