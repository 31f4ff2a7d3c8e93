package textenc

import (
	"bytes"
	"fmt"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"
)

const utf8Name = "utf-8"

// A charset is an encoding with the state of one decoding.
type charset struct {
	name     string
	encoding encoding.Encoding
	decoder  transform.Transformer
}

// labels adds to the WHATWG's labels those that Windows and Python use.
var labels = map[string]string{
	"cp936": "gb18030", "euc-cn": "gb18030", "cp950": "big5", "big-5": "big5", "utf-8-sig": utf8Name,
	"utf16": "utf-16le", "utf16le": "utf-16le", "utf16be": "utf-16be", "utf-16-le": "utf-16le", "utf-16-be": "utf-16be",
}

// Check returns an error unless [NewReader] knows the encoding.
func Check(encoding string) error {
	_, err := lookup(encoding)
	return err
}

// lookup returns nil for an encoding that is to be recognised.
func lookup(label string) (*charset, error) {
	key := strings.ReplaceAll(strings.ToLower(label), "_", "-")
	if key == "" || key == "auto" {
		return nil, nil
	}
	if known, ok := labels[key]; ok {
		key = known
	}
	enc, err := htmlindex.Get(key)
	if err != nil || enc == encoding.Replacement {
		return nil, fmt.Errorf("unknown --encoding %q; use auto, utf-8, gb18030, big5, utf-16le or utf-16be", label)
	}
	name, err := htmlindex.Name(enc)
	if name == "gbk" { // files called GBK or GB2312 often hold more
		return lookup("gb18030")
	}
	return &charset{name, enc, enc.NewDecoder()}, err
}

func mustLookup(label string) *charset {
	c, err := lookup(label)
	if err != nil {
		panic(err)
	}
	return c
}

// wide reports whether text in this encoding has zero bytes.
func (c *charset) wide() bool { return c != nil && strings.HasPrefix(c.name, "utf-16") }

// countReplacements counts the U+FFFD that raw spells out.
func (c *charset) countReplacements(raw []byte) int {
	spelled, err := c.encoding.NewEncoder().Bytes(replacement)
	if err != nil {
		return 0
	}
	return bytes.Count(raw, spelled)
}

var boms = [...]struct{ mark, name string }{
	{"\xEF\xBB\xBF", utf8Name}, {"\xFF\xFE", "utf-16le"}, {"\xFE\xFF", "utf-16be"}, {"\x84\x31\x95\x33", "gb18030"},
}

func mayStartBOM(raw []byte) bool {
	for _, bom := range boms {
		if len(raw) < len(bom.mark) && bom.mark[:len(raw)] == string(raw) {
			return true
		}
	}
	return false
}

func charsetOfBOM(raw []byte) *charset {
	for _, bom := range boms {
		if bytes.HasPrefix(raw, []byte(bom.mark)) {
			return mustLookup(bom.name)
		}
	}
	return nil
}
