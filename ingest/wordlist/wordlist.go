// Package wordlist reads and writes the word lists of segmenters, input methods,
// dictionaries and spreadsheets. It knows no store.
package wordlist

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"judou/ingest/format"
	"judou/internal/textenc"
)

const (
	sampleSize = 64 << 10
	maxLine    = 1 << 20
)

// An Entry is a word as its list writes it. One word may have several entries.
type Entry struct {
	Word string
	Tags []string
	Freq int64 // 0 if the list gives none
}

// Options overrule what [ReadFile] would work out by itself.
type Options struct {
	Format   string // "" or "auto" recognises it
	Encoding string // likewise
}

// An Account says how a list was read.
type Account struct {
	Format, Encoding string
	Words            int              // entries delivered
	Skipped          []format.Problem // lines that gave no entry, but for blank ones and comments
	Notes            []format.Problem // anything else that the user should know
}

var readers = map[string]func(*list) error{
	"list":               readWholeLines,
	"run-on":             readRunOn,
	"jieba":              readSpaced,
	"hanlp":              readSpaced,
	"thuocl":             readTable,
	"tsv":                readTable,
	"csv":                readTable,
	"rime":               readRime,
	"cedict":             readCEDICT,
	"cedict-simplified":  readCEDICT,
	"cedict-traditional": readCEDICT,
	"jsonl":              readJSON,
}

// Formats returns the names that [Options] takes as a format.
func Formats() []string { return slices.Sorted(maps.Keys(readers)) }

// A list is a word list being read.
type list struct {
	Account
	name   string
	text   *bufio.Reader
	sample []byte // its start, in whole lines
	add    func(Entry)
}

// ReadFile passes each entry of a word list to add. The path "-" is standard
// input. The list may be compressed. One that yields no word is an error.
func ReadFile(ctx context.Context, path string, opts Options, add func(Entry)) (Account, error) {
	if path == "-" {
		return Read(ctx, os.Stdin, "standard input", opts, add)
	}
	f, err := os.Open(path)
	if err != nil {
		return Account{}, err
	}
	defer f.Close()
	return Read(ctx, f, path, opts, add)
}

// Read is like [ReadFile] for a list that is already open.
func Read(ctx context.Context, r io.Reader, name string, opts Options, add func(Entry)) (Account, error) {
	l := &list{name: name, add: add}
	l.Format = strings.TrimPrefix(strings.ToLower(opts.Format), "auto")
	if l.Format != "" && readers[l.Format] == nil {
		return Account{}, fmt.Errorf("unknown word list format %q; use one of auto, %s",
			opts.Format, strings.Join(Formats(), ", "))
	}
	r, err := format.Decompress(ctx, r)
	if err != nil {
		return Account{}, fmt.Errorf("%s: %w", name, err)
	}
	text, err := textenc.NewReader(r, name, opts.Encoding, false)
	if err != nil {
		return Account{}, err
	}
	l.text = bufio.NewReaderSize(text, sampleSize)
	sample, err := l.text.Peek(sampleSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return Account{}, err
	}
	if end := bytes.LastIndexByte(sample, '\n'); err == nil && end > 0 {
		sample = sample[:end]
	}
	l.sample = bytes.Clone(sample)
	if l.Format == "" {
		if l.Format = l.recognise(); l.Format == "" {
			return Account{}, fmt.Errorf("%s: %w", name, ErrRunningText)
		}
	}
	err = readers[l.Format](l)
	l.Encoding = text.Encoding()
	repaired, _ := text.Repaired()
	for _, line := range repaired {
		l.note(line, "bytes that are not valid %s became U+FFFD", l.Encoding)
	}
	if err == nil && l.Words == 0 {
		err = l.noWords()
	}
	return l.Account, err
}

// recognise returns "" for running text.
func (l *list) recognise() string {
	switch {
	case isRime(l):
		return "rime"
	case isJSON(l.sample):
		return "jsonl"
	case l.most(isCEDICT):
		return "cedict"
	case isRunOn(l):
		return "run-on"
	}
	if t := l.findTable(); t != nil {
		return t.format(l)
	}
	if l.most(isRunningText) {
		return ""
	}
	return l.spacedFormat()
}

func (l *list) noWords() error {
	if problems := slices.Concat(l.Notes, l.Skipped); len(problems) > 0 {
		return l.errorf(max(1, problems[0].Line), "the file holds no word: %s", problems[0].Message)
	}
	return fmt.Errorf("%s: the file holds no word; a word list has one word a line", l.name)
}

func (l *list) emit(e Entry) {
	l.Words++
	l.add(e)
}

func (l *list) skip(line int, why string) {
	l.Skipped = append(l.Skipped, format.Problem{File: l.name, Line: line, Message: why})
}

func (l *list) note(line int, message string, args ...any) {
	l.Notes = append(l.Notes, format.Problem{File: l.name, Line: line, Message: fmt.Sprintf(message, args...)})
}

func (l *list) errorf(line int, message string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", l.name, line, fmt.Errorf(message, args...))
}

func (l *list) tooLong(line int) error {
	return l.errorf(line, "the line is longer than the limit of %d MiB; a word list has one word a line", maxLine>>20)
}

// eachLine passes on the lines that are not blank.
func (l *list) eachLine(do func(text string, line int)) error {
	lines := bufio.NewScanner(l.text)
	lines.Buffer(nil, maxLine)
	line := 1
	for ; lines.Scan(); line++ {
		// Lists that were joined with cat have a BOM at each seam.
		if text := strings.TrimPrefix(lines.Text(), "\uFEFF"); strings.TrimSpace(text) != "" {
			do(text, line)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return l.tooLong(line)
	}
	return lines.Err()
}

// firstLines returns up to 200 lines of the sample, without blank ones and comments.
func (l *list) firstLines() []string {
	var lines []string
	for line := range strings.Lines(string(l.sample)) {
		line = strings.Trim(line, " \n")
		if strings.TrimSpace(line) != "" && len(lines) < 200 && (line[0] != '#' && !isComment(line) || isHanLPEntry(line)) {
			lines = append(lines, line)
		}
	}
	return lines
}

func (l *list) most(test func(line string) bool) bool {
	lines := l.firstLines()
	return 2*count(lines, test) > len(lines)
}

func count[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}
