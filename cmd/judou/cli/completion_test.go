package cli

import (
	"io"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
)

// A flag's help lists its values too, so the two must agree.
func TestFixedValuesAreInTheHelp(t *testing.T) {
	help := map[string]string{}
	var collect func(*cobra.Command)
	collect = func(cmd *cobra.Command) {
		for key := range fixedValues() {
			command, name, specific := strings.Cut(key, " ")
			if !specific {
				command, name = cmd.Name(), key
			}
			if flag := cmd.Flags().Lookup(name); flag != nil && command == cmd.Name() {
				help[key] += " " + flag.Usage + " " + flag.DefValue
			}
		}
		for _, sub := range cmd.Commands() {
			collect(sub)
		}
	}
	for _, cmd := range commands(&console.Console{Out: io.Discard, Err: io.Discard}, nil) {
		collect(cmd)
	}
	for key, values := range fixedValues() {
		for value := range strings.FieldsSeq(strings.ReplaceAll(values, ",", " ")) {
			if !strings.Contains(help[key], value) && !strings.HasPrefix(value, "utf-16") {
				t.Errorf("the help of %s does not name %s", key, value)
			}
		}
	}
}
