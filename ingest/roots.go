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
	holder := named
	if p.request.Collection == "" && !in.isDir { // a file of a known folder must not be doubled
		holder = cmp.Or(p.ledger.holderOf(in.path), named)
	}
	if holder != nil && !in.isStream {
		for _, r := range holder.Roots {
			if prefix, inside := under(r.Path, in.path); inside && r.IsDir {
				for i := range files {
					if files[i].name = path.Join(prefix, files[i].name); !in.isDir {
						files[i].name = prefix
					}
				}
				return holder, r, nil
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
		r.Options = named.Roots[len(named.Roots)-1].Options.forOtherFiles()
	}
	named.Roots = append(named.Roots, r)
	return named, r, nil
}

// hasMoved reports whether r is gone and the input holds its files. A move lets
// changed files replace stored ones, so most must match, by number and by size.
// Under the same name, it is also enough that all those it still has match.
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
	var matches, matchingBytes atomic.Int64
	err := parallel.Each(ctx, len(pairs), func(_, i int) error {
		if old, now := pairs[i].old, pairs[i].now; now.err == nil && now.stamp.Size == old.Stamp.Size {
			if hash, err := hashFile(ctx, now.path); err == nil && hash == old.Hash {
				matches.Add(1)
				matchingBytes.Add(old.Stamp.Size)
			}
		}
		return nil
	})
	var bytes int64
	for _, old := range r.Files {
		bytes += old.Stamp.Size
	}
	n := int(matches.Load())
	return 2*n > len(r.Files) && 2*matchingBytes.Load() >= bytes || sameName && n == len(pairs), err
}
