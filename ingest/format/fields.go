package format

import (
	"cmp"
	"slices"
	"strings"

	"judou/internal/char"
	"judou/internal/message"
)

// A survey lists the fields seen at the start of a file of records, by their
// dotted paths, with the number of Han characters in each.
type survey struct {
	paths  []string
	han    map[string]int
	arrays []string          // the paths of JSON arrays
	values map[string][]byte // some of each field, in lines
	labels []string          // the columns of short, recurring values
	// record is the XML element that the paths start from. Users may name it too.
	record string
}

const maxSurveyed = 1000

func (s *survey) add(path, value []byte) {
	if s.han == nil {
		s.han = map[string]int{}
	}
	n := countHan(value)
	if _, seen := s.han[string(path)]; !seen && len(s.paths) < maxSurveyed {
		s.paths = append(s.paths, string(path))
	} else if !seen || n == 0 {
		return
	}
	s.han[string(path)] += n
}

// keep holds a value as a sample of its field.
func (s *survey) keep(path, value []byte) {
	if s.values == nil {
		s.values = map[string][]byte{}
	}
	kept, seen := s.values[string(path)]
	if len(kept) < sampleSize && (seen || len(s.values) < maxSurveyed) && char.HasHan(value) {
		s.values[string(path)] = append(append(kept, head(value, sampleSize)...), '\n')
	}
}

func (s *survey) shapeOf(field string) shape {
	var sample []byte
	for _, path := range s.paths {
		if field == "" || within(path, field) {
			sample = append(sample, s.values[path]...)
		}
	}
	return shapeOf(sample)
}

// isTextName reports whether a path ends in a name that people give to the text.
func isTextName(path string) bool {
	switch strings.ToLower(path[strings.LastIndexByte(path, '.')+1:]) {
	case "text", "content", "contents", "body", "sentence", "review", "comment", "article", "paragraphs", "context", "text_a",
		"正文", "内容", "文本", "句子", "评论", "內容", "評論":
		return true
	}
	return false
}

// textField returns the field that plainly holds the text: the one with nearly
// all the Chinese, or the only one whose name says so, if it has a fair share.
func (s *survey) textField() (string, bool) {
	if len(s.paths) == 0 {
		return "", false
	}
	total, named := 0, []string(nil)
	for _, path := range s.paths {
		total += s.han[path]
		if isTextName(path) && s.han[path] > 0 {
			named = append(named, path)
		}
	}
	if total == 0 {
		i := slices.IndexFunc(s.paths, isTextName)
		return s.paths[max(i, 0)], i >= 0
	}
	best := s.byHan()[0]
	if len(named) == 1 && s.han[named[0]]*4 >= s.han[best] {
		return named[0], true
	}
	return best, s.han[best]*10 >= total*9
}

func (s *survey) byHan() []string {
	return slices.SortedStableFunc(slices.Values(s.paths), func(a, b string) int { return cmp.Compare(s.han[b], s.han[a]) })
}

func (s *survey) hasHan() bool { return len(s.paths) > 0 && s.han[s.byHan()[0]] > 0 }

// list names the first of some fields, for a message.
func list(paths []string) string {
	if len(paths) > 12 {
		paths = append(paths[:12:12], "…")
	}
	return strings.Join(paths, ", ")
}

// within reports whether path is the field or lies inside it.
func within[S string | []byte](path S, field string) bool {
	return len(path) >= len(field) && string(path[:len(field)]) == field && (len(path) == len(field) || path[len(field)] == '.')
}

// resolve returns the path that a user means, who may have typed it in another
// case, with [] for arrays, or without its start. An unseen path stays as it is:
// a later record may have it.
func (s *survey) resolve(typed string) (string, error) {
	if slices.ContainsFunc(s.paths, func(path string) bool { return within(path, typed) }) {
		return typed, nil
	}
	typed = strings.Trim(strings.NewReplacer("[]", "", "[*]", "", "@", "").Replace(typed), ". ")
	if i := strings.Index(strings.ToLower("."+typed+"."), strings.ToLower("."+s.record+".")); i >= 0 && s.record != "" {
		typed = typed[min(len(typed), i+len(s.record)+1):]
	}
	var found []string
	for _, path := range s.paths {
		for end := len(path); end >= len(typed) && end > 0; end = strings.LastIndexByte(path[:end], '.') {
			start := end - len(typed)
			if !strings.EqualFold(path[start:end], typed) || start > 0 && path[start-1] != '.' {
				continue
			}
			if start == 0 {
				return path[:end], nil
			}
			if !slices.Contains(found, path[:end]) {
				found = append(found, path[:end])
			}
		}
	}
	if len(found) > 1 {
		return "", message.Errorf("the field %q could be any of %s; give its whole path", typed, list(found))
	}
	return append(found, typed)[0], nil
}

