package format

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"judou/internal/passage"
)

// A textFormat is one way to turn decoded text into documents. A new format is
// a file with its two functions, and a row below.
type textFormat struct {
	name string
	// aliases are its other names, and with the name its file extensions.
	aliases []string
	// matches looks at the start of the text. It must be quick to turn down prose.
	matches func(*input) bool
	read    func(*input) error
}

// textFormats are tried in order, so the more distinctive come first.
var textFormats = []textFormat{
	{"jsonl", []string{"ndjson"}, isJSONLines, readJSON},
	{"json", nil, isJSON, readJSON},
	{passage.TreebankFormat, []string{"mrg"}, bySample(isTreebank), readTreebank},
	{"vtt", []string{"webvtt"}, bySample(isVTT), readCues},
	{"srt", nil, bySample(isSRT), readCues},
	{"ass", []string{"ssa"}, bySample(isASS), readASS},
	{"kanripo", []string{"mandoku"}, bySample(isKanripo), readKanripo},
	{"tei", nil, isTEI, readTEI},
	{"vertical", []string{"vrt", "vert"}, isMarkedVertical, readVertical},
	{"xml-words", []string{"lcmc"}, isXMLWords, readXMLWords},
	{"html", []string{"htm", "xhtml", "shtml"}, isHTML, readHTML},
	{"xml", []string{"sgml", "sgm"}, isXML, readXML},
	{"conllu", []string{"conll-u"}, bySample(isCoNLLU), readCoNLLU},
	{"bmes", nil, bySample(isBMES), readLabelled},
	{"bio", []string{"iob", "bioes"}, bySample(isBIO), readLabelled},
	{"vertical", nil, isVertical, readVertical},
	{"pku", nil, bySample(isPKU), readTagged},
	{"tsv", nil, isTSV, readTable},
	{"csv", nil, isCSV, readTable},
	{"tagged", nil, bySample(isTagged), readTagged},
	{"segmented", nil, bySample(isSegmented), readSegmented},
	{"pku-raw", nil, bySample(hasLineIDs), readLineIDs},
	{"markdown", []string{"md"}, func(*input) bool { return false }, readPlain},
	{"text", []string{"txt", "plain", "raw"}, func(*input) bool { return true }, readPlain},
}

func formatNamed(name string) *textFormat {
	for i, f := range textFormats {
		if f.name == name || slices.Contains(f.aliases, name) {
			return &textFormats[i]
		}
	}
	return nil
}

func bySample(matches func(sample []byte) bool) func(*input) bool {
	return func(in *input) bool { return matches(in.sample()) }
}

func (in *input) sample() []byte { return head(in.unread, sampleSize) }

// extension returns the file's, in lower case and under any of compression.
func (in *input) extension() string {
	name := strings.ToLower(in.Name)
	for slices.Contains([]string{".gz", ".zst", ".xz", ".bz2"}, path.Ext(name)) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return strings.TrimPrefix(path.Ext(name), ".")
}

// recognise goes by content, since names such as .txt, .dat and .json are given
// to anything. The name decides where content cannot.
func (in *input) recognise() *textFormat {
	byName := formatNamed(in.extension())
	if byName != nil && (byName.name == "markdown" || byName.name == "html" && !isJSON(in)) {
		return byName
	}
	i := slices.IndexFunc(textFormats, func(f textFormat) bool { return f.matches(in) })
	byContent := &textFormats[i]
	// Broken JSON and XML may be full of HTML, and must not pass for it.
	unsure := byContent.name == "text" || byContent.name == "html" && !hasAnyPrefix(bytes.TrimSpace(in.sample()), "<")
	if byName != nil && byName.name != "text" && unsure && !isBlank(in.unread) {
		return byName
	}
	return byContent
}
