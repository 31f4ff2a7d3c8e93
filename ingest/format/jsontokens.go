package format

import (
	"bytes"
	"slices"
	"strings"
)

// The text of a JSON record may be an array of its tokens, or an array of such arrays:
//
//	["我们", "走"]   [["我们", "r"], ["走", "v"]]   [{"word": "我们", "pos": "r"}]
//
// The first may have its tags in a second array. A tokenList turns each into one
// value, with a line for each sentence, in which these follow each word and its tag.
const endOfWord, endOfTag = '\x1f', '\x1e'

type tokenList struct {
	*jsonWalker
	records      *records
	array, field string // their paths, which differ for objects
	tagArray     string
	pairs        bool
	characters   bool // they are no words
	text         []byte
}

func isTagName(name string) bool {
	return slices.Contains([]string{"pos", "tag", "tags", "pos_tags", "postag", "postags", "xpos", "upos", "flag", "nature"}, strings.ToLower(name))
}

// findTokenList returns nil unless the text field is one.
func findTokenList(r *records, w *jsonWalker) *tokenList {
	field, s := r.selection.text[0], r.survey
	dot := strings.LastIndexByte(field, '.')
	t := &tokenList{jsonWalker: w, records: r, array: field, field: field}
	if !slices.Contains(s.arrays, field) {
		t.array = field[:max(dot, 0)]
	}
	sample := s.values[field]
	if len(r.selection.text) > 1 || !slices.Contains(s.arrays, t.array) || countHan(sample) > 3*bytes.Count(sample, newline) {
		return nil
	}
	values := r.firstValues(field)
	var words [][]byte
	for i := 0; i+1 < len(values); i += 2 {
		if isTagOf(nil, values[i+1]) {
			words = append(words, values[i])
		}
	}
	t.pairs = t.array == field && len(words)*5 >= len(values)*2
	if !t.pairs {
		words = values
	}
	t.characters = !t.pairs && !slices.ContainsFunc(words, func(word []byte) bool { return countHan(word) > 1 })
	name := strings.ToLower(t.array[strings.LastIndexByte(t.array, '.')+1:])
	isNamed := slices.ContainsFunc([]string{"tok", "word", "seg", "char", "cws"}, func(start string) bool { return strings.HasPrefix(name, start) })
	if t.array == "" && t.array != field && r.format == "json" && !slices.ContainsFunc(s.paths, isTagName) ||
		len(words) < 2 || !isNamed && !t.pairs && (!t.characters || len(words) < 8) && !isSegmented(bytes.Join(words, []byte(" "))) {
		return nil
	}
	for _, array := range s.arrays {
		sibling, found := strings.CutPrefix(array, field[:dot+1])
		if found && isTagName(sibling) && t.tagArray == "" && !t.characters && t.array == field {
			t.tagArray = array
		}
	}
	r.shapes[0] = shape{listed: !t.characters}
	return t
}

// firstValues returns those of a field in the sample.
func (in *input) firstValues(field string) (values [][]byte) {
	w := in.newJSONWalker(bytes.NewReader(in.unread))
	w.wants = func(path []byte) bool { return string(path) == field }
	w.scalar = func(_, value []byte, _ int) error {
		values = append(values, bytes.Clone(value))
		if len(values) == 2000 {
			return errEnough
		}
		return nil
	}
	_ = w.eachValue(w.walk) // the sample may end anywhere
	return values
}

// take reads the array that comes next, if it holds tokens or their tags.
func (t *tokenList) take() (taken bool, err error) {
	isTags := t.tagArray != "" && string(t.path) == t.tagArray
	if !isTags && string(t.path) != t.array || t.decoder.StackDepth() == 0 && t.records.format == "json" && t.holdsRecords() {
		return false, nil
	}
	line := t.nextLine()
	t.text = t.text[:0]
	if err := t.readArray(t.pairs && !isTags); err != nil {
		return true, t.explain(err)
	}
	if c := &t.records.current; isTags {
		c.tags = append(c.tags, t.text...)
		return true, nil
	}
	return true, t.records.add([]byte(t.field), t.text, line)
}

// holdsRecords reports whether the outermost array is one of sentences.
func (t *tokenList) holdsRecords() bool {
	start := bytes.Join(bytes.Fields(head(t.decoder.UnreadBuffer(), 256)), nil)
	return hasAnyPrefix(start, "[[[") || hasAnyPrefix(start, "[[") && !t.pairs
}

func (t *tokenList) readArray(pairs bool) error {
	if _, err := t.decoder.ReadToken(); err != nil {
		return err
	}
	if t.decoder.StackDepth() > maxDepth {
		return t.in.tooDeep(t.line())
	}
	var pair [2][]byte
	isPair := false
	for i, kind := 0, t.decoder.PeekKind(); kind != ']'; i, kind = i+1, t.decoder.PeekKind() {
		var err error
		switch {
		case kind == '[':
			err = t.readArray(pairs)
		case kind == '{':
			err = t.readObject()
		case pairs:
			isPair = true
			t.value, err = t.readScalar(t.value[:0])
			if i < len(pair) {
				pair[i] = bytes.Clone(t.value)
			}
		default:
			t.value, err = t.readScalar(t.value[:0])
			t.add(t.value, nil)
		}
		if err != nil {
			return err
		}
	}
	if isPair {
		t.add(pair[0], pair[1])
	} else if len(t.text) > 0 && t.text[len(t.text)-1] != '\n' {
		t.text = append(t.text, '\n')
	}
	_, err := t.decoder.ReadToken()
	return err
}

func (t *tokenList) readObject() error {
	var word, tag []byte
	_, err := t.decoder.ReadToken()
	for err == nil && t.decoder.PeekKind() != '}' {
		t.value, err = t.readScalar(t.value[:0])
		switch {
		case err != nil:
		case string(t.value) == strings.TrimPrefix(t.field[len(t.array):], "."):
			word, err = t.readScalar(nil)
		case tag == nil && isTagName(string(t.value)):
			tag, err = t.readScalar(nil)
		default:
			err = t.decoder.SkipValue()
		}
	}
	if err != nil {
		return err
	}
	t.add(word, tag)
	_, err = t.decoder.ReadToken()
	return err
}

func (t *tokenList) add(word, tag []byte) {
	t.text = append(t.text, oneLine(word)...)
	if !t.characters {
		t.text = append(append(append(t.text, endOfWord), oneLine(tag)...), endOfTag)
	}
}

// writeListed writes a line of a tokenList. Tags has those of a second array, and the rest of them are returned.
func (w *writer) writeListed(text, tags []byte) []byte {
	for len(text) > 0 {
		var word, tag []byte
		word, text = cutByte(text, endOfWord)
		tag, text = cutByte(text, endOfTag)
		if len(tags) > 0 {
			tag, tags = cutByte(bytes.TrimPrefix(tags, newline), endOfWord)
			_, tags = cutByte(tags, endOfTag)
		}
		if len(tag) > 0 && !isTagOf(nil, tag) { // such as the number of a class
			tag = nil
		}
		word = trimWord(word)
		if len(word) > 0 {
			w.sendPiece()
			w.token(word, tag)
		}
	}
	return tags
}
