package ingest

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"judou/internal/parallel"
)

// place decides which root of which collection an input is: a known one, part
// of a known one, a known one that has moved, or a new one. It may rename files.
func (p *plan) place(ctx context.Context, in input, files []found) (*collection, *root, error) {
	name := cmp.Or(p.request.Collection, in.collectionName())
	named := p.ledger.collection(name)
	var candidates []*collection
	if named != nil {
		candidates = append(candidates, named)
	}
	if p.request.Collection == "" && !in.isStream { // its folder may have been renamed, or its collection named
		candidates = append(candidates, p.ledger.Collections...)
	}
	rootPath := in.path
	if in.isStream {
		rootPath = ""
	}
	for _, c := range candidates {
		for _, r := range c.Roots {
			if r.Path != rootPath || r.IsDir != in.isDir {
				continue
			}
			if !in.isDir && !in.isStream && len(r.Files) > 0 { // a link may give the file another name
				files[0].name = r.Files[0].Name
			}
			return c, r, nil
		}
	}
	if named != nil && !in.isStream {
		for _, r := range named.Roots {
			if prefix, inside := under(r.Path, in.path); inside && r.IsDir {
				for i := range files {
					if files[i].name = path.Join(prefix, files[i].name); !in.isDir {
						files[i].name = prefix
					}
				}
				return named, r, nil
			}
		}
	}
	for _, c := range candidates {
		for _, r := range c.Roots {
			if moved, err := hasMoved(ctx, r, in, files, c == named); err != nil {
				return nil, nil, err
			} else if moved {
				p.summary.Moves = append(p.summary.Moves, Move{c.Name, r.Path, in.path})
				r.Path, p.ledgerChanged = in.path, true
				return c, r, nil
			}
		}
	}

	r := &root{Path: rootPath, IsDir: in.isDir}
	if named == nil {
		named = &collection{Name: name}
		p.ledger.Collections = append(p.ledger.Collections, named)
	} else {
		// A format and an encoding are facts about particular files. Forced on others, they would garble them.
		r.Options = named.Roots[len(named.Roots)-1].Options
		r.Options.Reader.Format, r.Options.Reader.Encoding = "", ""
	}
	named.Roots = append(named.Roots, r)
	return named, r, nil
}

// hasMoved reports whether r is gone and the input holds its files: at least
// half of those it had or, under the same name, half of those that both have.
func hasMoved(ctx context.Context, r *root, in input, files []found, sameName bool) (bool, error) {
	if r.Path == "" || in.isStream || r.IsDir != in.isDir {
		return false, nil
	}
	type pair struct {
		old *file
		now *found
	}
	var pairs []pair
	for _, old := range r.Files {
		if i, ok := slices.BinarySearchFunc(files, old.Name, func(f found, name string) int { return strings.Compare(f.name, name) }); ok {
			pairs = append(pairs, pair{old, &files[i]})
		}
	}
	if len(pairs) == 0 || !isGone(r.Path) {
		return false, nil
	}
	var matches atomic.Int64
	needed := int64(len(r.Files)+1) / 2
	if sameName {
		needed = int64(len(pairs)+1) / 2
	}
	err := parallel.Each(ctx, len(pairs), func(_, i int) error {
		if old, now := pairs[i].old, pairs[i].now; matches.Load() < needed && now.err == nil && now.stamp.Size == old.Stamp.Size {
			if hash, err := hashFile(ctx, now.path); err == nil && hash == old.Hash {
				matches.Add(1)
			}
		}
		return nil
	})
	return matches.Load() >= needed, err
}
