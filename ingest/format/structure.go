package format

import (
	"cmp"
	"slices"
	"strings"
)

// A structure follows the tags around the words of a vertical file or of XML.
// They mark its documents and sentences, and their attributes are metadata.
type structure struct {
	*input
	names     namer
	open      []openText
	hiddenIn  string // the element whose content is no text
	sentences int    // how many are open
	started   bool   // a document is open
	count     int
}

type openText struct {
	name       string
	attributes [][2]string
}

func isTextElement(name string) bool {
	switch name {
	case "corpus", "text", "doc", "file", "article", "document", "chapter":
		return true
	}
	return false
}

func isSentenceElement(name string) bool {
	switch name {
	case "s", "sent", "sentence", "sent_tag", "seg", "u", "p", "para", "paragraph", "l", "head", "title":
		return true
	}
	return false
}

// isRemarkElement knows headers, and HKCanCor's speakers and translations.
func isRemarkElement(name string) bool {
	switch name {
	case "header", "teiheader", "cesheader", "info", "meta", "metadata", "sent_head", "sent_tran":
		return true
	}
	return false
}

// follow takes a tag, with its name in lower case.
func (s *structure) follow(name string, t tag) error {
	switch {
	case s.hiddenIn != "":
		if t.closes && name == s.hiddenIn {
			s.hiddenIn = ""
		} else if isTextElement(name) && s.hiddenIn == "meta" { // which some leave open
			s.hiddenIn = ""
			return s.follow(name, t)
		}
	case t.opens && t.closes:
	case isRemarkElement(name) && t.opens:
		s.hiddenIn = name
	case isTextElement(name):
		s.followText(name, t)
		return s.end()
	case isSentenceElement(name):
		s.sentences = max(0, s.sentences+bit(t.opens)-bit(t.closes))
		return s.out.endOpenLine()
	case s.sentences == 0: // within a sentence, it marks a name or a phrase
		return s.out.endOpenLine()
	}
	return nil
}

func (s *structure) followText(name string, t tag) {
	s.sentences = 0
	if i := slices.IndexFunc(s.open, func(e openText) bool { return e.name == name }); i >= 0 {
		s.open = s.open[:i]
	}
	if t.opens {
		e := openText{name: name}
		for key, value := range t.eachAttribute() {
			if len(e.attributes) < maxKeys && !hasAnyPrefix(key, "xmlns", "xsi:") {
				e.attributes = append(e.attributes, [2]string{string(key), string(value)})
			}
		}
		s.open = append(s.open, e)
	}
}

// start is called before text is written, and opens its document if need be.
func (s *structure) start(line int) error {
	if s.started {
		return nil
	}
	s.started = true
	s.count++
	w := &s.out
	w.open(s.describe("", nil))
	var keys []string
	for _, e := range s.open {
		for _, attribute := range e.attributes {
			key := attribute[0]
			if w.doc.Meta[key] != "" || e.name == "corpus" { // named as in CWB
				key = e.name + "_" + key
			}
			w.setMeta(key, attribute[1])
			keys = append(keys, key)
		}
	}
	value := func(names ...string) string {
		for _, name := range names {
			if i := slices.IndexFunc(keys, func(key string) bool { return strings.EqualFold(key, name) }); i >= 0 {
				return w.doc.Meta[keys[i]]
			}
		}
		return ""
	}
	date := value("year")
	if month := value("month"); len(date) == 4 && isNumber(month) {
		date = strings.TrimSuffix(date+"-"+month+"-"+value("day"), "-")
	}
	date = cmp.Or(value("date", "pubdate", "pub_date", "publish_date"), date)
	if startsWithYear(date) {
		w.setMeta("date", date)
	}
	if len(s.open) == 0 && s.count == 1 {
		return nil
	}
	name, err := s.names.name(s.input, s.count, s.options.ID, value(strings.TrimPrefix(s.options.ID, "@")), keys, line)
	w.doc.Suffix += "#" + name
	return err
}

// end ends the open document.
func (s *structure) end() error {
	if !s.started {
		return nil
	}
	s.started = false
	return s.out.close()
}

func (s *structure) finish() error {
	if s.hiddenIn != "" {
		if err := s.leaveOut(0, "<%s> never ends", s.hiddenIn); err != nil {
			return err
		}
	}
	return s.end()
}

func startsWithYear(date string) bool {
	return len(date) >= 4 && strings.Trim(date[:4], "0123456789") == ""
}
