// Package storecmd has the commands that fill a store and look after it.
package storecmd

import (
	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/internal/message"
	"judou/store"
)

// tableOf returns the body of a command that prints one table from a snapshot.
func tableOf(c *console.Console, columns []string, fill func(*cobra.Command, *store.Snapshot, *output.Table) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		return c.View(cmd.Context(), func(snapshot *store.Snapshot) error {
			return c.Table(columns, func(t *output.Table) error { return fill(cmd, snapshot, t) })
		})
	}
}

// needs accepts any arguments, as long as there is one for each name.
func needs(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < len(names) {
			return message.BadRequest("%s needs %s", cmd.Name(), names[len(args)])
		}
		return nil
	}
}
