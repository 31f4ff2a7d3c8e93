package store

import (
	"cmp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"judou/index"
	"judou/internal/blob"
	"judou/internal/message"
)

// conditionMark stands before each condition of a pattern.
const conditionMark = "\twhere "

// Where narrows patterns to the documents that meet all the conditions. Its result
// serves wherever patterns do; with no patterns, it narrows the whole store.
//
// A condition is a key of [Value], one of = != < <= >, and a value. Numbers and dates compare
// by value, and a date such as 2024 meets a condition only if all its days do. Other values
// compare as text, and after = or != may be globs. With ==, the text must be the very same.
// A document that lacks the key has the value "", which is neither less nor more than another.
func Where(patterns []string, conditions ...string) ([]string, error) {
	if len(conditions) == 0 {
		return patterns, nil
	}
	suffix := conditionMark + strings.Join(conditions, conditionMark)
	narrowed := make([]string, max(1, len(patterns)))
	copy(narrowed, patterns)
	for i := range narrowed {
		narrowed[i] += suffix
	}
	_, _, err := cutConditions(suffix)
	return narrowed, err
}

// Value returns what a part's document has for "doc", "collection" or a metadata key. Failing metadata
// of that name, "year", "month", "day" and "date" give its date, as 2024, 2024-03 and 2024-03-01,
// and "folder" the first folder under its collection.
// The result may share the segment's bytes.
func Value(t *index.PartTable, part int, key string) string {
	meta, _ := t.Meta(part, key)
	return valueOf(key, nameFor(t, part, key), blob.String(meta), t.Date(part))
}

// nameFor returns as much of a document's name as a key reads. A slash in a record's id makes no folder.
func nameFor(t *index.PartTable, part int, key string) string {
	if key == "folder" {
		return blob.String(t.Source(part))
	}
	return blob.String(t.Name(part))
}

// PeriodFields returns how many fields of a date the key names: 1 for "year" to 3 for "day", and otherwise 0.
func PeriodFields(key string) int {
	switch key {
	case "year":
		return 1
	case "month":
		return 2
	case "day":
		return 3
	}
	return 0
}

func valueOf(key, name, meta string, date index.Date) string {
	switch fields := PeriodFields(key); {
	case key == "doc":
		return name
	case key == "collection":
		collection, _, _ := strings.Cut(name, "/")
		return collection
	case meta != "":
		return meta
	case key == "folder":
		_, label, _ := strings.Cut(name, "/")
		return label[:max(0, strings.IndexByte(label, '/'))]
	case key == "date":
		return formatDate(date, date.Precision())
	case fields <= date.Precision():
		return formatDate(date, fields)
	}
	return ""
}

func formatDate(date index.Date, fields int) string {
	if fields == 0 {
		return ""
	}
	text := []byte("0000-00-00")
	for _, at := range [...]int{9, 8, 6, 5, 3, 2, 1, 0} {
		text[at] += byte(date % 10)
		date /= 10
	}
	return string(text[:1+3*fields])
}

const digits = "0123456789"

// parseDate reads a value that is a date and nothing else, but perhaps for a time.
func parseDate(value string) index.Date {
	if value == "" || strings.Trim(value, digits+"-/._年月日 :TZ+") != "" {
		return 0
	}
	if before, _, hasTime := strings.Cut(value, ":"); hasTime {
		value = strings.TrimRight(before, digits)
	}
	numbers := strings.FieldsFunc(value, func(r rune) bool { return r < '0' || r > '9' })
	fields := len(numbers)
	if fields == 1 {
		fields = min(3, len(numbers[0])/2-1)
	} else if fields == 2 && len(numbers[0]) == len("20240301") && len(numbers[1]) <= len("120000") && strings.Contains(value, "T") {
		fields = 3
	}
	// The search for a date passes over what it cannot use, as in 2013-2016 or 2019-13.
	date := (&index.Document{Meta: map[string]string{"date": value}}).Date()
	if date.Precision() != fields || !strings.HasPrefix(value, formatDate(date, 1)) {
		return 0
	}
	return date
}

// days returns the first and the last day of a date.
func days(date index.Date) (first, last index.Date) {
	switch year, month, _ := date.Fields(); date.Precision() {
	case 1:
		return date + 101, date + 1231
	case 2:
		return date + 1, date + index.Date(time.Date(year, time.Month(month+1), 0, 0, 0, 0, 0, time.UTC).Day())
	}
	return date, date
}

// CompareValues orders the values of a key: "", then numbers by value, then dates, then text.
func CompareValues(a, b string) int {
	rank := func(value string) (int, float64) {
		if n, isNumber := parseNumber(value); isNumber {
			return 1, n
		} else if date := parseDate(value); date != 0 {
			return 2, float64(date)
		}
		return 3 * min(1, len(value)), 0
	}
	kindA, x := rank(a)
	kindB, y := rank(b)
	return cmp.Or(kindA-kindB, cmp.Compare(x, y), strings.Compare(a, b))
}

