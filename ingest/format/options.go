package format

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"judou/internal/message"
	"judou/internal/source"
)

// Validate returns an error that names the first option with a wrong value.
func (o Options) Validate() error {
	if _, err := lookupFormat(o.Format); err != nil {
		return err
	}
	if err := source.CheckEncoding(o.Encoding); err != nil {
		return err
	}
	if !slices.Contains([]string{"", "auto", "always", "never"}, o.Unwrap) {
		return message.BadRequest("unknown {param unwrap} %q; use auto, always or never", o.Unwrap)
	}
	_, err := compileAll(o.DropLines)
	return err
}

// compiled keeps the patterns of the last call, since one ingest reads thousands
// of files with the same options.
var compiled struct {
	sync.Mutex
	patterns []string
	regexps  []*regexp.Regexp
}

func compileAll(patterns []string) ([]*regexp.Regexp, error) {
	compiled.Lock()
	defer compiled.Unlock()
	if slices.Equal(patterns, compiled.patterns) {
		return compiled.regexps, nil
	}
	var regexps []*regexp.Regexp
	for _, pattern := range patterns {
		re, err := regexp.Compile(pattern)
		if err != nil {
			return nil, message.BadRequest("{param drop-lines} %q: %w", pattern, err)
		}
		regexps = append(regexps, re)
	}
	compiled.patterns, compiled.regexps = slices.Clone(patterns), regexps
	return regexps, nil
}

// lookupFormat returns nil for a format that is to be recognised.
func lookupFormat(name string) (*textFormat, error) {
	key := strings.ToLower(name)
	if key == "" || key == "auto" || key == docxName { // a container, which always shows itself
		return nil, nil
	}
	if f := formatNamed(key); f != nil {
		return f, nil
	}
	return nil, message.BadRequest("unknown {param input-format} %q; use one of auto, %s", name, strings.Join(Names(), ", "))
}

// Names lists the values of [Options.Format].
func Names() []string {
	var names []string
	for _, f := range textFormats {
		names = append(names, f.name)
	}
	return append(names, docxName)
}
