package textsource

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"judou/cmd/judou/console"
	"judou/comma/sentence"
)

// The writer waits for each line's sentence before it sends the next, so a reader that holds one back hangs.
func TestAnswersEachLineBeforeTheNextArrives(t *testing.T) {
	for _, c := range []struct{ lines, want []string }{
		{[]string{"天黑了。\n", "\n 好\n"}, []string{"- 1:1 0 天黑了。", "- 3:2 15 好"}},
		{[]string{`{"text":"天黑了。"}` + "\n", `{"text":"好"}` + "\n"}, []string{"-#1 1:1 0 天黑了。", "-#2 2:1 0 好"}},
	} {
		in, writer := io.Pipe()
		flushed := make(chan bool, len(c.lines))
		go func() {
			defer writer.Close()
			for _, line := range c.lines {
				_, _ = io.WriteString(writer, line)
				<-flushed
			}
		}()
		var got []string
		err := Each(t.Context(), &Source{Console: &console.Console{In: in}, Paths: []string{"-"}},
			func(s sentence.Sentence) (string, error) { return s.Text, nil },
			func(s Sentence, text string) error {
				line, column := s.Place(s.Start)
				got = append(got, fmt.Sprintf("%s %d:%d %d %s", s.Doc, line, column, s.Offset+s.Start, text))
				return nil
			},
			func() error { flushed <- true; return nil })
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("got %q and %v, want %q", got, err, c.want)
		}
	}
}

func TestNamesTheTrueLineAfterAPause(t *testing.T) {
	for _, c := range []struct{ first, second, want string }{
		{`{"text":"天黑了。"}` + "\n", "\n{\"text\":\n", "standard input:3: "},
		{"天黑了。\n", "\n街上已经没有一个人了\xff。\n", "standard input:3: bytes that are not valid"},
	} {
		in, writer := io.Pipe()
		flushed := make(chan bool, 2)
		go func() {
			defer writer.Close()
			_, _ = io.WriteString(writer, c.first)
			<-flushed
			_, _ = io.WriteString(writer, c.second)
		}()
		var notes strings.Builder
		err := Each(t.Context(), &Source{Console: &console.Console{In: in, Err: &notes}, Paths: []string{"-"}},
			func(sentence.Sentence) (int, error) { return 0, nil }, func(Sentence, int) error { return nil },
			func() error { flushed <- true; return nil })
		if got := fmt.Sprint(notes.String(), err); !strings.HasPrefix(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
