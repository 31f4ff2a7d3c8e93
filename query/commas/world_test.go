package commas_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"judou/comma"
	"judou/comma/tree"
	"judou/ingest"
	"judou/internal/char"
	"judou/internal/storetest"
	"judou/query/commas"
	"judou/query/search"
	"judou/store"
)

var must = storetest.Must

// A model gives each comma a class that depends on its name, the line and the place.
type model struct {
	name   string
	commas atomic.Int64
}

func (m *model) Name() string { return m.name }

func (m *model) Classify(_ context.Context, line string, found func(int, comma.Class)) error {
	for offset, r := range line {
		if r == '，' || r == ',' {
			m.commas.Add(1)
			found(offset, comma.Class((len(m.name)+len(line)+offset)%comma.NumClasses))
		}
	}
	return nil
}

func pick[T any](r *rand.Rand, items ...T) T { return items[r.IntN(len(items))] }

func randomPhrase(r *rand.Rand, depth int) string {
	if depth == 0 || r.IntN(4) == 0 {
		return "(" + pick(r, "NN", "VV", "AD", "CS") + " " + pick(r, "山", "水", "但是", "𠮷", "AB", "ＡＢ", "12", "长\u200B", "⻓") + ")"
	}
	phrase := "(" + pick(r, "IP", "IP", "VP", "VP", "NP", "CP", "IP-ADV") + " " + randomPhrase(r, depth-1)
	for range r.IntN(3) {
		phrase += pick(r, " (PU ，) ", " (PU ,) ", " ") + randomPhrase(r, depth-1)
	}
	return phrase + ")"
}

func randomFile(r *rand.Rand) (name, text string) {
	if r.IntN(2) == 0 {
		return fmt.Sprintf("%c/%d.md", 'a'+r.IntN(2), r.IntN(6)), storetest.Document(r)
	}
	text = "(TOP (NP (NN 山)))\n"
	for range r.IntN(8) {
		text += pick(r, "(TOP "+randomPhrase(r, 3)+")\n", "\n(TOP\n"+randomPhrase(r, 3)+")\n", "(())\n")
	}
	return fmt.Sprintf("%c/%d.mrg", 'a'+r.IntN(3), r.IntN(6)), text
}

// A world is a store, and plain maps of what it should hold.
type world struct {
	*store.Store
	dir       string
	files     map[string]string // by document
	annotated map[string]bool
	model     *model
}

func newWorld(t testing.TB) *world {
	return &world{&store.Store{Path: filepath.Join(t.TempDir(), "test.db")}, t.TempDir(), map[string]string{}, map[string]bool{}, &model{name: "m"}}
}

func (w *world) put(t testing.TB, files map[string]string) {
	storetest.WriteFiles(t, w.dir, files)
	for name, text := range files {
		if w.files[name] != text {
			w.files[name], w.annotated[name] = text, false
		}
	}
	roots, err := filepath.Glob(filepath.Join(w.dir, "*"))
	must(t, err)
	_, err = ingest.Files(t.Context(), w.Store, ingest.Request{Paths: roots, Options: func(o *ingest.Options) { o.Reader.Unwrap = "never" }})
	must(t, err)
}

func (w *world) putRandom(t testing.TB, r *rand.Rand, n int) {
	files := map[string]string{}
	for range n {
		name, text := randomFile(r)
		files[name] = text
	}
	w.put(t, files)
}

func (w *world) remove(t testing.TB, name string) {
	_, err := ingest.Remove(t.Context(), w.Store, []string{name})
	must(t, err)
	must(t, os.Remove(filepath.Join(w.dir, name)))
	_ = os.Remove(filepath.Dir(filepath.Join(w.dir, name))) // if it is empty
	delete(w.files, name)
	delete(w.annotated, name)
}

// annotate also checks that the model saw the new text, and no other.
func (w *world) annotate(t testing.TB, name string, in ...string) {
	if name != w.model.name {
		clear(w.annotated)
	}
	w.model = &model{name: name}
	want := 0
	for document, text := range w.files {
		if !isTreebank(document) && !w.annotated[document] && within(document, in) {
			w.annotated[document] = true
			want += strings.Count(text, "，") + strings.Count(text, ",")
		}
	}
	done, err := ingest.Annotate(t.Context(), w.Store, ingest.AnnotateRequest{Model: w.model, In: in})
	must(t, err)
	if seen := w.model.commas.Load(); seen != int64(want) || done.Commas != seen {
		t.Fatalf("the model saw %d commas and %d were reported, want %d", seen, done.Commas, want)
	}
}

func (w *world) names() []string { return slices.Sorted(maps.Keys(w.files)) }

func isTreebank(document string) bool { return strings.HasSuffix(document, ".mrg") }

func within(document string, in []string) bool {
	return len(in) == 0 || slices.Contains(in, document) || slices.Contains(in, document[:1])
}

// A plainComma is what the files say, with no store.
type plainComma struct {
	document string
	line     int
	before   string // the text of its line up to it, folded and without spaces
	source   commas.Source
	comma.Instance
}

func squeeze(text string) string { return strings.Join(strings.Fields(char.FoldString(text)), "") }

