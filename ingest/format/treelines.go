package format

import (
	"bytes"
	"regexp"
	"sync"
)

// treePatterns hold what the lines of a treebank look like.
type treePatterns struct{ start, leaf, phrase, lowerPhrase *regexp.Regexp }

var treeLooks = sync.OnceValue(func() treePatterns {
	const space, rest = `[\s\x{3000}]`, `([-=][\w=-]*)?`
	return treePatterns{
		start:       regexp.MustCompile(`^(<[^>]*>\s*|([-+][\w.,+-]+\s+|(NaN|\d[\d.,eE+-]*)\t)*)[()]`), // after a tag or a parser's scores
		leaf:        regexp.MustCompile(`\(` + space + `*[!-'*-~]+` + space + `+[^()]*\)?`),
		phrase:      regexp.MustCompile(`\(\s*([A-Z][A-Z1]*` + rest + `)?` + space + `*\(\s*[A-Z]{2,}` + rest + space + `+[^()\s]`),
		lowerPhrase: regexp.MustCompile(`(?i)\(\s*(top|root|[cinpqv]p)` + rest + space + `*\(\s*[a-z]+` + rest + space + `+\p{Han}`),
	}
})

// hasPhrase looks for a phrase over a tagged word, such as (NP (NN 山.
func hasPhrase(text []byte) bool {
	return treeLooks().phrase.Match(text) || treeLooks().lowerPhrase.Match(text)
}

// isTreebank takes text that is nearly all lines of brackets, with words only
// in (TAG word). It does not parse them, so that a broken tree gets its error.
func isTreebank(sample []byte) bool {
	const titleLines, headerLines, treesPerStrayLine, enoughTrees = 3, 20, 10, 40
	if bytes.Count(sample, []byte("(")) < 2 {
		return false
	}
	var treeBytes, trees, depth, hanOutside, plain, stray int
	markup := false
	for line := range filledLines(sample) {
		line = bytes.TrimPrefix(line, []byte("\uFEFF"))
		switch {
		case len(line) == 0 || trees >= enoughTrees || hasAnyPrefix(line, "SENTENCE_SKIPPED_OR_UNPARSABLE"):
			continue
		case isTreeLine(line) || depth > 0 && line[len(line)-1] == ')': // a word may be on the line after its tag
			if depth <= 0 {
				depth, trees = 0, trees+1
			}
			depth += bytes.Count(line, []byte("(")) - bytes.Count(line, []byte(")"))
			treeBytes += len(line)
			continue
		case hasAnyPrefix(line, "<html", "<HTML", "<!DOCTYPE html", "<!doctype html"):
			return false
		case line[0] == '<':
			markup = true
		case line[0] == '#':
		case trees > 0 && !markup:
			stray++
		default:
			plain++
		}
		hanOutside += countHan(line)
		if stray > titleLines || !markup && plain > titleLines || plain > headerLines+trees {
			return false
		}
	}
	return stray*treesPerStrayLine <= trees && treeBytes > 4*hanOutside && hasPhrase(sample)
}

// isTreeLine judges a line by its start.
func isTreeLine(line []byte) bool {
	start := line[:min(len(line), 200)]
	if line[0] >= 0x80 || !bytes.ContainsAny(start, "()") || line[0] == '<' && bytes.Count(start, []byte("(")) < 2 {
		return false
	}
	opens, closes := treeLooks().start.Match(start), bytes.HasSuffix(line, []byte(")"))
	if !opens && !closes {
		return false
	}
	bare := hasHan(treeLooks().leaf.ReplaceAll(start, nil))
	// A tree that has lost a bracket or a tag still shows the rest.
	return opens && !bare || closes && (opens || !bare) && hasPhrase(start)
}
