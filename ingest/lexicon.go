package ingest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"judou/index"
	"judou/ingest/format"
	"judou/ingest/wordlist"
	"judou/internal/message"
	"judou/store"
)

// A ListAccount says how one word list was read.
type ListAccount struct {
	Path string
	wordlist.Account
}

// ReadLexicon reads word lists into one lexicon. The path "-" is stdin.
func ReadLexicon(ctx context.Context, paths []string, stdin io.Reader, options wordlist.Options) (*index.Lexicon, []ListAccount, error) {
	return readLexicon(paths, func(i int, add func(wordlist.Entry)) (wordlist.Account, error) {
		if paths[i] == "-" {
			return wordlist.Read(ctx, stdin, stdinName, options, add)
		}
		return wordlist.ReadFile(ctx, paths[i], options, add)
	})
}

func readLexicon(paths []string, read func(i int, add func(wordlist.Entry)) (wordlist.Account, error)) (*index.Lexicon, []ListAccount, error) {
	var builder index.LexiconBuilder
	accounts := make([]ListAccount, len(paths))
	for i, path := range paths {
		refused := 0
		add := func(e wordlist.Entry) {
			if !builder.Add(e.Word, e.Freq, e.Tags...) {
				refused++
			}
		}
		a := &accounts[i]
		var err error
		a.Path = path
		if path == "-" {
			a.Path = stdinName
		}
		if a.Account, err = read(i, add); err != nil {
			return nil, nil, err
		}
		a.Words -= refused
		if refused > 0 {
			why := message.Note("left out %d entries that are invisible, or longer than %d characters", refused, index.MaxWordLength)
			a.Notes = append(a.Notes, format.Problem{File: path, Err: why})
		}
	}
	lexicon, err := builder.Finish()
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", strings.Join(paths, ", "), err)
	}
	return lexicon, accounts, nil
}

// PutLexicon stores the lexicon that build returns, in place of any of that
// name, and indexes it: about one quick scan of the text. build gets the store's state.
func PutLexicon(ctx context.Context, s *store.Store, name string, build func(*store.Snapshot) (*index.Lexicon, error)) error {
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r == '/' || r == '\\' || unicode.IsControl(r) }) {
		return message.BadRequest("%q cannot name a lexicon: the name comes first, and has no slash", name)
	}
	if name == "builtin" || name == "corpus" {
		return message.BadRequest("%q cannot name a lexicon: {param evidence} gives it another meaning", name)
	}
	return s.Update(ctx, func(tx *store.Tx) error {
		lexicon, err := build(tx.Base())
		if err != nil {
			return err
		}
		if err := tx.RemoveLayer(store.LexiconLayer + name); err != nil {
			return err
		}
		if err := tx.PutLayer(store.LexiconLayer+name, "", lexicon.Blob()); err != nil {
			return err
		}
		return updateLayers(ctx, tx, new(textChange))
	})
}

// RemoveLexicon removes a lexicon and its index.
func RemoveLexicon(ctx context.Context, s *store.Store, name string) error {
	return s.Update(ctx, func(tx *store.Tx) error {
		if _, err := tx.Base().Lexicon(name); errors.Is(err, store.ErrNoLexicon) {
			return err
		}
		return tx.RemoveLayer(store.LexiconLayer + name)
	})
}
