package cli

import (
	"github.com/inconshreveable/mousetrap"
	"github.com/spf13/cobra"
)

func init() { cobra.MousetrapHelpText = "" } // with it, cobra ends a program that Explorer started

// WasDoubleClicked reports whether Explorer started the program, in a window that closes with it.
func WasDoubleClicked() bool { return mousetrap.StartedByExplorer() }
