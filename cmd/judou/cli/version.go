package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"judou"
	"judou/cmd/judou/op"
	"judou/cmd/judou/output"
)

var versionOp = op.Add(&op.Op{Name: "version", Define: printVersion, Summary: "Print the version", Example: "judou version"})

func printVersion(*op.Params) op.Run {
	return func(c *op.Call) error {
		return c.Text(func(w *output.Text) error { return w.Line("judou version " + version()) })
	}
}

func version() string {
	settings := map[string]string{}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range build.Settings {
			settings[setting.Key] = setting.Value
		}
	}
	return fmt.Sprintf("%s (%s%s, %s/%s)", judou.Version, describeCommit(settings), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

func describeCommit(settings map[string]string) string {
	switch revision := settings["vcs.revision"]; {
	case revision == "":
		return ""
	case settings["vcs.modified"] == "true":
		return fmt.Sprintf("commit %.12s with changes, ", revision)
	default:
		return fmt.Sprintf("commit %.12s, ", revision)
	}
}
