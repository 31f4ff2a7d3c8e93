// Package searchcmd holds the commands that search: count, kwic, freq, collocates and keywords.
package searchcmd
