package ingest

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"judou/index"
	"judou/ingest/format"
	"judou/internal/char"
	"judou/internal/message"
	"judou/internal/source"
	"judou/store"
)

// ErrNoTokens is returned when there is nothing to derive a lexicon from.
var ErrNoTokens = errors.New("no segmented or tagged text to derive a lexicon from")

// DeriveFromStore returns the lexicon of the snapshot's segmented and tagged
// documents: of those that the patterns select or, with none, of them all.
func DeriveFromStore(ctx context.Context, snapshot *store.Snapshot, in []string) (*index.Lexicon, error) {
	documents, err := snapshot.Match(in)
	if err != nil {
		return nil, err
	}
	var d deriver
	for _, document := range documents {
		d.annotated = false
		for _, place := range document.Places {
			segment := snapshot.Segments()[place.Segment]
			entities, err := segment.Entities(place.Start, place.End)
			if err != nil {
				return nil, err
			}
			if len(entities) == 0 && document.Size.Tokens == 0 {
				continue
			}
			p, err := segment.Passage(place.Part)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			d.add(p)
		}
		if d.annotated {
			d.words.AddOrigin(document.Hash)
		}
	}
	return d.finish(message.Phrase("the store"))
}

// DeriveFromFiles returns the lexicon of segmented or tagged files and folders,
// without ingesting them. The path "-" is stdin.
func DeriveFromFiles(ctx context.Context, paths []string, stdin io.Reader, options format.Options) (*index.Lexicon, []format.Problem, error) {
	if err := (Options{Reader: options}).validate(); err != nil {
		return nil, nil, err
	}
	inputs, cleanUp, err := openInputs(paths, stdin)
	defer cleanUp()
	if err != nil {
		return nil, nil, err
	}
	var d deriver
	var problems []format.Problem
	for _, in := range inputs {
		files, err := in.list(ctx)
		if err != nil {
			return nil, nil, err
		}
		for _, f := range files {
			account, err := d.read(ctx, f, options)
			if in.isDir && (errors.Is(err, format.ErrNotText) || f.Err != nil) {
				account.Skip(format.Problem{File: f.shown, Err: source.Reason(err)})
			} else if err != nil {
				return nil, nil, err
			}
			problems = append(append(problems, account.Problems...), account.Skipped...)
		}
	}
	lexicon, err := d.finish(strings.Join(paths, ", "))
	return lexicon, problems, err
}

// A deriver gathers the words of annotated passages. It is a [format.Sink].
type deriver struct {
	words     index.LexiconBuilder
	hasher    xxh3.Hasher
	annotated bool // whether the current document is
}

func (d *deriver) read(ctx context.Context, f found, options format.Options) (format.Account, error) {
	if f.Err != nil {
		return format.Account{}, f.Err
	}
	file, err := f.open()
	if err != nil {
		return format.Account{}, err
	}
	defer file.Close()
	return format.Read(ctx, file, f.shown, options, d)
}

func (d *deriver) Begin(format.Document) error {
	d.hasher.Reset()
	d.annotated = false
	return nil
}

func (d *deriver) Text(p format.Passage) error {
	d.add(p)
	_, err := d.hasher.Write(p.Text)
	return err
}

func (d *deriver) End() error {
	if d.annotated {
		d.words.AddOrigin(d.hasher.Sum128().Bytes())
	}
	return nil
}

func (d *deriver) add(p format.Passage) {
	if len(p.Tokens)+len(p.Entities) == 0 {
		return
	}
	d.annotated = true
	text := string(p.Text)
	isNamePart := func(t format.Span) bool {
		return strings.HasPrefix(t.Tag, "nr") && utf8.RuneCountInString(char.FoldString(text[t.Start:t.End])) <= 2
	}
	for i := 0; i < len(p.Tokens); i++ {
		token := p.Tokens[i]
		// PKU writes a surname and a given name as two tokens.
		if i+1 < len(p.Tokens) && p.Tokens[i+1].Start == token.End && isNamePart(token) && isNamePart(p.Tokens[i+1]) {
			i++
			token.End, token.Tag = p.Tokens[i].End, "nr"
		}
		d.words.Add(text[token.Start:token.End], 1, token.Tag)
	}
	for _, entity := range p.Entities {
		d.words.Add(text[entity.Start:entity.End], 1, entity.Tag)
	}
}

func (d *deriver) finish(from any) (*index.Lexicon, error) {
	lexicon, err := d.words.Finish()
	if errors.Is(err, index.ErrNoWords) {
		err = message.Errorf("%v: %w", from, ErrNoTokens)
	}
	return lexicon, err
}
