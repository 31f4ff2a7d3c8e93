package format

import (
	"bytes"
	"cmp"
	"io"
	"math"
	"regexp"
	"slices"
	"sync"

	"judou/internal/char"
	"judou/internal/pdftext"
	"judou/internal/source"
)

// A PDF has no paragraphs, only lines at places on pages. A line that reaches
// the margin goes on in the next, on its page or past the foot and head of one.
// A line's number is that of its page.

type pdfLine struct {
	pdftext.Line
	page     int
	full     bool // it reaches the margin of its column
	indented bool
	apart    bool // more space than usual comes before it
	isHead   bool // a running head or foot, or a page number
	isNote   bool // it stands beside the body: a footnote, or a head that does not recur
}

type pdfPage struct {
	lines []pdfLine
	width float64
	edges []edgeLine
}

// An edgeLine stands at the top or foot of its page, apart from the body.
type edgeLine struct {
	*pdfLine
	pattern string // its text without the numbers that could be its page's
}

func (j *job) readPDF(at source.Place, file *io.SectionReader) error {
	in := &input{job: j, Place: at, format: "pdf"}
	var pages []pdfPage
	sizes := map[int]int{} // bytes in each size of type, by half points
	held, lines, unmapped := 0, 0, 0
	err := pdftext.Read(j.ctx, file, func(page pdftext.Page) error {
		p := pdfPage{width: page.Width}
		for _, l := range page.Lines {
			if !isBlank(l.Text) {
				p.lines = append(p.lines, pdfLine{Line: l, page: len(pages) + 1})
				sizes[int(math.Round(2*l.Size))] += len(l.Text)
				held, lines, unmapped = held+len(l.Text)+100, lines+1, unmapped+bit(l.Unmapped)
			}
		}
		p.findEdges(page.Height)
		pages, held = append(pages, p), held+100
		if held > maxLine {
			return source.Reason(in.tooLong(0, "PDF's text"))
		}
		return nil
	})
	if err != nil { // no document has begun, so the rest of a folder can be read
		return cmp.Or(j.ctx.Err(), in.Errorf(0, "%w: %w", ErrNotText, err))
	}
	if unmapped*2 > lines {
		return in.Errorf(0, "%w: the PDF's fonts do not say which characters they show; run OCR on it first", ErrNotText)
	}
	bodySize := float64(commonest(sizes)) / 2
	markHeads(pages, bodySize)
	var body []pdfLine
	var blank []int
	for i, p := range pages {
		p.lines = slices.DeleteFunc(p.lines, func(l pdfLine) bool { return l.isHead || in.out.drops(l.Text) })
		if len(p.lines) == 0 {
			blank = append(blank, i+1)
		}
		p.measure(bodySize)
		body = append(body, p.lines...)
	}
	if len(body) == 0 {
		return in.Errorf(0, "%w: the PDF has no text layer, as a scan has none; run OCR on it first", ErrNotText)
	}
	if len(blank) > 0 {
		in.account.Note(in.Problem(blank[0], "%d of the PDF's %d pages have no text; if they are scans, run OCR on it first", len(blank), len(pages)))
	}
	if unmapped > 0 {
		in.account.Note(in.Problem(0, "in %d lines, the PDF's fonts do not say which characters they show", unmapped))
	}
	return in.document("", nil, func() error { return in.writePDF(body) })
}

func (in *input) writePDF(lines []pdfLine) error {
	f := flow{in: in}
	var previous [2]*pdfLine // in the body, and in the notes
	joined := false
	for i := range lines {
		l := &lines[i]
		before := previous[bit(l.isNote)]
		f.inAside = l.isNote
		if before != nil && in.options.Unwrap != "never" && before.goesOn(l, in.options.Unwrap == "always") {
			joined = true
			if !before.Hyphenated && spaceAtWrap(before.Text, l.Text) {
				f.write([]byte(" "), before.page)
			}
		} else if err := f.endLine(); err != nil {
			return err
		}
		f.write(bytes.TrimSpace(l.Text), l.page)
		previous = [2]*pdfLine{previous[0], nil}
		previous[bit(l.isNote)] = l
	}
	in.account.Unwrapped += bit(joined)
	f.inAside = false
	return f.endLine()
}

func (l *pdfLine) goesOn(next *pdfLine, always bool) bool {
	if l.Hyphenated {
		return true
	}
	if !l.full && !always || next.apart || math.Abs(l.Size-next.Size) > l.Size/8 || startsBlock(l.Text, next.Text) {
		return false
	}
	// The lines of a list's item are indented too, but follow no sentence's end.
	isIndented := next.indented || indentOf(next.Text) > 0
	endsClause := endsSentence(l.Text) || char.Closer.Has(lastRune(l.Text))
	return (!isIndented || !endsClause) && (always || !areVerse(l.Text, next.Text))
}

// pitch returns the usual distance from one line to the next.
func (p *pdfPage) pitch() float64 {
	var steps []float64
	for i := 1; i < len(p.lines); i++ {
		if step := p.lines[i].Across - p.lines[i-1].Across; step > p.lines[i].Size/2 && step < 3*p.lines[i].Size {
			steps = append(steps, step)
		}
	}
	if len(steps) == 0 {
		return 0
	}
	slices.Sort(steps)
	return steps[(len(steps)-1)/2]
}

