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
	"judou/internal/seq"
)

// ExportMALLET writes a line for each instance: its number, its class and its
// features. Read it with
//
//	mallet import-file --token-regex '\S+' --preserve-case
//
// Not promised.
func ExportMALLET(w io.Writer, instances iter.Seq2[Instance, error]) error {
	number := -1
	return seq.Each(instances, func(instance Instance) error {
		number++
		_, err := fmt.Fprintf(w, "%d %s %s\n", number, instance.Class, strings.Join(instance.Features, " "))
		return err
	})
}

// ExportLIBSVM writes a line for each instance: its class, as 1 for SB to 7 for
// OTHER, and the numbers of its features. It adds new features to the
// dictionary; files meant for one model must share one. Not promised.
func ExportLIBSVM(w io.Writer, instances iter.Seq2[Instance, error], d *Dictionary) error {
	return seq.Each(instances, func(instance Instance) error {
		numbers := make([]int, len(instance.Features))
		for i, feature := range instance.Features {
			numbers[i] = d.features.Add(feature)
		}
		slices.Sort(numbers)
		line := fmt.Append(nil, int(instance.Class)+1)
		for _, number := range slices.Compact(numbers) {
			line = fmt.Appendf(line, " %d:1", number)
		}
		_, err := w.Write(append(line, '\n'))
		return err
	})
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
