// Package wordlist reads and writes the word lists of segmenters, input methods,
// dictionaries and spreadsheets. It knows no store.
package wordlist

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"judou/ingest/format"
	"judou/internal/char"
	"judou/internal/message"
	"judou/internal/source"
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
	"jsonl":              readJSONLines,
	"json":               readJSON,
	"rime-userdb":        readUserDB,
	"ime":                readIME,
	"xlsx":               readTable,
}

// Formats returns the names that [Options] takes as a format.
func Formats() []string { return slices.Sorted(maps.Keys(readers)) }

// A list is a word list being read.
type list struct {
	Account
	source.Place
	text   *bufio.Reader
	sample []byte // its start, in whole lines
	add    func(Entry)
}

// ReadFile passes each entry of a word list to add. The path "-" is standard
// input. The list may be compressed, or several in an archive. One that yields no word is an error.
func ReadFile(ctx context.Context, path string, opts Options, add func(Entry)) (Account, error) {
	return readLists(ctx, opts, add, func(r *source.Reader) error { return r.ReadFile(ctx, source.File{Path: path, Label: path}, os.Stdin) })
}

// Read is like [ReadFile] for a list that is already open.
func Read(ctx context.Context, r io.Reader, name string, opts Options, add func(Entry)) (Account, error) {
	return readLists(ctx, opts, add, func(files *source.Reader) error { return files.Read(ctx, r, name) })
}

func readLists(ctx context.Context, opts Options, add func(Entry), open func(*source.Reader) error) (Account, error) {
	given := strings.TrimPrefix(strings.ToLower(opts.Format), "auto")
	if given != "" && readers[given] == nil {
		return Account{}, message.BadRequest("unknown word list format %q; use one of auto, %s", opts.Format, strings.Join(Formats(), ", "))
	}
	l := &list{add: add}
	err := open(&source.Reader{
		Encoding: opts.Encoding,
		Text: func(text *source.Text) error {
			defer func() { l.Encoding = text.Encoding() }()
			return l.read(text.Place, text, given)
		},
		Package: func(z *source.Zip) error { return l.readWorkbook(ctx, z) },
		Note:    func(p format.Problem) { l.Notes = append(l.Notes, p) },
		Skip:    func(p format.Problem) { l.Skipped = append(l.Skipped, p) },
	})
	if err == nil && l.Words == 0 {
		err = l.noWords()
	}
	return l.Account, err
}

// read reads a file, or one member of an archive, in the given format or its own.
func (l *list) read(at source.Place, text io.Reader, given string) error {
	l.Place, l.text = at, bufio.NewReaderSize(text, sampleSize)
	sample, err := l.text.Peek(sampleSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if end := bytes.LastIndexByte(sample, '\n'); err == nil && end > 0 {
		sample = sample[:end]
	}
	l.sample = bytes.Clone(sample)
	if kind := l.otherKind(); kind != "" && given != "list" {
		return l.Errorf(0, "%w of words, but %s; fetch or save the word list itself", source.ErrNotText, kind)
	}
	l.Format = given
	if given == "" {
		l.Format = l.recognise()
	}
	if l.Format == "" {
		return l.Errorf(0, "%w", ErrRunningText)
	}
	return readers[l.Format](l)
}

var (
	markup = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?is)\A\s*(<!doctype|<\?xml|<!--|<(html|head|body|script|meta)[\s>]|<[a-z][^>]*>.*</[a-z])`)
	})
	serverError = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\A(HTTP/\d|(error:? )?[345]\d\d\b[: -]+\pL|error\b.*[: ]|.*\b(not found|access denied|too many requests|bad gateway|rate limit exceeded|invalid username)\b|(forbidden|unauthorized)\z)`)
	})
	pointer = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\A(https?://\S+|(\.\.?/|/|[A-Z]:\\)[^\t]*[/.\\]\w+|\S+\.(txt|[ct]sv|dict?|yaml|json|xlsx|gz))\z`)
	})
)

// otherKind names what a failed download leaves in place of a list, or returns "".
func (l *list) otherKind() message.Phrase {
	text := bytes.TrimSpace(l.sample)
	switch {
	case markup().Match(text[:min(len(text), 2<<10)]) && !bytes.HasPrefix(text, []byte("<s>")) && !bytes.HasPrefix(text, []byte("<unk>")):
		return "a web page or XML"
	case len(text) > 1<<10:
		return ""
	case !char.HasHan(text) && serverError().Match(text):
		return "a server's error message"
	case pointer().Match(text):
		return "a pointer to another file"
	}
	return ""
}

// recognise returns "" for running text.
func (l *list) recognise() string {
	switch {
	case isRime(l):
		return "rime"
	case isUserDB(l):
		return "rime-userdb"
	case jsonFormat(l.sample) != "":
		return jsonFormat(l.sample)
	case l.most(isCEDICT):
		return "cedict"
	}
	t := l.findTable()
	switch {
	case l.most(isIME):
		return "ime"
	case isRunOn(l) && (t == nil || t.header == 0):
		return "run-on"
	case t != nil:
		return t.format(l)
	case l.most(isRunningText):
		return ""
	}
	return l.spacedFormat()
}

func (l *list) noWords() error {
	if problems := slices.Concat(l.Notes, l.Skipped); len(problems) > 0 {
		return l.Errorf(max(1, problems[0].Line), "the file holds no word: %w", problems[0].Err)
	}
	return l.Errorf(0, "the file holds no word; a word list has one word a line")
}

func (l *list) emit(e Entry) {
	l.Words++
	l.add(e)
}

func (l *list) skip(line int, why message.Phrase) {
	l.Skipped = append(l.Skipped, format.Problem{File: l.Name, Line: line, Err: message.Note("%s", why)})
}

func (l *list) note(line int, format string, args ...any) {
	l.Notes = append(l.Notes, l.Problem(line, format, args...))
}

func (l *list) tooLong(line int) error {
	return l.Errorf(line, "the line is longer than the limit of %d MiB; a word list has one word a line", maxLine>>20)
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
