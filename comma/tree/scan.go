package tree

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"judou/internal/message"
)

// Input past these limits is refused.
const (
	MaxDepth     = 1000    // brackets open at once
	MaxWords     = 10_000  // words in a tree, empty categories included
	MaxParses    = 10_000  // trees in a K-best list
	MaxLineBytes = 1 << 26 // bytes in a line
)

// A SyntaxError says where input is not a well-formed tree, and why.
type SyntaxError struct {
	Name    string // of the input
	Line    int
	Problem string

	problem error // Problem, for a front end to word
}

// Error returns the problem after its file and line.
func (e *SyntaxError) Error() string { return fmt.Sprintf("%s:%d: %s", e.Name, e.Line, e.Problem) }

// Unwrap returns the same, for a front end to word.
func (e *SyntaxError) Unwrap() error { return message.Errorf("%s:%d: %v", e.Name, e.Line, e.problem) }

func syntaxError(name string, line int, format string, args ...any) error {
	problem := message.Errorf(format, args...)
	return &SyntaxError{name, line, problem.Error(), problem}
}

// An entry is a tree with what stood before it.
type entry struct {
	tree      *Node // nil for a failed parse
	line      int
	scores    []float64
	rank      int  // N of Stanford's "# Parse N", or 0
	separated bool // a blank line or markup stood before it
}

// A scanner finds the trees in a text.
type scanner struct {
	name     string
	lines    *bufio.Scanner
	line     int
	rest     string // what is unread of the line
	words    int    // in the tree being read
	start    int    // the line on which that tree began
	entries  int
	rank     int     // of the last K-best header
	markup   bool    // the input has had a tag such as <S ID=1>
	skipped  int     // the first line of plain text that was passed over
	siblings []*Node // a stack of the children of the open brackets
}

func newScanner(r io.Reader, name string) *scanner {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, MaxLineBytes)
	return &scanner{name: name, lines: lines}
}

func (s *scanner) errorAt(line int, format string, args ...any) error {
	return syntaxError(s.name, line, format, args...)
}

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

func (s *scanner) skipSpace() { s.rest = strings.TrimLeftFunc(s.rest, isSpace) }

func (s *scanner) nextLine() error {
	if !s.lines.Scan() {
		switch err := s.lines.Err(); {
		case errors.Is(err, bufio.ErrTooLong):
			return s.errorAt(s.line+1, "the line is longer than %d MiB; put each tree on a line of its own", MaxLineBytes>>20)
		case err != nil:
			return err
		}
		return io.EOF
	}
	s.line++
	s.rest = s.lines.Text()
	s.skipSpace()
	return nil
}

// each calls use for every tree, until it fails.
func (s *scanner) each(use func(entry) error) error {
	var e entry
	for s.skipSpace(); ; s.skipSpace() {
		if s.rest == "" {
			if err := s.nextLine(); err != nil {
				return s.atEnd(err, e)
			}
			e.separated = e.separated || s.rest == ""
			continue
		}
		if scores, rest, ok := cutScores(s.rest); ok {
			if len(scores) > 0 {
				e.scores = scores
			}
			s.rest, s.start, s.words, e.line = rest, s.line, 0, s.line
			root, err := s.bracket(1)
			if err != nil {
				return err
			}
			e.tree = underTop(root)
		} else if strings.HasPrefix(s.rest, "SENTENCE_SKIPPED_OR_UNPARSABLE") { // Stanford's failure
			s.rest, e.line = "", s.line
		} else if err := s.passOver(&e); err != nil {
			return err
		}
		if e.line > 0 {
			s.entries++
			if err := use(e); err != nil {
				return err
			}
			e = entry{}
		}
	}
}

func (s *scanner) atEnd(err error, pending entry) error {
	switch {
	case !errors.Is(err, io.EOF):
		return err
	case pending.rank > 0:
		return s.errorAt(s.line, "no tree follows \"# Parse %d\"; the file seems cut short", pending.rank)
	case s.entries == 0 && s.skipped > 0 && !s.markup:
		return s.errorAt(s.skipped, "found text but no bracketed tree, such as (IP (NP (PN 他)) (VP (VV 来)))")
	}
	return nil
}

