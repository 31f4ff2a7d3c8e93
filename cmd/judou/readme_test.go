package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"judou/cmd/judou/cli"
)

func TestTheReadmesCommandsWork(t *testing.T) {
	t.Setenv("JUDOU_DB", filepath.Join(t.TempDir(), "judou.db"))
	t.Chdir("../..")
	readme, err := os.ReadFile("README.md")
	if err != nil {
		t.Fatal(err)
	}
	ran, inCode := 0, false
	for line := range strings.Lines(string(readme)) {
		inCode = inCode != strings.HasPrefix(line, "```")
		line, _, _ = strings.Cut(strings.TrimPrefix(line, "go run ./cmd/"), "#")
		if args, isCommand := strings.CutPrefix(line, "judou "); inCode && isCommand {
			var out, notes bytes.Buffer
			if status := cli.Run(t.Context(), strings.Fields(args), nil, &out, &notes); status != 0 || strings.Count(out.String(), "\n") < 2 {
				t.Errorf("%s: status %d\n%s%s", line, status, &out, &notes)
			}
			ran++
		}
	}
	if ran < 2 {
		t.Errorf("found only %d commands", ran)
	}
}
