// Package reportcmd is the command `judou report`, which prints the study as
// text, as rows, or as a page with figures.
package reportcmd

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"judou"
	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/cmd/judou/searchcmd"
	"judou/cmd/judou/storecmd"
	"judou/ingest"
	"judou/internal/message"
	"judou/store"
)

const htmlFormat = "html"

// New returns the command.
func New(c *console.Console) *cobra.Command {
	var req judou.ReportRequest
	var page string
	files := ingest.Request{Stdin: c.In}
	cmd := &cobra.Command{
		Use:   "report [PATH...]",
		Short: "Carry out the natural annotation study on a corpus",
		Long: `Carry out the study of Rao, Xiu and Xun (their Tables 1 to 6) on the store, or on
PATHs through a temporary one. With --format, the tables become one set of rows.
With --html, or -o FILE.html, they become one page, with the paper's three figures.`,
		Example:     "  judou report testdata/sample\n  judou report --lexicon dict.txt --html study.html",
		Annotations: map[string]string{"formats": htmlFormat},
		RunE: func(cmd *cobra.Command, paths []string) error {
			if cmd.Flags().Changed("html") && page == "" {
				return message.BadRequest("--html needs the name of a file")
			}
			if page != "" && c.Output == "" && c.Format == "" {
				c.Output, c.Format, page = page, htmlFormat, "" // the page is the only result
			}
			c.Reads(append(paths, req.Lexicon)...)
			if err := checkFiles(c, page); err != nil {
				return err
			}
			files.Paths = paths
			report, err := run(cmd.Context(), c, files, req)
			if err != nil {
				return err
			}
			if report.Mismatch != nil {
				c.Note("%s", report.Mismatch)
			}
			asPage := func(w io.Writer) error { return writePage(w, report, req) }
			if page != "" {
				if err := c.WriteFile(page, asPage); err != nil {
					return err
				}
			}
			switch formatOf(c) {
			case htmlFormat:
				if report.Whole == nil {
					c.Note("%s", closingRemark(report))
				}
				return c.Text(asPage)
			case output.Aligned:
				return c.Text(func(w io.Writer) error { return printText(w, report) })
			}
			return printRows(c, report)
		},
	}
	flags := cmd.Flags()
	files.Options = storecmd.IngestFlags(flags)
	console.InFlag(flags, &req.In)
	console.RankingFlags(flags, &req.Ranking)
	searchcmd.AnyScriptFlag(flags, &req.AnyScript)
	flags.StringVar(&req.Lexicon, "lexicon", "", "a lexicon's `NAME`, or a file of words or of segmented text (default: the store's only one, or one derived from tagged text)")
	flags.StringVar(&page, "html", "", "write the tables and figures to this `FILE`, as one self-contained page")
	return cmd
}

func formatOf(c *console.Console) output.Format {
	if ext := strings.ToLower(filepath.Ext(c.Output)); c.Format == "" && (ext == ".html" || ext == ".htm") {
		return htmlFormat
	}
	return cmp.Or(c.ChosenFormat(), output.Aligned)
}

// checkFiles refuses the files to be written before the study starts, which can take long.
func checkFiles(c *console.Console, page string) error {
	pagePath, _ := filepath.Abs(page)
	if outputPath, _ := filepath.Abs(c.Output); page == "-" || page != "" && pagePath == outputPath {
		return message.BadRequest("--html %s: beside -o or --format, the page needs a file of its own", page)
	}
	for _, path := range []string{page, c.Output} {
		if path != "" && path != "-" {
			if err := c.CheckOutput(path); err != nil {
				return err
			}
		}
	}
	return nil
}

func run(ctx context.Context, c *console.Console, files ingest.Request, req judou.ReportRequest) (report *judou.Report, err error) {
	if len(files.Paths) == 0 {
		err = c.View(ctx, func(snapshot *store.Snapshot) error {
			report, err = judou.ReportOn(ctx, snapshot, req)
			return err
		})
		return report, err
	}
	bar := c.Progress("reading")
	files.Progress = bar.Update
	report, summary, err := judou.ReportFiles(ctx, files, req)
	if bar.Close(); err == nil {
		storecmd.NoteSummary(c, summary)
	}
	return report, err
}