// passOver reads what is no tree: a K-best header, a comment, markup or a title.
func (s *scanner) passOver(e *entry) error {
	text := s.rest
	s.rest = ""
	switch fields := strings.Fields(strings.ToLower(text)); {
	case len(fields) == 6 && fields[0] == "#" && fields[1] == "parse" && fields[4] == "score":
		rank, err := strconv.Atoi(fields[2])
		score, ok := parseScore(fields[5])
		if err != nil || rank < 1 || !ok {
			return s.errorAt(s.line, "expected a header like \"# Parse 1 with score -12.5\"")
		}
		if rank > 1 && rank != s.rank+1 {
			return s.errorAt(s.line, "\"# Parse %d\" does not follow \"# Parse %d\"; a header is lost", rank, rank-1)
		}
		s.rank = rank
		e.rank, e.scores = rank, []float64{score}
	case text[0] == '#':
	case text[0] == '<':
		s.markup, e.separated = true, true
		if _, after, _ := strings.Cut(text, ">"); startsTree(after) {
			s.rest = after
		}
	case text[0] == ')':
		return s.errorAt(s.line, "one ) too many; the tree before it is already closed")
	case (s.entries == 0 || s.markup) && !strings.Contains(text, "))"):
		if s.skipped == 0 {
			s.skipped = s.line
		}
	default:
		return s.errorAt(s.line, "expected a tree, which starts with (, but found %.20q", text)
	}
	return nil
}

// startsTree tells a tree from metadata in parentheses, such as （完） or (Xinhua).
func startsTree(text string) bool {
	text, ok := strings.CutPrefix(strings.TrimSpace(text), "(")
	next := strings.IndexAny(text, "()")
	return ok && (next < 0 || text[next] == '(')
}

// cutScores splits off the columns of numbers before a tree.
func cutScores(text string) (scores []float64, rest string, ok bool) {
	open := strings.IndexByte(text, '(')
	if open < 0 {
		return nil, "", false
	}
	for field := range strings.FieldsSeq(text[:open]) {
		score, ok := parseScore(field)
		if !ok {
			return nil, "", false
		}
		scores = append(scores, score)
	}
	return scores, text[open:], true
}

func parseScore(field string) (float64, bool) {
	// Java prints a decimal comma in many locales.
	score, err := strconv.ParseFloat(strings.Replace(field, ",", ".", 1), 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return 0, false
	}
	if !(Parse{LogProb: score}).Finite() {
		score = math.Inf(-1)
	}
	return score, true
}

// bracket reads from an opening bracket to its closing one. It returns nil if
// no word lies between them.
func (s *scanner) bracket(depth int) (*Node, error) {
	if depth > MaxDepth {
		return nil, s.errorAt(s.line, "brackets are nested more than %d deep", MaxDepth)
	}
	s.rest = s.rest[1:]
	if err := s.seekToken(); err != nil {
		return nil, err
	}
	end := strings.IndexFunc(s.rest, func(r rune) bool { return r == '(' || r == ')' || isSpace(r) })
	if end < 0 {
		end = len(s.rest)
	}
	node := labelled(s.rest[:end])
	s.rest = s.rest[end:]
	if node.Label == "PU" && strings.HasPrefix(s.rest, " \u3000)") { // an indent, kept as a token
		s.rest = s.rest[len(" \u3000)"):]
		node.Word = "\u3000"
		return node, s.countWord()
	}
	if err := s.seekToken(); err != nil {
		return nil, err
	}
	bare := node.Label == "PU" && (strings.HasPrefix(s.rest, "()") || strings.HasPrefix(s.rest, "))"))
	if bare || s.rest[0] != '(' && s.rest[0] != ')' {
		return s.leaf(node)
	}
	if s.rest[0] == ')' && !isRootLabel(node.Label) {
		return nil, s.errorAt(s.line, "(%.20s) needs both a tag and a word", node.Label)
	}
	if depth > 1 && s.rest[0] == '(' && isRootLabel(node.Label) && s.line > s.start {
		return nil, s.unclosed()
	}
	return s.constituent(node, depth)
}

