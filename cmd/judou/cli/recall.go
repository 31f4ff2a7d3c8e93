package cli

import "judou/cmd/judou/wordscmd"

var (
	recallCommand = wordscmd.Recall
	recallColumns = wordscmd.RecallColumns
	recallRow     = wordscmd.RecallRow
)
