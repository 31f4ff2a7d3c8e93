// Package testdata embeds the sample corpus, which an empty web page offers.
package testdata

import "embed"

// Sample holds the folder sample.
//
//go:embed sample
var Sample embed.FS
