package format

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"
)

// A record gathers the selected fields of one row, object or element. It is held
// whole, since its name and metadata may come after its text.
type record struct {
	line   int
	text   []byte
	pieces []piece
	// labels has the id, then the metadata.
	labels []string
}

// A piece is one value of the text field: text[previous end:end].
type piece struct{ end, line int }

// records turns the fields of a file into documents.
type records struct {
	*input
	selection
	survey *survey
	// inSource says that a line end in a value is one in the source too.
	inSource bool
	current  record

	labelPaths    []string // like record.labels
	labelSeen     []bool
	textSeen      []bool
	count         int
	firstTextless int                  // line of the first record without the text field
	idLines       map[xxh3.Uint128]int // where each id was given
}

func (in *input) newRecords(s *survey, inSource bool) (*records, error) {
	sel, err := in.selectFields(s)
	r := &records{input: in, selection: sel, survey: s, inSource: inSource, labelPaths: append([]string{sel.id}, sel.meta...)}
	r.labelSeen, r.textSeen = make([]bool, len(r.labelPaths)), make([]bool, len(sel.text))
	r.current.labels = make([]string, len(r.labelPaths))
	r.idLines = map[xxh3.Uint128]int{}
	return r, err
}

// wants reports whether the field at path is selected.
func (r *records) wants(path []byte) bool {
	return r.textIndex(path) >= 0 || len(path) > 0 && slices.Contains(r.labelPaths, string(path))
}

func (r *records) textIndex(path []byte) int {
	return slices.IndexFunc(r.selection.text, func(field string) bool { return field == "" || within(path, field) })
}

func (r *records) begin(line int) {
	c := &r.current
	c.line, c.text, c.pieces = line, c.text[:0], c.pieces[:0]
	clear(c.labels)
}

// add gives the current record a value. Several for one label are joined by commas.
func (r *records) add(path, value []byte, line int) error {
	r.addLabel(r.current.labels, path, value)
	c := &r.current
	if i := r.textIndex(path); i >= 0 {
		r.textSeen[i] = true
		c.text = append(c.text, value...)
		c.pieces = append(c.pieces, piece{len(c.text), line})
	}
	if len(c.text)+16*len(c.pieces) > maxLine {
		return r.tooLong(c.line, "record")
	}
	return nil
}

func (r *records) addLabel(labels []string, path, value []byte) {
	const maxLabel = 4 << 10
	for i, label := range r.labelPaths {
		if label != string(path) || label == "" {
			continue
		}
		r.labelSeen[i] = true
		value = bytes.TrimSpace(value)
		if len(value) > 0 && len(labels[i]) < maxLabel {
			labels[i] = strings.TrimPrefix(labels[i]+",", ",") + string(value)
		}
	}
}

// deliver makes a document of a record.
func (r *records) deliver(c *record) error {
	r.count++
	if len(c.pieces) == 0 {
		r.firstTextless = cmp.Or(r.firstTextless, c.line)
		r.account.Skip(r.Problem(c.line, "the record has no %q", r.selection.text[0]))
		return nil
	}
	name, err := r.nameOf(c)
	if err != nil {
		return err
	}
	var meta map[string]string
	for i, value := range c.labels[1:] {
		if value != "" {
			if meta == nil {
				meta = make(map[string]string, len(r.meta))
			}
			meta[r.options.Meta[i]] = value
		}
	}
	return r.document("#"+name, meta, func() error {
		p, start := prose{in: r.input}, 0
		for _, piece := range c.pieces {
			if err := p.writeValue(c.text[start:piece.end], piece.line, r.inSource); err != nil {
				return err
			}
			start = piece.end
		}
		return p.close()
	})
}

func (r *records) nameOf(c *record) (string, error) {
	if r.id == "" {
		return strconv.Itoa(r.count), nil
	}
	id := c.labels[0]
	if id == "" {
		return "", r.Errorf(c.line, "the record has no %q to name it; pass {param id} with one of: %s", r.id, list(r.survey.paths))
	}
	hash := xxh3.HashString128(id)
	if first, repeated := r.idLines[hash]; repeated {
		return "", r.Errorf(c.line, "the id %q is also that of the record at line %d; pass another {param id}, or none", id, first)
	}
	r.idLines[hash] = c.line
	return id, nil
}

// finish reports the fields that never came.
func (r *records) finish() error {
	if i := slices.Index(r.textSeen, false); i >= 0 && len(r.survey.paths) > 0 && r.count > 0 {
		return r.Errorf(0, "no record has the field %q; pass {param field} with one of: %s", r.selection.text[i], list(r.survey.byHan()))
	}
	if i := slices.Index(r.labelSeen[1:], false); i >= 0 && r.count > 0 {
		return r.Errorf(0, "no record has the field %q; pass {param meta} with one of: %s", r.meta[i], list(r.survey.byHan()))
	}
	if r.firstTextless > 0 && r.options.Strict {
		return r.leaveOut(r.firstTextless, "the record has no %q", r.selection.text[0])
	}
	return nil
}

// writeValue writes the text of one field. Scraped values often hold HTML.
func (p *prose) writeValue(value []byte, line int, inSource bool) error {
	if bytes.IndexByte(value, '\r') >= 0 {
		value = bytes.ReplaceAll(bytes.ReplaceAll(value, []byte("\r\n"), newline), []byte("\r"), newline)
	}
	if countTags(value, 1) > 0 {
		return p.in.writeHTML(bytes.NewReader(escapeStrayBrackets(value)), htmlSource{line: line, inSource: inSource, keepLines: true})
	}
	value = unescapeEntities(value)
	p.wrap = wrapping{}
	p.findWraps(value)
	if err := p.write(value, line, inSource); err != nil {
		return err
	}
	return p.endParagraph()
}
