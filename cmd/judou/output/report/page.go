package report

import (
	"bufio"
	"cmp"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"slices"
	"strconv"
	"strings"

	"judou"
	"judou/cmd/judou/output"
)

//go:embed page.css
var style string

// markup is HTML or SVG that needs no escaping.
type markup string

// A page is written by hand: executing a template would make the linker keep
// every exported method in the program.
type page struct{ *bufio.Writer }

// printf escapes every string among args.
func (p page) printf(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = html.EscapeString(output.Visible(text))
		}
	}
	fmt.Fprintf(p, format+"\n", args...)
}

// WritePage writes the report as one HTML file that needs no other.
func WritePage(w io.Writer, r *judou.Report, req judou.ReportRequest) error {
	p := page{bufio.NewWriter(w)}
	p.printf(`<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Natural annotation: %[1]s</title>
<style>
%[2]s</style>
</head>
<body>
<h1>Natural annotation<small>%[1]s</small></h1>`, nameCollections(r.Collections), markup(style))
	p.setting(r, req)
	tables := Tables(r)
	p.printf("<h2>Independent words</h2>\n<section>")
	for i, table := range tables {
		switch {
		case table.kind == ranking: // they stand side by side
		case table.kind == byTop:
			p.printf("</section>\n<section class=\"wide\">")
		case table.kind == firstIIW:
			p.printf("</section>\n<h2>Recall with IIWs</h2>\n<section>")
		case tables[i-1].kind == ranking:
			p.printf("</section>\n<h2>Recall by corpus size</h2>\n<section>")
		default:
			p.printf("</section>\n<section>")
		}
		if table.figure != "" {
			p.figure(table, highestRate(tables, table.kind), r.Unseen == nil)
		}
		p.table(table, r.Unseen == nil)
	}
	p.printf("</section>")
	if remark := ClosingRemark(r); remark != "" {
		p.printf("<p>%s</p>", remark)
	}
	p.definitions(cmp.Or(req.Ranking.Power, 2))
	p.printf(`<footer>Made by judou %s, after Rao, Xiu and Xun, <cite>Natural Annotation Research in Large-Scale Corpora with a
Focus on Chinese Word Segmentation</cite> (2012). Tables and figures are numbered as in that paper.</footer>
</body>
</html>`, judou.Version)
	return p.Flush()
}

func nameCollections(names []string) string {
	const most = 5
	if len(names) > most+1 {
		return fmt.Sprintf("%s and %d more collections", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

func (p page) setting(r *judou.Report, req judou.ReportRequest) {
	item := func(term, text string) { p.printf("<dt>%s</dt><dd>%s</dd>", term, text) }
	p.printf("<dl>")
	item("Corpus", describeCorpus(r, grouped))
	if len(req.In) > 0 {
		item("Selected by", strings.Join(req.In, ", "))
	}
	item("Word evidence", describeEvidence(r))
	if r.Whole != nil {
		item("Lexicon", describeLexicon(r, grouped))
	}
	if req.AnyScript {
		item("Scripts", "A word counts in its simplified or its traditional spelling")
	}
	if r.Unseen != nil {
		item("Lexicon's source", fmt.Sprintf("%s of the documents; without them the corpus has %s characters", grouped(int64(r.SourceDocuments)), grouped(r.Unseen.Chars)))
	}
	p.printf("</dl>")
	if warning := scriptWarning(r); warning != "" {
		p.printf(`<p class="warning"><b>Warning.</b> %s</p>`, warning)
	}
}

func (p page) definitions(power int) {
	p.printf(`<h2>Definitions</h2>
<dl class="definitions">
<dt>IWP</dt><dd>Independent word probability: the share of a character's occurrences, in the word evidence, in which it is a whole word.</dd>
<dt>IWS</dt><dd>Independent word strength: IWP × <i>f</i><sup>%d</sup>, where <i>f</i> is the character's relative frequency in the corpus.</dd>
<dt>IIW</dt><dd>Intensive independent word: a character with an IWS above 0 that is no punctuation, digit or Latin letter. The top N are the first N by IWS.</dd>
<dt>SI</dt><dd>Segmentation indicator: a character at which text is cut into pieces. White space always cuts. IIWs are added to punctuation, digits and Latin letters.</dd>
<dt>Recall</dt><dd>The share of the lexicon's words that are pieces: of all words (total), and of the names of persons (name), places (place) and organisations (org).</dd>
<dt>Cumulative</dt><dd>The share that are pieces at any top n from 0 to N.</dd>
<dt>Corpus size</dt><dd>Characters other than white space. Whole lines are added in order of document name.</dd>
</dl>`, power)
}

// figureName drops the letter from a figure that has only its first part.
func figureName(id string, alone bool) string {
	if alone {
		return strings.TrimSuffix(id, "a")
	}
	return id
}

func (p page) figure(table Table, highest float64, alone bool) {
	name, figure := figureName(table.figure, alone), table.chart(highest)
	svg := figure.SVG()
	p.printf(`<figure>
%s<figcaption><b>%s.</b> %s. %s <a download="%s.svg" href="data:image/svg+xml;base64,%s">Save as SVG</a></figcaption>
</figure>`, markup(svg), name, table.title, figure.Description, strings.ReplaceAll(strings.ToLower(name), " ", "-"), base64.StdEncoding.EncodeToString([]byte(svg)))
}

func (p page) table(table Table, alone bool) {
	if table.ID == table.figure {
		p.printf("<table>\n<caption>The values of %s</caption>", figureName(table.figure, alone))
	} else {
		p.printf("<table>\n<caption><b>%s.</b> %s</caption>", table.ID, table.title)
	}
	columns, lines := table.grid()
	p.printf("<thead>")
	if table.kind == byTop {
		p.printf(`<tr class="groups"><td></td><th colspan="%[1]d">Recall</th><th colspan="%[1]d">Cumulative</th></tr>`, len(columns)/2)
	}
	p.printf("<tr>")
	headings := map[string]string{"top": "N", "chars": "characters", "iwp": "IWP", "iws": "IWS"}
	for _, column := range columns {
		p.printf(`<th scope="col">%s</th>`, cmp.Or(headings[column], strings.TrimPrefix(column, cumulativePrefix)))
	}
	p.printf("</tr>\n</thead>\n<tbody>")
	for _, line := range lines {
		p.printf("<tr>")
		for i, cell := range line {
			if columns[i] == "char" {
				p.printf(`<td lang="zh">%s</td>`, cell)
			} else {
				p.printf("<td>%v</td>", typeset(cell))
			}
		}
		p.printf("</tr>")
	}
	p.printf("</tbody>\n</table>")
}

// typeset writes a number as a paper would.
func typeset(cell any) any {
	switch cell := cell.(type) {
	case int64:
		return grouped(cell)
	case rate:
		return strings.Replace(strconv.FormatFloat(float64(cell), 'f', rateDecimals, 64), "-", "−", 1)
	case float64:
		if cell == 0 || cell >= 0.01 {
			return typeset(rate(cell))
		}
		digits, exponent, _ := strings.Cut(strconv.FormatFloat(cell, 'e', 2, 64), "e-")
		return markup(digits + " × 10<sup>−" + strings.TrimPrefix(exponent, "0") + "</sup>")
	}
	return cell
}

// grouped writes a count with a comma between thousands.
func grouped(n int64) string {
	digits := []byte(strconv.FormatInt(n, 10))
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = slices.Insert(digits, i, ',')
	}
	return string(digits)
}
