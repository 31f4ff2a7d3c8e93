package op

import (
	"io"

	"judou"
	"judou/cmd/judou/output"
	"judou/cmd/judou/output/report"
	"judou/ingest"
	"judou/internal/wholefile"
	"judou/store"
)

var _ = Add(&Op{
	Name: "report", Define: reportStudy, Formats: []string{"html"},
	Summary: "Carry out the natural annotation study on a corpus",
	Help: `It makes Tables 1 to 6 of Rao, Xiu and Xun from the store, or from PATHs through
a temporary one. With --format, the tables become one set of rows. With --html, or
-o FILE.html, they become one page, with the paper's three figures.`,
	Example: "judou report testdata/sample\njudou report --lexicon dict.txt --html study.html",
})

func reportStudy(p *Params) Run {
	var req judou.ReportRequest
	var files ingest.Request
	var page string
	p.Arg(&files.Paths, "path", "a file or folder").Optional().Input()
	files.Options = ingestParams(p)
	InParam(p, &req.In)
	rankingParams(p, &req.Ranking)
	anyScriptParam(p, &req.AnyScript)
	p.Add(&req.Lexicon, "lexicon", "a lexicon's `NAME`, or a file of words or of segmented text (default: the store's only one, or one derived from tagged text)").
		From(lexicons).Input()
	p.Add(&page, "html", "write the tables and figures to this `FILE`, as one self-contained page").Output("html")
	return func(c *Call) error {
		if page != "" && c.Output == "" && c.Format == "" {
			c.Output, c.Format, page = page, "html", "" // the page is the only result
		}
		study, err := carryOut(c, files, req)
		if err != nil {
			return err
		}
		c.NoteMismatch(study.Mismatch)
		if page != "" {
			if err := wholefile.Write(page, func(w io.Writer) error { return report.WritePage(w, study, req) }); err != nil {
				return err
			}
		}
		switch c.Format {
		case "html":
			if study.Whole == nil {
				c.Note("%s", report.ClosingRemark(study))
			}
			return c.Text(func(w *output.Text) error { return report.WritePage(w, study, req) })
		case "", output.Aligned:
			return c.Text(func(w *output.Text) error { return report.WriteText(w, study) })
		}
		return printStudyRows(c, study)
	}
}

func carryOut(c *Call, files ingest.Request, req judou.ReportRequest) (study *judou.Report, err error) {
	if len(files.Paths) == 0 {
		err = c.View(func(snapshot *store.Snapshot) error {
			study, err = judou.ReportOn(c.Ctx, snapshot, req)
			return err
		})
		return study, err
	}
	bar := output.NewProgress(c.Err, "reading")
	files.Stdin, files.Progress = c.In, bar.Update
	study, summary, err := judou.ReportFiles(c.Ctx, files, req)
	bar.Close()
	if err == nil {
		noteSummary(c, summary)
	}
	return study, err
}

// printStudyRows prints the tables as one set of rows, with every field.
func printStudyRows(c *Call, study *judou.Report) error {
	c.NoteEvidence(study.Evidence)
	if remark := report.ClosingRemark(study); remark != "" {
		c.Note("%s", remark)
	}
	return c.Table(Columns("table text "+iwsColumns+" "+recallColumns), func(t *output.Table) error {
		for _, table := range report.Tables(study) {
			text := "all"
			if table.Study != nil && table.Study == study.Unseen {
				text = "unseen"
			}
			for i, row := range table.Ranks {
				iwsCells(t.Text(table.ID).Text(text), i+1, row).None(len(Columns(recallColumns))).End()
			}
			for _, row := range table.Rows {
				recallCells(t.Text(table.ID).Text(text).None(len(Columns(iwsColumns))), row).End()
			}
		}
		return nil
	})
}
