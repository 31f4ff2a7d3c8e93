package source

import (
	"io/fs"
	"strconv"
)

// A Problem is a flaw at a place in a file. Line is 0 when it concerns the whole file.
type Problem struct {
	File string
	Line int
	Err  error // what is wrong, without the place

	Message string // Err as text
}

// Place returns the file, with the line if there is one: "notes/a.txt:12".
func (p Problem) Place() string {
	if p.Line > 0 {
		return p.File + ":" + strconv.Itoa(p.Line)
	}
	return p.File
}

func (p Problem) Error() string {
	if p.Err == nil {
		return p.Place() + ": " + p.Message
	}
	return p.Place() + ": " + p.Err.Error()
}

func (p Problem) Unwrap() error { return p.Err }

// Reason returns why a file could not be read, without its name.
func Reason(err error) error {
	switch named := err.(type) { //nolint:errorlint // a wrapper's own words must stay
	case Problem:
		return named.Err
	case *fs.PathError:
		return named.Err
	}
	return err
}
