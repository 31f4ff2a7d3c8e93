package format

import (
	"bytes"

	"judou/internal/source"
)

const docxName = "docx"

func (j *job) readOffice(z *source.Zip) error {
	if !z.Has(source.WordPart) {
		return z.Errorf(0, "%w: save a workbook as CSV, and slides as text", ErrNotText)
	}
	return z.ReadPart(source.WordPart, func(text *source.Text) error {
		in := &input{job: j, Place: text.Place, text: text}
		return in.read(docxName, readDOCX)
	})
}

// readDOCX reads the body of a Word file. Its paragraphs are its lines.
func readDOCX(in *input) error {
	return in.document("", nil, func() error {
		if err := in.scanXML(&docx{in: in, paragraph: 1}, false); err != nil {
			return err
		}
		return in.out.endOpenLine()
	})
}

type docx struct {
	in          *input
	paragraph   int
	inRun       bool
	inText      bool
	hiddenDepth int
}

func (d *docx) tag(t tag, _ int) (bool, error) {
	w := &d.in.out
	switch name := t.name[bytes.IndexByte(t.name, ':')+1:]; string(name) {
	case "Fallback", "rt", "moveFrom", "del": // a second copy, a reading, and text moved or deleted
		d.hiddenDepth = max(0, d.hiddenDepth+bit(t.opens)-bit(t.closes))
	case "r":
		d.inRun = !t.closes
	case "t":
		d.inText = !t.closes
	case "tab": // outside a run, it is a tab stop
		if d.inRun && t.opens {
			d.write([]byte("\t"))
		}
	case "noBreakHyphen":
		d.write([]byte("-"))
	case "p", "br", "cr":
		if d.hiddenDepth == 0 {
			d.paragraph += bit(t.closes && string(name) == "p")
			d.inRun = d.inRun && string(name) != "p"
			return true, w.endOpenLine()
		}
	}
	return true, nil
}

func (d *docx) characters(text []byte, _ int) error {
	if d.inText && len(text) > 0 {
		d.write(bytes.ReplaceAll(text, newline, []byte(" ")))
	}
	if w := &d.in.out; len(w.Text)-w.lineStart > maxLine {
		return d.in.tooLong(d.paragraph, "paragraph")
	}
	return nil
}

func (d *docx) write(text []byte) {
	if w := &d.in.out; d.hiddenDepth == 0 {
		if !w.lineIsOpen() {
			w.place(d.paragraph)
		}
		w.write(text)
	}
}