// measure compares each line with the others of its column.
func (p *pdfPage) measure(bodySize float64) {
	const near = 12 // lines before and after
	pitch := p.pitch()
	for i := range p.lines {
		l := &p.lines[i]
		start, reach, alike := l.Start, 0, 0
		for k := max(0, i-near); k < min(len(p.lines), i+near+1); k++ {
			other := &p.lines[k]
			if k != i && math.Abs(other.Start-l.Start) < 4.5*l.Size && math.Abs(other.Size-l.Size) <= l.Size/8 {
				start = min(start, other.Start)
				past := other.End - l.End - p.slack(i)
				reach, alike = reach+bit(past > 0), alike+bit(past <= 0 && l.End-other.End < 1.5*l.Size)
			}
		}
		// The longest line of a list or a poem reaches no margin.
		length := l.End - l.Start
		isCut := !endsSentence(l.Text) && bytes.ContainsFunc(l.Text, isProseMark)
		isLong := length > p.width*0.6 || length > 9*l.Size && (alike > 0 && (isCut || alike > 1 && length > 14*l.Size) || isCut && endsInWord(l.Text))
		l.full, l.indented = isLong && reach*3 <= alike, l.Start-start > l.Size*0.8
		if i > 0 {
			step := l.Across - p.lines[i-1].Across
			l.apart = step > max(1.4*pitch, 2*l.Size) || math.Abs(step) < l.Size/2
		}
	}
	// Small type at the foot of a page is notes, which must not cut the paragraph above them.
	notes := len(p.lines)
	for notes > 0 && (p.lines[notes-1].isNote || p.lines[notes-1].Size < bodySize*0.92) {
		notes--
	}
	for i := notes; i < len(p.lines) && notes > 0; i++ {
		p.lines[i].isNote = true
	}
}

// slack is how far short of the margin a line may stop: the next line starts with
// a Latin word, or a character and its mark, that did not fit.
func (p *pdfPage) slack(i int) float64 {
	l, word := p.lines[i], 0
	if endsSentence(l.Text) {
		return 0.7 * l.Size
	}
	if i+1 < len(p.lines) {
		word = max(0, bytes.IndexFunc(append(slices.Clip(p.lines[i+1].Text), ' '), func(r rune) bool { return r <= ' ' || r > '~' }))
	}
	return (2.3 + 0.6*float64(word)) * l.Size
}

// findEdges picks the lines that could be running heads: those of the two outermost
// rows on each side, and those that lie across the direction of the body.
func (p *pdfPage) findEdges(height float64) {
	vertical := 0
	for _, l := range p.lines {
		vertical += len(l.Text) * (2*bit(l.Vertical) - 1)
	}
	var sorted []*pdfLine
	add := func(l *pdfLine) {
		if !bytes.Contains(l.Text, []byte("。")) {
			l.isNote = l.Vertical != (vertical > 0) || min(l.Across, height-l.Across) < height/16 && l.End-l.Start < p.width/2
			p.edges = append(p.edges, edgeLine{l, string(pageNumbers().ReplaceAll(bytes.Join(bytes.Fields(l.Text), nil), []byte("#$1")))})
		}
	}
	for i := range p.lines {
		if l := &p.lines[i]; l.Vertical == (vertical > 0) {
			sorted = append(sorted, l)
		} else {
			add(l)
		}
	}
	if vertical > 0 {
		height = p.width
	}
	slices.SortFunc(sorted, func(a, b *pdfLine) int { return cmp.Compare(a.Across, b.Across) })
	pitch := p.pitch()
	for range 2 {
		from, rows := 0, 0
		for i := 0; i < len(sorted) && rows < 2; i++ {
			l, gap := sorted[i], math.Inf(1)
			if i+1 < len(sorted) {
				gap = math.Abs(sorted[i+1].Across - l.Across)
			}
			if gap < l.Size/2 {
				continue
			}
			rows++
			if edge := min(l.Across, height-l.Across); gap > max(1.25*pitch, 1.6*l.Size) && (rows == 1 || edge < height/8) || edge < height/16 {
				for ; from <= i; from++ {
					add(sorted[from])
				}
			}
		}
		slices.Reverse(sorted)
	}
}

var (
	pageNumbers = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[ivxlIVXL]+$|[0-9０-９]+|[〇○零一二三四五六七八九十百]+(页|頁|$)`)
	})
	pageLabel = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[-–—－·•~(（\[【]*(?i:第|page|p\.)?#[页頁]?((/|of|[，,/]?共)#[页頁]?)?[-–—－·•~)）\]】]*$`)
	})
	numberedHeading = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`#[章节節回课課条條卷篇]`) })
)

// markHeads finds page numbers, and the lines that a page nearby has at the same place.
func markHeads(pages []pdfPage, bodySize float64) {
	const near, most = 2, 16
	for i, p := range pages {
		for _, e := range p.edges[:min(len(p.edges), most)] {
			e.isHead = e.Size <= bodySize*1.2 && pageLabel().MatchString(e.pattern)
			// Headings differ in their numbers, as running heads do.
			mustEqual := e.Size > bodySize*1.1 || numberedHeading().MatchString(e.pattern) && e.Size >= bodySize*0.95
			for k := max(0, i-near); k < min(len(pages), i+near+1) && !e.isHead; k++ {
				e.isHead = k != i && slices.ContainsFunc(pages[k].edges, func(other edgeLine) bool {
					return other.pattern == e.pattern && math.Abs(other.Across-e.Across) < e.Size && (!mustEqual || bytes.Equal(other.Text, e.Text))
				})
			}
		}
	}
}