func parseNumber(value string) (float64, bool) {
	if strings.Trim(value, digits+"+-.") != "" {
		return 0, false
	}
	n, err := strconv.ParseFloat(value, 64)
	return n, err == nil
}

type condition struct {
	key, operator, value string
	date                 index.Date // the value, if it can be one
}

// cutConditions divides a pattern from [Where].
func cutConditions(narrowed string) (pattern string, conditions []condition, err error) {
	texts := strings.Split(narrowed, conditionMark)
	for _, text := range texts[1:] {
		at := max(0, strings.IndexAny(text, "=!<>"))
		c := condition{key: strings.TrimSpace(text[:at])}
		for _, operator := range []string{"=", "<", ">", "==", "!=", "<=", ">="} {
			if value, found := strings.CutPrefix(text[at:], operator); found {
				c.operator, c.value = operator, value
			}
		}
		if c.operator != "==" {
			c.value = strings.TrimSpace(c.value)
			c.date = parseDate(c.value)
		}
		if c.key == "" || c.operator == "" {
			return "", nil, message.BadRequest("{param where} %s: use a key, one of = != < <= >, and a value, in quotes: 'date>=2020-03'", text)
		}
		// The condition that names a group has ==, and its key may hold any mark.
		if strings.ContainsAny(c.operator, "<>") && strings.ContainsAny(c.value, "=<>") && !strings.Contains(c.value, "==") {
			return "", nil, message.BadRequest("{param where} %s: a condition has one of = != < <= > >=; give {param where} again for a second condition", text)
		}
		if c.lacksDate() {
			return "", nil, message.BadRequest("{param where} %s: write a date as 2020, 2020-03 or 2020-03-01, and a range as two conditions", text)
		}
		conditions = append(conditions, c)
	}
	return texts[0], conditions, nil
}

// lacksDate reports whether a date was meant, and cannot be read. Metadata named year may hold 元年 or 1990s, and that named month 3.
func (c *condition) lacksDate() bool {
	if c.date != 0 || c.value == "" || c.operator == "==" {
		return false
	}
	_, isNumber := parseNumber(c.value)
	isText := !strings.ContainsAny(c.operator, "<>") && (strings.ContainsAny(c.value, "*?[{") || strings.ContainsFunc(c.value, unicode.IsLetter))
	return c.key == "date" || PeriodFields(c.key) > 0 && !isNumber && !isText && strings.ContainsFunc(c.value, unicode.IsDigit)
}

func noneMeets(narrowed string) error {
	_, conditions, _ := strings.Cut(narrowed, conditionMark)
	return message.Errorf("%w %s; `{op docs}` lists their names and metadata", ErrNoMatch, message.Join("%v and %v", strings.Split(conditions, conditionMark)))
}

func (c *condition) holdsOf(d *Document) bool {
	if c.key == "folder" {
		return c.holds(d.Source(), d.Meta[c.key], d.Date())
	}
	return c.holds(d.Name, d.Meta[c.key], d.Date())
}

// holds reports whether a document meets the condition, given what it has for the key.
func (c *condition) holds(name, meta string, date index.Date) bool {
	if c.date != 0 && (c.key == "date" || meta == "" && PeriodFields(c.key) > 0) && date != 0 {
		return c.holdsOfDate(date)
	}
	value := valueOf(c.key, name, meta, date)
	if c.operator == "==" {
		return value == c.value
	}
	x, isNumber := parseNumber(value)
	y, wantsNumber := parseNumber(c.value)
	order := strings.Compare(value, c.value)
	switch {
	case isNumber && wantsNumber:
		order = cmp.Compare(x, y)
	case c.date != 0 && parseDate(value) != 0:
		return c.holdsOfDate(parseDate(value))
	case c.operator == "=" || c.operator == "!=":
		matches, _ := doublestar.Match(c.value, value) // what is no glob can only be equal
		return (matches || order == 0) == (c.operator == "=")
	case value == "" || wantsNumber:
		return false
	}
	return c.accepts(order < 0, order <= 0, order >= 0, order > 0)
}

func (c *condition) holdsOfDate(date index.Date) bool {
	first, last := days(date)
	from, to := days(c.date)
	return c.accepts(last < from, last <= to, first >= from, first > to)
}

func (c *condition) accepts(less, atMost, atLeast, more bool) bool {
	switch c.operator {
	case "<":
		return less
	case "<=":
		return atMost
	case ">=":
		return atLeast
	case ">":
		return more
	case "=":
		return atMost && atLeast
	}
	return less || more
}
