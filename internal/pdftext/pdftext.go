// Package pdftext takes the lines of text out of a PDF, with their places on the page.
//
// The work is PDFium's, which runs as WebAssembly: it sees none of the disk, and has bounded
// memory and time. Compiling it takes some seconds, so the result is kept in the user's cache.
package pdftext

import (
	"context"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"judou/internal/message"
)

// Limits on one file.
const (
	maxMemory   = 256 << 20
	maxPageTime = 30 * time.Second
	maxSize     = 2<<30 - 1
)

// A Line is measured in points along its own direction, and across it from the
// edge at which reading starts: the top, or for a vertical line the right.
type Line struct {
	Text       []byte
	Start, End float64
	Across     float64
	Size       float64 // of its type
	Vertical   bool
	Hyphenated bool // its last word goes on in the next line
	Unmapped   bool // its font does not say which characters it shows
}

// A Page has its lines in the order of the file.
type Page struct {
	Lines         []Line
	Width, Height float64
}

var engine = sync.OnceValues(func() (pdfium.Pool, error) {
	const wasmPage = 64 << 10
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxMemory / wasmPage).WithCloseOnContextDone(true)
	ctx := experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
	ctx = experimental.WithMemoryAllocator(ctx, experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory { return new(memory) }))
	start := func(config wazero.RuntimeConfig) (pdfium.Pool, error) {
		return webassembly.Init(webassembly.Config{
			Context: ctx, MaxTotal: 4, RuntimeConfig: config, Stdout: io.Discard, Stderr: io.Discard,
			// Without a configuration of its own, the library mounts the whole disk.
			FSConfig: wazero.NewFSConfig().WithFSMount(standInFonts(), "/"),
		})
	}
	if folder, err := os.UserCacheDir(); err == nil {
		if cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(folder, "judou")); err == nil {
			if pool, err := start(config.WithCompilationCache(cache)); err == nil {
				return pool, nil
			}
		}
	}
	return start(config) // a cache that is full, damaged or read-only only costs time
})

// A memory grows in few steps. In wazero's many, it leaves three times its size as garbage.
type memory []byte

func (m *memory) Reallocate(size uint64) []byte {
	if size > uint64(cap(*m)) {
		*m = append(make([]byte, 0, max(size, min(4*uint64(cap(*m)), maxMemory))), *m...)
	}
	*m = (*m)[:size]
	return *m
}

func (*memory) Free() {}

// Read passes on each page. Its errors are worded for users, without the file's name.
func Read(ctx context.Context, file *io.SectionReader, use func(Page) error) error {
	if file.Size() > maxSize {
		return message.Errorf("the PDF is larger than the limit of 2 GiB; split it")
	}
	pool, err := engine()
	if err != nil {
		return message.Errorf("the PDF reader cannot start: %w", err)
	}
	instance, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(maxPageTime, func() {
		cancel(message.Errorf("a page of the PDF takes longer than the limit of %d seconds", int(maxPageTime.Seconds())))
	})
	defer timer.Stop()
	spare := context.AfterFunc(ctx, func() { _ = instance.Kill() })
	err = readPages(instance, file, func(page Page) error {
		timer.Reset(maxPageTime)
		return use(page)
	})
	if !spare() {
		return context.Cause(ctx)
	}
	_ = instance.Close() // it only frees memory
	return err
}

func readPages(p pdfium.Pdfium, file *io.SectionReader, use func(Page) error) error {
	opened, err := p.OpenDocument(&requests.OpenDocument{FileReader: file, FileReaderSize: file.Size()})
	if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
		return message.Errorf("the PDF has a password; save a copy without")
	} else if err != nil {
		return message.Errorf("the PDF is damaged or cut short; fetch the file again")
	}
	count, err := p.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return message.Errorf("the PDF is damaged or cut short; fetch the file again")
	}
	for i := range count.PageCount {
		page, err := readPage(p, requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}})
		if err != nil {
			return message.Errorf("page %d of the PDF is damaged, or needs more than the limit of %d MiB", i+1, maxMemory>>20)
		}
		if err := use(page); err != nil {
			return err
		}
	}
	return nil
}

// A pageReader gathers characters into lines. It asks where a character is only beside
// white space, which PDFium adds wherever it sees a gap or a new line.
type pageReader struct {
	pdfium pdfium.Pdfium
	text   references.FPDF_TEXTPAGE
	page   Page
	err    error

	line       Line
	first, end box // of the line's first character, and its last
	endIndex   int
}

type box struct{ left, right, top, bottom float64 }

func (b box) size() float64 { return max(b.right-b.left, b.top-b.bottom) }

func readPage(p pdfium.Pdfium, at requests.Page) (Page, error) {
	size, err := p.GetPageSize(&requests.GetPageSize{Page: at})
	if err != nil {
		return Page{}, err
	}
	text, err := p.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: at})
	if err != nil {
		return Page{}, err
	}
	count, err := p.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: text.TextPage})
	if err != nil {
		return Page{}, err
	}
	r := &pageReader{pdfium: p, text: text.TextPage, page: Page{Width: size.Width, Height: size.Height}}
	characters, err := r.characters(max(count.Count, 0))
	if err != nil {
		return Page{}, err
	}
	r.split(characters)
	_, err = p.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: r.text})
	return r.page, errors.Join(r.err, err)
}

