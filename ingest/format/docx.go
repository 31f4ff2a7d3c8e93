package format

import (
	"bytes"
	"slices"

	"judou/internal/source"
)

// readDOCX reads the body of a Word file as Word shows it, with tracked changes
// accepted. Its paragraphs are its lines.
func (j *job) readDOCX(z *source.Zip, main string) error {
	hiddenStyles, err := j.hiddenStyles(z, main)
	if err != nil {
		return err
	}
	return j.readPart(z, main, "docx", func(in *input) error {
		d := &docx{flow: flow{in: in}, paragraph: 1, hiddenStyles: hiddenStyles}
		return in.document("", nil, func() error {
			if err := in.scanXML(d, false); err != nil {
				return err
			}
			d.inAside = false
			return d.endLine()
		})
	})
}

// hiddenStyles returns the ids of the styles that hide their text.
func (j *job) hiddenStyles(z *source.Zip, main string) (map[string]bool, error) {
	links, err := j.relationships(z, main)
	if err != nil || !z.Has(links.byKind["styles"]) {
		return nil, err
	}
	hidden, style := map[string]bool{}, ""
	return hidden, j.eachElement(z, links.byKind["styles"], func(name string, t tag, _ []byte) {
		switch {
		case name == "style":
			style = t.attribute("styleId")
		case name == "basedOn" && t.opens && style != "":
			hidden[style] = hidden[t.attribute("val")]
		case name == "vanish" && t.opens && style != "":
			hidden[style] = isOn(t)
		}
	})
}

// isOn reads a switch of an Office file, which is on unless it says otherwise.
func isOn(t tag) bool { return !slices.Contains([]string{"0", "false", "off"}, t.attribute("val")) }

type docx struct {
	flow
	hiddenStyles map[string]bool
	paragraph    int
	skipDepth    int
	docxState
	outside []docxState // of the open text boxes

	fields []bool // for each open field, whether its code is still being read
	codes  int    // how many of them are true
	code   []byte
}

type docxState struct {
	inRun, inText, inCode, inProperties bool
	paragraphHidden, runHidden          bool
	runsOn                              bool // the paragraph's end is deleted or hidden
}

func (d *docx) tag(t tag, _ int) (bool, error) {
	name := localName(t.name)
	switch string(name) {
	case "del", "moveFrom":
		d.runsOn = d.runsOn || d.inProperties && d.skipDepth == 0
		fallthrough
	case "Fallback", "rt", "rPrChange", "pPrChange": // a second copy, a reading, and former formatting
		d.skipDepth = max(0, d.skipDepth+bit(t.opens)-bit(t.closes))
	}
	if d.skipDepth > 0 {
		return true, nil
	}
	switch string(name) {
	case "r":
		d.inRun, d.runHidden = !t.closes, d.paragraphHidden
	case "t":
		d.inText = !t.closes
	case "instrText":
		d.inCode = !t.closes
	case "pPr":
		d.inProperties = !t.closes
	case "p":
		runsOn := d.runsOn
		d.docxState = docxState{}
		d.paragraph += bit(t.closes && len(d.outside) == 0)
		if t.closes && !runsOn {
			return true, d.endLine()
		}
	case "tc":
		return true, d.endLine()
	case "txbxContent":
		return true, d.textBox(t)
	default:
		if t.opens {
			return true, d.mark(name, t)
		}
	}
	return true, nil
}

// mark takes an element that has no content.
func (d *docx) mark(name []byte, t tag) error {
	switch string(name) {
	case "pStyle":
		d.paragraphHidden = len(d.hiddenStyles) > 0 && d.hiddenStyles[t.attribute("val")]
	case "rStyle":
		d.runHidden = d.runHidden || len(d.hiddenStyles) > 0 && d.hiddenStyles[t.attribute("val")]
	case "vanish":
		d.runHidden, d.runsOn = isOn(t), d.runsOn || d.inProperties && isOn(t)
	case "tab", "ptab": // outside a run, it is a tab stop
		if d.inRun {
			d.show([]byte("\t"))
		}
	case "noBreakHyphen":
		d.show([]byte("-"))
	case "br", "cr":
		if !d.runHidden && d.codes == 0 {
			return d.endLine()
		}
	case "fldChar":
		return d.field(t.attribute("fldCharType"))
	case "fldSimple":
		if t.closes {
			d.show(overlaidText(t.attributeBytes("instr")))
		}
	case "altChunk":
		return d.in.leaveOut(d.paragraph, "another file is embedded here, which Word merges when it saves")
	}
	return nil
}

func (d *docx) textBox(t tag) error {
	if t.opens {
		if len(d.outside) == maxDepth {
			return d.in.tooDeep(d.paragraph)
		}
		d.outside = append(d.outside, d.docxState)
	}
	if n := len(d.outside); t.closes && n > 0 {
		d.docxState, d.outside = d.outside[n-1], d.outside[:n-1]
	}
	d.inAside = len(d.outside) > 0
	return nil
}

// field follows the marks of a field: its code begins, its result begins, and it ends.
func (d *docx) field(mark string) error {
	last := len(d.fields) - 1
	switch {
	case mark == "begin" && last == maxDepth:
		return d.in.tooDeep(d.paragraph)
	case mark == "begin":
		d.fields, d.codes, d.code = append(d.fields, true), d.codes+1, d.code[:0]
	case last >= 0:
		hadNoResult := d.fields[last]
		d.fields[last], d.codes = false, d.codes-bit(hadNoResult)
		if mark == "end" {
			d.fields = d.fields[:last]
		}
		if mark == "end" && hadNoResult {
			d.show(overlaidText(d.code))
		}
	}
	return nil
}

// overlaidText returns the text in the code of a field that sets a reading over it,
// or a circle around it: 国 in EQ \o\ad(\s\up 9(guó),国).
func overlaidText(code []byte) []byte {
	code = bytes.TrimSpace(code)
	comma := bytes.LastIndexAny(code, ",;")
	if !hasAnyPrefix(code, "EQ", "eq") || !bytes.Contains(code, []byte(`\o`)) || comma < 0 {
		return nil
	}
	text, _, _ := bytes.Cut(code[comma+1:], []byte(")"))
	if _, lower, combined := bytes.Cut(text, []byte("(")); combined { // two short lines in the place of one
		upper := bytes.TrimRight(code[:comma], ")")
		return slices.Concat(upper[bytes.LastIndexByte(upper, '(')+1:], lower)
	}
	return text
}

func (d *docx) characters(text []byte, _ int) error {
	if d.skipDepth == 0 && d.inCode && len(d.code) < maxLabel {
		d.code = append(d.code, text...)
	} else if d.skipDepth == 0 && d.inText {
		d.show(text)
	}
	return d.checkSize(d.paragraph)
}

func (d *docx) show(text []byte) {
	if !d.runHidden && d.codes == 0 {
		d.write(oneLine(text), d.paragraph)
	}
}
