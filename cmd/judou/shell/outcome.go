package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/query/recall"
	"judou/query/scope"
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
	compared bool   // Before, Won and Lost mean something
	remark   string // why there is no recall, or nothing to compare with
	mismatch string
}

// measure fails only if the state after is at fault: the one before may name what has since been removed.
func measure(ctx context.Context, c *console.Console, before, after state, limit int) (o outcome, err error) {
	err = c.View(ctx, func(snapshot *store.Snapshot) error {
		names := snapshot.LexiconNames()
		if after.Lexicon == "" && len(names) != 1 {
			if o.remark = "no recall: choose a lexicon with `lexicon NAME`: " + strings.Join(names, ", "); len(names) == 0 {
				o.remark = "no recall: the store has no lexicon; add one with `lexicon add` or `lexicon derive`"
			}
			text, err := scope.New(snapshot, after.In)
			if err == nil {
				_, err = si.New(ctx, text, after.Set)
			}
			return err
		}
		mismatch, err := recall.CompareScripts(ctx, snapshot, recall.Request(after))
		if err != nil {
			return err
		}
		if mismatch != nil {
			o.mismatch = strings.Replace(mismatch.String(), "--any-script", "`any-script on`", 1)
		}
		switch {
		case before.equals(after), before.Lexicon == "" && len(names) > 1:
		case cmp.Or(before.Lexicon, names[0]) != cmp.Or(after.Lexicon, names[0]):
			o.remark = "the lexicon is another, so no words are won or lost"
		default:
			o.Comparison, err = recall.Compare(ctx, snapshot, recall.Request(before), recall.Request(after), limit)
			if o.compared = err == nil; o.compared {
				return nil
			}
			o.remark = "the settings before cannot be measured now: " + err.Error()
		}
		o.After, err = recall.Measure(ctx, snapshot, recall.Request(after))
		return err
	})
	return o, err
}

// report prints the state after, and what it changes.
func report(ctx context.Context, c *console.Console, before, after state) error {
	o, err := measure(ctx, c, before, after, sampleWords)
	if err != nil {
		return err
	}
	settings := cmp.Or(spell(after.settings()), "the defaults")
	if wantsRows(c) {
		err = o.printRows(c, settings)
	} else {
		err = c.Text(func(w io.Writer) error { return o.print(w, settings, c.Width()) })
	}
	for _, note := range []string{o.remark, o.mismatch} {
		if note != "" {
			c.Note("%s", note)
		}
	}
	return err
}

func wantsRows(c *console.Console) bool {
	return c.ChosenFormat() != "" && c.ChosenFormat() != output.Aligned
}

func (o *outcome) print(w io.Writer, settings string, width int) error {
	fmt.Fprintf(w, "settings: %s\n", settings)
	if len(o.After.Rows) == 0 {
		return nil
	}
	if fmt.Fprintf(w, "lexicon:  %s", o.After.Lexicon); o.After.Evidence != "" {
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
	t := output.NewTable(w, output.Aligned, 0, rows[0]...)
	for column := 1; column < len(rows[0]); column++ {
		t.AlignRight(column)
	}
	for _, row := range rows[1:] {
		for _, cell := range row {
			t.Text(cell)
		}
		if err := t.End(); err != nil {
			return err
		}
	}
	if err := t.Flush(); err != nil || !o.compared {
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

func (o *outcome) printRows(c *console.Console, settings string) error {
	columns := []string{"settings", "lexicon", "category", "size", "recalled", "recall", "change", "recall_change", "won", "lost"}
	return c.Write(func(w io.Writer) error { // --limit is for lists, and must not cut this
		t := output.NewTable(w, c.TableFormat(), 0, columns...)
		for i, row := range o.After.Rows {
			t.Text(settings).Text(o.After.Lexicon).Text(row.Category).Int(int64(row.Size)).Int(int64(row.Recalled)).Float(row.Rate(row.Recalled))
			if o.compared {
				change := row.Recalled - o.Before.Rows[i].Recalled
				t.Int(int64(change)).Float(row.Rate(change))
			} else {
				t.None().None()
			}
			if o.compared && i == 0 {
				t.Int(int64(o.Won.Count)).Int(int64(o.Lost.Count))
			} else {
				t.None().None()
			}
			if err := t.End(); err != nil {
				return err
			}
		}
		return t.Flush()
	})
}

// listChanges prints the words that the last change won, or else lost.
func (s *shell) listChanges(ctx context.Context, c *console.Console, won bool) error {
	if s.previous == nil {
		return errors.New("nothing has changed yet; try `top 10`")
	}
	o, err := measure(ctx, c, *s.previous, s.current, c.Limit())
	if err != nil {
		return err
	}
	if !o.compared {
		return errors.New(cmp.Or(o.remark, "the settings before had no lexicon"))
	}
	changes := o.Lost
	if won {
		changes = o.Won
	}
	return c.Table([]string{"word", "freq", "tags", "reason", "detail"}, func(t *output.Table) error {
		t.Total = int64(changes.Count)
		return output.AddRows(t, changes.Words, func(w recall.Change) {
			t.Text(w.Text).Int(w.Freq).List(w.Tags).Text(string(w.Reason)).Text(w.Explain())
		})
	})
}
