// Command release builds judou's archives, and a file of their checksums.
//
//	go run ./release                        # every system, into dist
//	go run ./release -target linux/arm64    # only one
//
// The same commit and the same version of Go give the same bytes.
package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"judou/internal/wholefile"
)

func main() {
	out := flag.String("o", "dist", "the `folder` to write to")
	only := flag.String("target", "", "build only these `systems`, such as linux/amd64,darwin/arm64")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := release(ctx, *out, *only)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(ctx context.Context, out, only string) error {
	chosen, err := chooseTargets(only)
	if err != nil {
		return err
	}
	root, err := chosen[0].goOutput(ctx, "", "list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	// Nothing is written until the end: a new file in the checkout would mark the later programs as changed.
	var sums bytes.Buffer
	results := map[string][]byte{}
	for _, t := range chosen {
		fmt.Fprintln(os.Stderr, "building", t)
		name, data, err := buildArchive(ctx, root, t)
		if err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
		results[name] = data
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), name)
	}
	results["SHA256SUMS"] = sums.Bytes()
	for name, data := range results {
		if err := wholefile.Write(filepath.Join(out, name), func(w io.Writer) error { _, err := w.Write(data); return err }); err != nil {
			return err
		}
	}
	fmt.Print(strings.ReplaceAll(sums.String(), "  ", "  "+out+string(filepath.Separator)))
	return nil
}

func buildArchive(ctx context.Context, root string, t target) (name string, data []byte, err error) {
	a, err := newArchive(ctx, root, t)
	if err != nil {
		return "", nil, err
	}
	if a.files[t.program()], a.time, err = t.compile(ctx, root); err != nil {
		return "", nil, err
	}
	return a.pack()
}
