package comma

import (
	"bufio"
	"bytes"
	"io"
	"regexp"
	"sync"
)

// treeStart matches the first line of a tree, after any scores.
var treeStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([-+]?([\d.eE+-]+|Infinity|NaN)\s+)*\(\s*($|\(\s*(\)\s*\)|[A-Z(]|$)|[A-Z][^\s()]*\s*($|\(\s*[A-Z])|[A-Z]+\s+[^\s()]+\)$)`)
})

// HoldsTrees reports whether the first file starts as trees or K-best lists do,
// and not as raw text. It reads no more of Stdin than it must, and puts that back.
func (in *Input) HoldsTrees() (holds bool, err error) {
	files, err := in.Files()
	if err != nil || len(files) == 0 || len(treebankFiles(files[:1])) > 0 {
		return err == nil, err
	}
	probe := Input{Encoding: in.Encoding}
	if in.Stdin != nil {
		var seen bytes.Buffer
		probe.Stdin, in.Stdin = io.TeeReader(in.Stdin, &seen), io.MultiReader(&seen, in.Stdin)
	}
	// A file that cannot be read holds no trees, and the reader of text will say why.
	_ = probe.withText(files[0], func(text io.Reader, _ string) error {
		lines := bufio.NewReader(io.LimitReader(text, 64<<10))
		for {
			line, err := lines.ReadBytes('\n')
			if line = bytes.TrimSpace(line); err != nil || len(line) > 0 && line[0] != '<' && line[0] != '#' {
				holds = treeStart().Match(line)
				return nil //nolint:nilerr // as above
			}
		}
	})
	return holds, nil
}
