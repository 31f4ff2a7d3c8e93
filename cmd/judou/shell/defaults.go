package shell

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
)

// applyDefaults sets those of a command's flags that the line has left out.
func (s *shell) applyDefaults(cmd *cobra.Command, args []string) error {
	flags, st := cmd.Flags(), s.current
	if with := flags.Lookup("with"); with != nil && with.Changed {
		st.Without = minus(st.Without, with.Value.String())
	}
	if at := firstInput(cmd); at >= 0 && len(args) > at { // files are read in place of the store
		st.In, st.Lexicon = nil, ""
		if st.Ranking.Evidence != "builtin" {
			st.Ranking.Evidence = ""
		}
	}
	given := func(one setting) bool { return flags.Lookup(one.flag) == nil || flags.Changed(one.flag) }
	used := slices.DeleteFunc(st.settings(), given)
	for _, one := range slices.Concat(slices.DeleteFunc(slices.Clone(s.shared), given), used) {
		if one.flag == "format" && flags.Changed("output") { // the file's extension picks it
			continue
		}
		for _, value := range one.values {
			if err := flags.Set(one.flag, value); err != nil {
				return err
			}
		}
	}
	if s.prompted && len(used) > 0 {
		s.Note("using %s", spell(used))
	}
	return nil
}

// firstPath returns the index of a command's first argument that names a file
// or folder, as its usage line shows, or -1.
func firstPath(cmd *cobra.Command) int {
	for i, name := range strings.Fields(cmd.Use)[1:] {
		if strings.HasPrefix(name, "-") {
			break
		}
		if slices.Contains([]string{"FILE", "PATH", "FOLDER", "DIR"}, strings.Trim(name, "[].")) {
			return i
		}
	}
	return -1
}

// firstInput is like firstPath, for a list of files to read.
func firstInput(cmd *cobra.Command) int {
	if !strings.Contains(cmd.Use, "...") {
		return -1
	}
	return firstPath(cmd)
}

// ExpandGlobs makes a command expand *.txt where it takes files. Elsewhere a * belongs to a pattern.
func ExpandGlobs(cmd *cobra.Command) {
	at, run := firstInput(cmd), cmd.RunE
	if at < 0 || run == nil {
		return
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		at := min(at, len(args))
		return run(cmd, append(args[:at:at], console.ExpandWildcards(args[at:])...))
	}
}
