package tree

import (
	"errors"
	"io"
	"slices"
	"strings"
)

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
	if s.words++; s.words > MaxWords {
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
