package format

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"judou/internal/char"
)

// A record gathers the selected fields of one row, object or element. It is held
// whole, since its name and metadata may come after its text.
type record struct {
	line   int
	text   []byte
	pieces []piece
	tags   []byte // of a tokenList
	// labels has the id, then the metadata.
	labels []string
}

// A piece is one value of the text field: text[previous end:end].
type piece struct{ end, line, field int }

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
	firstTextless int // line of the first record without the text field
	names         namer
	shapes        []shape // of each text field
}

func (in *input) newRecords(s *survey, inSource bool) (*records, error) {
	sel, err := in.selectFields(s)
	r := &records{input: in, selection: sel, survey: s, inSource: inSource, labelPaths: append([]string{sel.id}, sel.meta...)}
	r.labelSeen, r.textSeen = make([]bool, len(r.labelPaths)), make([]bool, len(sel.text))
	r.current.labels = make([]string, len(r.labelPaths))
	for _, field := range sel.text {
		r.shapes = append(r.shapes, s.shapeOf(field))
	}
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
	c.line, c.text, c.pieces, c.tags = line, c.text[:0], c.pieces[:0], c.tags[:0]
	clear(c.labels)
}

// add gives the current record a value. Several for one label are joined by commas.
func (r *records) add(path, value []byte, line int) error {
	r.addLabel(r.current.labels, path, value)
	c := &r.current
	if i := r.textIndex(path); i >= 0 {
		r.textSeen[i] = true
		c.text = append(c.text, value...)
		c.pieces = append(c.pieces, piece{len(c.text), line, i})
	}
	if len(c.text)+16*len(c.pieces) > maxLine {
		return r.tooLong(c.line, "record")
	}
	return nil
}

func (r *records) addLabel(labels []string, path, value []byte) {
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
	name, err := r.names.name(r.input, r.count, r.id, c.labels[0], r.survey.paths, c.line)
	if err != nil {
		return err
	}
	var meta map[string]string
	for i, value := range c.labels[1:] {
		if r.keeps(i, value) {
			if meta == nil {
				meta = make(map[string]string, len(r.meta))
			}
			meta[r.keys[i]] = value
		}
	}
	return r.document("#"+name, meta, func() error {
		p, start := prose{in: r.input}, 0
		if len(c.tags) > 0 && bytes.Count(c.tags, []byte{endOfTag}) == bytes.Count(c.text, []byte{endOfTag}) {
			p.tags = c.tags
		}
		for _, piece := range c.pieces {
			if err := p.writeValue(c.text[start:piece.end], r.shapes[piece.field], piece.line, r.inSource); err != nil {
				return err
			}
			start = piece.end
		}
		return p.close()
	})
}

// A namer names records, and knows at which line each id was given.
type namer map[xxh3.Uint128]int

// name returns a record's number, or its id if a field is to name it.
func (n *namer) name(in *input, number int, field, id string, fields []string, line int) (string, error) {
	if field == "" {
		return strconv.Itoa(number), nil
	}
	if id == "" {
		return "", in.Errorf(line, "the record has no %q to name it; pass {param id} with one of: %s", field, list(fields))
	}
	hash := xxh3.HashString128(id)
	if first, repeated := (*n)[hash]; repeated {
		return "", in.Errorf(line, "the id %q is also that of the record at line %d; pass another {param id}, or none", id, first)
	}
	if *n == nil {
		*n = namer{}
	}
	(*n)[hash] = line
	return id, nil
}

func (r *records) lacks(field string) error {
	return r.Errorf(0, "no record has the field %q; pass {param field} with one of: %s", field, list(r.survey.byHan()))
}

// finish reports the fields that never came.
func (r *records) finish() error {
	if i := slices.Index(r.textSeen, false); i >= 0 && len(r.survey.paths) > 0 && r.count > 0 {
		return r.lacks(r.selection.text[i])
	}
	if i := slices.Index(r.labelSeen[1:], false); i >= 0 && i < len(r.options.Meta) && r.count > 0 {
		return r.Errorf(0, "no record has the field %q; pass {param meta} with one of: %s", r.meta[i], list(r.survey.byHan()))
	}
	if r.firstTextless > 0 && r.options.Strict {
		return r.leaveOut(r.firstTextless, "the record has no %q", r.selection.text[0])
	}
	return nil
}

// writeValue writes the text of one field. Scraped values often hold HTML.
func (p *prose) writeValue(value []byte, s shape, line int, inSource bool) error {
	if bytes.IndexByte(value, '\r') >= 0 {
		value = bytes.ReplaceAll(bytes.ReplaceAll(value, []byte("\r\n"), newline), []byte("\r"), newline)
	}
	if s != (shape{}) {
		return p.writeWords(value, s, line, inSource)
	}
	if isMarkedUp(value) {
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

// A shape says how the values of a field mark their words. It is zero for raw text.
type shape struct {
	mark               byte // before each tag
	segmented, slashed bool
	listed             bool // each is a word and its tag, as a [tokenList] writes them
}

// shapeOf looks at some values of one field, each on its own lines.
func shapeOf(sample []byte) shape {
	sample = head(sample, sampleSize)
	switch {
	case isTagged(sample):
		return shape{mark: tagMark(sample)}
	case countTags(sample, 2) < 2 && isSegmented(sample):
		return shape{segmented: true, slashed: isSlashed(sample)}
	}
	return shape{}
}

func (p *prose) writeWords(value []byte, s shape, line int, inSource bool) error {
	w := &p.in.out
	for text := range bytes.Lines(value) {
		text = bytes.TrimSuffix(text, newline)
		w.place(line)
		switch {
		case s.listed:
			p.tags = w.writeListed(text, p.tags)
		case s.mark != 0:
			w.writeTagged(text, s.mark)
		case isRawLine(text):
			w.write(text)
		default:
			w.writeSegmented(text, s.slashed)
		}
		if err := w.endLine(); err != nil {
			return err
		}
		line += bit(inSource)
	}
	return nil
}

// isRawLine reports whether a value that should be segmented starts with a clause.
func isRawLine(text []byte) bool {
	first, _ := cutField(text)
	return (countHan(first) > 8 || char.HasHan(first) && bytes.ContainsFunc(first, isProseMark)) && bytes.IndexByte(first, '/') < 0
}
