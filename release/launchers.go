package main

import (
	"embed"
	"strings"
)

//go:embed launchers
var launcherFiles embed.FS

// launchers start `judou serve --open` by a double click. They map a name in the archive to a file above.
// Windows needs none: judou.exe knows when Explorer has started it.
var launchers = map[string]map[string]string{
	"darwin": {"start-judou.command": "start-judou.sh"},
	"linux":  {"start-judou.sh": "start-judou.sh", "start-judou.desktop": "start-judou.desktop"},
}

func (a *archive) addLaunchers() error {
	for name, file := range launchers[a.os] {
		text, err := launcherFiles.ReadFile("launchers/" + file)
		if err != nil {
			return err
		}
		a.files[name] = []byte(strings.ReplaceAll(string(text), "\r\n", "\n")) // as git may check it out on Windows
	}
	return nil
}

func (t target) isExecutable(name string) bool {
	return name == t.program() || launchers[t.os][name] != ""
}
