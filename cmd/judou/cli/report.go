package cli

import (
	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/cmd/judou/reportcmd"
)

func reportCommand(c *console.Console) *cobra.Command {
	return reportcmd.New(c, reportcmd.Ingesting{Flags: ingestFlags, Note: noteSummary})
}
