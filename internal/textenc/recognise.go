package textenc

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	fastutf8 "github.com/segmentio/asm/utf8"
	"github.com/wlynxg/chardet/consts"
	"github.com/wlynxg/chardet/probe"
)

// The charset library is unsure below this confidence, or this lead over its next answer.
const (
	minConfidence = 0.4
	minLead       = 1.15
)

// recognise sets the charset, or else returns the length of the ASCII that can
// be passed on before one is needed.
func (t *Reader) recognise() (ascii int, err error) {
	text := t.wholeRunes()
	for ascii < len(text) && text[ascii] < utf8.RuneSelf {
		ascii++
	}
	if ascii == len(text) || len(t.raw) == chunkSize && ascii > chunkSize/2 {
		return ascii, nil
	}
	if !fastutf8.Valid(text) {
		for t.sourceErr == nil && len(t.raw) < chunkSize {
			t.readMore()
		}
		if text = t.wholeRunes(); ascii > chunkSize/2 {
			return ascii, nil
		}
		if !isDamagedUTF8(text[ascii:]) {
			return 0, t.askLibrary(ascii)
		}
	}
	t.charset = mustLookup(utf8Name)
	return 0, nil
}

func (t *Reader) askLibrary(ascii int) error {
	if name := guess(multiByteCharacters(t.raw[ascii:])); name == consts.GB2312 || name == consts.Big5 {
		t.charset = mustLookup(name)
		return nil
	}
	if t.size == 0 && bytes.IndexByte(t.raw, 0) >= 0 {
		return t.notText()
	}
	line := t.line + bytes.Count(t.raw[:ascii], []byte{'\n'})
	return fmt.Errorf("%s:%d: not valid UTF-8, and its encoding is unclear; pass --encoding gb18030 if it is GBK, or --encoding big5", t.name, line)
}

// guess returns the library's name for a sample's encoding, or "" if it is unsure.
// It asks for all the candidates, since the first may be one of a tie.
func guess(sample []byte) string {
	if len(sample) == 0 { // the library would panic
		return ""
	}
	candidates := probe.MBCGroupProbe(consts.CjkLangFilter).Probes()
	name, best, second := "", 0.0, 0.0
	for _, candidate := range candidates {
		if candidate.Feed(sample) != consts.NotMeProbingState {
			confidence := candidate.GetConfidence()
			if second = max(second, min(best, confidence)); confidence > best {
				name, best = candidate.CharSetName(), confidence
			}
		}
	}
	if best < minConfidence || best < minLead*second {
		return ""
	}
	return name
}

// multiByteCharacters returns a spread of the characters of raw that have the shape
// of GB18030 or Big5. The library rules an encoding out at one broken byte, and
// takes Chinese with much markup for Latin-1, so it is shown neither.
func multiByteCharacters(raw []byte) []byte {
	all := make([]byte, 0, len(raw))
	for i := 0; i+1 < len(raw); i++ {
		lead, trail := raw[i], raw[i+1]
		if lead > 0x80 && lead < 0xFF && trail >= 0x40 && trail != 0x7F && trail < 0xFF {
			all = append(all, lead, trail)
			i++
		}
	}
	// Not just the first ones: a sorted list starts with the same few characters.
	const run = 64
	sample, stride := all[:0], run*(1+len(all)/(2<<10))
	for i := 0; i < len(all); i += stride {
		sample = append(sample, all[i:min(i+run, len(all))]...)
	}
	return sample
}

// isDamagedUTF8 reports whether Chinese characters in UTF-8 far outweigh the
// broken bytes. In other encodings they arise only by chance.
func isDamagedUTF8(raw []byte) bool {
	good, broken := 0, 0
	for len(raw) > 0 {
		r, size := utf8.DecodeRune(raw)
		if size >= 3 {
			good += size
		} else if r == utf8.RuneError {
			broken++
		}
		raw = raw[size:]
	}
	return good >= 3*broken
}

// isBinary reports whether the start of a file is dense with the control bytes
// that text has no use for.
func isBinary(raw []byte) bool {
	const usedInText = 1<<'\a' | 1<<'\b' | 1<<'\t' | 1<<'\n' | 1<<'\v' | 1<<'\f' | 1<<'\r' | 1<<0x1A | 1<<0x1B
	raw = raw[:min(len(raw), 1024)]
	controls := 0
	for _, b := range raw {
		if b < ' ' && uint32(usedInText)>>b&1 == 0 {
			controls++
		}
	}
	return controls > 2 && controls > len(raw)/32 || isPageFormat(raw)
}

func isPageFormat(raw []byte) bool {
	return bytes.HasPrefix(raw, []byte("%PDF-")) || bytes.HasPrefix(raw, []byte(`{\rtf`))
}

func (t *Reader) notText() error {
	if isPageFormat(t.raw) {
		return fmt.Errorf("%s: %w: save PDF and RTF as text or DOCX", t.name, ErrNotText)
	}
	return fmt.Errorf("%s: %w (UTF-16 without a BOM needs --encoding)", t.name, ErrNotText)
}
