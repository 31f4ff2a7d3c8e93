package format

import (
	"maps"
	"path"
	"slices"
	"strings"

	"judou/internal/source"
)

// An EPUB's container names its package file, whose spine lists the chapters in
// reading order. Each is a page of XHTML, and becomes a document.

type book struct {
	meta     map[string]string
	chapters []string
}

func (j *job) readEPUB(z *source.Zip) error {
	index := ""
	err := j.eachElement(z, source.EPUBIndex, func(name string, t tag, _ []byte) {
		if name == "rootfile" && index == "" && t.opens {
			index = linkedPart(z, "", t.attribute("full-path"))
		}
	})
	if err != nil {
		return err
	}
	b, err := j.readSpine(z, index)
	if err != nil {
		return err
	}
	if err := j.refuseLocked(z, b); err != nil {
		return err
	}
	before, read := j.out.documents, map[string]bool{}
	for _, chapter := range b.chapters {
		if read[strings.ToLower(chapter)] {
			continue
		}
		read[strings.ToLower(chapter)] = true
		if !z.Has(chapter) {
			in := &input{job: j, Place: z.Place}
			err = in.leaveOut(0, "the book lacks its chapter %s", chapter)
		} else {
			err = j.readPart(z, chapter, "epub", func(in *input) error { return in.readChapter(chapter, b) })
		}
		if err != nil {
			return err
		}
	}
	if j.out.documents == before {
		return z.Errorf(0, "%w: the book's chapters hold only pictures", ErrNotText)
	}
	return nil
}

func (in *input) readChapter(name string, b book) error {
	in.out.open(in.describe("#"+name, nil))
	for _, key := range slices.Sorted(maps.Keys(b.meta)) {
		in.out.setMeta(key, b.meta[key])
	}
	if err := in.writeHTML(in, htmlSource{line: 1, inSource: true, keepLines: in.options.Unwrap == "never", isPage: true, isChapter: true}); err != nil {
		return err
	}
	return in.out.close()
}

func (j *job) readSpine(z *source.Zip, index string) (book, error) {
	b := book{meta: map[string]string{}}
	pages := map[string]string{}
	var spine []string
	var event string
	err := j.eachElement(z, index, func(name string, t tag, before []byte) {
		key := map[string]string{"title": "title", "creator": "author", "date": "date"}[name]
		switch {
		case name == "item" && t.opens:
			part := linkedPart(z, index, t.attribute("href"))
			isPage := strings.Contains(t.attribute("media-type"), "html") || strings.Contains(path.Ext(part), "htm")
			if isPage && !slices.Contains(strings.Fields(t.attribute("properties")), "nav") { // the table of contents
				pages[t.attribute("id")] = part
			}
		case name == "itemref" && t.opens:
			spine = append(spine, t.attribute("idref"))
		case key != "" && t.opens:
			event = t.attribute("opf:event")
		case key != "" && b.meta[key] == "":
			value := strings.TrimSpace(string(before))
			if key == "date" { // calibre writes the year 101 for none
				value, _, _ = strings.Cut(value, "T")
				if !startsWithYear(value) || value[0] == '0' || event == "modification" || event == "conversion" {
					return
				}
			}
			b.meta[key] = value
		}
	})
	for _, id := range spine {
		if pages[id] != "" {
			b.chapters = append(b.chapters, pages[id])
		}
	}
	return b, err
}

// refuseLocked returns an error if a chapter is encrypted. Fonts often are, in any book.
func (j *job) refuseLocked(z *source.Zip, b book) error {
	const list = "META-INF/encryption.xml"
	if !z.Has(list) {
		return nil
	}
	locked := map[string]bool{}
	err := j.eachElement(z, list, func(name string, t tag, _ []byte) {
		if name == "CipherReference" {
			locked[linkedPart(z, "", t.attribute("URI"))] = true
		}
	})
	if err == nil && slices.ContainsFunc(b.chapters, func(chapter string) bool { return locked[chapter] }) {
		return z.Refuse("a book with copy protection (DRM)", "ask its seller for a copy without")
	}
	return err
}
