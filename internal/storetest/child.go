package storetest

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

const childVariable = "JUDOU_TEST_CHANGE"

// Main runs a package's tests or, in a process that [Start] began, only change.
// That process prints the error, if there is one, and exits with status 1.
func Main(m *testing.M, change func(args []string) error) {
	args, isChild := os.LookupEnv(childVariable)
	if !isChild {
		os.Exit(m.Run())
	}
	fmt.Println("starting")
	if err := change(strings.Split(args, "\n")); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

// Start runs the change given to [Main] in a process of its own, which a test
// can kill. It returns once the change is about to begin, with what it prints.
func Start(t testing.TB, args ...string) (*exec.Cmd, *bufio.Reader) {
	t.Helper()
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), childVariable+"="+strings.Join(args, "\n"), "GORACE=atexit_sleep_ms=0")
	stdout, err := cmd.StdoutPipe()
	Must(t, err)
	Must(t, cmd.Start())
	out := bufio.NewReader(stdout)
	_, err = out.ReadString('\n')
	Must(t, err)
	return cmd, out
}