// A selection is the fields that make a record a document.
type selection struct {
	text []string
	id   string
	meta []string
	keys []string // of meta, as the user typed them

	addsDate bool // the last of meta is a date that the user did not ask for
}

func (in *input) selectFields(s *survey) (selection, error) {
	sel := selection{keys: in.options.Meta}
	var failed error
	resolve := func(typed string) string {
		path, err := s.resolve(typed)
		failed = cmp.Or(failed, err)
		return path
	}
	if in.options.ID != "" {
		sel.id = resolve(in.options.ID)
	}
	for _, typed := range in.options.Meta {
		sel.meta = append(sel.meta, resolve(typed))
	}
	switch typed := in.options.Field; {
	case typed == "":
		if slices.ContainsFunc(s.paths, func(path string) bool { return path != sel.id && (s.han[path] > 0 || isTextName(path)) }) {
			delete(s.han, sel.id) // a name is not the text
		}
		path, ok := s.textField()
		if !ok {
			return sel, Problem{File: in.Name, Err: s.unclear()}
		}
		sel.text = []string{path}
		if len(sel.meta) == 0 {
			sel.meta, sel.keys = s.labels, s.labels
		}
		others := slices.DeleteFunc(s.byHan(), func(p string) bool {
			return p == path || s.han[p] == 0 || slices.Contains(sel.meta, p) || isDateName(p)
		})
		if len(others) > 0 {
			in.account.Field, in.account.OtherFields = path, list(others)
		}
	case slices.Contains(s.paths, typed):
		sel.text = []string{typed}
	default:
		for part := range strings.SplitSeq(typed, ",") {
			sel.text = append(sel.text, resolve(part))
		}
	}
	sel.addDate(s, in.options.Meta)
	if failed != nil {
		return sel, Problem{File: in.Name, Err: failed}
	}
	return sel, nil
}

// addDate makes a field that is named as a date the metadata date, unless the user chose the metadata without it.
func (sel *selection) addDate(s *survey, chosen []string) {
	candidates := s.paths
	if len(chosen) > 0 {
		candidates = sel.meta
	}
	i := slices.IndexFunc(candidates, func(path string) bool { return isDateName(path) && !slices.Contains(sel.text, path) })
	if i >= 0 && !slices.Contains(sel.keys, "date") {
		sel.meta, sel.keys = append(slices.Clip(sel.meta), candidates[i]), append(slices.Clip(sel.keys), "date")
		sel.addsDate = true
	}
}

// keeps reports whether a record's value for meta[i] becomes metadata. Unasked, a date must start
// with its year: of 5/6/2020 only the year could be read, and it would hide a whole date in the path.
func (sel *selection) keeps(i int, value string) bool {
	if !sel.addsDate || i < len(sel.meta)-1 {
		return value != ""
	}
	const digits = "0123456789"
	value = value[max(0, strings.IndexAny(value, digits)):]
	return slices.Contains([]int{4, 6, 8, 12, 14}, len(value)-len(strings.TrimLeft(value, digits))) // from yyyy to yyyymmddhhmmss
}

func isDateName(path string) bool {
	switch strings.ToLower(path) {
	case "date", "pubdate", "日期", "发布日期", "發布日期", "发布时间", "發布時間":
		return true
	}
	return false
}

func (s *survey) unclear() error {
	if !s.hasHan() {
		return message.Errorf("%w: no field of its first records holds Chinese; {param field} reads one anyway", ErrNotText)
	}
	candidates := slices.DeleteFunc(s.byHan(), func(path string) bool { return s.han[path] == 0 })
	return message.Errorf("several fields could be the text; pass {param field} with one of: %s", list(candidates))
}
