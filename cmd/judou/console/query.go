package console

import (
	"context"
	"fmt"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"judou/internal/request"
	"judou/query/iws"
	"judou/query/si"
	"judou/store"
)

// View runs read on the console's snapshot or, if it has none, on a new one of the store.
func (c *Console) View(ctx context.Context, read func(*store.Snapshot) error) error {
	if c.Snapshot != nil {
		return read(c.Snapshot)
	}
	return c.Store().View(ctx, read)
}

// NoteEvidence says which word evidence a ranking used, if there was one.
func (c *Console) NoteEvidence(name string) {
	if name != "" {
		c.Note("word evidence: %s (%s)", name, iws.DescribeEvidence(name))
	}
}

// InFlag adds --in.
func InFlag(flags *pflag.FlagSet, in *[]string) {
	flags.StringArrayVar(in, "in", nil, "only this collection, glob of names, or key=value `PATTERN`; repeatable")
}

// PerFlag adds --per.
func PerFlag(flags *pflag.FlagSet, per *string) {
	flags.StringVar(per, "per", "", "a group of rows for each collection, doc, or value of a metadata `KEY`")
}

// WithGroup puts the column of --per, if any, before the others. It is named
// after the key, unless another column has that name.
func WithGroup(per string, columns ...string) []string {
	for _, column := range columns {
		if column == per {
			per = "meta_" + per
		}
	}
	if per == "" {
		return columns
	}
	return append([]string{per}, columns...)
}

// funcValue is a flag that a function parses.
type funcValue struct {
	shown string
	set   func(string) error
}

func (v funcValue) String() string     { return v.shown }
func (v funcValue) Set(s string) error { return v.set(s) }
func (v funcValue) Type() string       { return "string" }

// charsValue is a flag that gathers the characters of each use.
type charsValue string

func (v *charsValue) String() string     { return string(*v) }
func (v *charsValue) Set(s string) error { *v += charsValue(s); return nil }
func (v *charsValue) Type() string       { return "string" }

// RankingFlags adds --power and --evidence.
func RankingFlags(flags *pflag.FlagSet, options *iws.Options) {
	flags.Var(funcValue{"2", func(s string) error {
		if s != "1" && s != "2" {
			return request.Wrong("use 1 or 2")
		}
		options.Power = int(s[0] - '0')
		return nil
	}}, "power", "the `POWER` of frequency in IWS: 1 or 2")
	flags.StringVar(&options.Evidence, "evidence", "",
		"the word `EVIDENCE` for IWP: builtin, corpus or a lexicon (default: corpus from 100,000 tokens)")
}

// SIFlags adds the flags that describe an SI set. If tops is not nil, --top
// takes a list of numbers and ranges, and fills tops instead of set.Top.
func SIFlags(flags *pflag.FlagSet, set *si.Set, tops *[]int) {
	flags.Var(funcValue{"punct,digit,latin", func(s string) error {
		set.Classes = append(set.Classes, strings.Split(commas.Replace(s), ",")...)
		return nil
	}}, "si", "the `CLASSES` that are SIs, or none")
	if tops == nil {
		flags.IntVar(&set.Top, "top", 0, "add the first `N` IIWs")
	} else {
		TopsFlag(flags, tops, "0")
	}
	flags.Var((*charsValue)(&set.With), "with", "add each of these `CHARS`; repeatable")
	flags.StringArrayVar(&set.Strings, "with-string", nil, "add a whole `STRING`; repeatable")
	flags.Var((*charsValue)(&set.Without), "without", "leave out each of these `CHARS`; repeatable")
	RankingFlags(flags, &set.Ranking)
}

// commas accepts what a Chinese keyboard types between the items of a list.
var commas = strings.NewReplacer("，", ",", "、", ",")

// TopsFlag adds --top as a list of numbers and ranges.
func TopsFlag(flags *pflag.FlagSet, tops *[]int, shown string) {
	const longestRange = 100_000
	flags.Var(funcValue{shown, func(s string) error {
		for item := range strings.SplitSeq(commas.Replace(s), ",") {
			from, to, isRange := strings.Cut(item, "-")
			if !isRange {
				to = from
			}
			first, err1 := strconv.Atoi(strings.TrimSpace(from))
			last, err2 := strconv.Atoi(strings.TrimSpace(to))
			if err1 != nil || err2 != nil || first > last {
				return request.Wrong("use a number, a list such as 0,1,10, or a range such as 0-500")
			}
			if last-first > longestRange-len(*tops) {
				return request.Wrong("give at most %d values", longestRange+1)
			}
			for n := range last - first + 1 {
				*tops = append(*tops, first+n)
			}
		}
		return nil
	}}, "top", "add the first `N` IIWs; a list (0,1,10) or a range (0-500) gives rows for each")
}

// KeepTo makes the collector keep garbage within a budget too, until the returned function is called.
func KeepTo(bytes int64) (restore func()) {
	before := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(before, bytes))
	return func() { debug.SetMemoryLimit(before) }
}

// MemoryFlag adds --memory. It leaves bytes 0 when the flag is not given.
func MemoryFlag(flags *pflag.FlagSet, bytes *int64) {
	flags.Var(funcValue{"2GB", func(s string) error {
		number, shift := strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(s), "B"), "I"), 0
		if i := strings.IndexAny(number, "KMGT"); i >= 0 && i == len(number)-1 {
			number, shift = number[:i], 10*(1+strings.IndexByte("KMGT", number[i]))
		}
		n, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if n *= float64(int64(1) << shift); err != nil || !(n >= 1 && n < 1<<60) {
			return fmt.Errorf("use a size such as 500MB or 4GB")
		}
		*bytes = int64(n)
		return nil
	}}, "memory", "keep to this `SIZE` of memory, and use a temporary file for the rest")
}
