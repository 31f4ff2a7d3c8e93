package web

import (
	"cmp"
	"io/fs"
	"regexp"
	"sync"

	"judou/cmd/judou/web/catalogue"
	"judou/internal/message"
)

// wordingFor returns how messages are worded for a request's lang: for a reader of the page
// in that language or, with none, for a program, which knows parameters by their names.
func wordingFor(lang string) (message.Wording, error) {
	forPrograms := message.Wording{
		Param: func(name string) string { return "`" + name + "`" },
		Op:    func(name string) string { return "judou " + name },
	}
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

// forThePage names a parameter or an operation by its control's label, in one of the strings' two languages.
// One that has no control can only have come from a program, and keeps its name.
func forThePage(language int, translate func(string) string) message.Wording {
	label := func(key string) string { return labels()[key][language] }
	return message.Wording{
		Translate: translate,
		Param:     func(name string) string { return "“" + cmp.Or(label(parameterControls[name]), name) + "”" },
		Op: func(name string) string {
			return "“" + label("view.library") + " → " + cmp.Or(label(operationControls[name]), name) + "”"
		},
	}
}

// parameterControls gives the key, among the page's strings, of the control that sets a parameter.
var parameterControls = map[string]string{
	"against":         "against",
	"any-script":      "anyscript",
	"category":        "category",
	"collection":      "library.collection",
	"dedupe":          "library.dedupe",
	"drop-lines":      "library.drop-lines",
	"encoding":        "library.encoding",
	"evidence":        "evidence",
	"exclude":         "library.exclude",
	"field":           "library.field",
	"fixed-strings":   "literal",
	"id":              "library.id",
	"in":              "in",
	"input-format":    "library.input-format",
	"lexicon":         "lexicon",
	"meta":            "library.meta",
	"meta-from-path":  "library.meta-from-path",
	"method":          "method",
	"min-count":       "least",
	"min-probability": "minprobability",
	"ngram":           "ngram",
	"per":             "per",
	"power":           "power",
	"replace":         "library.replace",
	"score":           "score",
	"sort":            "sort",
	"syntax":          "syntax",
	"tag":             "tag",
	"top":             "top",
	"unit":            "unit",
	"unwrap":          "library.unwrap",
	"window":          "window",
	"with-string":     "addString",
}

// operationControls does the same for operations, whose controls are all in the view of the corpus.
var operationControls = map[string]string{
	"comma annotate": "library.annotate",
	"compact":        "library.compact",
	"ingest":         "library.add",
	"lexicon add":    "library.addLexicon",
	"lexicon derive": "library.derive",
	"remove":         "library.remove",
	"tag":            "library.tag",
}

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
