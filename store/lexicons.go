package store

import (
	"strings"

	"judou/index"
	"judou/internal/blob"
	"judou/internal/message"
)

// LexiconLayer starts the name of a lexicon's layer. Its definition is the lexicon, and its tables are witnesses.
const LexiconLayer = "lexicon/"

// LexiconNames returns the names of the lexicons, sorted.
func (s *Snapshot) LexiconNames() []string {
	names := []string{}
	for _, l := range s.layers {
		if name, ok := strings.CutPrefix(l.Name, LexiconLayer); ok {
			names = append(names, name)
		}
	}
	return names
}

// A Lexicon is a lexicon with its witnesses in a snapshot. One that is not in
// the store has none, and is found by scanning.
type Lexicon struct {
	*index.Lexicon
	Name  string
	layer *Layer
}

// Lexicon opens the named lexicon.
func (s *Snapshot) Lexicon(name string) (*Lexicon, error) {
	layer := s.Layer(LexiconLayer + name)
	if layer == nil {
		if names := s.LexiconNames(); len(names) > 0 {
			return nil, message.Errorf("%w: %q; the store has %s", ErrNoLexicon, name, strings.Join(names, ", "))
		}
		return nil, message.Errorf("%w: %q; the store has none; add one with `{op lexicon add}` or `{op lexicon derive}`", ErrNoLexicon, name)
	}
	words, err := index.OpenLexicon(layer.Definition)
	if err != nil {
		return nil, err
	}
	return &Lexicon{words, name, layer}, nil
}

// IsStored reports whether the lexicon is in the store.
func (l *Lexicon) IsStored() bool { return l.layer != nil }

// Witnesses returns those of segment i, or nil if it has none, or only those of
// format version 1 or 2. It is not promised to outside programs.
func (l *Lexicon) Witnesses(i int) (*index.Witnesses, error) {
	return index.OpenWitnesses(l.layer.Table(i))
}

// Summary returns that of the witnesses, and the segments whose tables it merges. It returns
// nil if there is none, or one of those tables is gone. It is not promised to outside programs.
func (l *Lexicon) Summary() (summary *index.Summary, segments []int, err error) {
	if l.layer == nil {
		return nil, nil, nil
	}
	if summary, err = index.OpenSummary(l.layer.Summary); summary == nil || err != nil {
		return nil, nil, err
	}
	for i, table := range l.layer.tables { // the manifest keeps their order
		if n := len(segments); n < len(summary.Tables) && table != nil && table.ID() == summary.Tables[n] {
			segments = append(segments, i)
		}
	}
	if len(segments) < len(summary.Tables) {
		return nil, nil, nil
	}
	return summary, segments, nil
}

// WordCounts returns the stored table of segment i, or nil if there is none, or it
// is of format version 1, which has no counts of its words.
func (l *Lexicon) WordCounts(i int) (*blob.Blob, error) {
	table := l.layer.Table(i)
	if table == nil {
		return nil, nil
	}
	if counted, err := index.HasWordCounts(table); !counted {
		return nil, err
	}
	return table, nil
}
