package web

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"judou/cmd/judou/op"
	"judou/cmd/judou/output"
	"judou/index"
	"judou/internal/topk"
	"judou/query/scope"
	"judou/query/tagged"
	"judou/store"
)

// overview gives what the page needs to offer its choices.
func overview(*op.Params) op.Run {
	return op.OnSnapshot(func(c *op.Call, snapshot *store.Snapshot) error {
		all, err := scope.New(snapshot, nil)
		if err != nil {
			return err
		}
		groups, err := all.Groups("collection")
		if err != nil {
			return err
		}
		if c.Fields["years"], err = firstAndLastYear(all); err != nil {
			return err
		}
		if c.Fields["folders"], err = all.HasValue("folder"); err != nil {
			return err
		}
		c.Fields["tagged"] = 0
		if withWords, err := tagged.Scope(all, nil); err == nil {
			c.Fields["tagged"] = withWords.Count
		} else if !errors.Is(err, tagged.ErrNoWords) {
			return err
		}
		c.Fields["store"], c.Fields["documents"], c.Fields["chars"] = filepath.Base(c.DB), all.Count, all.Size.Chars
		c.Fields["lexicons"], c.Fields["keys"] = snapshot.LexiconNames(), append([]string{}, op.MetadataKeys(snapshot)...)
		return op.List(c, op.Columns("collection documents chars"), groups, func(t *output.Table, g scope.Group) {
			t.Text(g.Value).Int(int64(g.Count)).Int(g.Size.Chars)
		})
	})
}

// firstAndLastYear is empty if no document has a date.
func firstAndLastYear(text *scope.Scope) ([]string, error) {
	var first, last index.Date
	err := text.EachPart(func(t *index.PartTable, p store.Place) {
		date := t.Date(p.Part)
		if date != 0 && (first == 0 || date < first) {
			first = date
		}
		last = max(last, date)
	})
	if first == 0 {
		return []string{}, err
	}
	from, _, _ := first.Fields()
	to, _, _ := last.Fields()
	return []string{fmt.Sprintf("%04d", from), fmt.Sprintf("%04d", to)}, err
}

type valueRow struct {
	value            string
	documents, chars int64
}

// values lists what the documents have for a key, to choose from.
func values(p *op.Params) op.Run {
	key, find := "collection", ""
	p.Add(&key, "key", "")
	p.Add(&find, "find", "")
	return op.OnSnapshot(func(c *op.Call, snapshot *store.Snapshot) error {
		all, err := scope.New(snapshot, nil)
		if err != nil {
			return err
		}
		var rows []valueRow
		rowOf := map[string]int{} // its keys are the snapshot's bytes
		err = all.EachPart(func(t *index.PartTable, p store.Place) {
			value := store.Value(t, p.Part, key)
			if value == "" || !strings.Contains(value, find) {
				return
			}
			i, known := rowOf[value]
			if !known {
				i, rows = len(rows), append(rows, valueRow{value: value})
				if key != "doc" || !t.Whole(p.Part) { // most names come once, and may be millions
					rowOf[value] = i
				}
			}
			rows[i].chars += t.Size(p.Part).Chars
			if t.Last(p.Part) {
				rows[i].documents++
			}
		})
		if err != nil {
			return err
		}
		first := topk.New(len(rows), c.Limit, func(a, b valueRow) int { return store.CompareValues(a.value, b.value) })
		for _, r := range rows {
			first.Add(r)
		}
		return c.Table(op.Columns("value documents chars"), func(t *output.Table) error {
			t.Total = int64(len(rows))
			for _, r := range first.Sorted() {
				t.Text(r.value).Int(r.documents).Int(r.chars).End()
			}
			return nil
		})
	})
}
