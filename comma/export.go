package comma

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"judou/internal/dictionary"
	"judou/internal/message"
)

// ExportMALLET writes a line for each instance: its number, its class and those
// of its features that are in the set. Read it with
//
//	mallet import-file --token-regex '\S+' --preserve-case
//
// Not promised.
func ExportMALLET(w io.Writer, instances iter.Seq2[Instance, error], set FeatureSet) error {
	number := 0
	return export(w, instances, set, func(out *bufio.Writer, instance Instance) {
		fmt.Fprintf(out, "%d %s %s\n", number, instance.Class, strings.Join(instance.Features, " "))
		number++
	})
}

// ExportLIBSVM writes a line for each instance: its class, as 1 for SB to 7 for
// OTHER, and the numbers of those of its features that are in the set. It adds
// new features to the dictionary; files meant for one model must share one. Not promised.
func ExportLIBSVM(w io.Writer, instances iter.Seq2[Instance, error], set FeatureSet, d *Dictionary) error {
	var numbers []int
	return export(w, instances, set, func(out *bufio.Writer, instance Instance) {
		numbers = numbers[:0]
		for _, feature := range instance.Features {
			numbers = append(numbers, d.features.Add(feature))
		}
		slices.Sort(numbers)
		fmt.Fprint(out, int(instance.Class)+1)
		for _, number := range slices.Compact(numbers) {
			fmt.Fprintf(out, " %d:1", number)
		}
		fmt.Fprintln(out)
	})
}

func export(w io.Writer, instances iter.Seq2[Instance, error], set FeatureSet, write func(*bufio.Writer, Instance)) error {
	out := bufio.NewWriter(w)
	var kept []string
	for instance, err := range instances {
		if err != nil {
			return err
		}
		kept = keep(kept[:0], instance.Features, set.Has)
		write(out, Instance{instance.Class, kept})
		if _, err := out.Write(nil); err != nil { // a bufio.Writer remembers its first error
			return err
		}
	}
	return out.Flush()
}

// A Dictionary numbers features from 1, in order of first sight. Its zero value is empty. Not promised.
type Dictionary struct{ features dictionary.Vocabulary }

// WriteTo writes the features, one a line, so that line n has feature n.
func (d *Dictionary) WriteTo(w io.Writer) (int64, error) {
	n, err := io.WriteString(w, strings.Join(append(slices.Clip(d.features.Keys), ""), "\n"))
	return int64(n), err
}

// LoadDictionary reads a file that [Dictionary.WriteTo] wrote. Not promised.
func LoadDictionary(path string) (*Dictionary, error) {
	d := &Dictionary{}
	return d, Input{}.withText(path, func(text io.Reader, name string) error {
		lines := bufio.NewScanner(text)
		for line := 1; lines.Scan(); line++ {
			feature := strings.TrimSpace(lines.Text())
			if feature == "" {
				continue
			}
			if !strings.Contains(feature, "=") || d.features.Number(feature) > 0 {
				return message.Errorf("%s:%d: this is no dictionary of features, which has a different name=value on each line", name, line)
			}
			d.features.Add(feature)
		}
		return lines.Err()
	})
}
