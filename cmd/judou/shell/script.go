package shell

import (
	"bufio"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"judou/cmd/judou/op"
	"judou/internal/message"
)

const maxLine = 1 << 20

// runScript runs each line as it arrives, and stops at the first that fails.
func (s *shell) runScript() error {
	lines := bufio.NewScanner(transform.NewReader(s.In, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLine)
	number := 0
	for lines.Scan() && s.Ctx.Err() == nil {
		for line := range strings.SplitSeq(lines.Text(), "\r") {
			number++
			if !utf8.ValidString(line) {
				return fmt.Errorf("line %d: not valid UTF-8; save the script as UTF-8", number)
			}
			if err := s.run(s.Ctx, line, takenInput{}); err != nil {
				return fmt.Errorf("line %d: %w", number, err)
			}
			if s.leaving {
				return nil
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return message.BadRequest("line %d: longer than 1 MB, so this is no script", number+1)
	}
	return errors.Join(lines.Err(), s.Ctx.Err())
}

// takenInput is the standard input of a script's commands.
type takenInput struct{}

func (takenInput) Read([]byte) (int, error) { return 0, op.ErrInputTaken }