func (w *world) plainCommas(t testing.TB) (all []plainComma) {
	for _, name := range w.names() {
		if isTreebank(name) {
			for sentence, err := range tree.Read(strings.NewReader(w.files[name]), name) {
				must(t, err)
				a := comma.Analyze(sentence.Parses.First(), comma.AllFeatures)
				for _, c := range a.Commas {
					all = append(all, plainComma{name, sentence.Line, squeeze(comma.Text(a.Words[:c.Token])), commas.Treebank, c.Instance})
				}
			}
		} else if w.annotated[name] {
			for i, line := range strings.Split(w.files[name], "\n") {
				must(t, w.model.Classify(t.Context(), line, func(at int, class comma.Class) {
					all = append(all, plainComma{name, i + 1, squeeze(line[:at]), commas.Predicted, comma.Instance{Class: class, Features: surface(line, at)}})
				}))
			}
		}
	}
	return all
}

var (
	leftStretch  = regexp.MustCompile(`[^，,；;：:。！!？?]*$`)
	rightStretch = regexp.MustCompile(`^(.)([^，,；;：:。！!？?]*)(.?)`)
)

func surface(line string, at int) []string {
	after := rightStretch.FindStringSubmatch(char.FoldString(line[at:]))
	left, right := []rune(strings.TrimSpace(leftStretch.FindString(char.FoldString(line[:at])))), []rune(strings.TrimSpace(after[2]))
	value := func(text []rune) string {
		if len(text) == 0 {
			return "none"
		}
		return strings.TrimSpace(string(text))
	}
	length := func(text []rune) string {
		for from := 2; from < 32; from *= 2 {
			if from <= len(text) && len(text) < 2*from {
				return fmt.Sprintf("%d-%d", from, 2*from-1)
			}
		}
		return strings.Replace(fmt.Sprint(min(len(text), 32)), "32", "32+", 1)
	}
	return []string{
		"mark=" + after[1], "prev_char=" + value(left[max(0, len(left)-1):]), "next_char=" + value(right[:min(1, len(right))]),
		"next_chars=" + value(right[:min(2, len(right))]), "next_mark=" + value([]rune(after[3])), "left_length=" + length(left), "right_length=" + length(right),
	}
}

// plainAnswer scans every comma, and writes what answer would.
func plainAnswer(all []plainComma, req commas.Request) string {
	var lines strings.Builder
	counts := map[string]int{}
	for _, c := range all {
		has := func(wanted string) bool {
			return slices.ContainsFunc(c.Features, func(f string) bool { return char.FoldString(f) == char.FoldString(wanted) })
		}
		if !within(c.document, req.In) || len(req.Classes) > 0 && !slices.Contains(req.Classes, c.Class) ||
			len(req.Sources) > 0 && !slices.Contains(req.Sources, c.source) || slices.ContainsFunc(req.Features, func(f string) bool { return !has(f) }) {
			continue
		}
		group := map[string]string{"collection": c.document[:1], "doc": c.document}[req.Per]
		fmt.Fprintln(&lines, group, c.document, c.line, c.before, c.source, c.Class)
		counts[fmt.Sprint(group, c.source, c.Class)]++
	}
	return fmt.Sprintln(counts) + lines.String()
}

func answer(ctx context.Context, s *store.Store, req commas.Request) (string, error) {
	var lines strings.Builder
	counts := map[string]int64{}
	err := s.View(ctx, func(snapshot *store.Snapshot) error {
		found, err := commas.Find(ctx, snapshot, req)
		if err != nil {
			return err
		}
		for l, err := range found.Lines(ctx, search.Context{Width: search.MaxWidth}) {
			if err != nil {
				return err
			}
			fmt.Fprintln(&lines, l.Group.Value, l.Document, l.Line.Line, squeeze(l.Left), l.Source, l.Class)
		}
		rows, err := found.Counts()
		for _, row := range rows {
			if row.N > 0 {
				counts[fmt.Sprint(row.Group.Value, row.Source, row.Class)] += row.N
			}
		}
		return err
	})
	return fmt.Sprintln(counts) + lines.String(), err
}

func storedSentences(ctx context.Context, s *store.Store, in []string, set comma.FeatureSet) (string, error) {
	var out strings.Builder
	err := s.View(ctx, func(snapshot *store.Snapshot) error {
		for sentence, err := range commas.Sentences(ctx, snapshot, in, set) {
			if err != nil {
				return err
			}
			fmt.Fprintln(&out, sentence.Number, sentence.Commas)
		}
		return nil
	})
	return out.String(), err
}

// state returns all that the store says about commas.
func state(ctx context.Context, s *store.Store) (string, error) {
	var all strings.Builder
	for _, features := range [][]string{nil, {"next_tag=NN", "bag.left_char=山"}, {"prev_char=的"}} {
		found, err := answer(ctx, s, commas.Request{Features: features})
		if err != nil {
			return "", err
		}
		all.WriteString(found)
	}
	sentences, err := storedSentences(ctx, s, nil, comma.AllFeatures)
	return all.String() + sentences, err
}

func verifiedState(t testing.TB, s *store.Store) string {
	t.Helper()
	_, err := ingest.Verify(t.Context(), s)
	must(t, err)
	got, err := state(t.Context(), s)
	must(t, err)
	return got
}
