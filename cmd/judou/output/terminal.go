package output

import (
	"os"

	"golang.org/x/term"
)

type descriptor interface{ Fd() uintptr }

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(descriptor)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Width returns the columns of a terminal, or 80 for any other stream.
func Width(stream any) int {
	if file, ok := stream.(descriptor); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width
		}
	}
	return 80
}

// EnableColour reports whether a stream will obey the escape codes for colour.
func EnableColour(stream any) bool {
	return IsTerminal(stream) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && enableEscapes(stream.(descriptor).Fd())
}
