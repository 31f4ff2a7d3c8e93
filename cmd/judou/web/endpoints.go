package web

import (
	"github.com/spf13/cobra"

	"judou/cmd/judou/commacmd"
	"judou/cmd/judou/console"
	"judou/cmd/judou/searchcmd"
	"judou/cmd/judou/sentencescmd"
	"judou/cmd/judou/storecmd"
	"judou/cmd/judou/studycmd"
	"judou/cmd/judou/wordscmd"
)

// An endpoint is a command, with the flags that a request may set.
type endpoint struct {
	command func(*call) *cobra.Command
	// parameters lists flags, and "pattern" for the arguments. A flag that names a
	// file or changes the store must never be here; one that is not listed is refused.
	parameters string
	lane       lane // onText also means a POST, and no store
}

const (
	siFlags     = " si top with with-string without power evidence"
	baseFlags   = " base-si base-top base-with base-with-string base-without base-power base-evidence"
	searchFlags = " pattern in fixed-strings any-script" + siFlags
	scoreFlags  = " lexicon score min-count punct"
	textFlags   = " input-format field id unwrap encoding"
	recallFlags = " in lexicon any-script" + siFlags
)

func endpoints() map[string]endpoint {
	return map[string]endpoint{
		"overview":       {overviewCommand, "", instant},
		"stats":          {of(storecmd.Stats), "in", quick},
		"docs":           {of(storecmd.Docs), "in", quick},
		"lexicons":       {under(storecmd.Lexicon, "list"), "", quick},
		"iws":            {of(studycmd.IWS), "in power evidence iiw by", quick},
		"split":          {of(studycmd.Split), "in min-count min-len max-len text" + siFlags, heavy},
		"passage":        {passageCommand, "in doc seed" + siFlags, quick},
		"recall":         {of(studycmd.Recall), "per growth equal-size words" + recallFlags, quick},
		"compare":        {compareCommand, "words" + recallFlags + baseFlags, quick},
		"missed":         {missedCommand, recallFlags, quick},
		"optimize":       {of(studycmd.Optimize), "in size lexicon category si top with without power evidence", heavy},
		"words":          {of(wordscmd.Words), "in per against exclude evidence min-count min-score min-len max-len han", heavy},
		"count":          {of(searchcmd.Count), "per adjunction" + searchFlags, quick},
		"kwic":           {of(searchcmd.KWIC), "width context sort sample seed" + searchFlags, quick},
		"freq":           {of(searchcmd.Freq), "min-count" + searchFlags, heavy},
		"collocates":     {of(searchcmd.Collocates), "window left right" + scoreFlags + searchFlags, quick},
		"keywords":       {of(searchcmd.Keywords), "in against any-script" + scoreFlags, quick},
		"comma/find":     {under(commacmd.New, "find"), "class feature source count in per width context sample seed", quick},
		"comma/classify": {under(commacmd.New, "classify"), "method" + textFlags, onText},
		"sentences":      {of(sentencescmd.New), "level method" + textFlags, onText},
		"parse":          {parseCommand, textFlags, onText},
		"fold":           {foldCommand, "", onText},
		"chart/top":      {topChartCommand, "reach measure lang" + recallFlags + baseFlags, quick},
		"chart/size":     {sizeChartCommand, "reach measure lang" + recallFlags + baseFlags, quick},
		"chart/count":    {countChartCommand, "per lang" + searchFlags, quick},
	}
}

func of(command func(*console.Console) *cobra.Command) func(*call) *cobra.Command {
	return func(c *call) *cobra.Command { return command(&c.Console) }
}

func under(parent func(*console.Console) *cobra.Command, name string) func(*call) *cobra.Command {
	return func(c *call) *cobra.Command {
		cmd, _, _ := parent(&c.Console).Find([]string{name}) // a test calls each
		return cmd
	}
}
