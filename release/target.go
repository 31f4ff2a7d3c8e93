package main

import (
	"bytes"
	"context"
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const mainPackage = "./cmd/judou"

// A target is a system and a processor, as GOOS and GOARCH name them.
type target struct{ os, arch string }

var targets = []target{
	{"linux", "amd64"}, {"linux", "arm64"}, {"darwin", "amd64"}, {"darwin", "arm64"}, {"windows", "amd64"}, {"windows", "arm64"},
}

func (t target) String() string { return t.os + "/" + t.arch }

// chooseTargets reads a list of targets; "" is all.
func chooseTargets(list string) (chosen []target, _ error) {
	if list == "" {
		return targets, nil
	}
	for name := range strings.SplitSeq(list, ",") {
		i := slices.IndexFunc(targets, func(t target) bool { return t.String() == strings.TrimSpace(name) })
		if i < 0 {
			return nil, fmt.Errorf("-target %s: use any of %v", name, targets)
		}
		if !slices.Contains(chosen, targets[i]) {
			chosen = append(chosen, targets[i])
		}
	}
	return chosen, nil
}

func (t target) program() string {
	if t.os == "windows" {
		return "judou.exe"
	}
	return "judou"
}

// goOutput runs the go command for the target, with settings that overrule the builder's own.
func (t target) goOutput(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	cmd.Env = append(cmd.Environ(), "GOOS="+t.os, "GOARCH="+t.arch,
		"CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0", "GOFLAGS=-mod=readonly", "GOWORK=off")
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}

// compile returns the program, and the time of its commit.
func (t target) compile(ctx context.Context, root string) (program []byte, committed time.Time, err error) {
	dir, err := os.MkdirTemp("", "judou-release-")
	if err != nil {
		return nil, committed, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, t.program())
	if _, err := t.goOutput(ctx, root, "build", "-trimpath", "-ldflags=-s -w", "-o", path, mainPackage); err != nil {
		return nil, committed, err
	}
	if program, err = os.ReadFile(path); err != nil {
		return nil, committed, err
	}
	info, err := buildinfo.Read(bytes.NewReader(program))
	if err != nil {
		return nil, committed, err
	}
	committed = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC) // for a source tree without git
	for _, setting := range info.Settings {
		if setting.Key == "vcs.time" {
			committed, err = time.Parse(time.RFC3339, setting.Value)
		}
	}
	return program, committed, err
}
