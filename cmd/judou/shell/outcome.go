package shell

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"judou/cmd/judou/op"
	"judou/cmd/judou/output"
	"judou/internal/message"
	"judou/query/recall"
	"judou/query/scope"
	"judou/query/search"
	"judou/query/si"
	"judou/store"
)

const (
	sampleWords     = 30 // the most words won, and lost, that a report shows
	fullReportWidth = 54 // a narrower terminal gets no counts of words
)

// An outcome is what going from one state to another does.
type outcome struct {
	recall.Comparison
	compared bool  // Before, Won and Lost mean something
	remark   error // why there is no recall, or nothing to compare with
	mismatch *search.Mismatch
}

// measure fails only if the state after is at fault: the one before may name what has since been removed.
func measure(c *op.Call, before, after state, limit int) (o outcome, err error) {
	err = c.View(func(snapshot *store.Snapshot) error {
		names := snapshot.LexiconNames()
		if after.Lexicon == "" && len(names) != 1 {
			o.remark = message.Note("no recall: choose a lexicon with `{op lexicon} NAME`: %s", strings.Join(names, ", "))
			if len(names) == 0 {
				o.remark = message.Note("no recall: the store has no lexicon; add one with `{op lexicon add}` or `{op lexicon derive}`")
			}
			text, err := scope.New(snapshot, after.In)
			if err == nil {
				_, err = si.New(c.Ctx, text, after.Set)
			}
			return err
		}
		o.mismatch, err = recall.CompareScripts(c.Ctx, snapshot, recall.Request(after))
		if err != nil {
			return err
		}
		switch {
		case before.equals(after), before.Lexicon == "" && len(names) > 1:
		case cmp.Or(before.Lexicon, names[0]) != cmp.Or(after.Lexicon, names[0]):
			o.remark = message.Note("the lexicon is another, so no words are won or lost")
		default:
			o.Comparison, err = recall.Compare(c.Ctx, snapshot, recall.Request(before), recall.Request(after), limit)
			o.compared = err == nil
			if o.compared {
				return nil
			}
			o.remark = message.Note("the settings before cannot be measured now: %v", err)
		}
		o.After, err = recall.Measure(c.Ctx, snapshot, recall.Request(after))
		return err
	})
	return o, err
}

// report prints the state after, and what it changes.
func report(c *op.Call, before, after state) error {
	o, err := measure(c, before, after, sampleWords)
	if err != nil {
		return err
	}
	settings := cmp.Or(spell(after.settings()), "the defaults")
	if wantsRows(c) {
		err = o.printRows(c, settings)
	} else {
		err = c.Text(func(w *output.Text) error { return o.print(w, settings, c.Width()) })
	}
	if o.remark != nil {
		c.Note("%v", o.remark)
	}
	c.NoteMismatch(o.mismatch)
	return err
}

func wantsRows(c *op.Call) bool { return c.Format != "" && c.Format != output.Aligned }

func (o *outcome) print(w *output.Text, settings string, width int) error {
	fmt.Fprintf(w, "settings: %s\n", settings)
	if len(o.After.Rows) == 0 {
		return nil
	}
	fmt.Fprintf(w, "lexicon:  %s", o.After.Lexicon)
	if o.After.Evidence != "" {
		fmt.Fprintf(w, " (word evidence: %s)", o.After.Evidence)
	}
	fmt.Fprintln(w)
	rows := [][]string{{"category", "size", "recalled", "recall", "change", "points"}}
	for i, row := range o.After.Rows {
		change := 0
		if o.compared {
			change = row.Recalled - o.Before.Rows[i].Recalled
		}
		rows = append(rows, []string{row.Category, strconv.Itoa(row.Size), strconv.Itoa(row.Recalled),
			percent(row, row.Recalled), fmt.Sprintf("%+d", change), fmt.Sprintf("%+.2f", 100*row.Rate(change))})
	}
	for i := range rows {
		if !o.compared {
			rows[i] = rows[i][:4]
		}
		if width < fullReportWidth {
			rows[i] = slices.Delete(rows[i], 1, 3)
		}
	}
	if err := output.WriteGrid(w, rows, 1); err != nil || !o.compared {
		return err
	}
	_, err := fmt.Fprintf(w, "%s\n%s\n", sample("won ", o.Won, width), sample("lost", o.Lost, width))
	return err
}

func percent(row recall.Row, words int) string { return fmt.Sprintf("%.2f%%", 100*row.Rate(words)) }

// sample returns a line with as many of the words as fit.
func sample(label string, changes recall.Changes, width int) string {
	const more = " ..."
	line, separator := fmt.Sprintf("%s %d", label, changes.Count), ": "
	for i, w := range changes.Words {
		longer, room := line+separator+output.Visible(w.Text), width-len(more)
		if i == changes.Count-1 {
			room = width
		}
		if runewidth.StringWidth(longer) > room {
			return line + more
		}
		line, separator = longer, " "
	}
	if len(changes.Words) < changes.Count {
		line += more
	}
	return line
}

func (o *outcome) printRows(c *op.Call, settings string) error {
	c.Limit = 0 // it is for lists
	return c.Table(op.Columns("settings lexicon category size recalled recall change recall_change won lost"), func(t *output.Table) error {
		for i, row := range o.After.Rows {
			t.Text(settings).Text(o.After.Lexicon).Text(row.Category).Int(int64(row.Size)).Int(int64(row.Recalled)).Float(row.Rate(row.Recalled))
			if !o.compared {
				t.None(4).End()
				continue
			}
			change := row.Recalled - o.Before.Rows[i].Recalled
			t.Int(int64(change)).Float(row.Rate(change))
			if i == 0 {
				t.Int(int64(o.Won.Count)).Int(int64(o.Lost.Count)).End()
			} else {
				t.None(2).End()
			}
		}
		return nil
	})
}

// listChanges prints the words that the last change won, or else lost.
func (s *shell) listChanges(c *op.Call, won bool) error {
	if s.previous == nil {
		return errors.New("nothing has changed yet; try `top 10`")
	}
	o, err := measure(c, *s.previous, s.current, c.Limit)
	if err != nil {
		return err
	}
	if !o.compared {
		return cmp.Or(o.remark, errors.New("the settings before had no lexicon"))
	}
	changes := o.Lost
	if won {
		changes = o.Won
	}
	return c.Table(op.Columns("word freq tags reason detail"), func(t *output.Table) error {
		t.Total = int64(changes.Count)
		for _, w := range changes.Words {
			t.Text(w.Text).Int(w.Freq).List(w.Tags).Text(string(w.Reason)).Text(w.Explain()).End()
		}
		return nil
	})
}
