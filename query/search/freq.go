package search

import (
	"cmp"
	"context"
	"slices"

	"judou/internal/request"
	"judou/internal/units"
	"judou/store"
)

// A FreqRequest asks what a pattern matches.
type FreqRequest struct {
	Options
	Pattern  string
	MinCount int64
}

// A Form is folded text that a pattern matched.
type Form struct {
	Text  string
	Count int64
}

// Forms has its rows by falling count, and then by code point.
type Forms struct {
	Rows     []Form
	Evidence string // the word evidence behind the top N, if any
}

// maxFormBytes bounds the memory of the distinct forms, which a pattern such as .+ makes quadratic.
const maxFormBytes = 1 << 30

// Freq returns the forms of a pattern's hits.
func Freq(ctx context.Context, snapshot *store.Snapshot, req FreqRequest) (Forms, error) {
	s, err := New(snapshot, req.Options)
	if err != nil {
		return Forms{}, err
	}
	tables := make([]formTable, s.Workers())
	err = s.Each(ctx, req.Pattern, func(worker int, hits *Hits) error {
		table, segment := &tables[worker], snapshot.Segments()[hits.Segment]
		read := 0
		for i, start := range hits.Starts {
			text, err := segment.Text(int(start), hits.End(i))
			if err != nil {
				return err
			}
			table.buf = units.AppendUTF8(table.buf[:0], text)
			table.add(table.buf, 1)
			if read += len(text); table.bytes > maxFormBytes || read > stepsPerUnit*snapshot.Info(hits.Segment).Len+spareSteps {
				return request.Wrong("pattern %s: it matches too much text to list; narrow it, or use --in", req.Pattern)
			}
		}
		return nil
	})
	if err != nil {
		return Forms{}, err
	}
	for _, other := range tables[1:] {
		for _, form := range other.forms {
			tables[0].add([]byte(form.Text), form.Count)
		}
	}
	forms := slices.DeleteFunc(tables[0].forms, func(f Form) bool { return f.Count < req.MinCount })
	slices.SortFunc(forms, func(a, b Form) int {
		if a.Count != b.Count {
			return cmp.Compare(b.Count, a.Count)
		}
		return cmp.Compare(a.Text, b.Text)
	})
	return Forms{forms, s.Evidence()}, nil
}

type formTable struct {
	forms []Form
	index map[string]int
	bytes int
	buf   []byte
	_     [64]byte // keeps two workers' tables out of one cache line
}

func (t *formTable) add(text []byte, n int64) {
	if i, known := t.index[string(text)]; known {
		t.forms[i].Count += n
		return
	}
	if t.index == nil {
		t.index = map[string]int{}
	}
	const overhead = 64
	form := Form{string(text), n}
	t.index[form.Text], t.forms, t.bytes = len(t.forms), append(t.forms, form), t.bytes+len(text)+overhead
}
