package web

import (
	"io/fs"
	"regexp"
	"sync"

	"judou/cmd/judou/web/catalogue"
	"judou/internal/message"
)

// wordingFor returns how messages are worded for a request's lang: for a reader of the page
// in that language or, with none, for a program, which knows parameters by their names.
func wordingFor(lang string) (message.Wording, error) {
	forPrograms := message.Wording{Param: asCode, Op: func(name string) string { return "judou " + name }}
	switch lang {
	case "":
		return forPrograms, nil
	case "en":
		return forThePage(0, catalogue.English), nil
	case "zh":
		return forThePage(1, catalogue.Chinese), nil
	}
	return forPrograms, message.BadRequest("lang=%s: use en or zh", lang)
}

func asCode(name string) string { return "`" + name + "`" }

// forThePage names a parameter or an operation by its control's label, in one of the strings' two languages.
func forThePage(language int, translate func(string) string) message.Wording {
	labelOf := func(controls map[string]string) func(string) string {
		return func(name string) string {
			if label, ok := labels()[controls[name]]; ok {
				name = label[language]
			}
			return "“" + name + "”"
		}
	}
	return message.Wording{Param: labelOf(parameterControls), Op: labelOf(operationControls), Translate: translate}
}

// These give the key, among the page's strings, of the control that sets a parameter or starts an operation.
var (
	parameterControls = map[string]string{
		"in": "in", "lexicon": "lexicon", "per": "per", "fixed-strings": "literal", "any-script": "anyscript",
		"top": "top", "power": "power", "evidence": "evidence", "with-string": "addString", "method": "method",
	}
	operationControls = map[string]string{}
)

// labels reads the page's strings, so that a message and its control cannot come to differ.
var labels = sync.OnceValue(func() map[string][2]string {
	entry := regexp.MustCompile(`(?m)^\s*'?([\w.-]+)'?: \['([^']*)', '([^']*)'\]`)
	all := map[string][2]string{}
	names, _ := fs.Glob(pageFiles, "page/strings/*.js") // the pattern is valid
	for _, name := range append(names, "page/strings.js") {
		text, _ := pageFiles.ReadFile(name) // it is embedded
		for _, m := range entry.FindAllStringSubmatch(string(text), -1) {
			all[m[1]] = [2]string{m[2], m[3]}
		}
	}
	return all
})
