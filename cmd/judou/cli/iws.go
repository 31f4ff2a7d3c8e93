package cli

import "judou/cmd/judou/wordscmd"

var (
	iwsCommand = wordscmd.IWS
	iwsColumns = wordscmd.IWSColumns
	iwsRows    = wordscmd.IWSRows
	iwsCells   = wordscmd.IWSCells
)