// characters returns one for each index. The page's text in one call is far quicker, but may leave some out.
func (r *pageReader) characters(count int) ([]rune, error) {
	text, err := r.pdfium.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: r.text, Count: count})
	if err != nil {
		return nil, err
	}
	if utf8.RuneCountInString(text.Text) == count {
		return []rune(strings.ReplaceAll(text.Text, "\uFFFE", string(rune(softHyphen)))), nil
	}
	characters := make([]rune, count)
	for i := range characters {
		c, err := r.pdfium.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: r.text, Index: i})
		if err != nil {
			return nil, err
		}
		characters[i] = rune(c.Unicode)
	}
	return characters, nil
}

// softHyphen is what PDFium puts for a hyphen at the end of a line, and for that end.
const softHyphen = 2

func (r *pageReader) split(characters []rune) {
	isGap := func(c rune) bool { return c == ' ' || c == '\r' || c == '\n' || c == '\t' || c == softHyphen }
	for start, gap := 0, 0; start < len(characters) && r.err == nil; {
		if isGap(characters[start]) {
			start++
			continue
		}
		end := start
		for end < len(characters) && !isGap(characters[end]) {
			end++
		}
		r.addRun(characters[gap:start], characters[start:end], start)
		start, gap = end, end
	}
	r.endLine()
}

// addRun takes characters with no white space between them, and the white space before them.
func (r *pageReader) addRun(gap, run []rune, index int) {
	first := r.box(index)
	last := first
	if len(run) > 1 {
		last = r.box(index + len(run) - 1)
	}
	size := max(first.size(), r.end.size())
	isBelow := min(r.end.right, first.right) > max(r.end.left, first.left) && first.top < r.end.top
	startsColumn := r.first == r.end && len(run) == 1 && first.top < r.end.top-size/2 && r.end.bottom-first.top < size*3/10
	distance := math.Inf(1)
	switch {
	case len(r.line.Text) == 0:
	case isBelow && (r.line.Vertical || startsColumn):
		r.line.Vertical, distance = true, r.end.bottom-first.top
	case !r.line.Vertical && min(r.end.top, first.top)-max(r.end.bottom, first.bottom) > size/8 && first.left > r.end.left-size/2:
		distance = first.left - r.end.right
	}
	previous, _ := utf8.DecodeLastRune(r.line.Text)
	switch {
	case distance > 4*size: // a new line, or the next column or cell
		r.line.Hyphenated = len(gap) > 0 && gap[0] == softHyphen
		// A character or two do not show their direction, so it is that of the line before.
		isVertical := r.line.Vertical && first.top > r.end.top-size/2 && first.right < r.end.right && last.left < first.right-size/4 && len(run) <= 2
		r.endLine()
		r.first, r.line = first, Line{Size: r.fontSize(index, first), Unmapped: r.isUnmapped(index), Vertical: isVertical}
	case previous < 0x2000 && run[0] < 0x2000 && (distance > size/8 || gap[0] == ' '), distance > size*4/5:
		// A narrower gap beside a Chinese character is only the spacing of its line.
		r.line.Text = append(r.line.Text, ' ')
	}
	r.line.Vertical = r.line.Vertical || len(r.line.Text) == 0 && len(run) > 1 && first.top-last.top > first.size()/2+math.Abs(first.left-last.left)
	r.end, r.endIndex = last, index+len(run)-1
	for i := 0; i < len(run); i++ {
		c := run[i]
		if i+1 < len(run) && utf16.DecodeRune(c, run[i+1]) != unicode.ReplacementChar {
			c = utf16.DecodeRune(c, run[i+1])
			i++
		}
		if c >= ' ' && c != 0xFFFE && c != 0xFFFF {
			r.line.Text = utf8.AppendRune(r.line.Text, c)
		}
	}
}

func (r *pageReader) endLine() {
	l := r.line
	if len(l.Text) == 0 {
		return
	}
	l.Start, l.End, l.Across = r.first.left, r.end.right, r.page.Height-min(r.first.bottom, r.end.bottom)
	if l.Vertical {
		l.Start, l.End, l.Across = r.page.Height-r.first.top, r.page.Height-r.end.bottom, r.page.Width-r.first.left
	}
	l.Size = max(l.Size, r.fontSize(r.endIndex, r.end)) // either end may be a small mark
	r.page.Lines, r.line = append(r.page.Lines, l), Line{}
}

// box returns the room that a character takes, whatever its shape.
func (r *pageReader) box(index int) box {
	b, err := r.pdfium.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: r.text, Index: index})
	if err != nil {
		r.err = message.Errorf("character %d: %w", index, err)
		return box{}
	}
	return box{float64(b.Rect.Left), float64(b.Rect.Right), float64(b.Rect.Top), float64(b.Rect.Bottom)}
}

// fontSize returns the size on the page, which is the font's own times the scale of its matrix.
func (r *pageReader) fontSize(index int, b box) float64 {
	font, err := r.pdfium.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: r.text, Index: index})
	if err != nil {
		return b.size()
	}
	m, err := r.pdfium.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: r.text, Index: index})
	if err != nil {
		return b.size()
	}
	size := math.Abs(font.FontSize) * math.Hypot(float64(m.Matrix.C), float64(m.Matrix.D))
	if !(size > b.size()/3 && size < b.size()*3) { // a Type 3 font has a scale of its own
		return b.size()
	}
	return size
}

func (r *pageReader) isUnmapped(index int) bool {
	answer, err := r.pdfium.FPDFText_HasUnicodeMapError(&requests.FPDFText_HasUnicodeMapError{TextPage: r.text, Index: index})
	return err == nil && answer.HasUnicodeMapError
}
