package judou_test

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"judou/index"
	"judou/ingest"
	"judou/internal/storetest"
	"judou/query"
	"judou/query/export"
	"judou/query/frequency"
	"judou/query/iws"
	"judou/query/recall"
	"judou/query/search"
	"judou/query/si"
	"judou/query/split"
	"judou/store"
	"judou/word"
)

// soak returns the full number of trials if JUDOU_SOAK is set, and otherwise a quick share.
func soak(quick, full int) int {
	if os.Getenv("JUDOU_SOAK") != "" {
		return full
	}
	if testing.Short() {
		return (quick + 3) / 4
	}
	return quick
}

// questions each print one kind of answer, which depends only on what the store holds.
var questions = []func(context.Context, *store.Snapshot, *strings.Builder) error{
	func(_ context.Context, s *store.Snapshot, out *strings.Builder) error {
		stats, err := query.StatsOf(s, nil)
		fmt.Fprintln(out, stats.Documents, stats.Chars, stats.Tokens, s.LexiconNames())
		return err
	},
	func(ctx context.Context, s *store.Snapshot, out *strings.Builder) error {
		return cmp.Or(exportAnswers(ctx, s, export.Request{}, out), exportAnswers(ctx, s, export.Request{Tokens: true}, out))
	},
	func(ctx context.Context, s *store.Snapshot, out *strings.Builder) error {
		evidence := iws.Builtin
		if s.Total().Size.Tokens > 0 {
			evidence = iws.Corpus
		}
		ranks, err := iws.Rank(ctx, s, iws.Request{Options: iws.Options{Evidence: evidence}})
		for _, row := range ranks.Rows {
			fmt.Fprintf(out, "%q %d %.9g %.9g\n", row.Char, row.Freq, row.IWP, row.IWS)
		}
		return err
	},
	func(ctx context.Context, s *store.Snapshot, out *strings.Builder) error {
		result, err := split.Count(ctx, s, split.Request{Set: si.Set{With: "的"}})
		if err != nil {
			return err
		}
		defer result.Close()
		for piece, err := range result.All {
			fmt.Fprintln(out, piece.Text, piece.Count)
			if err != nil {
				return err
			}
		}
		return nil
	},
	func(ctx context.Context, s *store.Snapshot, out *strings.Builder) error {
		for _, name := range s.LexiconNames() {
			for _, req := range []recall.Request{
				{Tops: []int{0, 2, 5}},
				{Set: si.Set{Without: "，", Strings: []string{"中国"}}, Per: "collection", Growth: 2},
			} {
				req.Lexicon = name
				result, err := recall.Measure(ctx, s, req)
				if err != nil {
					return err
				}
				for _, r := range result.Rows {
					fmt.Fprintln(out, r.Group, r.Chars, r.Top, r.Category, r.Size, r.Recalled, r.Cumulative, r.OneSide)
				}
			}
		}
		return nil
	},
	wordAnswers,
}

// wordAnswers prints nothing for a store that is not tagged.
func wordAnswers(ctx context.Context, s *store.Snapshot, out *strings.Builder) error {
	layer := s.Layer(index.WordLayer)
	if layer == nil {
		return nil
	}
	counts, err := search.Count(ctx, s, search.CountRequest{Patterns: []string{"<的>", "</NOUN></!PUNCT>", `.\y的`}, Per: "collection"})
	if err != nil {
		return err
	}
	for _, r := range counts.Rows {
		fmt.Fprintln(out, layer.Model, r.Group, r.Query, r.Count, r.Documents, r.Chars)
	}
	list, err := frequency.Count(ctx, s, frequency.Request{})
	if err != nil {
		return err
	}
	defer list.Close()
	for r, err := range list.All(ctx) {
		fmt.Fprintln(out, r.Text, r.Count, r.Documents)
		if err != nil {
			return err
		}
	}
	return exportAnswers(ctx, s, export.Request{Predicted: true}, out)
}

func exportAnswers(ctx context.Context, s *store.Snapshot, req export.Request, out *strings.Builder) error {
	e, err := export.New(s, req)
	if err != nil {
		return err
	}
	for _, d := range e.Documents {
		fmt.Fprintln(out, d.Name, d.Format, d.Encoding, d.Meta, d.Size)
		if err := cmp.Or(e.Write(ctx, out, d), e.Losses()); err != nil {
			return err
		}
	}
	return e.Losses()
}

// tag returns the model that the store was tagged with.
func tag(t *testing.T, s *store.Store, req ingest.TagRequest) *word.Model {
	t.Helper()
	result, err := ingest.Tag(t.Context(), s, req)
	storetest.Must(t, err)
	return result.Model
}

func answersIn(ctx context.Context, snapshot *store.Snapshot) (string, error) {
	var out strings.Builder
	for _, ask := range questions {
		if err := ask(ctx, snapshot, &out); err != nil {
			return "", err
		}
	}
	return out.String(), nil
}

// answers verifies the store, and returns its answer to every question.
func answers(t *testing.T, s *store.Store) (all string) {
	t.Helper()
	_, err := ingest.Verify(t.Context(), s)
	storetest.Must(t, err)
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		all, err = answersIn(t.Context(), snapshot)
		storetest.Must(t, err)
	})
	return all
}

// randomFile returns a name out of a few, and content in the format that the name implies.
func randomFile(r *rand.Rand, names int) (name, content string) {
	var b strings.Builder
	switch n := r.IntN(names); n % 4 {
	case 0:
		for range 1 + r.IntN(5) {
			fmt.Fprintf(&b, "{\"text\": \"中国的山水%s\"}\n", storetest.Text(r, r.IntN(60)))
		}
		return fmt.Sprint(n, ".jsonl"), b.String()
	case 1:
		tokens := strings.Fields("中国/ns 的/u 人/n 在/p 山水/n ，/w １２/m 江/nr 一/nr [中/j__国人/n]nt 𠮷/n")
		for line := range 1 + r.IntN(5) {
			fmt.Fprintf(&b, "19980101-01-001-%03d/m  中国/ns  的/u", line)
			for range r.IntN(30) {
				b.WriteString("  " + strings.ReplaceAll(tokens[r.IntN(len(tokens))], "_", " "))
			}
			b.WriteString("  。/w\n")
		}
		return fmt.Sprint("tagged/", n, ".txt"), b.String()
	default:
		return fmt.Sprint("raw/", n, ".txt"), "中国的山水，在人的一生中是不了的。\n" + storetest.Document(r)
	}
}

func randomFiles(r *rand.Rand, n int) map[string]string {
	files := map[string]string{}
	for len(files) < n {
		name, content := randomFile(r, 2*n)
		files[name] = content
	}
	return files
}

func copyFile(t *testing.T, from, to string) {
	t.Helper()
	data, err := os.ReadFile(from)
	storetest.Must(t, err)
	storetest.Must(t, os.WriteFile(to, data, 0o666))
}
