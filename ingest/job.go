package ingest

import (
	"context"
	"fmt"
	"regexp"

	"judou/index"
	"judou/ingest/format"
)

// A job is one file that was found, and what became of it.
type job struct {
	found
	*destination
	source string // collection/name
	old    entry  // zero for a new file

	record        *file // after reading
	account       format.Account
	documents     []readDocument
	pathUnmatched bool
}

// A destination is what the files of one input share, unless some have options of their own.
type destination struct {
	input       input
	root        *root
	options     Options
	fingerprint uint64
	pathPattern *regexp.Regexp
}

func (p *plan) destination(in input, r *root, remembered Options) (*destination, error) {
	to := &destination{input: in, root: r, options: p.request.options(remembered)}
	to.fingerprint = to.options.fingerprint()
	to.pathPattern, _ = to.options.pathPattern() // validate reports it
	return to, to.options.validate()
}

func sameContent(ctx context.Context, a, b string) bool {
	hashA, errA := hashFile(ctx, a)
	hashB, errB := hashFile(ctx, b)
	return errA == nil && errB == nil && hashA == hashB
}

func (j *job) clash(other string) error {
	return fmt.Errorf("%s and %s are different files, but both would be named %s; give this one another --collection, or first run `judou remove %[3]s`",
		other, j.shown, j.source)
}

// hasChanged reports whether the file must be read. If it cannot tell, it sets j.err.
func (j *job) hasChanged(ctx context.Context) (bool, error) {
	old := j.old.file
	if old == nil {
		return true, nil
	}
	isCopy := j.old.root != j.root && j.old.root.pathOf(old.Name) != j.path
	if !isCopy && (old.Options != j.fingerprint || old.Stamp.Size != j.stamp.Size) {
		return true, nil
	}
	if !isCopy && old.Stamp.vouchesFor(j.stamp) {
		return false, nil
	}
	var hash index.Hash
	if hash, j.err = hashFile(ctx, j.path); j.err == nil && hash != old.Hash && isCopy {
		return false, j.clash(j.old.root.pathOf(old.Name))
	}
	return hash != old.Hash || old.Options != j.fingerprint, ctx.Err()
}
