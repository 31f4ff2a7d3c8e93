package op

import (
	"cmp"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"judou/cmd/judou/output"
	"judou/internal/message"
	"judou/query/scope"
	"judou/query/tagged"
	"judou/store"
)

// withWhere gives where to an operation that has in, whose patterns then carry the conditions.
func withWhere(p *Params, run Run) Run {
	if p.Find("in") == nil {
		return run
	}
	in := selectionOf(p)
	var conditions []string
	p.Add(&conditions, "where", "only the documents that meet a `CONDITION`, such as 'date>=2020' or 'collection!=laws'; repeatable")
	var othersConditions []string
	if p.Find("against") != nil {
		p.Add(&othersConditions, "against-where", "compare only with the documents that meet a `CONDITION`; repeatable")
	}
	for _, names := range p.exclusive {
		if i := slices.Index(names, "in"); i >= 0 {
			p.Exclusive(slices.Replace(slices.Clone(names), i, i+1, "where")...)
		}
	}
	return func(c *Call) (err error) {
		*in, err = store.Where(*in, conditions...)
		if err != nil {
			return err
		}
		p.Find("in").Given = len(*in) > 0
		if len(othersConditions) > 0 {
			against := p.Find("against").Value.Addr().Interface().(*[]string)
			if *against, err = store.Where(*against, othersConditions...); err != nil {
				return err
			}
		}
		noteIdleExclusions(c, slices.Concat(conditions, othersConditions))
		return run(c)
	}
}

// noteIdleExclusions points out a condition such as collection!=lwas. Any other slip selects nothing, which is an error.
func noteIdleExclusions(c *Call, conditions []string) {
	for _, condition := range conditions {
		key, value, _ := strings.Cut(condition, "!=")
		if value == "" || strings.ContainsAny(key, "=<>") {
			continue
		}
		err := c.View(func(snapshot *store.Snapshot) error {
			excluded, err := store.Where(nil, key+"="+value)
			if err == nil {
				_, err = snapshot.Select(excluded)
			}
			return err
		})
		if errors.Is(err, store.ErrNoMatch) { // the operation reports any other failure
			c.Note("no document has %s=%s; check the spelling in {param where}", key, value)
		}
	}
}

func selectionOf(p *Params) *[]string { return p.Find("in").Value.Addr().Interface().(*[]string) }

// perGroup gives per to an operation that has in and prints with [List] or [Stream], by running it once for each group.
func perGroup(define func(*Params) Run) func(*Params) Run {
	return func(p *Params) Run {
		run, in := define(p), selectionOf(p)
		var per string
		var each int
		PerParam(p, &per)
		eachParam(p, &each)
		return func(c *Call) error {
			switch {
			case each < 0 || each > 0 && per == "":
				return errEach
			case per == "":
				return run(c)
			}
			return c.View(func(snapshot *store.Snapshot) error {
				return c.Write(func(w io.Writer) error {
					g := &groupTable{call: c, out: w, per: per, each: each}
					return g.runAll(snapshot, in, run)
				})
			})
		}
	}
}

var errEach = message.BadRequest("{param each} needs {param per}, and a number of rows")

func eachParam(p *Params, each *int) {
	p.Add(each, "each", "print the first `N` rows of each group; 0 is all")
}

// A groupTable joins the rows of several runs.
type groupTable struct {
	call  *Call
	out   io.Writer
	per   string
	each  int
	group scope.Group
	table *output.Table // made by the first run, which knows the columns
	full  bool
}

func (g *groupTable) runAll(snapshot *store.Snapshot, in *[]string, run Run) error {
	all := *in
	text, err := scope.New(snapshot, all)
	if err != nil {
		return err
	}
	groups, err := text.Groups(g.per)
	if err != nil {
		return err
	}
	inner, said := *g.call, map[string]bool{}
	inner.group, inner.Limit = g, g.each
	inner.Notify = func(note error) {
		if !said[note.Error()] {
			said[note.Error()] = true
			g.call.Note("%v", note)
		}
	}
	var withoutWords int
	for i := 0; i < len(groups) && !g.full; i++ {
		g.group = groups[i]
		if *in, inner.Snapshot, err = selectGroup(all, g.per, g.group); err == nil {
			err = run(&inner)
		}
		if errors.Is(err, tagged.ErrNoWords) {
			withoutWords += g.group.Count
		} else if err != nil && !errors.Is(err, tagged.ErrNoTag) { // a group without the tag has no rows
			return err
		}
	}
	if g.table == nil {
		return err
	}
	if withoutWords > 0 {
		g.call.Note("%v", tagged.LeftOut(withoutWords, text.Count))
	}
	if g.full && g.call.ToTerminal() {
		g.call.Note("the first %d rows; {param limit} 0 prints them all, and {param each} some of each group", g.table.Len())
	}
	return g.call.closeTable(g.table)
}

// selectGroup narrows patterns to one of their groups, and returns a snapshot that need not search for it again.
func selectGroup(all []string, per string, group scope.Group) ([]string, *store.Snapshot, error) {
	patterns, err := store.Where(all, per+"=="+group.Value)
	spans, spansErr := group.Spans()
	return patterns, group.Snapshot.Knowing(patterns, spans), cmp.Or(err, spansErr)
}

func streamGroup[R any](g *groupTable, columns []string, rows iter.Seq2[R, error], cells func(*output.Table, R)) error {
	addChars := !slices.Contains(columns, "chars")
	if g.table == nil {
		g.table = g.call.newTable(g.out, withGroup(g.per, slices.Concat(columns, Columns(columnIf(addChars, "chars")))))
		g.table.CountAll = false // that would run every group
	}
	for row, err := range firstRows(g.each, rows) {
		if err != nil {
			return err
		}
		cells(g.table.Text(g.group.Value), row)
		if addChars {
			g.table.Int(g.group.Size.Chars)
		}
		if !g.table.End() {
			g.full = true
			break
		}
	}
	return nil
}
