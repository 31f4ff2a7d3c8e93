package search

import (
	"context"

	"judou/index"
	"judou/internal/message"
	"judou/internal/script"
	"judou/query/scope"
)

// A Mismatch says that a lexicon and a text are in different scripts.
type Mismatch struct{ Lexicon, Text string }

// String says what is wrong, and what to do.
func (m *Mismatch) String() string { return m.Note().Error() }

// Note is String for judou's own front ends. It is not promised to other programs.
func (m *Mismatch) Note() *message.Message {
	return message.Note("the words are in %s characters, and the text in %s ones; {param any-script} matches both", message.Phrase(m.Lexicon), message.Phrase(m.Text))
}

// CompareScripts returns nil unless a lexicon is plainly in one script and the
// text in the other. It reads a sample of the words.
func CompareScripts(ctx context.Context, s *scope.Scope, lexicon *index.Lexicon) (*Mismatch, error) {
	const sample = 2000
	var words, text script.Tally
	for w := 0; w < lexicon.Len(); w += lexicon.Len()/sample + 1 {
		for _, u := range lexicon.Units(w) {
			words.Add(rune(u), 1)
		}
	}
	freq, err := s.Freq(ctx)
	for _, count := range freq {
		text.Add(count.Char, count.N)
	}
	if a, b := words.Script(), text.Script(); a != b && a != script.Unknown && b != script.Unknown {
		return &Mismatch{string(a), string(b)}, err
	}
	return nil, err
}
