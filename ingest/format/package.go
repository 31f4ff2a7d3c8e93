package format

import (
	"net/url"
	"path"
	"strings"

	"judou/internal/source"
)

// EPUB, DOCX and XLSX are zip files of XML parts, which an index ties together.

// containers are the formats that always show themselves.
var containers = []string{"docx", "xlsx", "epub", "pdf"}

func (j *job) readPackage(z *source.Zip) error {
	if z.Has(source.EPUBIndex) {
		return j.readEPUB(z)
	}
	main, root, err := j.mainPart(z)
	switch {
	case err != nil:
		return err
	case root == "document":
		return j.readDOCX(z, main)
	case root == "workbook":
		return j.readXLSX(z, main)
	}
	return z.Refuse("slides or another kind of Office file", "save it as PDF, DOCX or XLSX")
}

// mainPart returns the part that holds an Office file's content, and the name of its root element.
func (j *job) mainPart(z *source.Zip) (name, root string, err error) {
	links, err := j.relationships(z, "")
	for _, name := range []string{links.byKind["officeDocument"], source.WordPart, source.ExcelPart} {
		if err == nil && z.Has(name) && path.Ext(name) != ".bin" {
			err = j.readPart(z, name, "", func(in *input) error {
				in.fill(sampleSize)
				root = string(localName(firstElement(in.unread)))
				return nil
			})
			return name, root, err
		}
	}
	return "", "", err
}

func (j *job) readPart(z *source.Zip, name, format string, read func(*input) error) error {
	return z.ReadPart(name, func(text *source.Text) error {
		in := &input{job: j, Place: text.Place, text: text}
		return in.read(format, read)
	})
}

// maxIndex bounds the parts that are held in memory.
const maxIndex = 64 << 20

// eachElement passes on the tags of a small part, each with its local name and the text before it.
func (j *job) eachElement(z *source.Zip, name string, do func(name string, t tag, before []byte)) error {
	return j.readPart(z, name, "", func(in *input) error { return in.scanXML(&indexReader{in: in, do: do}, false) })
}

type indexReader struct {
	in   *input
	do   func(name string, t tag, before []byte)
	text []byte
	size int
}

func (r *indexReader) tag(t tag, _ int) (bool, error) {
	r.do(string(localName(t.name)), t, r.text)
	r.size += len(t.name) + len(t.attributes) + len(r.text) + 2
	r.text = r.text[:0]
	return true, r.characters(nil, 0)
}

func (r *indexReader) characters(text []byte, _ int) error {
	r.text = append(r.text, text...)
	if r.size+len(r.text) > maxIndex {
		return r.in.Errorf(0, "its index or its styles pass the limit of %d MiB", maxIndex>>20)
	}
	return nil
}

// linkedPart returns the part that a link in another part leads to.
func linkedPart(z *source.Zip, from, link string) string {
	link, _, _ = strings.Cut(strings.ReplaceAll(link, `\`, "/"), "#")
	if !strings.HasPrefix(link, "/") {
		link = path.Join(path.Dir(from), link)
	}
	link = strings.TrimPrefix(path.Clean(link), "/")
	if plain, err := url.PathUnescape(link); err == nil && !z.Has(link) {
		return strings.ToValidUTF8(plain, "\uFFFD")
	}
	return link
}

// relationships map the ids and the kinds of an Office part's links to their parts.
type relationships struct{ byID, byKind map[string]string }

// relationships returns the links of a part, or for "" of the whole file.
func (j *job) relationships(z *source.Zip, part string) (relationships, error) {
	r := relationships{map[string]string{}, map[string]string{}}
	folder, base := path.Split(part)
	name := folder + "_rels/" + base + ".rels"
	if !z.Has(name) {
		return r, nil
	}
	return r, j.eachElement(z, name, func(name string, t tag, _ []byte) {
		if name == "Relationship" && t.opens && t.attribute("TargetMode") != "External" {
			target := linkedPart(z, part, t.attribute("Target"))
			r.byID[t.attribute("Id")], r.byKind[path.Base(t.attribute("Type"))] = target, target
		}
	})
}
