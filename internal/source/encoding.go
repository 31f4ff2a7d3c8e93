package source

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/gogs/chardet"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode/utf32"

	"judou/internal/message"
)

const utf8Name = "utf-8"

// aliases adds to the WHATWG's labels those of Windows, Python and the detector.
var aliases = map[string]string{
	"cp936": "gb18030", "euc-cn": "gb18030", "gb-18030": "gb18030", "cp950": "big5", "big-5": "big5", "utf-8-sig": utf8Name,
	"utf16": "utf-16le", "utf16le": "utf-16le", "utf16be": "utf-16be", "utf-16-le": "utf-16le", "utf-16-be": "utf-16be",
	"utf-32": "utf-32le", "utf-32-le": "utf-32le", "utf-32-be": "utf-32be",
}

// lookup returns an encoding and its usual name, or nil.
func lookup(label string) (encoding.Encoding, string) {
	label = strings.ReplaceAll(strings.ToLower(label), "_", "-")
	if known, ok := aliases[label]; ok {
		label = known
	}
	switch label {
	case "utf-32le":
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), label
	case "utf-32be":
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), label
	}
	enc, err := htmlindex.Get(label)
	if err != nil || enc == encoding.Replacement {
		return nil, ""
	}
	name, _ := htmlindex.Name(enc)
	if name == "gbk" { // files called GBK or GB2312 often hold more
		return lookup("gb18030")
	}
	return enc, name
}

// CheckEncoding returns an error unless a [Reader] knows the encoding.
func CheckEncoding(label string) error {
	if enc, _ := lookup(label); enc != nil || label == "" || strings.EqualFold(label, "auto") {
		return nil
	}
	return message.BadRequest("unknown {param encoding} %q; use auto, utf-8, gb18030, big5, utf-16le or utf-16be", label)
}

// encodingOfBOM returns the encoding whose byte order mark starts a file, or "".
func encodingOfBOM(start []byte) string {
	for _, bom := range [...]struct{ mark, name string }{
		{"\xFF\xFE\x00\x00", "utf-32le"}, {"\x00\x00\xFE\xFF", "utf-32be"}, {"\xFF\xFE", "utf-16le"}, {"\xFE\xFF", "utf-16be"},
		{"\xEF\xBB\xBF", utf8Name}, {"\x84\x31\x95\x33", "gb18030"},
	} {
		if bytes.HasPrefix(start, []byte(bom.mark)) {
			return bom.name
		}
	}
	return ""
}

var xmlDeclaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w-]+)`)
})

// declaredEncoding returns the encoding that the start of an XML or HTML file
// names, or "". A name of Unicode is ignored, since the bytes show that.
func declaredEncoding(start []byte) string {
	_, name, _ := charset.DetermineEncoding(start, "")
	if match := xmlDeclaration().FindSubmatch(start); match != nil {
		_, name = charset.Lookup(string(match[1]))
	}
	if name == "windows-1252" || strings.HasPrefix(name, "utf-") { // the first is the library's word for none
		return ""
	}
	return name
}

const (
	detectorSample = 32 << 10
	minConfidence  = 50 // of 100
)

// enoughToDetect returns the start of a sample with some 300 Han characters, since
// the detector is slow. It counts pairs of high bytes, which rules and ornaments lack.
func enoughToDetect(sample []byte) []byte {
	sample = sample[:min(len(sample), detectorSample)]
	for i, pairs := 1, 0; i < len(sample); i++ {
		if sample[i-1] >= 0xB0 && sample[i] >= 0xB0 {
			pairs++
		}
		if pairs == 400 {
			return sample[:i]
		}
	}
	return sample
}

// detectEncoding returns UTF-8, GB18030 or Big5, or "" if the detector is unsure.
func detectEncoding(sample []byte) string {
	// DetectBest would settle a tie by chance.
	results, _ := chardet.NewTextDetector().DetectAll(enoughToDetect(sample))
	for _, result := range results {
		if result.Charset == "UTF-8" && result.Confidence > 10 { // it is listed only if nine characters in ten are whole
			return utf8Name
		}
	}
	if len(results) == 0 || results[0].Language != "zh" || results[0].Confidence < minConfidence ||
		len(results) > 1 && results[1].Confidence == results[0].Confidence {
		return ""
	}
	return results[0].Charset
}

// isBinary reports whether the start of a file is dense with the control bytes
// that text has no use for.
func isBinary(start []byte) bool {
	const usedInText = 1<<'\a' | 1<<'\b' | 1<<'\t' | 1<<'\n' | 1<<'\v' | 1<<'\f' | 1<<'\r' | 1<<0x1A | 1<<0x1B
	controls := 0
	for _, b := range start {
		if b < ' ' && uint32(usedInText)>>b&1 == 0 {
			controls++
		}
	}
	return controls > 2 && controls > len(start)/32
}