func (s *scanner) constituent(node *Node, depth int) (*Node, error) {
	base := len(s.siblings)
	for s.rest[0] == '(' {
		child, err := s.bracket(depth + 1)
		if err != nil {
			return nil, err
		}
		if child != nil && isRootLabel(child.Label) && !child.IsLeaf() {
			s.siblings = append(s.siblings, child.Children...)
		} else if child != nil {
			s.siblings = append(s.siblings, child)
		}
		if err := s.seekToken(); err != nil {
			return nil, err
		}
	}
	if s.rest[0] != ')' {
		if s.line > s.start {
			return nil, s.unclosed()
		}
		return nil, s.errorAt(s.line, "%.20q stands outside any (TAG word); a bracket is missing", s.rest)
	}
	s.rest = s.rest[1:]
	node.Children = slices.Clone(s.siblings[base:])
	s.siblings = s.siblings[:base]
	if node.IsLeaf() {
		return nil, nil
	}
	return node, nil
}

func (s *scanner) leaf(node *Node) (*Node, error) {
	end := 1 + strings.IndexAny(s.rest[1:], "()") // the first byte may be a bare bracket
	if end == 0 {
		end = len(s.rest)
	}
	word := strings.TrimRightFunc(s.rest[:end], isSpace)
	s.rest = s.rest[end:]
	if err := s.seekToken(); err != nil {
		return nil, err
	}
	if s.rest[0] != ')' {
		return nil, s.errorAt(s.line, "expected ) after the word %.20q; write a bracket in a word as -LRB- or -RRB-", word)
	}
	s.rest = s.rest[1:]
	if err := s.countWord(); err != nil || node.Label == "-NONE-" {
		return nil, err
	}
	node.Word = unescape(word)
	return node, nil
}

func (s *scanner) countWord() error {
	s.words++
	if s.words > MaxWords {
		return s.errorAt(s.start, "the tree has more than %d words; is a ) missing?", MaxWords)
	}
	return nil
}

// seekToken moves to the next character of an open tree that is not white space.
func (s *scanner) seekToken() error {
	for s.skipSpace(); s.rest == ""; {
		if err := s.nextLine(); errors.Is(err, io.EOF) {
			return s.unclosed()
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (s *scanner) unclosed() error {
	return s.errorAt(s.start, "the tree that starts here is still open at line %d; a ) is missing", s.line)
}

// labelled returns a node for a label as treebanks write it, such as NP-SBJ-1 or IP=2.
func labelled(label string) *Node {
	label = strings.ToUpper(label)
	cut := strings.IndexAny(label, "-=")
	if cut <= 0 { // -NONE- and -LRB- are whole labels
		return &Node{Label: label}
	}
	node := &Node{Label: label[:cut]}
	for part := range strings.FieldsFuncSeq(label[cut:], func(r rune) bool { return r == '-' || r == '=' }) {
		if strings.Trim(part, "0123456789") != "" {
			node.Functions = append(node.Functions, part)
		}
	}
	return node
}

func isRootLabel(label string) bool {
	return label == "" || label == Top || label == "ROOT" || label == "S1"
}

// underTop gives a tree the one root that all trees have.
func underTop(root *Node) *Node {
	switch {
	case root == nil:
		return nil
	case isRootLabel(root.Label) && !root.IsLeaf():
		return &Node{Label: Top, Children: root.Children}
	}
	return &Node{Label: Top, Children: []*Node{root}}
}

var escapes = [...][2]string{
	{"-LRB-", "("}, {"-RRB-", ")"}, {"-LSB-", "["}, {"-RSB-", "]"}, {"-LCB-", "{"}, {"-RCB-", "}"},
}

func unescape(word string) string {
	if strings.Contains(word, "B-") {
		for _, escape := range escapes {
			word = strings.ReplaceAll(word, escape[0], escape[1])
		}
	}
	return word
}
