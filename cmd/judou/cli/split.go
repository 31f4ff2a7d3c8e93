package cli

import "judou/cmd/judou/wordscmd"

var splitCommand = wordscmd.Split
