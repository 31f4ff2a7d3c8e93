package wordlist

import (
	"strings"

	"judou/internal/message"
)

// ErrRunningText is wrapped by the error for a file of segmented sentences or of trees.
// Read as a list, each of its lines would become one word.
var ErrRunningText = message.Errorf("this is segmented text or a treebank, and no word list; {op lexicon derive} takes its words")

func isRunningText(line string) bool {
	const fewestWords = 4 // an entry may hold a space or two, or be followed by a gloss
	fields := strings.Fields(line)
	isBracketed := len(fields) > 1 && line[0] == '(' && line[len(line)-1] == ')' && !hasHan(fields[0])
	return isBracketed || count(fields, hasHan) >= fewestWords
}
