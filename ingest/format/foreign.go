package format

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"judou/internal/message"
)

// foreignFormats are plainly structured, and have no reader. As prose, their
// markup would be counted. Each is known by how it starts, or else by its extensions.
var foreignFormats = [...]struct {
	kind              message.Phrase
	start, extensions string
}{
	{"a Praat TextGrid", `File type = "ooTextFile`, "textgrid"},
	{"a CHAT transcript", `@(UTF8|Begin)\s*\n`, "cha"},
	{"LaTeX", `(%.*\n\s*)*\\documentclass\b`, "tex"},
	{"an SQL dump", `-- (MySQL|MariaDB|PostgreSQL database|phpMyAdmin SQL) [dD]ump|(CREATE TABLE|INSERT INTO) `, "sql"},
	{"a web archive", `WARC/[01]\.\d`, "warc wet"},
	{"a MIME message", `((From|Date|Subject|To|Received|Return-Path|Message-ID|Snapshot-Content-Location):? .*\n([ \t].*\n)*)*MIME-Version: `, "mht mhtml eml mbox"},
	{"a gettext catalogue", `(#.*\n\s*)*msgid "`, "po"},
	{"PostScript", `%!PS`, ""},
	{"timed lyrics", `(\[[a-z]+:.*\]\s*)*(\[\d\d:\d\d[.:\d]*\].*\n\s*){2}`, "lrc"},
	{"SubViewer or MicroDVD subtitles", `\d+:\d\d:\d\d\.\d+,\d+:\d\d:\d\d\.\d+\n|\{\d+\}\{\d+\}`, "sbv"},
	{"a Sinica treebank", `#\d+:\S*\[\d+\] +\S+\(`, ""},
	{"an ARPA language model", `\\data\\\n`, "arpa"},
	{"brat annotation", `T\d+\t\S+ \d+ \d+\t`, ""},
	{"a listing of Python values", `\[?\{'[^'\n]+': |\[+\(?'[^'\n]+', '`, ""},
	{"YAML", `%YAML `, "yaml yml"},
	{"a style sheet", `@charset "`, "css"},
	{"a script", `#!/`, "js py"},
}

var foreignStarts = sync.OnceValue(func() (starts [len(foreignFormats)]*regexp.Regexp) {
	for i, f := range foreignFormats {
		starts[i] = regexp.MustCompile(`\A(?:` + f.start + `)`)
	}
	return starts
})

// refuseForeign returns an error if the text is in one of foreignFormats.
func (in *input) refuseForeign() error {
	start, extension := bytes.TrimLeft(head(in.unread, 4<<10), " \t\n"), in.extension()
	for i, f := range foreignFormats {
		if len(start) > 0 && (start[0] < 0x80 && foreignStarts()[i].Match(start) || slices.Contains(strings.Fields(f.extensions), extension)) {
			return in.Refuse(f.kind, "convert it, or pass {param input-format} text to count its markup too")
		}
	}
	return nil
}
