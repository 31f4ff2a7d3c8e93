package wordlist

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"judou/internal/char"
)

// maxJSON bounds a list that is one JSON value. An array is streamed, and an object held whole.
var maxJSON int64 = 128 << 20

// jsonFormat returns "jsonl" for an object on each line, "json" for an array or one object, or "".
func jsonFormat(sample []byte) string {
	if bytes.HasPrefix(sample, []byte("```")) || bytes.HasPrefix(sample, []byte("//")) { // then it is better refused than taken for words
		_, sample, _ = bytes.Cut(sample, []byte("\n"))
	}
	start := bytes.Join(bytes.Fields(sample[:min(len(sample), 256)]), nil)
	first, rest, _ := bytes.Cut(bytes.TrimSpace(sample), []byte("\n"))
	var row map[string]any
	switch {
	case bytes.HasPrefix(start, []byte(`{"`)) && bytes.Contains(start, []byte(`":`)):
		if json.Unmarshal(first, &row) == nil && (len(rest) > 0 || scalar(member(row, wordNames)) != "") || bytes.HasPrefix(bytes.TrimSpace(rest), []byte(`{"`)) && bytes.HasSuffix(first, []byte("}")) {
			return "jsonl"
		}
		return "json"
	case bytes.HasPrefix(start, []byte("[")) && bytes.HasPrefix(bytes.TrimLeft(start, "[{,0123456789"), []byte(`"`)), string(start) == "[]", string(start) == "{}":
		return "json"
	}
	return ""
}

// readJSONLines reads lists as judou writes lexicons and found words.
func readJSONLines(l *list) error {
	return l.eachLine(func(text string, line int) {
		var row map[string]any
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		if decoder.Decode(&row) != nil || !l.emitObject(row, line) {
			l.skip(line, `each line of JSON must be an object like {"word":"年画","tags":["n"],"freq":4}`)
		}
	})
}

func readJSON(l *list) error {
	limited := &io.LimitedReader{R: l.text, N: maxJSON + 1}
	decoder := json.NewDecoder(limited)
	decoder.UseNumber()
	var err error
	isArray := bytes.HasPrefix(bytes.TrimSpace(l.sample), []byte("["))
	if isArray {
		_, err = decoder.Token()
	}
	for err == nil && decoder.More() {
		var value any
		err = decoder.Decode(&value)
		if object, isObject := value.(map[string]any); isObject && !isArray {
			l.emitMembers(object)
		} else if err == nil {
			l.emitItem(value)
		}
	}
	if err == nil && isArray {
		_, err = decoder.Token()
	}
	if _, rest := decoder.Token(); err == nil && !errors.Is(rest, io.EOF) {
		err = errors.New("more follows its end")
	}
	switch {
	case limited.N == 0:
		return l.Errorf(0, "the JSON is longer than the limit of %d MiB; save it as JSON Lines or CSV", maxJSON>>20)
	case err != nil:
		return l.Errorf(0, "not valid JSON after %d words: %w", l.Words, err)
	}
	return nil
}

// emitMembers takes an object that maps words to their counts or glosses, or that has lists under any names.
func (l *list) emitMembers(object map[string]any) {
	if scalar(member(object, wordNames[:1])) != "" && l.emitObject(object, 0) {
		return
	}
	keys := slices.Sorted(maps.Keys(object))
	areLists := count(keys, func(key string) bool {
		items, _ := object[key].([]any)
		return len(items) > 0 && char.HasHan(scalar(items[0]))
	}) == len(keys)
	areWords := 2*count(keys, char.HasHan) > len(keys) && !areLists
	areIDs := areSerialNumbers(object)
	for _, key := range keys {
		value := object[key]
		inner, isObject := value.(map[string]any)
		items, _ := value.([]any)
		switch _, isNumber := value.(json.Number); {
		case areWords && isNumber && !areIDs:
			l.emit(Entry{Word: key, Freq: l.freq(scalar(value), 0)})
		case areWords && strings.TrimSpace(key) != "":
			l.emit(l.entryOf(key, inner, 0))
		case isObject:
			l.emitMembers(inner)
		}
		for i := 0; i < len(items) && !areWords; i++ {
			l.emitItem(items[i])
		}
	}
}

// areSerialNumbers reports whether an object's values run 0, 1, 2 or 1, 2, 3 and on, as in a tokenizer's vocabulary.
func areSerialNumbers(object map[string]any) bool {
	values := map[string]bool{}
	for _, value := range object {
		values[scalar(value)] = true
	}
	for n := 1; n < len(object); n++ {
		if !values[strconv.Itoa(n)] {
			return false
		}
	}
	return len(object) >= 4 && (values["0"] || values[strconv.Itoa(len(object))])
}

// emitItem takes "年画", ["年画", 4, "n"], an object, or a list of any of these.
func (l *list) emitItem(item any) {
	switch item := item.(type) {
	case string:
		if strings.TrimSpace(item) != "" {
			l.emit(Entry{Word: item})
		}
	case map[string]any:
		if !l.emitObject(item, 0) {
			l.skip(0, `an object of the JSON array names no word, as {"word":"年画"} does`)
		}
	case []any:
		cells := make([]string, len(item))
		for i := range item {
			cells[i] = scalar(item[i])
		}
		word := slices.IndexFunc(cells, char.HasHan)
		if count(cells, char.HasHan) != 1 {
			word = slices.IndexFunc(cells, func(cell string) bool { return !isCount(cell) && slices.ContainsFunc(cells, isCount) })
		}
		if word < 0 || cells[word] == "" {
			for _, inner := range item {
				l.emitItem(inner)
			}
			return
		}
		e, after := Entry{Word: cells[word]}, cells[word+1:]
		if i := slices.IndexFunc(after, isCount); i >= 0 {
			e.Freq, _ = parseCount(after[i])
		}
		if i := slices.IndexFunc(after, isShortTag); i >= 0 {
			e.Tags = after[i : i+1]
		}
		l.emit(e)
	}
}

// emitObject reports whether an object has a word: under a usual name, or as its only Chinese.
func (l *list) emitObject(object map[string]any, line int) bool {
	word := scalar(member(object, wordNames))
	if word == "" {
		var chinese []string
		for key, value := range object {
			if text := scalar(value); char.HasHan(text) && !char.HasHan(key) {
				chinese = append(chinese, text)
			}
		}
		if len(chinese) == 1 && member(object, []string{"code", "error", "errcode", "status", "message", "msg"}) == nil {
			word = chinese[0]
		}
	}
	if strings.TrimSpace(word) == "" {
		return false
	}
	l.emit(l.entryOf(word, object, line))
	return true
}

func (l *list) entryOf(word string, object map[string]any, line int) Entry {
	tags := member(object, tagNames)
	e := Entry{Word: word, Tags: splitTags(scalar(tags)), Freq: l.freq(scalar(member(object, slices.Concat(countNames, vagueNames))), line)}
	listed, _ := tags.([]any)
	for _, tag := range listed {
		if scalar(tag) != "" {
			e.Tags = append(e.Tags, scalar(tag))
		}
	}
	return e
}

// member returns the value of the first of some names that an object has, in any letter case.
func member(object map[string]any, names []string) any {
	keys := slices.Sorted(maps.Keys(object))
	if i := columnNamed(names, keys); i >= 0 {
		return object[keys[i]]
	}
	return nil
}

// scalar returns "" for what is neither a string nor a number.
func scalar(value any) string {
	if number, ok := value.(json.Number); ok {
		return string(number)
	}
	text, _ := value.(string)
	return text
}
