package console

import (
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"judou/internal/message"
	"judou/query/iws"
	"judou/query/si"
)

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
			return message.BadRequest("use 1 or 2")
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
		topsFlag(flags, tops)
	}
	flags.Var((*charsValue)(&set.With), "with", "add each of these `CHARS`; repeatable")
	flags.StringArrayVar(&set.Strings, "with-string", nil, "add a whole `STRING`; repeatable")
	flags.Var((*charsValue)(&set.Without), "without", "leave out each of these `CHARS`; repeatable")
	RankingFlags(flags, &set.Ranking)
}

// commas accepts what a Chinese keyboard types between the items of a list.
var commas = strings.NewReplacer("，", ",", "、", ",")

// topsFlag adds --top as a list of numbers and ranges.
func topsFlag(flags *pflag.FlagSet, tops *[]int) {
	const longestRange = 100_000
	flags.Var(funcValue{"0", func(s string) error {
		for item := range strings.SplitSeq(commas.Replace(s), ",") {
			from, to, isRange := strings.Cut(item, "-")
			if !isRange {
				to = from
			}
			first, err1 := strconv.Atoi(strings.TrimSpace(from))
			last, err2 := strconv.Atoi(strings.TrimSpace(to))
			if err1 != nil || err2 != nil || first > last {
				return message.BadRequest("use a number, a list such as 0,1,10, or a range such as 0-500")
			}
			if last-first > longestRange-len(*tops) {
				return message.BadRequest("give at most %d values", longestRange+1)
			}
			for n := range last - first + 1 {
				*tops = append(*tops, first+n)
			}
		}
		return nil
	}}, "top", "add the first `N` IIWs; a list (0,1,10) or a range (0-500) gives rows for each")
}
