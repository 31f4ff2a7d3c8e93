package cli_test

import (
	"os/exec"
	"strings"
	"testing"
)

func TestNothingBelowTheCommandLineUsesItsLibraries(t *testing.T) {
	deps, err := exec.Command("go", "list", "-deps", "../op", "../shell", "../web").Output()
	if err != nil || !strings.Contains(string(deps), "judou/cmd/judou/output") || strings.Contains(string(deps), "github.com/spf13/") {
		t.Errorf("they import cobra or pflag, or cannot be listed: %v", err)
	}
}
